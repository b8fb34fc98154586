"""Entries, and what is done to them."""

from __future__ import annotations

from recall_md.model.entry import Entry, Evidence, Source, Tier
from recall_md.store import fields
from recall_md.text import clock
from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json, rules

if TYPE_CHECKING:
    from recall_md.memory.correct import Corrected
    from recall_md.memory.finding import Finding
    from recall_md.memory.gate import Written
    from recall_md.memory.maintain import Upkeep
    from recall_md.memory.promote import Promoted
    from recall_md.memory.publish import Published
    from recall_md.memory.review import Candidate
    from recall_md.memory.sweep import Mention
    from recall_md.memory.undo import Undone
    from recall_md.model.instruction import Instruction


def entry(entry: Entry) -> Json:
    """What every entry has, and then whichever other keys this one does."""
    found = {
        "id": entry.id,
        "text": entry.text,
        "tier": entry.tier,
        "register": entry.register,
        "scope": entry.scope,
        "path": entry.path,
        "line": entry.line,
        "status": entry.status,
        "kind": kind(entry),
        "form": entry.form,
        "is_loop": entry.is_loop,
        "shared": entry.shared,
        "time": clock.iso(entry.time),
        "pinned": entry.pinned,
        "unreviewed": entry.unreviewed,
        "guard": entry.guard,
        "dismissed": entry.dismissed,
        "state": entry.state,
    }
    for key, value in (fields.of_entry(entry) | _derived(entry)).items():
        found.setdefault(key, value)
    return found


def labelled_entry(found: Entry) -> Json:
    return entry(found) | {"stale": found.stale, "expired": found.expired}


def kind(entry: Entry) -> str:
    """Its tag, or a gate that is none of ours."""
    return entry.tag or str(entry.extra.get("gate", ""))


def source(entry: Entry) -> str:
    return entry.source or Source.USER


def instruction(found: Instruction) -> Json:
    """`show` has all of its text."""
    place = {"tier": Tier.INSTRUCTIONS, "path": found.path, "line": found.line}
    return {"id": found.id, "text": found.brief} | place


def written(written: Written) -> Json:
    return {
        "id": written.id,
        "path": written.entry.path,
        "source": source(written.entry),
        "duplicate": written.duplicate,
        "related": [entry(other) for other in written.related],
        "instructions": [instruction(each) for each in written.instructions],
        "suggestion": written.suggestion or None,
    } | _evidence(written.entry)


def warning(text: str) -> Json:
    return {"warning": text} if text else {}


def promoted(entries: Promoted) -> Json:
    """`shared` has those that were private until now, and `to_share` a command for any still so."""
    were_private = [each for each in entries if each.id in entries.were_private]
    return {
        "promoted": [entry(each) for each in entries],
        "shared": [each.id for each in were_private if each.shared],
        "to_share": [f"recall edit {each.id} --share" for each in were_private if not each.shared],
        "logs_in_git": [str(log) for log in entries.logs_in_git],
    }


def corrected(corrected: Corrected) -> Json:
    return {
        "id": corrected.id,
        "path": corrected.entry.path,
        "applied": corrected.applied,
        "outdated": corrected.outdated,
        "superseded": [old.id for old in corrected.superseded],
        "also_found": [_mention(mention) for mention in corrected.also_found],
        "guard_again": guard_again(corrected.entry) if corrected.unguarded else None,
    }


def guard_again(entry: Entry) -> str:
    return f"recall edit {entry.id} --guard"


def published(done: Published) -> Json:
    return {
        "to": done.target,
        "path": str(done.path) if done.path else None,
        "entries": done.entries,
        "changed": done.changed,
        "advice": list(done.advice),
    }


def undone(undone: Undone) -> Json:
    return {"action": undone.action, "ids": undone.ids}


def candidate(candidate: Candidate) -> Json:
    return entry(candidate.note) | {
        "gate": candidate.note.tag,
        "score": round(candidate.score, 2),
        "register": candidate.register,
        "reasons": candidate.reasons,
        "repeats": len(candidate.note.repeated_on),
        **_evidence(candidate.note),
        "quotes": [_quote(evidence) for evidence in candidate.quotes],
        "duplicates": [twin.id for twin in candidate.duplicates],
        "conflicts": [entry(other) for other in candidate.conflicts],
        "similar": [entry(other) for other in candidate.similar],
        "instructions": [instruction(each) for each in candidate.instructions],
        "suggestion": candidate.suggestion or None,
        "related": [entry(other) for other in candidate.related],
        "replay": rules.tally(candidate.tally) if candidate.tally else None,
    }


def upkeep(upkeep: Upkeep) -> Json:
    return {
        "findings": [_finding(finding) for finding in upkeep.findings],
        "applied": [_finding(finding) for finding in upkeep.applied],
    }


def _derived(entry: Entry) -> Json:
    found: Json = {}
    if entry.ticked is not None:
        found["box"] = entry.ticked
    if entry.section:
        found["section"] = entry.section
    if entry.context:
        found["context"] = entry.context
    if entry.steps:
        found["steps"] = list(entry.steps)
    if entry.elsewhere:
        found["elsewhere"] = entry.elsewhere
    if entry.unparsed:
        found["unparsed"] = entry.unparsed
    if entry.delivered:
        found["delivered"] = entry.delivered
    if entry.repeated_on:
        found["repeated_on"] = [day.isoformat() for day in entry.repeated_on]
    if entry.said:
        found |= _evidence(entry)
    if entry.has_triggers:
        found["rule"] = entry.trigger.sentence
    # Whichever keys its file has them under.
    if entry.commands:
        found["commands"] = list(entry.commands)
    if entry.paths:
        found["paths"] = list(entry.paths)
    return found


def _evidence(entry: Entry) -> Json:
    messages = [evidence.message for evidence in entry.said if evidence.message]
    return {"said": messages, "sessions": entry.sessions_said}


def _quote(evidence: Evidence) -> Json:
    return {
        "message": evidence.message,
        "session": evidence.session,
        "day": fields.plain(evidence.day),
        "text": evidence.quote,
    }


def _mention(mention: Mention) -> Json:
    place = {"path": mention.path, "line": mention.line, "text": mention.text}
    return {"id": mention.id, "command": mention.command} | place if mention.id else place


def _finding(finding: Finding) -> Json:
    found = {
        "kind": finding.kind,
        "id": finding.id,
        "message": finding.message,
        "remedy": finding.remedy,
        "other": finding.other,
    }
    if finding.entry:
        found |= {"text": finding.entry.text, "path": finding.entry.path}
    return found
