"""`edit`: reword, move or retune an entry. Its id, its evidence and all other bytes stay."""

from __future__ import annotations

from recall_md.errors import RecallError
from recall_md.memory import duplicates, gate, promote, registers, triggers, withdraw
from recall_md.memory.change import Change, patched
from recall_md.memory.registers import Destination, Placing
from recall_md.memory.triggers import Settings
from recall_md.model.entry import Audience, Entry, Form
from recall_md.model.log import LogEvent, Mark
from recall_md.store import entryfile, fields, header, listwriter
from recall_md.text import redact
from recall_md.typed import NamedTuple

NEVER = "never"


class Edit(NamedTuple):
    """What is to change. None leaves a thing as it is."""

    text: str | None = None
    register: str | None = None
    private: bool | None = None
    expires: str | None = None
    trigger: Settings = Settings()
    cues: tuple[str, ...] | None = None


def edit(change: Change, id: str, wanted: Edit) -> Entry:
    entry = change.catalog.get(id)
    gate.require_active(entry)
    wording = entry.text if wanted.text is None else gate.checked(wanted.text, "text")
    changes = _changes(entry, wanted)
    where = _destination(change, entry, wanted)
    if wording != entry.text:
        _refuse_known(change, entry, wording)
    if where:
        gate.refuse_secret(change.catalog, entry._replace(text=wording))

    def edited(text: str, now: Entry) -> str:
        # An id that is written nowhere comes from the entry's words and scope.
        if now.form is Form.FILE and (wording != now.text or where):
            text = _with_id(text, now)
        if wording != now.text:
            text = _reworded(change, text, now, wording)
        return patched(text, _found(change, now, text), changes) if changes else text

    change.rewrite(entry, edited)
    if where:
        promote.move(change, entry._replace(text=wording), where)
        if where.audience is not Audience.SHARED:
            withdraw.from_tracked_logs(change, entry)
    [now] = change.reread([entry])
    if "expires" in changes and now.expires != changes["expires"]:
        now = _override_log(change, now, changes)
    return now


def source_of(entry: Entry, file_text: str) -> str:
    """What a person is given to edit: an entry's whole file, or the text of a bullet."""
    return file_text if entry.form is Form.FILE else entry.text + "\n"


def replace_source(change: Change, entry: Entry, source: str, edited: str) -> Entry:
    """Take what a person has made of `source_of(entry)`."""
    lost_its_keys = _has_frontmatter(source) and not _has_frontmatter(edited)
    if entry.form is not Form.FILE or lost_its_keys or not edited.strip():
        if change.catalog.get(entry.id).text != entry.text:
            raise _changed_meanwhile(change, entry)
        return edit(change, entry.id, Edit(text=edited))

    gate.require_active(entry)
    if secret := redact.find_secret(edited):
        raise gate.secret_refused("entry", secret.kind)
    edited = redact.without_private(edited, closed_only=True)
    if faults := change.parse(entry, edited).problems:
        raise RecallError(f"Line {faults[0].line}: {faults[0].message}. Nothing was changed.")
    edited = _with_id(edited, entry)
    now = _found(change, entry, edited)
    if fault := next(triggers.why_it_never_matches(now.trigger), None):
        raise fault
    if now.text != entry.text:
        _refuse_known(change, entry, gate.checked(now.text, "text"))

    def unless_changed(text: str, _: Entry) -> str:
        if text != source:
            raise _changed_meanwhile(change, entry)
        return edited

    change.rewrite(entry, unless_changed)
    return change.reread([entry])[0]


def _changes(entry: Entry, wanted: Edit) -> fields.Changes:
    changes = fields.Changes()
    if wanted.expires is not None:
        for_ever = wanted.expires.strip().lower() in ("", NEVER)
        changes["expires"] = None if for_ever else gate.last_day_of(wanted.expires)
    if wanted.trigger.given:
        changes["trigger"] = wanted.trigger.applied_to(entry.trigger)
    if wanted.cues is not None:
        changes["cues"] = gate.checked_cues(wanted.cues) or None
    if wanted.register is not None and entry.is_note:  # promotion will put it there
        changes["register"] = registers.checked_name(wanted.register)
    return changes


def _destination(change: Change, entry: Entry, wanted: Edit) -> Destination | None:
    """Where an entry file is to go. Only `private=False` ever takes one into git."""
    project = change.project
    if entry.is_note and wanted.private is not None:
        option = " --private" if wanted.private else ""
        raise RecallError(
            f"{entry.id} is still a note. Promote it: recall promote {entry.id}{option}",
            plain="This is still a note. Promote it first.",
        )
    if entry.is_note or (wanted.register is None and wanted.private is None):
        return None
    promote.refuse_to_move_an_item(project, entry)
    if wanted.private is False and not project.folder:
        raise RecallError(
            "This project has no memory folder to share from. Run `recall init`.",
            plain="This project has no memory folder yet, so nothing can be shared.",
        )

    placing = Placing()
    if wanted.register is not None:
        placing = Placing(registers.checked_name(wanted.register))
    if wanted.private is not None:
        placing = placing._replace(audience=Audience.PRIVATE if wanted.private else Audience.SHARED)
    return placing.instead_of(Destination.of(entry, project), project)


def _refuse_known(change: Change, entry: Entry, wording: str) -> None:
    """An edit is no way round the gate."""
    if duplicates.claim(wording) == duplicates.claim(entry.text):
        return
    if not duplicates.stands_alone(entry):  # under its lead-in, the words say something else
        return
    gate.refuse_retired(change.catalog, wording)
    other = duplicates.original_among(change.catalog.saying(wording))
    if other and not entry.context and (entry.unreviewed or not other.unreviewed):
        raise RecallError(
            f"{other.id} already says that. To drop this one: recall archive {entry.id}",
            plain=f"Another entry says that already ({other.id}). Archive this one instead.",
        )


def _reworded(change: Change, text: str, entry: Entry, wording: str) -> str:
    if entry.form is Form.FILE:
        text = entryfile.reword(text, wording)
    else:
        text = listwriter.reword(text, _found(change, entry, text), wording)
    now = _found(change, entry, text)
    if wording not in (now.text, now.full) or now.status is not entry.status:
        raise _would_not_read_back(change, entry)
    return text


def _override_log(change: Change, note: Entry, changes: fields.Changes) -> Entry:
    """A later line of the log has a say in a note's expiry, so only another line can change it."""
    if changes["expires"]:
        change.mark(LogEvent(note.id, Mark.REPEATED, expires=changes["expires"]))
    else:
        change.mark(LogEvent(note.id, Mark.RESTORED))
    return change.reread([note])[0]


def _with_id(text: str, entry: Entry) -> str:
    written = entryfile.read_header(text.split("\n")).values.get("id")
    if written and written != entry.id:
        raise RecallError(f"The id has to stay {entry.id}. Nothing was changed.")
    return text if written else header.patch(text, {"id": entry.id})


def _has_frontmatter(text: str) -> bool:
    return bool(header.find(text.split("\n")))


def _found(change: Change, entry: Entry, text: str) -> Entry:
    found = change.find(entry, text)
    if not found:
        raise _would_not_read_back(change, entry)
    return found


def _would_not_read_back(change: Change, entry: Entry) -> RecallError:
    return RecallError(
        f"That text would not read back as it is from {change.catalog.place_of(entry)}. "
        "Word it otherwise, or edit that file by hand; nothing was changed."
    )


def _changed_meanwhile(change: Change, entry: Entry) -> RecallError:
    place = change.project.show(entry.path)
    return RecallError(f"{place} was changed while you were editing, and was left alone.")
