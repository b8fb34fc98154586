"""Something that upkeep has found, with what to do about it."""

from __future__ import annotations

from enum import StrEnum

from recall_md.model.entry import Entry
from recall_md.typed import NamedTuple


class Concern(StrEnum):
    CONTRADICTION = "contradiction"
    DUPLICATE = "duplicate"
    OVER_BUDGET = "over-budget"
    RETIRED = "retired"
    EXPIRED = "expired"
    OVERDUE = "overdue"
    STALE = "stale"
    PATH_MISSING = "path-missing"
    PATH_CHANGED = "path-changed"
    SAID_AGAIN = "said-again"
    COVERED = "covered-by-trigger"
    OLD_LOG = "old-log"
    SIMILAR = "similar"  # only a suggestion


class Finding(NamedTuple):
    kind: Concern
    id: str  # of the entry; for a log, its day
    message: str
    remedy: str
    entry: Entry | None = None
    other: str = ""  # the id of a second entry; for a log, its path


def about(entry: Entry, kind: Concern, message: str, remedy: str, other: str = "") -> Finding:
    return Finding(kind, entry.id, message, remedy, entry, other)
