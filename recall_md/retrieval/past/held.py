"""The part of history that a model's context holds already."""

from __future__ import annotations

import math
from collections.abc import Iterable

from recall_md.index.history import FILE_SHIFT, PLACE_MASK, HistoryIndex, SessionFile
from recall_md.index.outline import Part


class Held:
    """A session since its last compaction, with what it carries of those it was forked from."""

    def __init__(self) -> None:
        self._places: dict[int, range] = {}  # by the number of the session

    def __contains__(self, row: int) -> bool:
        return row & PLACE_MASK in self._places.get(row >> FILE_SHIFT, ())

    @classmethod
    def of(
        cls, index: HistoryIndex, session: str, ancestors: Iterable[str], compacted: float = 0
    ) -> Held:
        """`compacted` is when a hook last saw that. Not every host leaves a summary to show it."""
        held = cls()
        own = _file(index, session)
        if own and held._add(index, own, compacted, math.inf):
            return held
        if compacted:
            return held
        forked_at = own.started if own else math.inf
        unvisited, seen = [*ancestors, own.header.parent if own else ""], {session, ""}
        while unvisited:
            name = unvisited.pop()
            if name not in seen and (ancestor := _file(index, name)):
                held._add(index, ancestor, 0, forked_at)
                unvisited.append(ancestor.header.parent)
            seen.add(name)
        return held

    def _add(self, index: HistoryIndex, file: SessionFile, since: float, until: float) -> bool:
        """Take in what a session's context held at `until`. Returns whether it had a summary."""
        shape = index.outline_of(file.number)
        end = index.count_before(file, until + 1) if until < file.ended else len(shape)
        summary = shape.rfind(Part.SUMMARY, 0, end)
        first = index.count_before(file, since) if since and summary < 0 else max(summary, 0)
        self._places[file.number] = range(first, end)
        return summary >= 0


def _file(index: HistoryIndex, session: str) -> SessionFile | None:
    return next((file for file in index.named(session) if file.id == session), None)
