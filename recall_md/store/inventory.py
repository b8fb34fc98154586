"""Everything that we keep outside the repository's tracked files, and what becomes of each.

This is the one list. Paths come from it, and backup, sync and purge read it.

The models for search by meaning are not ours to list. They lie in Hugging Face's own cache, which
other programs share, or in a folder that the person names.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path

from recall_md.store import files, watchlist
from recall_md.store.home import cache_home, home
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.store.project import Project


class Root(Enum):
    LOCAL = auto()  # the untracked half of a project's memory folder
    STATE = auto()  # its `state/`, which a sandboxed agent can write and git does not see
    PROJECT = auto()  # $RECALL_HOME/projects/NAME
    PROJECT_CACHE = auto()  # $RECALL_HOME/cache/NAME
    CACHE = auto()  # $RECALL_HOME/cache
    HOME = auto()  # $RECALL_HOME
    ANY_FOLDER = auto()  # of the above, or below one


class Purge(Enum):
    """What any purge does to it."""

    NOTHING = auto()  # it holds nothing that was said
    ERASE = auto()  # what is purged is taken out of its files
    DELETE = auto()
    DELETE_IN_EVERY_PROJECT = auto()  # it may hold the user's memory, which all projects share
    SCRUB = auto()  # its owner drops the parts that hold words


class Kept:
    """One kind of state. A `name` that ends in a slash is a folder, and `*` is a wildcard."""

    def __init__(
        self,
        root: Root,
        name: str,
        purge: Purge,
        *,
        backed_up: bool = False,
        synced: bool = False,
        goes_with_project: bool = False,
    ) -> None:
        self.root = root
        self.name = name
        self.purge = purge
        self.backed_up = backed_up
        self.synced = synced
        self.goes_with_project = goes_with_project  # in `purge --project`
        EVERYTHING.append(self)

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    def of(self, project: Project) -> Path:
        """Where it is for `project`."""
        if self.root is Root.LOCAL:
            return project.memory.local / self.name
        if self.root is Root.STATE:
            return WORKING_STATE.of(project) / self.name
        if self.root is Root.PROJECT:
            return project.data / self.name
        if self.root is Root.PROJECT_CACHE:
            return project.cache / self.name
        return self.path

    def in_every_project(self) -> Iterator[Path]:
        """Where it is for all projects that have it, whether or not they still exist."""
        folders = {Root.PROJECT: home() / "projects", Root.PROJECT_CACHE: cache_home()}
        return folders[self.root].glob(f"*/{self.name}")

    @property
    def path(self) -> Path:
        """Where it is, if it belongs to no project."""
        return {Root.CACHE: cache_home, Root.HOME: home}[self.root]() / self.name


EVERYTHING: list[Kept] = []

# In the memory folder, and out of git.
WORKING_PAGE = Kept(Root.LOCAL, "WORKING.md", Purge.ERASE, backed_up=True, synced=True)
PRIVATE_ENTRIES = Kept(Root.LOCAL, "private/", Purge.ERASE, backed_up=True, synced=True)
WORKING_STATE = Kept(Root.LOCAL, "state/", Purge.ERASE)
DAILY_LOGS = Kept(Root.LOCAL, "daily/", Purge.ERASE, backed_up=True, synced=True)
OLD_LOGS = Kept(Root.LOCAL, "archive/daily/", Purge.ERASE, backed_up=True, synced=True)
OWN_NOTES = Kept(Root.STATE, "noted.txt", Purge.NOTHING)  # ids, as are those of the next
BATCHES = Kept(Root.STATE, "learned.txt", Purge.NOTHING)

# For each project.
HISTORY = Kept(Root.PROJECT, "history/", Purge.ERASE, synced=True)
EARLY_MEMORY = Kept(Root.PROJECT, "memory/", Purge.ERASE, synced=True, goes_with_project=True)
BARE_LOCAL = Kept(Root.PROJECT, "local/", Purge.ERASE, synced=True)  # with no main checkout
BACKUP = Kept(Root.PROJECT, "backup/", Purge.ERASE, goes_with_project=True)
BACKUP_STAMPS = Kept(Root.PROJECT, "backup/.stamps.json", Purge.DELETE)
TAKEOVER_BACKUP = Kept(Root.PROJECT, "takeover/", Purge.ERASE, goes_with_project=True)
UNDO_RECORDS = Kept(Root.PROJECT, "undo/", Purge.DELETE_IN_EVERY_PROJECT)
PURGED_IDS = Kept(Root.PROJECT, "purged.txt", Purge.NOTHING, synced=True)
IDENTITY = Kept(Root.PROJECT, "project.json", Purge.NOTHING)
NOTICES_GIVEN = Kept(Root.PROJECT, "told.json", Purge.NOTHING)
RUNNING_SESSIONS = Kept(Root.PROJECT, "running/", Purge.NOTHING)

# Cache, which can be deleted at any time. The vectors of an index lie beside it, under its name.
MEMORY_INDEXES = Kept(Root.PROJECT_CACHE, "memory-*", Purge.DELETE_IN_EVERY_PROJECT)
TRIGGERS = Kept(Root.PROJECT_CACHE, "triggers-*", Purge.DELETE_IN_EVERY_PROJECT)
INSTRUCTION_INDEXES = Kept(Root.PROJECT_CACHE, "instructions-*", Purge.DELETE_IN_EVERY_PROJECT)
NESTED_FILES = Kept(Root.PROJECT_CACHE, "nested.json", Purge.DELETE)
HISTORY_INDEXES = Kept(Root.PROJECT_CACHE, "history-*", Purge.DELETE)
CURSORS = Kept(Root.PROJECT_CACHE, "cursors/", Purge.DELETE)
PARSED_SETTINGS = Kept(Root.PROJECT_CACHE, "settings.json", Purge.DELETE)
USAGE = Kept(Root.PROJECT_CACHE, "usage.jsonl", Purge.DELETE)
RECAPS = Kept(Root.PROJECT_CACHE, "recaps.json", Purge.DELETE)
REPLAYS = Kept(Root.PROJECT_CACHE, "replays/", Purge.DELETE)
HOOK_SUCCESSES = Kept(Root.PROJECT_CACHE, "hooks/", Purge.DELETE)
HOOK_FAILURES = Kept(Root.CACHE, "hooks/failures.json", Purge.DELETE)
WATCHLISTS = Kept(Root.CACHE, f"{watchlist.FOLDER}/", Purge.DELETE)
LIVE_SESSIONS = Kept(Root.CACHE, "sessions/", Purge.SCRUB)

# For the user.
USER_MEMORY = Kept(Root.HOME, "memory/", Purge.ERASE, synced=True)
USER_SETTINGS = Kept(Root.HOME, "recall.yaml", Purge.NOTHING)

# What keeps all this out of a repository that it happens to lie in.
HOME_IGNORED = Kept(Root.HOME, ".gitignore", Purge.NOTHING)
CACHE_IGNORED = Kept(Root.CACHE, ".gitignore", Purge.NOTHING)

# Sync's own. The repository's old commits are out of a purge's reach.
SYNC = Kept(Root.HOME, "sync/", Purge.NOTHING)
SYNC_STATE = Kept(Root.HOME, "sync/state.json", Purge.NOTHING)
SYNC_REPOSITORY = Kept(Root.HOME, "sync/repo.git/", Purge.NOTHING)
SYNC_WITNESS = Kept(Root.ANY_FOLDER, ".synced", Purge.NOTHING)

# The installation. Shell scripts make the environments, before this module can be imported.
HOST_SETTINGS_BEFORE_US = Kept(Root.HOME, "originals/", Purge.NOTHING)
SHIM = Kept(Root.HOME, "bin/recall", Purge.NOTHING)
SHIMS_OF_WINDOWS = Kept(Root.HOME, "bin/recall.*", Purge.NOTHING)
ENVIRONMENT = Kept(Root.HOME, "env/", Purge.NOTHING)
ENVIRONMENT_BUILD = Kept(Root.HOME, "env.*", Purge.NOTHING)  # its lock and its log
PLUGIN_ENVIRONMENT = Kept(Root.HOME, "plugin/", Purge.NOTHING)  # if the host offers no folder

# What the safe write leaves.
LOCK = Kept(Root.ANY_FOLDER, ".lock", Purge.NOTHING)
HALF_WRITTEN = Kept(Root.ANY_FOLDER, f"*{files.TEMPORARY}", Purge.SCRUB)


def below(root: Root) -> list[Kept]:
    return [kept for kept in EVERYTHING if kept.root is root]
