"""A file in which git has left a conflict. Each side of it may be just as we wrote it."""

from __future__ import annotations

import re

_MARKER = r"(<{7}|\|{7}|={7}|>{7})(?: |$)"
_SIDES_AFTER = {"<": [0], "|": [], "=": [1], ">": [0, 1]}

Numbered = list[tuple[int, str]]


def sides(lines: Numbered) -> list[Numbered]:
    """Ours and theirs; or only `lines`, if there is no conflict."""
    if not any(line.startswith("<<<<<<< ") for _, line in lines):
        return [lines]
    found: list[Numbered] = [[], []]
    open_sides = _SIDES_AFTER[">"]
    for number, line in lines:
        if re.match(_MARKER, line):
            open_sides = _SIDES_AFTER[line[0]]
            continue
        for side in open_sides:
            found[side].append((number, line))
    return found
