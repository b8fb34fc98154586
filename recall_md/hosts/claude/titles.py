"""Which of the titles in a transcript is its session's."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from pathlib import Path

from recall_md.history import transcript
from recall_md.history.reader import clean
from recall_md.store.files import Json

# By type of record, the field that holds the title. The last is the person's own, and so the best.
FIELDS = {"summary": "summary", "ai-title": "aiTitle", "custom-title": "customTitle"}
_RECORDS_KEPT = 200
_MARK_LENGTH = 8


class Titles:
    """A `summary` names the last record that it sums up, which is often in another transcript."""

    def __init__(self, saved: Json, source: Path) -> None:
        self._source = source
        self._new: str = saved.get("new", "")  # until it is taken
        self._type: str = saved.get("type", "summary")  # of the record with the best title
        self._records = deque(saved.get("records", "").split(), maxlen=_RECORDS_KEPT)  # marks
        # Marks of the records that the opening summaries name. Their text may be of a session
        # that has been purged, so it is not kept.
        self._awaited: list[str] = saved.get("awaited", [])

    def saved(self) -> Json:
        return {
            "new": self._new,
            "type": self._type,
            "records": " ".join(self._records),
            "awaited": self._awaited,
        }

    def note_record(self, uuid: str) -> None:
        mark = uuid[-_MARK_LENGTH:]
        self._records.append(mark)
        if mark in self._awaited:
            with suppress(OSError):
                for record in transcript.opening(self._source, until=lambda each: "uuid" in each):
                    if record.get("type") == "summary" and record.get("leafUuid") == uuid:
                        self.note_title(record)

    def note_title(self, record: Json) -> None:
        kind = record["type"]
        title = clean(record[FIELDS[kind]])
        leaf = str(record.get("leafUuid"))[-_MARK_LENGTH:]
        if kind != "summary" or leaf in self._records:
            self._offer(kind, title)
        elif not self._records:  # it may be of the records to come
            self._awaited = [*self._awaited[-_RECORDS_KEPT:], leaf]

    def take(self) -> str:
        """The title, if one has come since this was last asked."""
        title, self._new = self._new, ""
        return title

    def _offer(self, kind: str, title: str) -> None:
        worst_first = list(FIELDS)
        if title and worst_first.index(kind) >= worst_first.index(self._type):
            self._new = title
            self._type = kind
