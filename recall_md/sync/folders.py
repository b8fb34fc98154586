"""Which files travel, and under what names. The same rule holds for what arrives."""

from __future__ import annotations

import re
import sys
from enum import Enum, auto
from pathlib import Path

from recall_md.memory.scaffold import name_after_init
from recall_md.store import files, inventory, logs
from recall_md.store.inventory import Kept, Root
from recall_md.store.project import DAILY, Project
from recall_md.store.stamps import SUFFIXES
from recall_md.sync import places
from recall_md.sync.merge.shapes import Holds
from recall_md.sync.places import Key
from recall_md.sync.repository import Tree
from recall_md.typed import NamedTuple

_BAD_CHARACTER = r"[\\\x00-\x1f\ud800-\udfff\ufffd]"
_HIDDEN_OR_OUTSIDE = r"(^|/)([.#/]|~\$)"  # also `..`, an absolute path, and editors' lock files
_BAD_ON_WINDOWS = r'(?i)[<>:"|?*]|[. ]/|(^|/)(con|prn|aux|nul|com\d|lpt\d)[./]'


class Kind(Enum):
    USER = auto()
    EARLY = auto()  # a project's memory before `init`
    CHECKOUT = auto()  # and its untracked half afterwards
    HISTORY = auto()


class Folder(NamedTuple):
    """A folder on this machine, and its counterpart in the remote."""

    kind: Kind
    root: Path
    prefix: str  # its path in the remote
    label: str  # the remote's file that shows that it has been synced there
    link: str  # the name under which we note the commit that it was last level with
    link_before_init: str = ""
    tracked: tuple[str, ...] = ()  # folders of which the project's own repository carries a part
    choice: logs.Choice = logs.Choice()  # of the logs that git sees
    followed: frozenset[Path] = frozenset()  # the logs that it has, whoever chose that

    @property
    def holds(self) -> Holds:
        return Holds.HISTORY if self.kind is Kind.HISTORY else Holds.MEMORY

    def carries(self, name: str) -> bool:
        """Whether a file of this name may leave or arrive."""
        lower = name.lower()
        if not lower.endswith(SUFFIXES) or not _is_safe(name):
            return False
        if lower.startswith(DAILY) and self._is_for_git(self.root / name):
            return False
        if kept := _local_item(lower):
            return kept.synced
        # The rest of a project's memory is in its repository.
        return self.kind in (Kind.USER, Kind.HISTORY)

    def scan(self) -> dict[str, Path]:
        """The files that travel, by name. Early entries go by the name that `init` gives them."""
        found = {}
        for path in map(Path, sorted(files.walk(self.root))):
            name = path.relative_to(self.root).as_posix()
            if self.kind is Kind.EARLY:
                name = name_after_init(name)
            if self.carries(name):
                found[name] = path
        return found

    def within(self, tree: Tree) -> Tree:
        """This folder's part of a commit, by the names below it."""
        found = {}
        for path, blob in tree.items():
            name = path.removeprefix(self.prefix)
            if path.startswith(self.prefix) and self.carries(name):
                found[name] = blob
        return found

    def _is_for_git(self, log: Path) -> bool:
        return log.name.endswith(logs.SHARED) or self.choice.shows(log) or log in self.followed


def of_user(project: Project) -> Folder:
    root = project.user.local
    return Folder(Kind.USER, root, places.USER, places.USER_LABEL, link=f"{places.USER} {root}")


def links_of(project: Project, key: Key) -> tuple[str, str]:
    """The link of a project's memory before `init`, and after it."""
    return f"{key.memory} {project.data.name}", f"{key.memory} {project.memory.local}"


def of_memory(project: Project, key: Key) -> Folder:
    early_link, link = links_of(project, key)
    if not project.folder:
        return Folder(Kind.EARLY, project.early.local, key.memory, key.label, early_link)
    root = project.memory.local
    followed = frozenset(logs.followed_by_git(root))
    return Folder(
        Kind.CHECKOUT,
        root,
        key.memory,
        key.label,
        link=link,
        link_before_init=early_link,
        tracked=DAILY if followed or project.has_logs_in_git() else (),
        choice=project.log_choice(),
        followed=followed,
    )


def of_history(project: Project, key: Key) -> Folder:
    link = f"{key.history} {project.data.name}"
    return Folder(Kind.HISTORY, project.history, key.history, key.label, link)


def _local_item(lower_name: str) -> Kept | None:
    """The item of the inventory that a file of a memory folder belongs to."""
    for kept in inventory.below(Root.LOCAL):
        own_name = kept.name.lower()
        if lower_name == own_name or (kept.is_folder and lower_name.startswith(own_name)):
            return kept
    return None


def _is_safe(name: str) -> bool:
    if re.search(_BAD_CHARACTER, name) or re.search(_HIDDEN_OR_OUTSIDE, name):
        return False
    return not (sys.platform == "win32" and re.search(_BAD_ON_WINDOWS, name))
