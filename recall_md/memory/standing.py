"""An entry's standing: what its own file says, overruled by the logs and by later entries.

Logs are append-only and do not change with the branch, so this is worked out on reading. It is
what makes a promoted note appear once, and a correction hold on every branch.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from recall_md.index.entries import Line
from recall_md.model.entry import Entry, Status, Tier
from recall_md.model.log import LogEvent, Mark
from recall_md.store.project import Project

_ENDS = {Mark.DONE: Status.DONE, Mark.FORGOTTEN: Status.FORGOTTEN, Mark.ARCHIVED: Status.ARCHIVED}


def position(line: Line) -> tuple[str, int]:
    """The order of log lines. It goes by place, not by time, as clocks jump."""
    return os.path.basename(line.path), line.line


def is_in_a_log(line: Line) -> bool:
    return isinstance(line, LogEvent) or line.is_note


def in_force(lines: Iterable[Line]) -> list[Line]:
    """`lines` in order, less those that an undo has taken back."""
    kept: list[Line] = []
    for line in sorted(lines, key=position):
        if isinstance(line, LogEvent) and line.mark is Mark.UNDONE:
            _drop_latest(kept, line.id, line.undoes)
        else:
            kept.append(line)
    return kept


def as_written(entry: Entry, now: Entry) -> Entry:
    """`entry` in its own place and words, with the standing of `now`, which has its id."""
    if (entry.path, entry.line) == (now.path, now.line):
        return now
    return entry._replace(
        status=now.status, superseded_by=now.superseded_by, promoted=not now.is_note
    )


def aged(entry: Entry, project: Project) -> Entry:
    """`entry`, marked stale if it has gone unverified for longer than its register allows."""
    if entry.tier is not Tier.REGISTER or not entry.active:
        return entry
    limits = project.settings.stale_days
    limit = limits.get(entry.register, limits["default"])
    return entry._replace(stale=True) if 0 < limit < entry.days_unverified else entry


class Facts:
    """All that is written about some ids: their notes, entries and events, and their successors."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.copies: dict[str, list[Entry]] = defaultdict(list)
        self.events: dict[str, list[LogEvent]] = defaultdict(list)
        self.successors: dict[str, list[Line]] = defaultdict(list)
        for line in in_force(lines):
            if isinstance(line, LogEvent):
                self.events[line.id].append(line)
            else:
                self.copies[line.id].append(line)
                if line.status is Status.CONFLICT:
                    continue
            for old in line.supersedes:
                self.successors[old].append(line)

    def stands_for_its_id(self, entry: Entry) -> bool:
        """False for a note that was promoted or undone, and for a second copy of the same text."""
        copies = self.copies[entry.id]
        if len(copies) == 1:
            return copies[0] is entry
        if entry.is_note and any(not other.is_note for other in copies):
            return False
        same = [other for other in copies if other.text == entry.text]
        return entry is min(same, key=_precedence, default=None)

    def apply(self, entry: Entry) -> Entry:
        """`entry` with all that has happened to it."""
        for event in self._events_that_count(entry):
            entry = _after(entry, event)
        if successors := self._superseded_by(entry):
            status = entry.status if entry.status is Status.CONFLICT else Status.SUPERSEDED
            entry = entry._replace(status=status, superseded_by=successors)
        return entry

    def _events_that_count(self, entry: Entry) -> list[LogEvent]:
        events = self.events.get(entry.id, [])
        if entry.is_note:
            return events
        # Its file speaks for it, unless it was forgotten where only its note was to be seen.
        for event in reversed(events):
            if event.mark is Mark.RESTORED:
                break
            if event.mark is Mark.FORGOTTEN and entry.active:
                return [event]
        return []

    def _superseded_by(self, entry: Entry) -> tuple[str, ...]:
        found: list[str] = []
        for successor in self.successors.get(entry.id, []):
            if successor.id not in (entry.id, *found) and not self._outlives(entry, successor):
                found.append(successor.id)
        return tuple(found)

    def _outlives(self, entry: Entry, successor: Line) -> bool:
        """Whether `entry` has been restored since `successor` superseded it."""
        # A restore turns the link round: the entry now supersedes what had superseded it.
        if not entry.is_note and successor.id in entry.supersedes:
            return True
        restores = [event for event in self.events[entry.id] if event.mark is Mark.RESTORED]
        if is_in_a_log(successor):
            return any(position(restore) > position(successor) for restore in restores)
        return any(successor.id in restore.replaces for restore in restores)


def _drop_latest(lines: list[Line], id: str, tag: str) -> None:
    for place in reversed(range(len(lines))):
        line = lines[place]
        if line.id == id and line.tag == tag and is_in_a_log(line):
            del lines[place]
            return


def _precedence(copy: Entry) -> tuple[bool, bool, bool, str]:
    """Of two copies, one that is retired counts, and else the one that all can see."""
    return copy.is_note, copy.active, not copy.shared, copy.path


def _after(note: Entry, event: LogEvent) -> Entry:
    day = date.fromtimestamp(event.time)
    if event.mark in _ENDS:
        return note._replace(status=_ENDS[event.mark], retired=day, reason=event.reason)
    if event.mark is Mark.RESTORED:
        return note._replace(
            status=Status.ACTIVE, dismissed=False, retired=None, reason="", expires=None
        )
    if event.mark is Mark.DISMISSED:
        return note._replace(dismissed=event.until is None or event.until > date.today())
    if event.mark is Mark.REPEATED:
        return _repeated(note, event, day)
    if event.mark is Mark.VERIFIED:
        return note._replace(last_verified=day)
    if event.mark is Mark.DELIVERED:
        return note._replace(delivered=event.session or "yes")
    return note


def _repeated(note: Entry, repeat: LogEvent, day: date) -> Entry:
    days = {*note.repeated_on, day} - {date.fromtimestamp(note.time)}
    return note._replace(
        repeated_on=tuple(sorted(days)),
        gate=repeat.gate or note.gate,
        why=repeat.why or note.why,
        due=repeat.due or note.due,
        expires=repeat.expires or note.expires,
        source=repeat.source or note.source,
        quote=repeat.quote or note.quote,
        session=repeat.session or note.session,
        message=repeat.message or note.message,
    )
