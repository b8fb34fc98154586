"""The project's own files, which entries may be about."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, git, inventory
from recall_md.store.project import Project
from recall_md.text import globs

_SECONDS_OF_A_LONG_LOOK = 1.0
_SECONDS_KEPT = 600
# Outside git.
_MOST_FOLDERS = 2000
_NOT_THE_PROJECTS = r"\.(?!claude$).*|node_modules|venv|vendor|site-packages"


def file_names(root: Path) -> list[str]:
    """Every file below `root` that git does not ignore, relative to it."""
    listed = git.run(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None:
        return [path.relative_to(root).as_posix() for path in root.rglob("*")]
    return [name for name in listed.split("\0") if name]


def at_any_depth(project: Project, patterns: list[str]) -> list[Path]:
    """The files that fit one, in whichever folder git does not ignore.

    Where looking takes long, the answer is kept for a few minutes.
    """
    cache = inventory.NESTED_FILES.of(project)
    saved, started = files.load(cache), time.time()
    if saved.get("root") == str(project.root) and 0 <= started - saved["time"] < _SECONDS_KEPT:
        return [project.root / name for name in saved["names"]]
    names = _listed_by_git(project.root, patterns) if project.checkout else None
    if names is None:
        names = _found_by_walking(project.root, patterns)
    if time.time() - started > _SECONDS_OF_A_LONG_LOOK:
        with suppress(OSError, RecallError):
            files.save(cache, {"root": str(project.root), "time": started, "names": names})
    return [project.root / name for name in names]


def _listed_by_git(root: Path, patterns: list[str]) -> list[str] | None:
    options = ["-z", "--cached", "--others", "--exclude-standard"]
    options += [f"--exclude=!{pattern}" for pattern in patterns]  # even if they are ignored
    listed = git.run(root, "ls-files", *options, *(f":(glob)**/{each}" for each in patterns))
    return None if listed is None else [name for name in listed.split("\0") if name]


def _found_by_walking(root: Path, patterns: list[str]) -> list[str]:
    found = []
    for folder, below, names in islice(os.walk(root), _MOST_FOLDERS):
        below[:] = [name for name in sorted(below) if not re.fullmatch(_NOT_THE_PROJECTS, name)]
        for name in [name for name in names if name.endswith(".md")]:
            path = Path(folder, name).relative_to(root).as_posix()
            if any(globs.matches(f"**/{pattern}", path) for pattern in patterns):
                found.append(path)
    return found


def ignored(root: Path, name: str) -> list[Path]:
    """The files at or below `name` that git ignores."""
    options = ("-z", "--others", "--ignored", "--exclude-standard")
    listed = git.run(root, "--literal-pathspecs", "ls-files", *options, "--", name) or ""
    return [root / found for found in listed.split("\0") if found]


def would_ignore(root: Path, path: Path) -> bool:
    """Whether git ignores a file, which need not exist yet."""
    return bool(git.run(root, "check-ignore", "--", str(path)))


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
