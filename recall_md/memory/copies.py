"""What has become of one copy of a text holds for the others, however they came in.

A copy may be typed into a log, arrive from another machine, or be merged from a teammate's branch.
"""

from __future__ import annotations

from recall_md.memory import duplicates, standing
from recall_md.model.entry import Entry, Status


def overruled(entry: Entry, same: list[Entry]) -> Entry:
    """`entry` with the fate of another that has the `same` text, if that is its fate too."""
    if not entry.active or entry.is_record or entry.corrects or entry.restored:
        return entry
    if entry.was_purged:  # two such texts may have differed in just what was purged
        return entry
    others = [other for other in same if other.id != entry.id and _is_one_claim(entry, other)]
    if entry.unreviewed:
        others = [other if other.unreviewed else overruled(other, same) for other in others]
        original = _ending_of_a_note(entry, others)
    else:
        original = _ending_of_an_entry(entry, others)
    if not original:
        return entry
    return entry._replace(
        status=original.status,
        superseded_by=original.superseded_by,
        retired=original.retired,
        copy_of=original.id,
    )


def _is_one_claim(entry: Entry, other: Entry) -> bool:
    if entry.context == other.context:
        return True
    # Two headings may name two subjects. So may one, in a register.
    may_differ = entry.context and (other.context or not entry.is_note)
    return not may_differ and duplicates.stands_alone(entry) and duplicates.stands_alone(other)


def _ending_of_a_note(note: Entry, others: list[Entry]) -> Entry | None:
    if not any(other.active and (other.restored or not other.unreviewed) for other in others):
        for other in others:
            if other.is_withdrawn and not other.copy_of:
                return other
    # A task that is carried over from day to day is ticked on the last of them.
    for other in others if note.is_loop else ():
        is_later = other.is_note and standing.position(other) > standing.position(note)
        if is_later and other.status is Status.DONE and other.due == note.due:
            return other
    return None


def _ending_of_an_entry(entry: Entry, others: list[Entry]) -> Entry | None:
    """A person has approved it, so only the team's correction of that very text overrules it."""
    if not entry.shared or any(other.active and other.corrects for other in others):
        return None
    for other in others:
        if other.shared and not other.is_note and other.superseded_by:
            return other
    return None
