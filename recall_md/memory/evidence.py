"""Evidence: the messages in which the person has said what an entry says.

Each is a `repeated` line of the log. So it adds up, outlasts promotion, never enters an entry's
file, and goes when its own message is purged or taken back.
"""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.model.entry import Entry, Evidence, Source
from recall_md.model.log import LogEvent, Mark


def gathered(lines: Iterable[Entry | LogEvent]) -> tuple[Evidence, ...]:
    """What a note and its events hold, with each message once."""
    found = {}
    for line in lines:
        if line.quote and line.source is Source.USER and (line.message or line.session):
            day = line.created if isinstance(line, LogEvent) else None
            evidence = Evidence(line.message, line.session, line.quote, day)
            found[evidence.key] = evidence
    # One that was cited before the transcript had it may since have been cited by its id.
    named = {(each.session, each.quote) for each in found.values() if each.message}
    return tuple(e for e in found.values() if e.message or (e.session, e.quote) not in named)


def missing_from(entry: Entry, note: Entry) -> list[LogEvent]:
    """The lines that give `entry` the evidence which only the draft `note` has."""
    offered = {evidence.key: evidence for evidence in gathered([note]) + note.said}
    known = {evidence.key: evidence for evidence in entry.said}
    events = []
    for key, evidence in offered.items():
        # Of a bare quote we know the session that noted it, which may not be the one that heard it.
        if key not in known or (evidence.day and evidence.session != known[key].session):
            events.append(_event(entry.id, evidence))
    return events


def _event(id: str, evidence: Evidence) -> LogEvent:
    return LogEvent(
        id,
        Mark.REPEATED,
        created=evidence.day,
        source=Source.USER,
        quote=evidence.quote,
        session=evidence.session,
        message=evidence.message,
    )
