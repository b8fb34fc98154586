"""Merging the files of one folder."""

from __future__ import annotations

from recall_md.sync.merge import entries, lists, moves, sessions
from recall_md.sync.merge.shapes import Holds, Shape, shape_of
from recall_md.sync.sides import Files, Sides, choose
from recall_md.typed import NamedTuple


class Merged(NamedTuple):
    files: Files
    conflicts: list[str]  # the files that hold the second version of something


def merge(sides: Sides[Files], holds: Holds) -> Merged:
    if holds is Holds.MEMORY:
        sides = moves.aligned(sides)
    choice = choose(sides)
    merged = Merged(choice.winners, [])
    for name in choice.contested:
        of_file = _merge_file(name, _versions(sides, name), holds)
        merged.files.update(of_file.files)
        merged.conflicts.extend(of_file.conflicts)
    return merged


def restore(name: str, old: bytes, now: bytes | None, holds: Holds) -> bytes:
    """`now` with all that it has lost of `old`."""
    if now is None or now == old:
        return old
    shape = shape_of(name, now, holds)
    if shape is Shape.SESSION:
        return sessions.merge(Sides(b"", old, now))
    if shape is Shape.ENTRY:
        return now
    return lists.restore(old, now, log=shape is Shape.LOG)


def _versions(sides: Sides[Files], name: str) -> Sides[bytes]:
    return sides.map(lambda side: side.get(name, b""))


def _merge_file(name: str, contents: Sides[bytes], holds: Holds) -> Merged:
    shape = shape_of(name, contents.theirs or contents.ours, holds)
    if shape is Shape.SESSION:
        return Merged({name: sessions.merge(contents)}, [])
    if shape is Shape.ENTRY:
        return _merge_entry(name, contents)
    merged = lists.merge(contents, log=shape is Shape.LOG)
    return Merged({name: merged.content}, [name] if merged.is_conflict else [])


def _merge_entry(name: str, contents: Sides[bytes]) -> Merged:
    merged = entries.merge(contents)
    if not merged.second:
        return Merged({name: merged.entry}, [name] if merged.is_conflict else [])
    second_name, second = entries.set_apart(name, merged.second)
    return Merged({name: merged.entry, second_name: second}, [second_name])
