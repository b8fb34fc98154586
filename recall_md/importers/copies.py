"""Making one record of those that say the same, as a log, a register and working memory may."""

from __future__ import annotations

from recall_md.importers.record import Record
from recall_md.memory import duplicates
from recall_md.model.entry import Status

WITHDRAWN = (Status.SUPERSEDED, Status.FORGOTTEN)


def merged(records: list[Record]) -> list[Record]:
    """One record for each claim. The copy that was curated, is current and is shared leads."""
    kept: list[Record] = []
    places: dict[str, int] = {}  # in `kept`, by each key of each copy
    for record in sorted(records, key=_precedence):
        keys = _keys(record)
        place = next((places[key] for key in keys if key in places), None)
        if place is None:
            place = len(kept)
            kept.append(record)
        elif record.pinned:
            kept[place] = kept[place]._replace(pinned=True)
        for key in keys:
            places[key] = place
    return _with_notes_withdrawn(kept)


def _keys(record: Record) -> list[str]:
    """Copies make the same claim, or have the same id and text under different headings."""
    keys = [duplicates.claim(record.full)]
    if record.id:
        keys.append(f"{record.id} {duplicates.claim(record.text)}")
    return keys


def _precedence(record: Record) -> tuple[bool, bool, bool, bool]:
    # Of two equal log lines, the one that was marked is the later word.
    is_last_word = record.active if record.is_curated else not record.active
    return not record.is_curated, not is_last_word, not record.id, not record.shared


def _with_notes_withdrawn(records: list[Record]) -> list[Record]:
    """The log line that an entry came from must not outlive the entry."""
    withdrawn: dict[str, Status] = {}
    for record in records:
        if record.is_curated and record.status in WITHDRAWN:
            withdrawn[duplicates.claim(record.text)] = record.status
    found = []
    for record in records:
        if not record.is_curated and (status := withdrawn.get(duplicates.claim(record.text))):
            record = record._replace(status=status)
        found.append(record)
    return found
