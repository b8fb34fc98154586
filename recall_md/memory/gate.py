"""The write gate. Whether a note matters is the writer's call; the rest is checked here."""

from __future__ import annotations

from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.history import receipts
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import GATES, Entry
from recall_md.retrieval import query, rank
from recall_md.store import journal, live
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, dates, encoding, prose, redact, words

MAX_NOTE_BYTES = 8 * 1024
CONFIDENCES = ("high", "medium", "low")


class Writer(NamedTuple):
    """Who is writing."""

    agent: bool = False
    session: str = ""

    @classmethod
    def here(cls) -> Writer:
        return cls(live.by_agent(), live.current_session())

    def typed(self) -> Json:
        """The slash command that the person typed in this turn or the one before, if any."""
        return dict(live.load(self.session).get("typed", {}))


class Written(NamedTuple):
    entry: Entry
    duplicate: bool = False
    related: list[Entry] = []  # noqa: RUF012

    def as_json(self) -> Json:
        entry = self.entry
        found = {"id": entry.id, "path": entry.path, "source": entry.fields.get("source", "user")}
        return found | {"duplicate": self.duplicate, "related": [e.as_json() for e in self.related]}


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
            f"The {what} is empty. Give it as an argument, or on standard input after `-`."
        )
    if "\0" in text:
        raise RecallError(f"The {what} holds a NUL byte, so it is not text. Remove it.")
    if secret := redact.find_secret(text):
        raise _secret(what, secret[0])
    return text


def typed_text(writer: Writer) -> str:
    """Exactly what the person typed after the slash command. The host's own copy is not exact."""
    typed = writer.typed()
    if typed.get("secret"):
        raise _secret("note", typed["secret"])
    if not typed.get("text"):
        raise RecallError(
            "No text was typed after a /recall command in this turn. Pass the text itself."
        )
    return str(typed["text"])


def write(
    project: Project,
    writer: Writer,
    text: str,
    gate: str = "",
    *,
    why: str = "",
    quote: str = "",
    due: str = "",
    expires: str = "",
    confidence: str = "",
) -> Written:
    """Put a note through the gate into today's log."""
    text, gate = checked(text), gate.lower() or ("" if writer.agent else "explicit")
    if gate not in GATES:
        raise RecallError(
            f"Name the check that this note passes with --gate: {', '.join(GATES)}. "
            "If it passes none, do not write it."
        )
    if gate == "decision" and not why.strip():
        raise RecallError("A decision needs its reason. Add --why.")
    if confidence.lower() not in ("", *CONFIDENCES):
        raise RecallError(f"--confidence is one of {', '.join(CONFIDENCES)}, not {confidence!r}.")
    fields: Json = {"why": why.strip() and checked(why, "reason"), "confidence": confidence.lower()}
    fields |= {"due": _day(due), "expires": _day(expires)} | provenance(
        project, writer, text, quote
    )
    with journal.writing(project):
        catalog = Catalog.open(project)
        refuse_retired(catalog, text)
        same = [
            entry
            for entry in catalog.saying(text)
            if entry.active and not entry.expired and not entry.is_record
        ]
        if same:
            return Written(
                _repeat(catalog, min(same, key=lambda e: e.unreviewed), fields, gate),
                duplicate=True,
            )
        others = related(catalog, text)
        return Written(journal.note(project, gate, text, fields), related=others)


def log(project: Project, writer: Writer, text: str, tag: str = "note") -> Entry:
    """Put a line in today's log, past the gate. A secret is still refused."""
    text = checked(text)
    fields = provenance(project, writer, text) | {
        "branch": project.branch() if tag == "handoff" else ""
    }
    if newer := Corrections(Catalog.open(project)).restated_by(text):
        fields |= {"status": "superseded", "superseded_by": [newer.id]}  # logged, but not as true
    return journal.note(project, tag, text, fields)


def provenance(
    project: Project, writer: Writer, text: str, quote: str = "", *, clause: bool = False
) -> Json:
    """The fields that say whose words a note rests on."""
    quote = quote.strip() and checked(quote, "quote")
    fields: Json = {"source": "user", "quote": quote, "session": writer.session}
    if not writer.agent or text == writer.typed().get("text"):
        return fields
    if not quote or not project.settings.capture:
        return {"source": "agent", "session": writer.session}
    if typed := (receipts.find_clause if clause else receipts.find)(project, writer.session, quote):
        return fields | {"session": writer.session or typed.session, "message": typed.message}
    where = (
        "a whole clause of the user's last three messages"
        if clause
        else "in anything the user typed"
    )
    raise RecallError(f"The quote is not {where}. Copy their words exactly, or leave --quote out.")


def refuse_retired(catalog: Catalog, text: str) -> None:
    """Refuse a claim that was corrected or forgotten, unless it has been made current again."""
    same = [entry for entry in catalog.saying(text) if not entry.is_record]
    if any(entry.active and not entry.unreviewed for entry in same):
        return
    corrections = Corrections(catalog)
    newer = corrections.restated_by(text)
    for old in same:
        if old.status == "forgotten" or (
            old.status == "superseded" and corrections.latest(old) is old
        ):
            when = old.fields.get("retired")
            raise RecallError(
                f"This was {old.status}{f' on {when}' if when else ''} ({old.id}). "
                f"If it holds again: recall restore {old.id}"
            )
        if old.status == "superseded":
            newer = corrections.latest(old)
    if newer:
        raise RecallError(
            f"This was corrected on {clock.day(newer.time)} by {newer.id}: "
            f'"{prose.clip(newer.text, 200)}". '
            f"If the user has changed their mind: recall correct TEXT --replaces {newer.id}"
        )


def related(catalog: Catalog, text: str, limit: int = 3) -> list[Entry]:
    """Current entries on the same subject, where a contradiction would be."""
    terms, subjects = query.parse(text[:1000]), words.subjects(text)
    scores = rank.scores(rank.Corpus([catalog]).matches(catalog, terms), terms)
    rows = sorted(scores, key=scores.__getitem__, reverse=True)[:30]
    entries = catalog.by_rows(rows)

    def is_close(entry: Entry) -> bool:
        theirs = words.subjects(entry.text)
        shared = len(subjects & theirs)
        return shared >= 3 or shared >= 0.4 * max(min(len(subjects), len(theirs)), 1)

    found = (entries[row] for row in rows if row in entries)
    return [e for e in found if e.current and not e.is_record and is_close(e)][:limit]


def _repeat(catalog: Catalog, entry: Entry, fields: Json, gate: str) -> Entry:
    """Count a repeat on another day, and keep whatever it adds to the note."""
    lines = catalog.log_lines(entry.id)
    said = [entry.time, *(line.time for line in lines if line.kind == "repeated")]
    added = {
        key: fields[key]
        for key in ("why", "due", "expires")
        if fields[key] not in ("", entry.fields.get(key))
    }
    if fields["source"] == "user" and entry.fields.get("source") == "agent":
        added |= {key: fields.get(key) for key in ("source", "quote", "session", "message")}
    if entry.kind == "note":  # it had only been logged, and has now passed the gate
        added["gate"] = gate
    if entry.form == "note" and (added or clock.day() not in map(clock.day, said)):
        journal.mark(catalog.project, "repeated", entry.id, **added)
        return entry.with_fields(**added)
    return entry


def _day(text: str) -> str:
    return clock.day(dates.parse(text, ahead=True).end) if text else ""


def _secret(what: str, kind: str) -> RecallError:
    return RecallError(
        f"The {what} holds what looks like a secret ({kind}). Say where it is kept instead."
    )
