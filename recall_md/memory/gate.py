"""The write gate. Whether a note matters is the writer's call; the rest is checked here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

from recall_md.errors import RecallError
from recall_md.memory import duplicates, evidence
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry, Form, Gate, Kind, Source, Status
from recall_md.model.instruction import Instruction
from recall_md.model.log import LogEvent, Mark
from recall_md.store import fields, own_notes
from recall_md.text import clock, dates, encoding, prose, redact
from recall_md.typed import NamedTuple

MAX_NOTE_BYTES = 8 * 1024
CONFIDENCES = ("high", "medium", "low")


class Written(NamedTuple):
    """A new note, or if it is a `duplicate`, the entry that already says it."""

    entry: Entry
    duplicate: bool = False
    related: Sequence[Entry] = ()  # on the same subject, where a contradiction would be
    instructions: Sequence[Instruction] = ()  # the same, in the hosts' own files
    suggestion: str = ""  # for when one of those says it already

    @property
    def id(self) -> str:
        return self.entry.id


def checked(text: str, what: str = "note") -> str:
    """`text` as it will be stored, or a refusal."""
    text = encoding.mend(text).replace("\r\n", "\n").replace("\r", "\n").strip().lstrip("\ufeff")
    if len(text.encode()) > MAX_NOTE_BYTES:
        raise RecallError(
            f"The {what} is over the limit of 8 KB. Keep the claim and point to the rest."
        )
    text = redact.without_private(text, closed_only=True)
    if not text.replace("[private]", "").strip():
        raise RecallError(
            f"The {what} is empty. Give it as an argument, or on standard input after `-`.",
            plain=f"The {what} is empty. Type some words.",
        )
    if "\0" in text:
        raise RecallError(f"The {what} holds a NUL byte, so it is not text. Remove it.")
    if secret := redact.find_secret(text):
        raise secret_refused(what, secret.kind)
    return text


def checked_if_any(text: str, what: str) -> str:
    return checked(text, what) if text.strip() else ""


def checked_cues(given: Sequence[str]) -> tuple[str, ...]:
    """Each of `given` may hold several, with commas between them."""
    cues = []
    for cue in re.split(r"[,，、\n]", checked_if_any(", ".join(given), "list of cues")):
        if cue.strip():
            cues.append(" ".join(cue.split()))
    return tuple(dict.fromkeys(cues))


def secret_refused(what: str, kind: str) -> RecallError:
    return RecallError(
        f"The {what} holds what looks like a secret ({kind}). Say where it is kept instead."
    )


def last_day_of(when: str) -> date | None:
    """The end of a time to come, such as "friday" or "2w"."""
    return date.fromtimestamp(dates.parse(when, ahead=True).end) if when else None


def draft(
    text: str, gate: str, *, why: str = "", due: str = "", expires: str = "", confidence: str = ""
) -> Entry:
    """A note that has passed the checks which need no look at memory."""
    text = checked(text)
    if gate.lower() not in list(Gate):
        raise RecallError(
            f"Name the check that this note passes with --gate: {', '.join(Gate)}. "
            "If it passes none, do not write it."
        )
    passed = Gate(gate.lower())
    if passed is Gate.DECISION and not why.strip():
        raise RecallError("A decision needs its reason. Add --why.")
    if confidence.lower() not in ("", *CONFIDENCES):
        raise RecallError(f"--confidence is one of {', '.join(CONFIDENCES)}, not {confidence!r}.")
    return Entry(
        "",
        text,
        why=checked_if_any(why, "reason"),
        gate=passed,
        form=Form.NOTE,
        confidence=confidence.lower(),
        due=last_day_of(due),
        expires=last_day_of(expires),
    )


def write(change: Change, note: Entry) -> Written:
    """Put a draft into today's log, unless it is known or was retired."""
    refuse_retired(change.catalog, note.text)
    if original := duplicates.original_among(change.catalog.saying(note.text)):
        return Written(_repeat(change, original, note), duplicate=True)
    written = change.note(note)
    if not note.quote:
        return Written(written)
    return Written(_with_evidence(change, _as_it_stands(change, written), note))


def log(change: Change, note: Entry) -> Entry:
    """Put a line in today's log, past the gate. A retired claim is logged, but not as true."""
    if newer := Corrections(change.catalog).restated_by(note.text):
        note = note._replace(status=Status.SUPERSEDED, superseded_by=(newer.id,))
    written = change.note(note)
    if duplicates.withdrawn_among(change.catalog.saying(note.text)):
        return change.reread([written])[0]
    return written


def refuse_forgotten(catalog: Catalog, text: str) -> None:
    old = duplicates.withdrawn_among(catalog.saying(text))
    if old and old.status is Status.FORGOTTEN:
        raise _was_retired(old)


def refuse_retired(catalog: Catalog, text: str) -> None:
    """Refuse a claim that was corrected or forgotten, unless it has been made current again."""
    same = catalog.saying(text)
    if duplicates.upheld_among(same):
        return
    corrections = Corrections(catalog)
    newer = corrections.restated_by(text)
    if old := duplicates.withdrawn_among(same):
        newer = corrections.latest(old)
        if newer is old:
            raise _was_retired(old)
    if newer:
        when, text = clock.day(newer.time), prose.clip(newer.text, 200)
        raise RecallError(
            f'This was corrected on {when} by {newer.id}: "{text}". '
            f"If the user has changed their mind: recall correct TEXT --replaces {newer.id}",
            plain=f'This was corrected on {when} to "{text}". To go back, correct that entry.',
        )


def refuse_secret(catalog: Catalog, entry: Entry) -> None:
    """Refuse to take an entry further if a secret has been typed into it by hand."""
    if secret := redact.find_secret(entry.full):
        raise RecallError(
            f"{catalog.place_of(entry)} holds what looks like a secret ({secret.kind}). "
            "Remove it first."
        )


def require_active(entry: Entry) -> None:
    if not entry.active:
        raise RecallError(
            f"{entry.id} is {entry.status}. Bring it back first: recall restore {entry.id}",
            plain=f"This is {entry.status}. Restore it first.",
        )


def _was_retired(old: Entry) -> RecallError:
    when = f" on {old.retired}" if old.retired else ""
    return RecallError(
        f"This was {old.status}{when} ({old.id}). If it holds again: recall restore {old.id}",
        plain=f"That text was {old.status}{when} ({old.id}). If it holds again, restore that.",
    )


def _repeat(change: Change, original: Entry, note: Entry) -> Entry:
    """Keep whatever a repeat adds. An entry is the person's, so it gains only evidence."""
    original = _with_evidence(change, original, note)
    if not original.is_note:
        return original
    if original.unreviewed and (proposals := _further_proposals(change, original, note)):
        change.set_fields(original, **proposals)
    bare = LogEvent(original.id, Mark.REPEATED)
    repeat = bare._replace(
        why=note.why if note.why != original.why else "",
        due=note.due if note.due != original.due else None,
        expires=note.expires if note.expires != original.expires else None,
    )
    if note.source is Source.USER and original.source is Source.AGENT:
        repeat = repeat._replace(source=note.source, quote=note.quote, session=note.session)
    # It has only now passed the gate, or turned out to be an instruction.
    is_an_instruction = note.is_a_standing_instruction and (
        note.quote or note.gate is Gate.BEHAVIOR
    )
    was_none = original.gate in (Gate.FACT, Gate.DECISION)
    if original.kind is Kind.CLAIM and (not original.gate or (is_an_instruction and was_none)):
        repeat = repeat._replace(gate=note.gate)
    said_today = date.today() in (date.fromtimestamp(original.time), *original.repeated_on)
    if repeat != bare or not said_today:
        change.mark(repeat)
    return _as_it_stands(change, original)


def _with_evidence(change: Change, entry: Entry, note: Entry) -> Entry:
    events = evidence.missing_from(entry, note)
    for event in events:
        change.mark(event)
    return _as_it_stands(change, entry) if events else entry


def _further_proposals(change: Change, original: Entry, note: Entry) -> fields.Changes:
    """New cues, and triggers if it has none: those that it has may be the person's choice."""
    changes = fields.Changes()
    if not set(note.cues) <= set(original.cues):
        changes["cues"] = tuple(dict.fromkeys(original.cues + note.cues))
    if note.has_triggers and not original.has_triggers:
        changes["trigger"] = note.trigger
    if changes and not own_notes.Authorship(change.project).is_own(original):
        return fields.Changes()
    return changes


def _as_it_stands(change: Change, entry: Entry) -> Entry:
    change.catalog.refresh()
    return change.catalog.find(entry.id) or entry
