"""What the person has had to say again, after it was written down."""

from __future__ import annotations

from datetime import date

from recall_md.model.entry import Entry, Evidence
from recall_md.model.log import LogEvent
from recall_md.retrieval.shelf import Shelf
from recall_md.text import clock
from recall_md.typed import NamedTuple

_A_MINUTE = 60  # a log's times are no finer


class Repeat(NamedTuple):
    session: str
    time: float


def sessions(shelf: Shelf, entry: Entry, since: float = 0) -> int:
    """In how many sessions it was said again."""
    return len({repeat.session for repeat in of(shelf, entry) if repeat.time >= since})


def of(shelf: Shelf, entry: Entry) -> list[Repeat]:
    if not entry.said:
        return []
    lines = shelf.catalog.log_lines(entry.id)
    note = next((line for line in lines if isinstance(line, Entry)), None)
    written = note.time if note else entry.time
    times = {each.key: _time_of(shelf, each, lines) for each in entry.said}

    found = []
    for evidence in entry.said:
        moment = times[evidence.key]
        # What the note itself rests on may have been said in its own minute.
        is_its_own = note and moment < written + _A_MINUTE and _rests_on(note, evidence)
        if moment >= written and not is_its_own:
            found.append(Repeat(evidence.session, moment))
    return found


def _rests_on(note: Entry, evidence: Evidence) -> bool:
    return evidence.session == note.session or evidence.message == note.message != ""


def _time_of(shelf: Shelf, evidence: Evidence, lines: list[Entry | LogEvent]) -> float:
    """That of its message. Where history lacks that, it was said no later than it was logged."""
    if evidence.message:
        for piece in shelf.history().pieces_named(evidence.message):
            return piece.time
    logged = min((line.time for line in lines if line.quote == evidence.quote), default=0)
    if evidence.day and evidence.day < date.fromtimestamp(logged):
        return clock.parse(evidence.day)
    return logged
