"""Working out what text was purged on the other side.

Purged text is recorded nowhere, as that would keep it. A machine that still has it compares its
own copy with the places where the other side says `[purged]`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from recall_md.history.purge import ERASED, text_pattern
from recall_md.sync.merge import entries, moves, pieces, sessions
from recall_md.sync.merge.shapes import Holds, Shape, shape_of
from recall_md.sync.sides import Files
from recall_md.text import encoding

_SHORTEST = 3  # `purge` refuses less


class _Passage(NamedTuple):
    """A message, an entry or a field."""

    place: str  # another version of it has the same
    text: str


def texts_between(old: Files, new: Files, holds: Holds) -> set[str]:
    """The texts that stand in `old` where `new` says `[purged]`."""
    marked = {}
    for name, content in new.items():
        if ERASED.encode() in content and content != old.get(name):
            marked[name] = content
    before = _passages(_counterparts(marked, old), holds)
    after = _passages(marked, holds)

    gone: dict[str, list[str]] = defaultdict(list)
    for passage in before - after:
        gone[passage.place].append(passage.text)
    found: set[str] = set()
    for passage in after - before:
        readings = []
        for former in gone[passage.place]:
            if texts := _replaced(former, passage.text):
                readings.append(texts)
        if len(readings) == 1:  # a guess could erase the wrong thing
            found.update(readings[0])
    return found


def occurs_in(side: Files, text: str) -> bool:
    pattern = text_pattern(text)
    return any(pattern.search(encoding.decode(content)) for content in side.values())


def _counterparts(wanted: Files, side: Files) -> Files:
    """The files of `side` that are versions of those in `wanted`. A purge may rename a file."""
    identities = moves.identities(wanted)
    found = {}
    for name, content in side.items():
        if moves.identity(name, content) in identities:
            found[name] = content
    return found


def _passages(side: Files, holds: Holds) -> set[_Passage]:
    found: set[_Passage] = set()
    for name, content in side.items():
        found.update(_passages_of_file(name, content, holds))
    return found


def _passages_of_file(name: str, content: bytes, holds: Holds) -> Iterator[_Passage]:
    shape = shape_of(name, content, holds)
    file = moves.identity(name, content)
    if shape is Shape.SESSION:
        for message in sessions.parse(content).messages:
            yield _Passage(message.id, message.text)
    elif shape is Shape.ENTRY:
        parts = entries.parse(content)
        yield _Passage(file, parts.body)
        for key, field in parts.fields.items():
            yield _Passage(f"{file} {key}:", field)
    else:
        for piece in pieces.parse(content, log=shape is Shape.LOG).values():
            yield _Passage(f"{file} ^{piece.id}", piece.text)


def _replaced(old: str, new: str) -> list[str]:
    """The texts whose purging turns `old` into exactly `new`; none if there are no such texts."""
    texts: list[str] = []
    while old != new:
        text = _first_replaced(old, new)
        if len(text.strip()) < _SHORTEST or len(texts) > new.count(ERASED):
            return []
        texts.append(text)
        old = text_pattern(text).sub(ERASED, old)
    return texts


def _first_replaced(old: str, new: str) -> str:
    """What `old` has where the two first differ, if `new` says `[purged]` there."""
    alike = _length_alike(old, new)
    # The text may itself begin as the mark does, as `[private]` would.
    start = new.find(ERASED, max(alike - len(ERASED) + 1, 0))
    if not 0 <= start <= alike:
        return ""
    following, next_mark, _ = new[start + len(ERASED) :].partition(ERASED)
    end = old.find(following, start + 1) if next_mark else len(old) - len(following)
    return old[start:end] if end >= start else ""


def _length_alike(first: str, second: str) -> int:
    """The length of the beginning that they have in common."""
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))
