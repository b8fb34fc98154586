"""`list`: what is remembered."""

from __future__ import annotations

from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Tier
from recall_md.typed import NamedTuple


class Filter(NamedTuple):
    """An entry has to meet all that is set."""

    register: str = ""
    pinned: bool = False
    unreviewed: bool = False
    rules: bool = False
    retired_too: bool = False

    def admits(self, entry: Entry) -> bool:
        if entry.is_record or entry.leads_in or not (entry.current or self.retired_too):
            return False
        if self.register and entry.register != self.register:
            return False
        if self.pinned and (not entry.pinned or entry.unreviewed):
            return False
        if self.unreviewed and not entry.unreviewed:
            return False
        return entry.has_triggers or not self.rules


def entries(catalog: Catalog, wanted: Filter) -> list[Entry]:
    """`WORKING.md`, then each register, then the notes; the oldest first within each."""
    return sorted(filter(wanted.admits, catalog.claims()), key=_order)


def _order(entry: Entry) -> tuple[bool, bool, str, float]:
    register = "" if entry.unreviewed else entry.register
    return entry.unreviewed, entry.tier is not Tier.WORKING, register, entry.time
