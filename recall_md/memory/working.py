"""Working memory: a view of the registers, never a copy of them."""

from __future__ import annotations

from datetime import date

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Tier

LOOPS = 8  # in a briefing
LOOP_LENGTH = 200
_CORRECTIONS_FIRST = 10
_LONGEST_WORD = 25


def entries(catalog: Catalog) -> list[Entry]:
    """`WORKING.md`, pinned entries and open loops, with what can least be spared first."""
    found = []
    for entry in catalog.pinned_or_loops():
        if entry.current and not entry.leads_in and (entry.is_loop or not entry.unreviewed):
            found.append(entry)
    newest = sorted(found, key=_newest_first)
    corrections = [entry for entry in newest if entry.corrects][:_CORRECTIONS_FIRST]
    page = [entry for entry in found if entry.tier is Tier.WORKING]
    pinned = [entry for entry in newest if entry.pinned]

    once_each: dict[object, Entry] = {}
    for entry in corrections + page + pinned + loops(found):
        if entry.tier is Tier.WORKING and entry.steps:  # all of the page is given, a step at a time
            entry = entry._replace(steps=(f"{entry.step}. {entry.full}",))
        once_each.setdefault(_identity(entry), entry)
    return list(once_each.values())


def loops(found: list[Entry]) -> list[Entry]:
    """The open loops among `found`, the soonest due first."""
    open_loops = [entry for entry in found if entry.is_loop]
    return sorted(open_loops, key=lambda loop: (loop.due or date.max, -loop.time, loop.id))


def words(entry: Entry) -> int:
    """What an entry costs. Text without spaces is charged by its length."""
    text = "\n".join(entry.steps) or entry.full
    return max(len(text.split()), len(text) // _LONGEST_WORD, 1)


def _identity(entry: Entry) -> object:
    """A task that stands in three logs is one loop, and a runbook is given once."""
    if entry.is_loop:
        return duplicates.key(entry)
    if entry.steps and entry.tier is not Tier.WORKING:
        return entry.path, entry.first_step
    return entry.path, entry.line


def _newest_first(entry: Entry) -> tuple[float, str]:
    return -entry.time, entry.id
