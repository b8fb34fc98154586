"""What a file's name, place and age say of the entries in it."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from recall_md.model.entry import Entry, Status
from recall_md.model.place import Tier
from recall_md.text import clock, ids
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.store.layout import Place


class File:
    def __init__(self, path: str, where: Place, modified: float) -> None:
        self.where = where
        self.stem = Path(path).stem.lower()
        self.modified = modified
        self.day = clock.spelled_day(self.stem) or clock.day(self.modified)
        self.seen: Counter[str] = Counter()

    def placed(self, entry: Entry) -> Entry:
        words = " ".join(entry.text.split())
        self.seen[words] += 1
        shelved = entry.tier is Tier.ARCHIVE and entry.active and not entry.is_note
        return entry._replace(
            id=entry.id or ids.derive(entry.scope.value, self.stem, words, self.seen[words]),
            status=Status.ARCHIVED if shelved else entry.status,
            time=self.at(entry.time) if entry.is_note else self._time_of(entry),
            register=self.where.register or entry.register,
            extra=dict(entry.extra),
        )

    def at(self, seconds: float) -> float:
        """The moment of a log's line, from its time of day."""
        hour, minute = divmod(int(seconds) // 60, 60)
        return clock.parse(f"{self.day}T{hour:02}:{minute:02}")

    def _time_of(self, entry: Entry) -> float:
        """`created` is only a date, so the hour comes from wherever it can."""
        if entry.logged:
            return entry.logged
        if entry.created and entry.created.isoformat() != clock.day(self.modified):
            return clock.parse(entry.created)
        return self.modified
