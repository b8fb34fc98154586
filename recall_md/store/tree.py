"""The project's own files, which entries may be about."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from recall_md.store import git


def file_names(root: Path) -> list[str]:
    """Every file below `root` that git does not ignore, relative to it."""
    listed = git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None:
        return [path.relative_to(root).as_posix() for path in root.rglob("*")]
    return [name for name in listed.split("\0") if name]


def tracked_below(root: Path, name: str) -> list[Path]:
    """The files of this name that git tracks in the folders below `root`."""
    listed = git.run(root, "ls-files", "-z", f"*/{name}") or ""
    return [root / found for found in listed.split("\0") if found]


def last_changes(root: Path, since: date) -> dict[str, date]:
    """The day of each file's last commit, for those committed since a day."""
    options = (f"--since={since} 00:00", "--relative", "--name-only", "--format=%x00%ct")
    days: dict[str, date] = {}
    for commit in (git.run(root, "log", *options) or "").split("\0")[1:]:
        seconds, *names = commit.split("\n")
        day = date.fromtimestamp(int(seconds))
        for name in names:
            days[name] = max(days.get(name, day), day)
    return days
