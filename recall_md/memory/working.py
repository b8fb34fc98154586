"""Working memory: a view of the registers, never a copy of them."""

from __future__ import annotations

from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.text import clock


def entries(catalog: Catalog) -> list[Entry]:
    """`WORKING.md`, pinned entries and open loops, with what can least be spared first."""
    found = [
        e for e in catalog.used_for("working") if e.current and (e.is_loop or not e.unreviewed)
    ]
    corrections = sorted(
        (e for e in found if e.fields.get("was") or e.fields.get("supersedes")), key=_newest
    )
    page = [e for e in found if e.tier == "working"]
    pinned = sorted((e for e in found if e.pinned), key=_newest)
    ordered = corrections[:10] + page + pinned + loops(found)
    return list({(e.path, e.line): e for e in ordered}.values())


def loops(found: list[Entry]) -> list[Entry]:
    """The open loops among `found`, the soonest due first."""
    return sorted(
        (e for e in found if e.is_loop),
        key=lambda e: (e.fields.get("due") or "9999", -e.time, e.id),
    )


def words(entry: Entry) -> int:
    """What an entry costs. Text without spaces is charged by its length."""
    return max(len(entry.full.split()), len(entry.full) // 25, 1)


def _newest(entry: Entry) -> tuple[float, str]:
    return -(clock.parse(entry.fields.get("logged")) or entry.time), entry.id
