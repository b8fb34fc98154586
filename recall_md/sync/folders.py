"""Which files travel, and under what names. The same rule holds for what arrives."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import NamedTuple

from recall_md.store import files
from recall_md.store.project import DAILY, Project

# While this is there, a missing file was deleted on purpose. `git clean` takes it with the rest.
WITNESS = ".synced"
_UNSAFE = r"[\\\x00-\x1f\ud800-\udfff\ufffd]|(^|/)([.#/]|~\$)"
_UNSAFE_ON_WINDOWS = r'(?i)[<>:"|?*]|[. ]/|(^|/)(con|prn|aux|nul|com\d|lpt\d)[./]'
_PERSONAL = (*DAILY, "private/")


class Folder(NamedTuple):
    """A folder on this machine, and its counterpart in the remote."""

    kind: str  # "user", "early" (before `init`), "checkout" or "history"
    root: Path
    prefix: str
    left_out: tuple[str, ...] = ("state/",)

    def carries(self, name: str) -> bool:
        """Whether a file of this name may leave or arrive."""
        lower = name.lower()
        if not lower.endswith(files.SUFFIXES) or lower.startswith(self.left_out):
            return False
        if re.search(_UNSAFE, name):
            return False
        if sys.platform == "win32" and re.search(_UNSAFE_ON_WINDOWS, name):
            return False
        return self.kind in ("user", "history") or _is_personal(lower)

    def scan(self) -> dict[str, Path]:
        """The files that travel, by name. Early entries go by the name that `init` gives them."""
        found = {}
        for path in map(Path, sorted(files.walk(self.root, skip=("state",)))):
            name = path.relative_to(self.root).as_posix()
            if self.kind == "early" and not _is_personal(name.lower()):
                name = "private/" + name.removeprefix("registers/")
            if self.carries(name):
                found[name] = path
        return found

    def within(self, tree: dict[str, str]) -> dict[str, str]:
        """This folder's part of a commit."""
        names = (path.removeprefix(self.prefix) for path in tree if path.startswith(self.prefix))
        return {name: tree[self.prefix + name] for name in names if self.carries(name)}

    def witness(self, name: str) -> Path:
        """The file that vouches for the absence of `name`. In a checkout, git ignores its place."""
        if self.kind != "checkout":
            return self.root / WITNESS
        return self.root / next((p for p in _PERSONAL if name.startswith(p)), "state") / WITNESS


def of_user(project: Project) -> Folder:
    return Folder("user", project.user.local, "user/")


def of_memory(project: Project, key: str) -> Folder:
    prefix = f"projects/{key}/memory/"
    if not project.folder:
        return Folder("early", project.early.local, prefix)
    # Tracked logs travel with the project's own repository.
    tracked = DAILY if project.settings.track_daily else ()
    return Folder("checkout", project.memory.local, prefix, ("state/", *tracked))


def of_history(project: Project, key: str) -> Folder:
    return Folder("history", project.history, f"projects/{key}/history/")


def _is_personal(name: str) -> bool:
    return name.startswith(_PERSONAL) or name == "working.md"
