"""An entry's standing: what its own file says, overruled by the logs and by later entries.

Logs are append-only and do not change with the branch, so this is worked out on reading. It is
what makes a promoted note appear once, and a correction hold on every branch.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable

from recall_md.model.entry import Entry
from recall_md.text import clock


def position(entry: Entry) -> tuple[str, int]:
    """The order of log lines. It goes by place, not by time, as clocks jump."""
    return os.path.basename(entry.path), entry.line


def as_written(entry: Entry, now: Entry) -> Entry:
    """`entry` in its own place and words, with the standing of `now`, which has its id."""
    if (entry.path, entry.line) == (now.path, now.line):
        return now
    copy = entry._replace(status=now.status)
    return copy.with_fields(
        superseded_by=now.fields.get("superseded_by"), promoted=now.form != "note"
    )


class Facts:
    """All that is written about some ids: their notes, marks and entries, and their successors."""

    def __init__(self, written: Iterable[Entry], successors: Iterable[Entry]) -> None:
        self.copies: dict[str, list[Entry]] = defaultdict(list)
        self.marks: dict[str, list[Entry]] = defaultdict(list)
        self.successors: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(written, key=position):
            (self.copies if entry.text else self.marks)[entry.id].append(entry)
        for entry in sorted(successors, key=position):
            for old in entry.fields["supersedes"] if entry.status != "conflict" else ():
                self.successors[old].append(entry)

    def stands_for_its_id(self, entry: Entry) -> bool:
        """False for a note that has been promoted, and for a second copy of the same text."""
        copies = self.copies[entry.id]
        if len(copies) == 1:
            return True
        if entry.form == "note" and any(other.form != "note" for other in copies):
            return False
        same = [other for other in copies if other.text == entry.text]
        return entry is min(
            same, key=lambda e: (e.form == "note", e.active, not e.shared, e.path), default=None
        )

    def apply(self, entry: Entry) -> Entry:
        marks = self.marks[entry.id]
        if entry.form != "note":
            # Its file speaks for it, unless it was forgotten where only its note was to be seen.
            last = [mark for mark in marks if mark.kind in ("forgotten", "restored")][-1:]
            marks = [mark for mark in last if mark.kind == "forgotten" and entry.active]
        for mark in marks:
            entry = _marked(entry, mark)
        if by := self._superseded_by(entry):
            status = "superseded" if entry.status != "conflict" else entry.status
            entry = entry._replace(status=status).with_fields(superseded_by=by)
        return entry

    def _superseded_by(self, entry: Entry) -> list[str]:
        restores = [mark for mark in self.marks[entry.id] if mark.kind == "restored"]
        # Restoring an entry turns the link round: it now supersedes what had superseded it.
        turned = entry.fields.get("supersedes", []) if entry.form != "note" else []
        undone = [old for mark in restores for old in mark.fields.get("replaces", [])]
        found = []
        for successor in self.successors[entry.id]:
            if successor.form == "note":
                void = bool(restores) and position(restores[-1]) > position(successor)
            else:
                void = successor.id in undone
            if not void and successor.id not in (entry.id, *turned):
                found.append(successor.id)
        return list(dict.fromkeys(found))


def _marked(note: Entry, mark: Entry) -> Entry:
    if mark.kind in ("done", "forgotten", "archived"):
        retired = note._replace(status=mark.kind)
        return retired.with_fields(retired=clock.day(mark.time), reason=mark.fields.get("reason"))
    if mark.kind == "restored":
        restored = note._replace(status="active")
        return restored.with_fields(dismissed=False, retired=None, reason=None, expires=None)
    if mark.kind == "dismissed":
        return note.with_fields(dismissed=mark.fields.get("until", "9999") > clock.day())
    if mark.kind == "repeated":
        days = {*note.fields.get("repeated_on", []), clock.day(mark.time)} - {clock.day(note.time)}
        repeated = note._replace(kind=mark.fields.get("gate", note.kind))
        return repeated.with_fields(**mark.fields, repeated_on=sorted(days))
    if mark.kind == "verified":
        return note.with_fields(last_verified=clock.day(mark.time))
    if mark.kind == "delivered":
        return note.with_fields(delivered=mark.fields.get("session", "yes"))
    return note
