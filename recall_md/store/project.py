"""Where a project's files are: before and after `init`, from a subfolder or a worktree."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.place import Scope
from recall_md.store import files, git, identity, inventory, logs, settings
from recall_md.store.home import cache_home, keep_out_of_git
from recall_md.typed import NamedTuple

FOLDERS = ("memory", ".recall")
MARKER = "recall.yaml"
# What stays on this machine, as gitignore patterns below the memory folder.
LOCAL = tuple(kept.name for kept in inventory.below(inventory.Root.LOCAL))
DAILY = logs.FOLDERS


class Memory(NamedTuple):
    """One memory folder. In a linked worktree its two halves are in different checkouts."""

    scope: Scope
    shared: Path  # holds registers/ and archive/
    local: Path  # holds daily/, private/, state/ and WORKING.md
    tracked: bool = False  # whether `shared` is in the repository


class Project:
    """A project's locations. Finding them writes nothing."""

    def __init__(self, root: Path, data: Path | None = None) -> None:
        self.root = root
        self.checkout = git.checkout(root)
        self.main = root  # what all worktrees have in common
        if self.checkout:
            self.main = self.checkout.main or self.checkout.common
        self.data = data or identity.folder_of(self.main)
        self.folder = self._find_folder()

    @property
    def name(self) -> str:
        return self.main.name

    @property
    def history(self) -> Path:
        return inventory.HISTORY.of(self)

    def history_of(self, session: str) -> Path:
        return self.history / f"{session}.md"

    @property
    def cache(self) -> Path:
        return cache_home() / self.data.name

    @cached_property
    def memory(self) -> Memory:
        """The project's memory, which new notes go to."""
        if not self.folder:
            return self.early
        local = self.main / self.folder
        if self.checkout and not self.checkout.main:
            local = inventory.BARE_LOCAL.of(self)
        return Memory(Scope.PROJECT, self.root / self.folder, local, tracked=True)

    @cached_property
    def early(self) -> Memory:
        """The project's memory until `init` moves it."""
        folder = inventory.EARLY_MEMORY.of(self)
        return Memory(Scope.PROJECT, folder, folder)

    @cached_property
    def user(self) -> Memory:
        """The user's memory across all projects."""
        folder = inventory.USER_MEMORY.path.resolve()
        return Memory(Scope.USER, folder, folder)

    @property
    def memories(self) -> list[Memory]:
        """All that is read. Early notes stay in use when it was a teammate who ran `init`."""
        return list(dict.fromkeys([self.memory, self.early, self.user]))

    @cached_property
    def settings(self) -> settings.Settings:
        folders = [self.early.shared]
        if self.folder:
            folders += [self.main / self.folder, self.root / self.folder]
        cache = inventory.PARSED_SETTINGS.of(self)
        paths = [folder / MARKER for folder in folders]
        return settings.load(cache, paths, of_the_tree=paths[-1] if self.folder else None)

    @property
    def has_its_shared_half(self) -> bool:
        """A sparse checkout may lack it, as does a branch that is older than `init`."""
        return bool(self.folder) and (self.memory.shared / MARKER).is_file()

    def branch(self) -> str:
        return self.checkout.branch() if self.checkout else ""

    def register(self, *, ask_git: bool = False) -> None:
        """Claim our folder in `$RECALL_HOME`, before anything is put there."""
        identity.register(self.data, self.main, ask_git=ask_git)
        # Each session starts with this, and must not leave open what release 0.1 opened to git.
        if self._has_open_logs():
            with suppress(OSError):
                self.exclude_local_files(self.log_choice())

    def prepare(self) -> None:
        """Get ready to write memory, or refuse."""
        if self.settings.format > settings.FORMAT:
            raise RecallError(
                f"This memory has format {self.settings.format}, and this recall writes format "
                f"{settings.FORMAT}. Upgrade recall-md to change it; reading still works."
            )
        if not self.folder:
            self.register()
            return
        keep_out_of_git()
        if self._recorded_choice():
            return
        try:
            self.exclude_local_files(self.log_choice())
        except OSError:  # a sandbox may protect .git; then the tracked .gitignore has to do
            if not (self.memory.local / ".gitignore").exists():
                raise
            if self.settings.track_daily:
                logs.hide_from_inside(self.memory.local)

    def local_patterns(self) -> list[str]:
        """What git must see in no clone."""
        tracked = DAILY if self.settings.track_daily else ()
        return [*(p for p in LOCAL if p not in tracked), ".lock", f"**/{files.TEMPORARY}"]

    def log_choice(self) -> logs.Choice:
        """Which logs the person has chosen to track, in this clone."""
        if recorded := self._recorded_choice():
            return recorded
        # Release 0.1 opened every log to git, whoever had asked for it.
        if self._has_open_logs() and self._has_switched_tracking_on():
            return logs.Choice(logs.Tracked.ALL_BUT_UNSHARED)
        return logs.Choice()

    def tracks_logs(self) -> bool:
        """Whether git sees what this person logs from now on."""
        return self.settings.track_daily and self.log_choice().tracked is not logs.Tracked.NONE

    def has_logs_in_git(self) -> bool:
        """Whether it may have anybody's."""
        if not self.folder:
            return False
        return self.settings.track_daily or self.log_choice().tracked is not logs.Tracked.NONE

    def hidden_log(self, log: Path) -> Path:
        """`log`, or one beside it if git would see what is added to that."""
        if self.log_choice().shows(log) or self.git_follows(log):
            return logs.unshared_beside(log)
        return log

    def git_follows(self, log: Path) -> bool:
        """Whether a log is in git's index, where no pattern hides it."""
        main = git.checkout(self.main)
        if not main or not self.folder or not log.is_relative_to(self.main):
            return False
        return main.tracks(log.relative_to(self.main).as_posix())

    def exclude_local_files(self, choice: logs.Choice) -> None:
        if not self.checkout:
            if self.settings.track_daily:  # `git init` may follow
                logs.hide_from_inside(self.memory.local)
            return
        others = [pattern for pattern in self.local_patterns() if pattern not in DAILY]
        formerly = [*DAILY, *(self._recorded_choice() or choice).patterns()]
        with files.locked(self.memory.local):
            self.checkout.exclude(self.folder, others + choice.patterns(), formerly=formerly)

    def _has_open_logs(self) -> bool:
        if not self.checkout or not self.folder:
            return False
        patterns = self.checkout.excluded(self.folder)
        return bool(patterns) and not logs.recorded(patterns)

    def _has_switched_tracking_on(self) -> bool:
        if settings.is_own("track_daily"):
            return True
        file = f"{self.folder}/{MARKER}"
        return any(logs.was_switched_on_here(root, file) for root in {self.root, self.main})

    def _recorded_choice(self) -> logs.Choice | None:
        if not self.checkout or not self.folder:
            return None
        return logs.recorded(self.checkout.excluded(self.folder))

    def show(self, path: Path | str) -> str:
        """`path` as short as it can be for someone in this project."""
        path = Path(path)
        for base, prefix in ((self.root, ""), (Path.home(), "~/")):
            if path.is_relative_to(base):
                return prefix + path.relative_to(base).as_posix()
        return str(path)

    def _find_folder(self) -> str:
        if found := marked_folder(self.root) or marked_folder(self.main):
            return found
        if self.checkout:  # it may be on a branch older than `init`
            for folder in self.checkout.excluded_folders():
                if inside(self.root, folder):
                    return folder
        return ""


def locate(start: Path | str | None = None, *, to_set_up: bool = False) -> Project:
    """The project that `start`, by default the working directory, belongs to.

    Setting up is how a submodule becomes a project of its own.
    """
    start = Path(os.path.realpath(start or os.getcwd()))
    if root := _nearest_root(start) if to_set_up else _root_of(start):
        return Project(root)
    records = identity.known()
    for folder in _upwards_from(start):
        if data := identity.find(folder, records):
            return Project(folder, data)
    return Project(start)


def started_in(folder: Path | str | None) -> Project:
    """The project of a session. That an earlier one was started further up does not count."""
    start = Path(os.path.realpath(folder or os.getcwd()))
    return Project(_root_of(start) or start)


def of_a_session(root: Path, start: Path) -> Path:
    """Where the agent of a session in `root` means, when its shell is in `start`.

    That is still `root`, unless it has gone to a worktree, or out to another project.
    """
    nearest = _nearest_root(start)
    if not os.path.isdir(root) or nearest == root:
        return start
    if not nearest:
        return start if start.is_relative_to(root) else root
    theirs, ours = git.checkout(nearest), git.checkout(root)
    is_a_worktree = theirs and ours and theirs.common == ours.common
    return root if nearest.is_relative_to(root) and not is_a_worktree else start


def _root_of(start: Path) -> Path | None:
    """A submodule is a part of the project that holds it, unless it has memory of its own."""
    root = _nearest_root(start)
    while root and not marked_folder(root):
        above = _upwards_from(root)[1:]
        outer = next((folder for folder in above if git.has_submodule(folder, root)), None)
        if not outer or _has_memory_of_its_own(Project(root)):
            break
        root = _nearest_root(root.parent) or outer
    return root


def _has_memory_of_its_own(project: Project) -> bool:
    """Release 0.1 kept some for any submodule in which a session was started."""
    return bool(project.folder) or any(
        [*files.walk(project.early.local), *files.walk(project.history)]
    )


def _nearest_root(start: Path) -> Path | None:
    """The repository, or the folder that has had `init`, in which `start` lies."""
    for folder in _upwards_from(start):
        if git.checkout(folder) or marked_folder(folder):
            return folder
    return None


def _upwards_from(start: Path) -> list[Path]:
    """A home folder that is a repository, or had a session, must not swallow all below it."""
    user = Path(os.path.realpath(Path.home()))
    folders = [start]
    for parent in start.parents:
        if parent == parent.parent or user.is_relative_to(parent):
            break
        folders.append(parent)
    return folders


def all_projects(current: Project) -> list[Project]:
    """Every project that we know, the current one first."""
    projects = [current]
    records = identity.known()
    for data, record in records.items():
        if data == current.data:
            continue
        root = Path(record.path)
        if os.path.exists(root) and identity.find(root, records) != data:
            root = data / "gone" / root.name  # another project has its place; this is nowhere
        projects.append(Project(root, data))
    return projects


def marked_folder(root: Path) -> str:
    """The memory folder that `init` has marked in `root`, relative to it; empty if none."""
    for name in FOLDERS:
        if os.path.isfile(root / name / MARKER) and inside(root, name):
            pointer = re.search(r"^dir: *(.+?) *$", files.read(root / name / MARKER), re.M)
            folder = pointer[1].strip("\"'") if pointer else name
            return folder if inside(root, folder) else name
    return ""


def inside(root: Path, folder: str) -> bool:
    """Whether `folder` lies below `root`, reached without links, and outside `.git`."""
    path = root / folder
    direct = "\0" not in folder and os.path.realpath(path) == str(path)
    return direct and root in path.parents and ".git" not in folder.lower().split("/")
