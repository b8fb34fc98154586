"""Small helpers for text that people read."""

from __future__ import annotations

ERASED = "[purged]"


def clip(text: str, length: int) -> str:
    """`text` on one line, cut between words to at most `length` characters."""
    enough = text[: length * 4]  # with room for runs of spaces; the rest may be megabytes
    line = " ".join(enough.split())
    if len(line) <= length:
        return line
    last_space = line.rfind(" ", length // 2, length)
    if last_space > 0:
        return line[:last_space] + "…"
    return line[: length - 1] + "…"


def tail(text: str, length: int) -> str:
    """The end of `text` on one line, cut between words to at most `length` characters."""
    backwards = text[-length * 4 :][::-1]
    return clip(backwards, length)[::-1]


def indent(text: str, prefix: str = "  ") -> str:
    """`text` with every line but the first indented, to follow a bullet."""
    first, *rest = text.split("\n")
    lines = [first]
    for line in rest:
        lines.append(prefix + line if line else "")
    return "\n".join(lines)


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 note`, `2 notes`."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def units(text: str) -> int:
    """The length of `text` as the host measures it, in UTF-16 code units."""
    return len(text.encode("utf-16-le", "replace")) // 2
