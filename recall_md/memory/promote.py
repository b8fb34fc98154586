"""Promotion: a person moves a note from the log into a register."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import correct, gate, registers
from recall_md.memory.catalog import Catalog
from recall_md.memory.registers import Destination
from recall_md.memory.review import settle_duplicates, suggest_register
from recall_md.model.entry import GATES, Entry
from recall_md.store import journal
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, redact


class Options(NamedTuple):
    register: str = ""
    pin: bool = False
    private: bool = False
    user: bool = False
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    guard: bool = False

    def fields(self) -> Json:
        given = {"pinned": self.pin, "commands": list(self.commands), "paths": list(self.paths)}
        return {key: value for key, value in (given | {"guard": self.guard}).items() if value}


def promote(project: Project, ids: list[str], options: Options = Options()) -> list[Entry]:  # noqa: B008
    """Promote notes, or move and amend entries. If any is refused, none is changed."""
    if options.register:
        options = options._replace(register=registers.register_name(options.register))
    for trigger in options.commands + options.paths:
        gate.checked(trigger, "command or path")
    with registers.changing(project) as catalog:
        entries = list({entry.id: entry for entry in map(catalog.get, ids)}.values())
        plan = [(entry, _destination(catalog, entry, options)) for entry in entries]
        for entry, where in plan:
            _check(catalog, entry, where, options)
        for entry, where in plan:
            if entry.form != "note":
                _amend(project, entry, where, options)
            elif entry.fields.get("replaces") or (entry.unreviewed and entry.fields.get("was")):
                correct.accept(
                    catalog, entry, where if options != Options() else None, options.fields()
                )
            else:
                registers.create(
                    project, where, entry.id, entry.text, _fields(entry) | options.fields()
                )
                journal.mark(project, "promoted", entry.id)
        settle_duplicates(catalog, entries)
        catalog.refresh()
        return [catalog.get(entry.id) for entry in entries]


def _destination(catalog: Catalog, entry: Entry, options: Options) -> Destination:
    register = options.register or entry.register or suggest_register(catalog, entry)
    personal = register in catalog.project.settings.private_registers
    if entry.form == "note":
        where = Destination(register, options.private or personal, options.user)
        # A correction that has lost its file goes back to where it was.
        return (
            Destination.of(entry, catalog.project)
            if entry.kind == "correction" and options == Options()
            else where
        )
    # Promoting a private entry again shares it; adding a pin or a trigger to it must not.
    was = Destination.of(entry, catalog.project)
    private = (
        options.private
        or (was.private and bool(options.fields()))
        or (personal and bool(options.register))
    )
    return Destination(register, private, options.user or (was.user and not options.private))


def _check(catalog: Catalog, entry: Entry, where: Destination, options: Options) -> None:
    if entry.form != "note":
        registers.require_editable(catalog.project, entry)
    gate.refuse_retired(catalog, entry.text)
    if not entry.active:
        raise RecallError(
            f"{entry.id} is {entry.status}. Bring it back first: recall restore {entry.id}"
        )
    if secret := redact.find_secret(entry.full):
        place = f"{catalog.project.show(entry.path)}:{entry.line}"
        raise RecallError(f"{place} holds what looks like a secret ({secret[0]}). Remove it first.")
    triggers = entry.fields | options.fields()
    if options.guard and not (triggers.get("commands") or triggers.get("paths")):
        raise RecallError("--guard needs something to stop. Add --command or --path.")
    if entry.form == "item" and (options.register or options.private or options.user):
        raise RecallError(
            f"{entry.id} is on a page kept by hand. Move it there: "
            f"{catalog.project.show(entry.path)}"
        )


def _amend(project: Project, entry: Entry, where: Destination, options: Options) -> None:
    if changes := options.fields():
        registers.set_fields(project, entry, changes)
    if entry.form == "file" and not Path(entry.path).is_relative_to(where.folder(project)):
        registers.move(project, entry, where.folder(project) / Path(entry.path).name)


def _fields(note: Entry) -> Json:
    source, day = note.fields.get("source", "user"), clock.day(note.time)
    fields = {
        "gate": note.kind if note.kind in GATES else note.fields.get("gate"),
        "created": day,
        "last_verified": clock.day(),
        "confidence": note.fields.get("confidence", "high" if source == "user" else "medium"),
        "source": source,
        "evidence": f"{'stated' if source == 'user' else 'inferred'} on {day}",
    }
    loop = {"gate": "commitment"} if "box" in note.fields else {}
    return fields | loop | {key: note.fields.get(key) for key in registers.CARRIED}
