"""The correction protocol.

One line appended to the log is the whole change: from then on the old claims read as superseded,
and the line itself stands in for the new entry. The files that follow carry it to git. So a crash
leaves the old state or the new one, and the correction holds on branches that lack those files.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import duplicates, gate, registers, sweep
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.corrections import Correction
from recall_md.memory.registers import Destination, Related
from recall_md.memory.sweep import Mention
from recall_md.model.entry import Audience, Entry, Form, Gate, Kind, Scope, Status
from recall_md.store.project import Project
from recall_md.text import prose


class Corrected(NamedTuple):
    entry: Entry
    superseded: Sequence[Entry] = ()
    also_found: Sequence[Mention] = ()  # where the old wording was left as it is
    outdated: int = 0  # the passages of history and digests that are now labelled
    applied: bool = True  # if not, `entry` is a proposal that waits for the person

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def correction(self) -> Correction:
        return Correction(self.entry.text, self.entry.was, [old.text for old in self.superseded])


def draft(text: str, was: Sequence[str], why: str) -> Entry:
    """A correction that has passed the checks which need no look at memory."""
    return Entry(
        "",
        gate.checked(text, "correction"),
        was=tuple(gate.checked(old, "old wording") for old in was),
        why=gate.checked_if_any(why, "reason"),
        form=Form.NOTE,
    )


def correct(change: Change, new: Entry, replaces: Sequence[str], related: Related) -> Corrected:
    """Make a draft current, and retire what it replaces."""
    return _apply(change, new, change.catalog.get_each(replaces), None, related)


def propose(change: Change, new: Entry, replaces: Sequence[str]) -> Corrected:
    """Log a correction that nobody has vouched for. It takes effect when a person promotes it."""
    named = tuple(old.id for old in change.catalog.get_each(replaces))
    return Corrected(change.note(new._replace(gate=Gate.FACT, replaces=named)), applied=False)


def accept(change: Change, proposal: Entry, where: Destination | None, related: Related) -> None:
    """Carry out a proposed correction."""
    named = [old for old in change.catalog.by_ids(proposal.replaces) if old.active]
    new = Entry(
        proposal.id,
        proposal.text,
        why=proposal.why,
        source=proposal.source,
        was=proposal.was,
        pinned=proposal.pinned,
        commands=proposal.commands,
        paths=proposal.paths,
        guard=proposal.guard,
    )
    _apply(change, new, named, where, related)


def carried_over(note: Entry) -> Entry:
    """The start of an entry file for `note`. The quote and the session stay in the local log."""
    return Entry(
        note.id,
        note.text,
        why=note.why,
        gate=note.gate,
        source=note.source,
        last_verified=date.today(),
        due=note.due,
        expires=note.expires,
        pinned=note.pinned,
        commands=note.commands,
        paths=note.paths,
        guard=note.guard,
        supersedes=note.supersedes,
        was=note.was,
        corrected_at=note.corrected_at,
    )


def _apply(
    change: Change, new: Entry, named: list[Entry], where: Destination | None, related: Related
) -> Corrected:
    catalog = change.catalog
    if made := _already_made(catalog, new, named):
        return _write_files(change, made, catalog.by_ids(made.supersedes))
    for old in named:
        _require_correctable(old, new.text)
    if named and not new.was:
        new = new._replace(was=sweep.swapped_value(new.text, named[0].text))

    correction = Correction(new.text, new.was, [old.text for old in named])
    falling, mentions = sweep.in_memory(catalog, correction, named)
    olds = [old for old in falling if old.id != new.id]
    for old in olds:
        if not old.is_note:
            change.require_editable(old)
    where = where or _destination(change.project, new, olds, related)
    note = _inheriting(new, olds)._replace(
        kind=Kind.CORRECTION,
        supersedes=tuple(old.id for old in olds),
        register=where.register,
        audience=where.audience,
        corrected_at=time.time(),
    )
    return _write_files(change, change.note(note), olds)._replace(also_found=mentions)


def _already_made(catalog: Catalog, new: Entry, named: list[Entry]) -> Entry | None:
    """The same correction, if it is in the log. Its files may be missing, after a crash."""
    for made in catalog.saying(new.text):
        if made.active and made.corrected_at:
            replaced = all(old.id in made.supersedes for old in named)
            return made if replaced and set(new.was) <= set(made.was) else None
    return None


def _require_correctable(old: Entry, text: str) -> None:
    if old.status is Status.SUPERSEDED:
        by = old.superseded_by[-1] if old.superseded_by else "its successor"
        raise RecallError(f"{old.id} was already corrected, by {by}. Correct that one instead.")
    if duplicates.claim(old.text) == duplicates.claim(text):
        raise RecallError(f"{old.id} already says that. To confirm it: recall verify {old.id}")


def _destination(project: Project, new: Entry, olds: list[Entry], related: Related) -> Destination:
    """As visible as what it replaces, and private when it replaces no entry."""
    curated = [old for old in olds if not old.unreviewed]
    widest = max(curated, key=lambda old: (old.shared, old.scope is Scope.USER), default=None)
    if widest and widest.register:
        return Destination.of(widest, project)
    register = registers.suggest(olds[0] if olds else new, related)
    if widest:
        return Destination.of(widest, project)._replace(register=register)
    return Destination(register, Audience.PRIVATE)


def _inheriting(new: Entry, olds: list[Entry]) -> Entry:
    """`new`, to be delivered as what it replaces was."""
    gates = [old.gate for old in olds if old.gate and old.kind is Kind.CLAIM]
    dues = [old.due for old in olds if old.due]
    commands: list[str] = []
    paths: list[str] = []
    # A private entry's triggers must not reach git by way of a shared one.
    for old in [old for old in olds if old.shared] or olds:
        commands += old.commands
        paths += old.paths
    return new._replace(
        gate=gates[0] if gates else Gate.EXPLICIT,
        due=dues[0] if dues else None,
        pinned=new.pinned or any(old.pinned for old in olds),
        guard=new.guard or any(old.guard for old in olds),
        commands=new.commands or tuple(dict.fromkeys(commands)),
        paths=new.paths or tuple(dict.fromkeys(paths)),
    )


def _write_files(change: Change, new: Entry, olds: list[Entry]) -> Corrected:
    """Write to the registers what the log already says. Repeating this changes nothing."""
    today = date.today()
    where = Destination.of(new, change.project)
    if new.is_note:
        evidence = f"corrected on {today}"
        entry = carried_over(new)._replace(created=today, confidence="high", evidence=evidence)
        change.create(where, entry)
    for old in olds:
        if old.is_note:
            continue
        # The reason for a private correction stays out of a shared file.
        why = "" if old.shared and where.audience is not Audience.SHARED else new.why
        change.set_fields(
            old,
            status=Status.SUPERSEDED,
            superseded_by=(new.id,),
            retired=old.retired or today,
            reason=old.reason or prose.clip(why or "corrected", 200),
        )
    [now] = change.reread([new])
    retired = {old.id: old for old in change.catalog.by_ids(old.id for old in olds)}
    return Corrected(now, [retired.get(old.id, old) for old in olds])
