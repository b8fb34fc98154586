"""Our lines in git's ignore and attribute files. They stand in blocks, from a title to an end."""

from __future__ import annotations

from collections.abc import Collection

_MARK = "# recall-md: "
_END = f"{_MARK}end"


def titles(text: str) -> list[str]:
    return [line.removeprefix(_MARK) for line in text.split("\n") if line.startswith(_MARK)]


def block(text: str, title: str) -> list[str]:
    """The lines below a title, as far as the next line of ours."""
    lines = text.split("\n")
    if _MARK + title not in lines:
        return []
    start = lines.index(_MARK + title) + 1
    return lines[start : _next_mark(lines, start)]


def with_block(text: str, title: str, lines: list[str], formerly: Collection[str] = ()) -> str:
    """`text` with our block of this title added, replaced, or if empty removed.

    If somebody has deleted its end, the block is taken to stop at the first line that is neither
    in `lines` nor one that it may `formerly` have held.
    """
    old = text.removesuffix("\n").split("\n") if text else []
    start = stop = len(old)
    if _MARK + title in old:
        start = old.index(_MARK + title)
        stop = _next_mark(old, start + 1)
        if stop < len(old) and old[stop].rstrip() == _END:
            stop += 1
        else:
            stop = start + 1
            while stop < len(old) and (old[stop] in lines or old[stop] in formerly):
                stop += 1
    new = [_MARK + title, *lines, _END] if lines else []
    return "".join(f"{line}\n" for line in [*old[:start], *new, *old[stop:]])


def literal(name: str) -> str:
    """`name` as a pattern that matches only itself."""
    for special in ("\\", "*", "?", "["):  # the backslash first, as the others gain one
        name = name.replace(special, "\\" + special)
    return name


def _next_mark(lines: list[str], start: int) -> int:
    for number in range(start, len(lines)):
        if lines[number].startswith(_MARK):
            return number
    return len(lines)
