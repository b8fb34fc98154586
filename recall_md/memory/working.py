"""Working memory: a view of the registers, never a copy of them."""

from __future__ import annotations

from datetime import date

from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Tier

_CORRECTIONS_FIRST = 10
_LONGEST_WORD = 25


def entries(catalog: Catalog) -> list[Entry]:
    """`WORKING.md`, pinned entries and open loops, with what can least be spared first."""
    found = []
    for entry in catalog.pinned_or_loops():
        if entry.current and (entry.is_loop or not entry.unreviewed):
            found.append(entry)
    newest = sorted(found, key=_newest_first)
    corrections = [entry for entry in newest if entry.corrects][:_CORRECTIONS_FIRST]
    page = [entry for entry in found if entry.tier is Tier.WORKING]
    pinned = [entry for entry in newest if entry.pinned]

    once_each = {}
    for entry in corrections + page + pinned + loops(found):
        once_each[entry.path, entry.line] = entry
    return list(once_each.values())


def loops(found: list[Entry]) -> list[Entry]:
    """The open loops among `found`, the soonest due first."""
    open_loops = [entry for entry in found if entry.is_loop]
    return sorted(open_loops, key=lambda loop: (loop.due or date.max, -loop.time, loop.id))


def words(entry: Entry) -> int:
    """What an entry costs. Text without spaces is charged by its length."""
    return max(len(entry.full.split()), len(entry.full) // _LONGEST_WORD, 1)


def _newest_first(entry: Entry) -> tuple[float, str]:
    return -entry.time, entry.id
