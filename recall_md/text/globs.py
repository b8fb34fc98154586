"""File patterns, read as in `.gitignore`."""

from __future__ import annotations

from fnmatch import fnmatchcase


def matches(pattern: str, path: str) -> bool:
    """Whether `path`, relative to the project's root, is or lies below what `pattern` names."""
    pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
    wanted = pattern.lstrip("/").split("/") if "/" in pattern else ["**", pattern]
    parts = path.split("/")
    reached = {0}  # how many of the path's parts the pattern so far can have matched
    for piece in wanted:
        if piece == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:
            # Brackets are tried as text too: `[id].tsx` is a file name in many projects.
            reached = {
                n + 1
                for n in reached
                if n < len(parts) and (parts[n] == piece or _fits(parts[n], piece))
            }
    return bool(reached)


def _fits(name: str, piece: str) -> bool:
    # fnmatch takes quadratic time over unclosed brackets, and no file's name is this long.
    return len(piece) <= 500 and fnmatchcase(name, piece)
