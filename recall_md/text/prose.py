"""Small helpers for text that people read."""

from __future__ import annotations


def clip(text: str, length: int) -> str:
    """`text` on one line, cut between words to at most `length` characters."""
    line = " ".join(text[: length * 4].split())
    if len(line) <= length:
        return line
    cut = line.rfind(" ", length // 2, length)
    return line[: cut if cut > 0 else length - 1] + "…"


def indent(text: str, prefix: str = "  ") -> str:
    """`text` with every line but the first indented, to follow a bullet."""
    first, *rest = text.split("\n")
    return "\n".join([first, *(prefix + line if line else "" for line in rest)])


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 note`, `2 notes`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def units(text: str) -> int:
    """The length of `text` as the host measures it, in UTF-16 code units."""
    return len(text.encode("utf-16-le", "replace")) // 2
