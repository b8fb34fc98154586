"""Pinning, verifying, retiring and restoring. Nothing here deletes anything."""

from __future__ import annotations

from collections.abc import Callable

from recall_md.errors import RecallError
from recall_md.memory import gate, registers, review
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry
from recall_md.store import journal
from recall_md.store.project import Project
from recall_md.text import clock, dates


def pin(project: Project, ids: list[str], *, on: bool = True) -> list[Entry]:
    def check(entry: Entry) -> None:
        if entry.form == "note":
            raise RecallError(
                f"{entry.id} is still a note. Promote it: recall promote {entry.id} --pin"
            )
        if on:
            _require_active(entry)

    return _each(
        project, ids, check, lambda _, entry: registers.set_fields(project, entry, {"pinned": on})
    )


def verify(project: Project, ids: list[str]) -> list[Entry]:
    """Record that entries still hold today."""

    def change(_: Catalog, entry: Entry) -> None:
        if entry.form == "note":
            journal.mark(project, "verified", entry.id)
        else:
            registers.set_fields(project, entry, {"last_verified": clock.day()})

    return _each(project, ids, _require_active, change)


def retire(project: Project, ids: list[str], status: str, reason: str = "") -> list[Entry]:
    """Mark entries as `forgotten`, `archived` or `done`."""
    reason = reason.strip() and gate.checked(reason, "reason")

    def check(entry: Entry) -> None:
        if status == "done" and entry.status != "done":
            _require_active(entry)
            if not entry.is_loop:
                raise RecallError(
                    f"{entry.id} is not an open loop. To retire it: recall archive {entry.id}"
                )

    return _each(project, ids, check, lambda _, entry: retire_one(project, entry, status, reason))


def retire_one(project: Project, entry: Entry, status: str, reason: str = "") -> None:
    if entry.form == "note":
        if entry.active or (status == "forgotten" and entry.status != status):
            journal.mark(project, status, entry.id, reason=reason)
        return
    # How an entry ended is worth more than the fact that it was later put away.
    if entry.active or (status == "forgotten" and entry.status not in (status, "superseded")):
        changes = {"status": status, "retired": clock.day(), "reason": reason or None}
        registers.set_fields(project, entry, changes)
    if status != "done":
        registers.shelve(project, entry, archived=True)


def restore(project: Project, ids: list[str]) -> list[Entry]:
    """Make retired entries current again. One that was corrected takes its correction's place."""

    def change(catalog: Catalog, entry: Entry) -> None:
        catalog.refresh()
        entry = catalog.get(entry.id)
        successors = entry.fields.get("superseded_by") or []
        latest = [Corrections(catalog).latest(e) for e in catalog.by_ids(successors)]
        displaced = [e for e in latest if e.id != entry.id]
        for other in displaced:
            if other.form != "note":
                registers.require_editable(project, other)
        forgotten_in_log = any(line.kind == "forgotten" for line in catalog.log_lines(entry.id))
        if entry.form == "note" or successors or forgotten_in_log:
            journal.mark(
                project,
                "restored",
                entry.id,
                replaces=successors,
                supersedes=[e.id for e in displaced],
            )
        for other in displaced:
            if other.form != "note":
                changes = {
                    "status": "superseded",
                    "superseded_by": [entry.id],
                    "retired": clock.day(),
                }
                kept = [id for id in other.fields.get("supersedes", []) if id != entry.id]
                registers.set_fields(
                    project, other, changes | {"reason": "undone", "supersedes": kept or None}
                )
        if entry.form != "note":
            _revive(project, entry, successors)

    return _each(project, ids, lambda entry: None, change)


def dismiss(project: Project, ids: list[str], duration: str = "") -> list[Entry]:
    """Take notes out of review and the briefing, for good or for a while."""
    until = clock.day(dates.parse(duration, ahead=True).start) if duration else ""

    def check(entry: Entry) -> None:
        if entry.form != "note":
            raise RecallError(
                f"{entry.id} is not a note under review. To retire it: recall archive {entry.id}"
            )

    with registers.changing(project) as catalog:
        notes = _each(
            project, ids, check, lambda _, e: journal.mark(project, "dismissed", e.id, until=until)
        )
        review.settle_duplicates(catalog, notes, until)
        return notes


def _revive(project: Project, entry: Entry, successors: list[str]) -> None:
    changes: dict[str, object] = dict.fromkeys(("status", "retired", "reason", "superseded_by"))
    if successors:
        changes["supersedes"] = list(dict.fromkeys(entry.fields.get("supersedes", []) + successors))
    if entry.expired:
        changes["expires"] = None
    if entry.form == "item" and entry.tier == "archive":
        raise RecallError(
            f"{entry.id} is on a page in the archive. Move it by hand: {project.show(entry.path)}"
        )
    registers.set_fields(project, entry, changes)
    registers.shelve(project, entry, archived=False)


def _each(
    project: Project,
    ids: list[str],
    check: Callable[[Entry], None],
    change: Callable[[Catalog, Entry], None],
) -> list[Entry]:
    """Change every entry, or none if any is refused. Returns them as they now stand."""
    with registers.changing(project) as catalog:
        entries = {entry.id: entry for entry in map(catalog.get, ids)}
        for entry in entries.values():
            if entry.form != "note":
                registers.require_editable(project, entry)
            check(entry)
        for entry in entries.values():
            change(catalog, entry)
        catalog.refresh()
        return [catalog.get(id) for id in entries]


def _require_active(entry: Entry) -> None:
    if not entry.active:
        raise RecallError(
            f"{entry.id} is {entry.status}. Bring it back first: recall restore {entry.id}"
        )
