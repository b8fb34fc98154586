"""The correction protocol.

One line appended to the log is the whole change: from then on the old claims read as superseded,
and the line itself stands in for the new entry. The files that follow carry it to git. So a crash
leaves the old state or the new one, and the correction holds on branches that lack those files.
"""

from __future__ import annotations

import time
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory import duplicates, gate, registers, sweep
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Correction
from recall_md.memory.gate import Writer
from recall_md.memory.registers import Destination
from recall_md.memory.review import suggest_register
from recall_md.model.entry import GATES, Entry
from recall_md.store import journal
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, prose


class Corrected(NamedTuple):
    entry: Entry
    superseded: list[Entry]
    also_found: list[Json]
    outdated: int = 0  # passages of history and digests that are now labelled

    def as_json(self) -> Json:
        found = {"id": self.entry.id, "path": self.entry.path, "outdated": self.outdated}
        return found | {
            "superseded": [e.id for e in self.superseded],
            "also_found": self.also_found,
        }


def correct(
    project: Project,
    writer: Writer,
    text: str,
    replaces: list[str],
    was: list[str],
    *,
    quote: str = "",
    why: str = "",
) -> Corrected:
    """Make `text` current, and retire what it replaces."""
    text, was = gate.checked(text, "correction"), [gate.checked(old, "old wording") for old in was]
    fields = {"why": why.strip() and gate.checked(why, "reason")}
    fields |= gate.provenance(project, writer, text, quote, clause=True)
    with registers.changing(project) as catalog:
        return _apply(catalog, text, [catalog.get(id) for id in replaces], was, fields)


def propose(
    project: Project,
    writer: Writer,
    text: str,
    replaces: list[str],
    was: list[str],
    *,
    why: str = "",
) -> Entry:
    """Log a correction that nobody has vouched for. It takes effect when a person promotes it."""
    text, was = gate.checked(text, "correction"), [gate.checked(old, "old wording") for old in was]
    fields = {"why": why.strip() and gate.checked(why, "reason"), "was": was}
    with registers.changing(project) as catalog:
        fields["replaces"] = [catalog.get(id).id for id in replaces]
        return journal.note(project, "fact", text, fields | gate.provenance(project, writer, text))


def accept(catalog: Catalog, note: Entry, where: Destination | None, extra: Json) -> None:
    """Carry out a proposed correction."""
    named = [old for old in catalog.by_ids(note.fields.get("replaces", [])) if old.active]
    fields = {key: note.fields.get(key) for key in ("why", "source")} | extra
    _apply(catalog, note.text, named, note.fields.get("was", []), fields, note.id, where)
    catalog.refresh()


def _apply(
    catalog: Catalog,
    text: str,
    named: list[Entry],
    was: list[str],
    fields: Json,
    id: str = "",
    where: Destination | None = None,
) -> Corrected:
    standing = next((e for e in catalog.saying(text) if e.active and e.fields.get("logged")), None)
    if standing and _already_made(standing, named, was):
        return _finish(catalog, standing, catalog.by_ids(standing.fields.get("supersedes", [])), [])
    for old in named:
        _require_correctable(old, text)
    if named and not was:
        was = sweep.swapped_value(text, named[0].text)
    olds, mentions = sweep.in_memory(catalog, Correction(text, was, [o.text for o in named]), named)
    olds = [old for old in olds if old.id != id]
    for old in olds:
        if old.form != "note":
            registers.require_editable(catalog.project, old)
    where = where or _destination(catalog, text, olds)
    link = {"supersedes": [old.id for old in olds], "was": was}
    place = {"register": where.register, "scope": where.scope}
    fields = _inherited(olds) | link | place | fields | {"logged": clock.iso(time.time())}
    note = journal.note(catalog.project, "correction", text, fields, id)
    return _finish(catalog, note, olds, mentions)


def _inherited(olds: list[Entry]) -> Json:
    # A private entry's triggers must not reach git by way of a shared one.
    givers = [old for old in olds if old.shared] or olds
    return {
        "gate": next((old.kind for old in olds if old.kind in GATES), "explicit"),
        "due": next((old.fields["due"] for old in olds if "due" in old.fields), None),
        "pinned": any(old.pinned for old in olds),
        "guard": any(old.fields.get("guard") for old in olds),
        "commands": [*dict.fromkeys(c for old in givers for c in old.fields.get("commands", []))],
        "paths": [*dict.fromkeys(p for old in givers for p in old.fields.get("paths", []))],
    }


def _finish(catalog: Catalog, new: Entry, olds: list[Entry], mentions: list[Entry]) -> Corrected:
    """Write to the registers what the log already says. Repeating this changes nothing."""
    project, today = catalog.project, clock.day()
    where = Destination.of(new, project)
    if new.form == "note":
        fields = {"gate": new.fields.get("gate"), "created": today, "last_verified": today}
        fields |= {"confidence": "high", "evidence": f"corrected on {today}"}
        fields |= {key: new.fields.get(key) for key in ("source", *registers.CARRIED)}
        registers.create(project, where, new.id, new.text, fields)
    for old in olds:
        if old.form != "note":
            why = new.fields.get("why") if where.scope == "shared" or not old.shared else ""
            reason = old.fields.get("reason") or prose.clip(why or "corrected", 200)
            changes = {"status": "superseded", "superseded_by": [new.id]}
            changes |= {"retired": old.fields.get("retired", today), "reason": reason}
            registers.set_fields(project, old, changes)
    catalog.refresh()
    correction = Correction(new.text, new.fields.get("was", []), [old.text for old in olds])
    also_found = [{"id": e.id, "path": e.path, "line": e.line, "text": e.text} for e in mentions]
    also_found += sweep.in_host_files(project, correction)
    outdated = sweep.count_outdated(catalog, correction)
    return Corrected(catalog.get(new.id), olds, also_found, outdated)


def _already_made(standing: Entry, named: list[Entry], was: list[str]) -> bool:
    replaced = all(old.id in standing.fields.get("supersedes", []) for old in named)
    return replaced and set(was) <= set(standing.fields.get("was", []))


def _require_correctable(old: Entry, text: str) -> None:
    if old.status == "superseded":
        by = (old.fields.get("superseded_by") or ["its successor"])[-1]
        raise RecallError(f"{old.id} was already corrected, by {by}. Correct that one instead.")
    if duplicates.claim(old.text) == duplicates.claim(text):
        raise RecallError(f"{old.id} already says that. To confirm it: recall verify {old.id}")


def _destination(catalog: Catalog, text: str, olds: list[Entry]) -> Destination:
    """As visible as what it replaces, and private when it replaces no entry."""
    curated = [old for old in olds if not old.unreviewed]
    widest = max(curated, key=lambda old: (old.shared, old.scope == "user"), default=None)
    register = widest and widest.register
    register = register or suggest_register(catalog, olds[0] if olds else Entry("", text, {}))
    if not widest:
        return Destination(register, private=True)
    return Destination.of(widest, catalog.project)._replace(register=register)
