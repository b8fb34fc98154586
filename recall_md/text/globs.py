"""File patterns, read as in `.gitignore`."""

from __future__ import annotations

from fnmatch import fnmatchcase
from itertools import takewhile

# fnmatch takes quadratic time over unclosed brackets, and no file's name is this long.
_MAX_PIECE_LENGTH = 500


def matches(pattern: str, path: str) -> bool:
    """Whether `path`, relative to the project's root, is or lies below what `pattern` names."""
    names = path.split("/")
    depths = {0}  # how many of the path's names the pattern so far can have matched
    for piece in _pieces(pattern):
        if piece == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {n + 1 for n in depths if n < len(names) and _fits(names[n], piece)}
        if not depths:
            return False
    return True


def includes(wide: str, narrow: str) -> bool:
    """Whether `wide` plainly names every file that `narrow` does."""
    examples = ["/".join(_pieces(narrow)).replace("**", depth) for depth in ("\0", "\0/\0")]
    return wide == narrow or all(matches(wide, example) for example in examples)


def stem(pattern: str) -> str:
    """The path that `pattern` spells out before its first wildcard, where all its matches lie."""
    return "/".join(takewhile(_is_literal, _pieces(pattern)))


def _is_literal(piece: str) -> bool:
    return "*" not in piece and "?" not in piece and "[" not in piece


def _pieces(pattern: str) -> list[str]:
    """What stands between the slashes. A pattern with no slash names a file at any depth."""
    pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
    if "/" not in pattern:
        return ["**", pattern]
    return pattern.lstrip("/").split("/")


def _fits(name: str, piece: str) -> bool:
    if name == piece:  # brackets are text too: `[id].tsx` is a file name in many projects
        return True
    if piece.startswith("*") and _is_literal(piece[1:]):  # fnmatch would compile each such pattern
        return name.endswith(piece[1:])
    return not _is_literal(piece) and len(piece) <= _MAX_PIECE_LENGTH and fnmatchcase(name, piece)
