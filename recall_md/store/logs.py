"""Which daily logs git may see.

A repository's `track_daily` says that somebody tracks their logs. Whether this person does is
their own choice, which is kept in this clone's `info/exclude`. Where logs are tracked, a log's name
says whether it is meant for git, so that nothing local is ever added to a file that git follows:

    DAY.md            from before, or from release 0.1, under which git may have been given it
    DAY.shared.md     what was logged after the choice
    DAY.unshared.md   all else

They sort in this order, so the last word on an entry can always be had in an unshared log.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from pathlib import Path

from recall_md.store import files, git, inventory
from recall_md.typed import NamedTuple

FOLDERS = (inventory.DAILY_LOGS.name, inventory.OLD_LOGS.name)
SHARED = ".shared.md"
UNSHARED = ".unshared.md"

_SINCE = "# tracked since "
_SETTING = "^track.daily"
_REFLOG_LASTS = "90 days ago"


class Tracked(Enum):
    """The logs of one clone that git sees."""

    NONE = auto()
    SHARED = auto()
    ALL_BUT_UNSHARED = auto()  # for someone who chose under release 0.1, which tracked them all


class Choice(NamedTuple):
    tracked: Tracked = Tracked.NONE
    since: float = 0

    def patterns(self) -> list[str]:
        """What git is to ignore of the logs, below the memory folder."""
        if self.tracked is Tracked.NONE:
            return list(FOLDERS)
        if self.tracked is Tracked.ALL_BUT_UNSHARED:
            return [f"{folder}*{UNSHARED}" for folder in FOLDERS]
        patterns = [f"{_SINCE}{self.since}"]
        for folder in FOLDERS:
            patterns += [f"{folder}*", f"!{folder}*{SHARED}"]
        return patterns

    def shows(self, log: Path) -> bool:
        """Whether git would offer to add this log."""
        if self.tracked is Tracked.ALL_BUT_UNSHARED:
            return not log.name.endswith(UNSHARED)
        return self.tracked is Tracked.SHARED and log.name.endswith(SHARED)


def recorded(patterns: list[str]) -> Choice | None:
    """The choice that a clone's patterns show. None if release 0.1 left all its logs open."""
    for pattern in patterns:
        since = pattern.removeprefix(_SINCE)
        if pattern.startswith(_SINCE) and since.replace(".", "", 1).isdecimal():
            return Choice(Tracked.SHARED, float(since))
    for tracked in (Tracked.NONE, Tracked.ALL_BUT_UNSHARED):
        if set(Choice(tracked).patterns()) <= set(patterns):
            return Choice(tracked)
    return None


def was_switched_on_here(root: Path, settings_file: str) -> bool:
    """Whether `track_daily` was put into the file in this clone, and did not come by a pull."""

    def ask(*arguments: str) -> str:
        return (git.run(root, *arguments) or "").strip()

    is_in_file = re.search(_SETTING, files.read(root / settings_file), re.I | re.M)
    if is_in_file and not ask("grep", "-i", _SETTING, "HEAD", "--", settings_file):
        return True
    changes = ("-i", f"-G{_SETTING}", "--format=%ae", "--no-patch", "--", settings_file)
    if ask("log", "--walk-reflogs", "--all", "--grep-reflog=^commit", *changes):
        return True
    # Git forgets where an old commit was made, and then only its author is left to go by.
    is_old = not ask("log", f"--since={_REFLOG_LASTS}", *changes)
    author = ask("log", "-1", *changes)
    return is_old and bool(author) and f"<{author}>" in ask("var", "GIT_AUTHOR_IDENT")


def followed_by_git(root: Path) -> set[Path]:
    """The logs of a memory folder that are in git's index, which no pattern hides."""
    names = git.run(root, "ls-files", "-z", "--", *FOLDERS) or ""
    return {root / name for name in names.split("\0") if name}


def unshared_beside(log: Path) -> Path:
    if log.name.endswith(UNSHARED):
        return log
    return log.with_name(log.stem.removesuffix(Path(SHARED).stem) + UNSHARED)


def hide_from_inside(root: Path) -> None:
    """For where there is no `info/exclude` to write to: the folders of logs ignore themselves."""
    for folder in FOLDERS:
        ignore = root / folder / ".gitignore"
        if not ignore.exists():
            with files.locked(root):
                files.write(ignore, f"*\n!*{SHARED}\n")
