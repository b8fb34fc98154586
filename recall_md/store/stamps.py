"""Which files there are, and whether they have changed. This imports nothing that takes time."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

SUFFIXES = (".md", ".markdown", ".txt")
_IGNORED_PREFIXES = (".", "#", "~$")  # hidden files, and editors' lock files


def walk(
    folder: Path | str, links: list[str] | None = None, skip: tuple[str, ...] = ()
) -> Iterator[str]:
    """The text files below `folder`. Links are not followed; they are collected in `links`."""
    try:
        with os.scandir(folder) as listing:
            children = [child for child in listing if child.name not in skip]
    except (FileNotFoundError, NotADirectoryError):
        return
    for child in children:
        name = child.name
        if name.startswith(_IGNORED_PREFIXES):
            continue
        if child.is_file(follow_symlinks=False):
            if name.lower().endswith(SUFFIXES):
                yield child.path
        elif child.is_symlink():
            if links is not None:
                links.append(child.path)
        elif child.is_dir():
            yield from walk(child.path, links)


def stamp(path: Path | str) -> str:
    """A value that changes whenever the file does; empty if there is no such file."""
    try:
        stat = os.lstat(path)
    except OSError:
        return ""
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
