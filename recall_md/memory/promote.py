"""Promotion: a person moves a note from the log into a register."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import correct, gate, registers, review
from recall_md.memory.change import Change
from recall_md.memory.registers import Destination, Related
from recall_md.model.entry import Audience, Entry, Form, Gate, Kind, Source
from recall_md.model.log import LogEvent, Mark
from recall_md.store import fields
from recall_md.store.project import Project


class Options(NamedTuple):
    register: str = ""
    pin: bool = False
    private: bool = False
    user: bool = False
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    guard: bool = False

    @property
    def any_given(self) -> bool:
        return self != Options()

    def delivery(self) -> fields.Changes:
        """What these options say of when the model is told."""
        changes = fields.Changes()
        if self.pin:
            changes["pinned"] = True
        if self.commands:
            changes["commands"] = self.commands
        if self.paths:
            changes["paths"] = self.paths
        if self.guard:
            changes["guard"] = True
        return changes

    def applied_to(self, entry: Entry) -> Entry:
        return fields.applied(entry, fields.of_changes(self.delivery()))


def promote(change: Change, ids: Iterable[str], options: Options, related: Related) -> list[Entry]:
    """Promote notes, or move and amend entries. If any is refused, none is changed."""
    if options.register:
        options = options._replace(register=registers.checked_name(options.register))
    gate.checked_triggers(options.commands + options.paths)
    entries = change.catalog.get_each(ids)
    for entry in entries:
        _check(change, entry, options)
    places = [_destination(change.project, entry, options, related) for entry in entries]

    for entry, where in zip(entries, places, strict=True):
        if not entry.is_note:
            _amend(change, entry, where, options)
        elif entry.is_proposal:
            chosen = where if options.any_given else None
            correct.accept(change, options.applied_to(entry), chosen, related)
        else:
            change.create(where, options.applied_to(_entry_for(entry)))
            change.mark(LogEvent(entry.id, Mark.PROMOTED))
    review.settle_duplicates(change, entries)
    return change.reread(entries)


def _check(change: Change, entry: Entry, options: Options) -> None:
    if not entry.is_note:
        change.require_editable(entry)
    gate.refuse_retired(change.catalog, entry.text)
    gate.require_active(entry)
    gate.refuse_secret(change.catalog, entry)
    if options.guard and not options.applied_to(entry).has_triggers:
        raise RecallError("--guard needs something to stop. Add --command or --path.")
    if options.register or options.private or options.user:
        refuse_to_move_an_item(change.project, entry)


def refuse_to_move_an_item(project: Project, entry: Entry) -> None:
    if entry.form is Form.ITEM:
        raise RecallError(
            f"{entry.id} is on a page kept by hand. Move it there: {project.show(entry.path)}"
        )


def _destination(project: Project, entry: Entry, options: Options, related: Related) -> Destination:
    if entry.kind is Kind.CORRECTION and not options.any_given:
        return Destination.of(entry, project)  # it has lost its file, and goes back where it was
    register = options.register or entry.register or registers.suggest(entry, related)
    if options.user:
        return Destination(register, Audience.USER)
    if options.private:
        return Destination(register, Audience.PRIVATE)

    so_far = None if entry.is_note else Destination.of(entry, project).audience
    if so_far is Audience.USER:
        return Destination(register, so_far)
    # Promoting a private entry again shares it; adding a pin or a trigger to it must not.
    if so_far is Audience.PRIVATE and options.delivery():
        return Destination(register, so_far)
    enters_the_register = entry.is_note or options.register
    if enters_the_register and register in project.settings.private_registers:
        return Destination(register, Audience.PRIVATE)
    return Destination(register, Audience.SHARED)


def _amend(change: Change, entry: Entry, where: Destination, options: Options) -> None:
    if changes := options.delivery():
        change.set_fields(entry, **changes)
    if entry.form is Form.FILE:
        change.move_to(entry, where)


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
