"""Promotion: a person moves a note from the log into a register."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from recall_md.errors import OutOfDate, RecallError
from recall_md.memory import correct, duplicates, gate, registers, review, withdraw
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.registers import Destination, Placing, Related
from recall_md.memory.triggers import Settings
from recall_md.model.entry import Audience, Entry, Form, Gate, Kind, Scope, Source
from recall_md.model.log import LogEvent, Mark
from recall_md.store import entryfile, fields
from recall_md.store.project import Project
from recall_md.typed import NamedTuple


class Options(NamedTuple):
    register: str = ""
    pin: bool = False
    private: bool = False
    user: bool = False
    trigger: Settings = Settings()

    @property
    def placing(self) -> Placing:
        if self.user:
            return Placing(self.register, Audience.USER)
        return Placing(self.register, Audience.PRIVATE if self.private else None)

    def applied_to(self, entry: Entry) -> Entry:
        """`entry`, to be put before the model as these options say."""
        entry = entry.with_trigger(self.trigger.applied_to(entry.trigger))
        return entry._replace(pinned=entry.pinned or self.pin)


class Promoted(list[Entry]):
    """The entries as they now stand."""

    def __init__(
        self,
        entries: Iterable[Entry],
        were_private: list[str],
        in_git: list[Path],
        were_briefed: list[str],
    ) -> None:
        super().__init__(entries)
        self.were_private = were_private  # the ids of those that were so before
        self.logs_in_git = in_git  # from which git already has the text of one that is private
        # Standing instructions were in every briefing. An entry is only if it is pinned.
        self.now_unbriefed = [
            entry
            for entry in self
            if entry.id in were_briefed and not entry.pinned and not entry.has_triggers
        ]


def promote(
    change: Change, ids: Iterable[str], options: Options, related: Related, *, by_the_person: bool
) -> Promoted:
    """Promote notes, or move and amend entries. If any is refused, none is changed."""
    if options.register:
        options = options._replace(register=registers.checked_name(options.register))
    entries = change.catalog.get_each(ids)
    for entry in entries:
        _check(change, entry, options)
    placing = options.placing
    if by_the_person and options == Options() and all(map(_is_private, entries)):
        placing = Placing(audience=Audience.SHARED)  # there is nothing else that it could mean
    places = [_destination(change.project, entry, placing, related) for entry in entries]

    in_git: list[Path] = []
    for entry, where in zip(entries, places, strict=True):
        if where.audience is not Audience.SHARED:
            in_git += withdraw.from_tracked_logs(change, entry)
        if entry.is_proposal:
            correct.accept(change, options.applied_to(entry), placing, related)
        elif entry.is_note:
            _write_entry(change, options.applied_to(entry), where)
        else:
            _amend(change, change.fetch(entry) if entry.elsewhere else entry, where, options)
    review.settle_duplicates(change, entries)
    were_private = [entry.id for entry in entries if _is_private(entry)]
    were_briefed = [entry.id for entry in entries if entry.is_a_standing_instruction]
    return Promoted(change.reread(entries), were_private, in_git, were_briefed)


def pin(change: Change, ids: Iterable[str], related: Related, *, on: bool) -> list[Entry]:
    """A note has to become an entry to be pinned. Nobody has said "share", so it is private."""
    entries = change.catalog.get_each(ids)
    for entry in entries:
        if entry.is_proposal:
            raise RecallError(
                f"{entry.id} is a proposed correction. Accept it: recall promote {entry.id} --pin",
                plain="This is a proposed correction. Promote it first.",
            )
        if not entry.is_note:
            change.require_editable(entry)
        elif on:
            _check(change, entry, Options())
        if on:
            gate.require_active(entry)
    for entry in entries:
        if not entry.is_note:
            change.set_fields(entry, pinned=on)
        elif on or (entry.pinned and not entry.unreviewed):
            private = Placing(audience=Audience.PRIVATE if entry.unreviewed else None)
            where = _destination(change.project, entry, private, related)
            if where.audience is not Audience.SHARED:
                withdraw.from_tracked_logs(change, entry)
            _write_entry(change, entry._replace(pinned=on), where)
    review.settle_duplicates(change, entries if on else [])
    return change.reread(entries)


def require_as_seen(catalog: Catalog, seen: Mapping[str, str]) -> None:
    for id, state in seen.items():
        entry = catalog.get(id)
        if entry.state != state:
            raise OutOfDate(
                f"{entry.id} has changed since it was shown, so this is out of date and nothing "
                "was done. Look at it again.",
                plain="What was shown is out of date: this has changed, so nothing was done.",
            )


def move(change: Change, entry: Entry, where: Destination) -> None:
    """Move an entry's file. What it used to say does not go into git with it."""
    path = Path(entry.path)
    if entry.shared or where.audience is not Audience.SHARED:
        change.move_to(entry, where)
        return
    if entry.was:
        change.set_fields(entry, was=correct.wording_for_git(change.catalog, entry) or None)
    is_named_by_us = path.name.endswith(f"-{entry.id}.md")  # after its first words, at the time
    name = entryfile.file_name(entry.text, entry.id) if is_named_by_us else path.name
    if path != where.folder(change.project) / name:
        change.move(entry, where.folder(change.project) / name)


def _check(change: Change, entry: Entry, options: Options) -> None:
    if entry.has_a_file_here:
        change.require_editable(entry)
    if duplicates.stands_alone(entry):
        gate.refuse_retired(change.catalog, entry.text)
    if not entry.removed:
        gate.require_active(entry)
    gate.refuse_secret(change.catalog, entry)
    options.applied_to(entry)  # which may refuse
    if options.register or options.private or options.user:
        refuse_to_move_an_item(change.project, entry)


def refuse_to_move_an_item(project: Project, entry: Entry) -> None:
    if entry.form is Form.ITEM:
        raise RecallError(
            f"{entry.id} is on a page kept by hand. Move it there: {project.show(entry.path)}"
        )


def _is_private(entry: Entry) -> bool:
    return entry.form is Form.FILE and not entry.shared and entry.scope is Scope.PROJECT


def _destination(project: Project, entry: Entry, placing: Placing, related: Related) -> Destination:
    usual = Destination.of(entry, project)
    if entry.unreviewed and not placing.register:
        placing = placing._replace(register=registers.suggest(entry, related))
    return placing.instead_of(usual, project)


def _write_entry(change: Change, note: Entry, where: Destination) -> None:
    if note.kind is Kind.CORRECTION:  # it has lost its file
        correct.write_file(change, note, where)
    else:
        change.create(where, _entry_for(note))
    # Should the file be lost, this keeps it from coming back more visible than it was.
    is_news = where.audience is not (note.audience or Audience.SHARED)
    change.mark(LogEvent(note.id, Mark.PROMOTED, audience=where.audience if is_news else None))


def _amend(change: Change, entry: Entry, where: Destination, options: Options) -> None:
    changes = fields.Changes()
    if options.pin:
        changes["pinned"] = True
    if options.trigger.given:
        changes["trigger"] = options.applied_to(entry).trigger
    if changes:
        change.set_fields(entry, **changes)
    if entry.form is Form.FILE:
        move(change, entry, where)


def _entry_for(note: Entry) -> Entry:
    said_on = date.fromtimestamp(note.time)
    stated = note.source is not Source.AGENT
    return correct.carried_over(note)._replace(
        gate=note.gate if note.ticked is None else Gate.COMMITMENT,
        created=said_on,
        confidence=note.confidence or ("high" if stated else "medium"),
        source=note.source or Source.USER,
        evidence=f"{'stated' if stated else 'inferred'} on {said_on}",
    )
