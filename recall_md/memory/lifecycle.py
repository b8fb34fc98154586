"""Verifying, dismissing, retiring and restoring. Nothing here deletes anything.

Each of these changes every entry that is named, or none if any is refused. It returns them as they
then stand.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from recall_md.errors import RecallError
from recall_md.memory import gate, review
from recall_md.memory.change import Change
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry, Form, Status, Tier
from recall_md.model.log import LogEvent, Mark
from recall_md.store import fields
from recall_md.text import dates


def verify(change: Change, ids: Iterable[str]) -> list[Entry]:
    """Record that entries still hold today."""
    entries = _editable(change, ids)
    for entry in entries:
        gate.require_active(entry)
        if entry.elsewhere:
            change.require_editable(entry)
    change.is_a_step_anyway = True  # the date may be today's already
    for entry in entries:
        if entry.is_note:
            change.mark(LogEvent(entry.id, Mark.VERIFIED))
        else:
            change.set_fields(entry, last_verified=date.today())
    return change.reread(entries)


def retire(change: Change, ids: Iterable[str], status: Status, reason: str = "") -> list[Entry]:
    """Mark entries as forgotten, archived or done."""
    reason = gate.checked_if_any(reason, "reason")
    entries = _editable(change, ids)
    for entry in entries:
        if status is Status.DONE and entry.status is not Status.DONE:
            _require_open_loop(entry)
    if status is not Status.ARCHIVED:  # which is how one copy of two is dropped
        entries = _with_copies(change, entries, status)
    for entry in entries:
        retire_one(change, entry, status, reason)
    return change.reread(entries)


def retire_one(change: Change, entry: Entry, status: Status, reason: str) -> None:
    # How an entry ended is worth more than the fact that it was later put away.
    newly_forgotten = status is Status.FORGOTTEN and entry.status is not Status.FORGOTTEN
    is_news = entry.active or newly_forgotten
    # Other branches have copies of a shared file. A ticked box is left to be unticked by hand.
    has_other_copies = entry.shared and (entry.ticked is None or status is not Status.DONE)
    if is_news and (has_other_copies or not entry.has_a_file_here):
        change.mark(LogEvent(entry.id, Mark(status.value), reason=reason))
    if not entry.has_a_file_here:
        return
    if is_news and entry.status is not Status.SUPERSEDED:
        change.set_fields(entry, status=status, retired=date.today(), reason=reason or None)
    if status is not Status.DONE:
        change.shelve(entry, archived=True)


def restore(change: Change, ids: Iterable[str]) -> list[Entry]:
    """Make retired entries current again. One that was corrected takes its correction's place."""
    entries = _editable(change, ids)
    for entry in entries:
        if entry.form is Form.ITEM and entry.tier is Tier.ARCHIVE:
            page = change.project.show(entry.path)
            raise RecallError(f"{entry.id} is on a page in the archive. Move it by hand: {page}")
    for entry in entries:
        [now] = change.reread([entry])  # restoring one may have retired the next
        _restore(change, now)
    return change.reread(entries)


def dismiss(change: Change, ids: Iterable[str], duration: str = "") -> list[Entry]:
    """Take notes out of review and the briefing, for good or for a while."""
    until = dates.parse(duration, ahead=True).start if duration else 0
    notes = change.catalog.get_each(ids)
    for note in notes:
        if not note.is_note:
            raise RecallError(
                f"{note.id} is not a note under review. To retire it: recall archive {note.id}",
                plain="This is no longer under review. To put it away, archive it.",
            )
    for note in notes:
        change.mark(LogEvent(note.id, Mark.DISMISSED, until=until))
    review.settle_duplicates(change, notes, until)
    return change.reread(notes)


def _editable(change: Change, ids: Iterable[str]) -> list[Entry]:
    entries = change.catalog.get_each(ids)
    for entry in entries:
        if entry.has_a_file_here:
            change.require_editable(entry)
    return entries


def _with_copies(change: Change, named: list[Entry], status: Status) -> list[Entry]:
    """`named`, and what else has their text and is no more widely seen."""
    found = {entry.id: entry for entry in named}
    for entry in named:
        for copy in change.catalog.copies_of(entry) if not entry.is_record else ():
            is_wider = (copy.shared and not entry.shared) or copy.scope is not entry.scope
            fits = copy.is_loop or status is not Status.DONE
            if fits and not is_wider and (copy.is_note or not entry.unreviewed):
                found.setdefault(copy.id, copy)
    return _editable(change, found)


def _require_open_loop(entry: Entry) -> None:
    gate.require_active(entry)
    if not entry.is_loop:
        raise RecallError(
            f"{entry.id} is not an open loop. To retire it: recall archive {entry.id}",
            plain="This is not an open loop. To put it away, archive it.",
        )


def _restore(change: Change, entry: Entry) -> None:
    displaced = _in_its_place(change, entry)
    files_to_retire = [other for other in displaced if other.has_a_file_here]
    for other in files_to_retire:
        change.require_editable(other)
    ended_in_log = any(
        isinstance(line, LogEvent) and line.mark.decides
        for line in change.catalog.log_lines(entry.id)
    )
    if entry.is_note or entry.superseded_by or ended_in_log:
        supersedes = tuple(
            dict.fromkeys([*(other.id for other in displaced), *entry.superseded_by])
        )
        change.mark(
            LogEvent(entry.id, Mark.RESTORED, replaces=entry.superseded_by, supersedes=supersedes)
        )
    for other in files_to_retire:
        change.set_fields(
            other,
            status=Status.SUPERSEDED,
            superseded_by=(entry.id,),
            retired=date.today(),
            reason="undone",
            supersedes=tuple(id for id in other.supersedes if id != entry.id) or None,
        )
    if not entry.is_note or entry.removed:
        _revive(change, entry)


def _in_its_place(change: Change, entry: Entry) -> list[Entry]:
    """What the corrections of `entry` have come to."""
    corrections = Corrections(change.catalog)
    latest = [corrections.latest(other) for other in change.catalog.by_ids(entry.superseded_by)]
    return list({other.id: other for other in latest if other.id != entry.id}.values())


def _revive(change: Change, entry: Entry) -> None:
    changes = fields.Changes(status=None, retired=None, reason=None, superseded_by=None)
    if entry.superseded_by:
        changes["supersedes"] = tuple(dict.fromkeys(entry.supersedes + entry.superseded_by))
    if entry.expired:
        changes["expires"] = None
    if not entry.has_a_file_here:
        [entry] = change.reread([entry])
        if entry.current:  # the log has done it
            return
        entry = change.fetch(entry)
    change.set_fields(entry, **changes)
    change.shelve(entry, archived=False)
    [now] = change.reread([entry])
    if not now.active:  # its own text says "Status: Rejected", and is not ours to reword
        change.set_fields(now, status=Status.ACTIVE)
