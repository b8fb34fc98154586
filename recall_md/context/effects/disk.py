"""A change to a path, and the looks at the disk that say what it comes to. All are bounded."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

from recall_md.text import encoding
from recall_md.text.shell_paths import Pattern, path_from
from recall_md.typed import NamedTuple

MOST_PATHS = 20_000  # that one look takes in


class Change(NamedTuple):
    path: str  # absolute
    # Given `path` or a folder in it, the paths below that which change too. It is called only for
    # a pattern that could match there, as it reads the disk or asks git.
    below: Callable[[str], Iterable[str]] | None = None
    whole: bool = False  # whether the command is aimed at all that lies below
    through_link: bool = False  # whether a link at `path` passes the change on to its target

    def spellings(self) -> list[str]:
        """`path` with its links resolved, and as it was given."""
        folder, name = os.path.split(self.path)
        if self.through_link:
            real = os.path.realpath(self.path)
        else:
            real = os.path.join(os.path.realpath(folder), name)
        return [real] if real == self.path else [real, self.path]


def written(path: str) -> Change:
    return Change(path, through_link=True)


def with_all_in_it(path: str) -> Change:
    return Change(path) if os.path.islink(path) else Change(path, walk, whole=True)


def located(word: str, folder: str | None) -> list[str]:
    """The absolute paths that an argument names; none if the line does not tell."""
    path = path_from(folder, word) if word else None
    if path is None:
        return []
    path = _absolute(path)
    if word.endswith(("/", "/.")) and os.path.islink(path):  # the slash leads through the link
        path = os.path.realpath(path)
    if isinstance(word, Pattern):
        return _expanded(word.glob, folder) or [path]
    return [path]


def walk(folder: str) -> Iterator[str]:
    """What lies below `folder`, the shallowest first. Links are not followed."""
    waiting, count = deque([folder]), 0
    while waiting:
        for child in _children(waiting.popleft()):
            yield child.path
            if (count := count + 1) >= MOST_PATHS:
                return
            if child.name != ".git" and child.is_dir(follow_symlinks=False):
                waiting.append(child.path)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def repository_of(folder: str) -> str | None:
    """The root of the checkout that `folder` lies in."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def _absolute(path: str) -> str:
    path = os.path.expanduser(encoding.as_path(path))
    if os.name == "nt":  # Git Bash writes C:\ as /c/
        path = re.sub(r"^/([a-zA-Z])(?:/|$)", r"\1:/", path)
    return os.path.abspath(path)


def _expanded(glob: str, folder: str | None) -> list[str]:
    """The paths that the shell would put in the place of `glob`."""
    first, *pieces = glob.split("/")
    if not first or first.startswith("~") or first.endswith(":"):
        paths = [_absolute(first + "/")]
    else:
        paths, pieces = [_absolute(folder or ".")], [first, *pieces]
    for piece in pieces:
        found: list[str] = []
        for path in paths:
            if len(found) < MOST_PATHS:
                found += _matching(path, piece)
        paths = found
    return [os.path.normpath(path) for path in paths]


def _matching(folder: str, piece: str) -> list[str]:
    if piece == "**":  # as in zsh, which the host runs on a Mac
        return [folder, *walk(folder)]
    if not any(wildcard in piece for wildcard in "*?["):
        path = os.path.join(folder, encoding.as_path(piece))
        return [path] if os.path.lexists(path) else []
    found = []
    for child in _children(folder):
        is_hidden = child.name.startswith(".") and not piece.startswith(".")
        if not is_hidden and fnmatchcase(child.name, piece.replace("[^", "[!")):
            found.append(child.path)
    return sorted(found)


def _children(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return [child for child, _ in zip(listing, range(MOST_PATHS), strict=False)]
    except OSError:
        return []
