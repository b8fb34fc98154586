"""An entry's standing: what its own file says, overruled by the logs and by later entries.

Logs are append-only and do not change with the branch, so this is worked out on reading. It is
what makes a promoted note appear once, and a correction or a forget hold on every branch.
"""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date

from recall_md.index.codec import Line
from recall_md.memory import evidence
from recall_md.model.entry import Entry, Status, Tier
from recall_md.model.log import LogEvent, Mark
from recall_md.store.project import Project

Find = Callable[[str], Entry | None]  # an entry by its id

_ENDS = {Mark.DONE: Status.DONE, Mark.FORGOTTEN: Status.FORGOTTEN, Mark.ARCHIVED: Status.ARCHIVED}


def position(line: Line) -> tuple[str, int]:
    """Where a line is in the logs."""
    return os.path.basename(line.path), line.line


def is_in_a_log(line: Line) -> bool:
    return not line.mark.is_from_git if isinstance(line, LogEvent) else line.is_note


def in_force(lines: Iterable[Line]) -> list[Line]:
    """`lines` by position, less those that an undo has taken back."""
    kept: list[Line] = []
    for line in sorted(lines, key=position):
        if isinstance(line, LogEvent) and line.mark is Mark.UNDONE:
            _drop_latest(kept, line.id, line.undoes)
        else:
            kept.append(line)
    return kept


def in_order(lines: Iterable[Line]) -> list[Line]:
    """The lines about one entry, in the order in which they were written on whichever machine.

    A line's hour has no zone, so those that decide something say when they were `logged`. Any
    other comes after all that stands above it.
    """
    timed = []
    latest = 0.0
    for line in sorted(lines, key=position):
        latest = max(latest, line.logged)
        timed.append((line.logged or latest, line))
    return [line for _, line in sorted(timed, key=lambda pair: pair[0])]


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


def end_of_chain(entry: Entry, find: Find) -> Entry:
    """What `entry` has come to, through one correction after another."""
    seen = {entry.id}
    while entry.status is Status.SUPERSEDED:
        successors = [find(id) for id in reversed(entry.superseded_by) if id not in seen]
        successor = next(filter(None, successors), None)
        if not successor:
            break
        entry = successor
        seen.add(entry.id)
    return entry


def outranked(corrected_twice: Iterable[Entry], find: Find) -> dict[str, str]:
    """Two branches have each corrected one entry, and the later holds: its id, by the other's."""
    found = {}
    for old in corrected_twice:
        rivals = {}
        for successor in filter(None, map(find, old.superseded_by)):
            end = end_of_chain(successor, find)
            if end.active and end.logged:  # by hand, one entry may have been split in two
                rivals[end.id] = end.logged
        in_turn = sorted(rivals, key=lambda id: (rivals[id], id))
        for id in in_turn[:-1]:
            found[id] = in_turn[-1]
    return found


class Facts:
    """All that is written about some ids: their notes, entries and events, and their successors."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.copies: dict[str, list[Entry]] = defaultdict(list)
        self.events: dict[str, list[LogEvent]] = defaultdict(list)
        self.successors: dict[str, list[Line]] = defaultdict(list)
        self.in_git: dict[str, Mark] = {}
        for line in in_force(lines):
            if isinstance(line, Entry):
                self.copies[line.id].append(line)
                if line.status is Status.CONFLICT:
                    continue
            elif line.mark.is_from_git:
                self.in_git[line.id] = line.mark
            else:
                self.events[line.id].append(line)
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
        lines = self.events.get(entry.id, [])
        events = [line for line in in_order(lines) if isinstance(line, LogEvent)] if lines else []
        entry = self._as_a_note(entry, events) if entry.is_note else self._as_a_file(entry, events)
        notes = [copy for copy in self.copies[entry.id] if copy.is_note]
        if said := evidence.gathered([*notes, *events]):
            entry = entry._replace(said=said)
        if successors := self._superseded_by(entry):
            status = entry.status if entry.status is Status.CONFLICT else Status.SUPERSEDED
            entry = entry._replace(status=status, superseded_by=successors)
        return entry

    def _as_a_note(self, note: Entry, events: list[LogEvent]) -> Entry:
        for event in events:
            note = _after(note, event)
        if note.active and self.in_git.get(note.id) is Mark.REMOVED:
            return note._replace(status=Status.ARCHIVED, reason="removed from git", removed=True)
        return note

    def _as_a_file(self, entry: Entry, events: list[LogEvent]) -> Entry:
        """Its file speaks for it, unless it was retired where this copy was not to be seen."""
        entry = self._with_what_stayed_local(entry)
        deciding = [event for event in events if event.mark in (*_ENDS, Mark.RESTORED)]
        if not deciding:
            return entry
        last = deciding[-1]
        if last.mark is Mark.RESTORED:
            return entry._replace(restored=True)
        # Whoever brings a file back by hand leaves the date, and git knows of a teammate's restore.
        has_come_back = entry.retired or self.in_git.get(entry.id) is Mark.RETURNED
        # A line that does not say when it was logged may have been meant for the note alone.
        reaches_it = last.mark is Mark.FORGOTTEN or (entry.shared and last.logged)
        if entry.active and reaches_it and not has_come_back:
            return _after(entry, last)
        return entry

    def _with_what_stayed_local(self, entry: Entry) -> Entry:
        """The person's words, and old wording that is not for git, are only in the log."""
        for note in self.copies[entry.id]:
            if note.is_note and note.was:
                entry = entry._replace(was=tuple(dict.fromkeys(entry.was + note.was)))
            if note.is_note and note.quote and note.text == entry.text and not entry.shared:
                entry = entry._replace(quote=note.quote)
        return entry

    def _superseded_by(self, entry: Entry) -> tuple[str, ...]:
        found: list[str] = []
        for successor in self.successors.get(entry.id, []):
            if successor.id not in (entry.id, *found) and not self._outlives(entry, successor):
                found.append(successor.id)
        return tuple(found)

    def _outlives(self, entry: Entry, successor: Line) -> bool:
        """Whether `entry` has been brought back since `successor` superseded it."""
        # A restore turns the link round: the entry now supersedes what had superseded it.
        if not entry.is_note and successor.id in entry.supersedes:
            return True
        if entry.shared and entry.active and self.in_git.get(successor.id) is Mark.REMOVED:
            return True  # as after `git revert`
        restores = [event for event in self.events[entry.id] if event.mark is Mark.RESTORED]
        if is_in_a_log(successor):
            return in_order([successor, *restores])[-1] is not successor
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
        note = note._replace(status=Status.ACTIVE, retired=None, reason="", restored=True)
        return note._replace(dismissed=False, put_off=False, expires=None)
    if event.mark is Mark.DISMISSED:
        put_off = event.until > time.time()
        return note._replace(dismissed=put_off or not event.until, put_off=put_off)
    if event.mark is Mark.PROMOTED:
        return note._replace(audience=event.audience or note.audience)
    if event.mark is Mark.REPEATED:
        return _repeated(note, event, day)
    if event.mark is Mark.VERIFIED:
        return note._replace(last_verified=day)
    if event.mark is Mark.DELIVERED:
        return note._replace(delivered=event.session or "yes")
    return note


def _repeated(note: Entry, repeat: LogEvent, day: date) -> Entry:
    days = {*note.repeated_on, day} - {date.fromtimestamp(note.time)}
    if repeat.quote and not note.quote:
        note = note._replace(quote=repeat.quote, message=repeat.message)
    return note._replace(
        repeated_on=tuple(sorted(days)),
        gate=repeat.gate or note.gate,
        why=repeat.why or note.why,
        due=repeat.due or note.due,
        expires=repeat.expires or note.expires,
        source=repeat.source or note.source,
        session=note.session or repeat.session,
    )
