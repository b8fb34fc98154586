"""The review queue: which notes are most worth a person's minute."""

from __future__ import annotations

import time
from collections.abc import Sequence

from recall_md.memory import duplicates, registers, similar
from recall_md.memory.catalog import Catalog
from recall_md.memory.change import Change
from recall_md.memory.registers import Related
from recall_md.model.entry import UNGATED, Entry, Evidence, Gate, Kind, Source
from recall_md.model.instruction import Instruction
from recall_md.model.log import LogEvent, Mark
from recall_md.model.tally import Tally
from recall_md.store import usage
from recall_md.text import clock, prose
from recall_md.typed import NamedTuple

_WORTH_BY_TAG: dict[str, float] = {
    Kind.CORRECTION: 5,
    Gate.EXPLICIT: 4,
    Gate.BEHAVIOR: 4,
    Gate.DECISION: 3.5,
    Gate.FACT: 2.5,
    Gate.COMMITMENT: 2,
    UNGATED: -2,
}
_IN_THE_USERS_WORDS = 2.0
_PER_SESSION = 2.0  # in which the person had to say it again
_PER_REPEAT = 1.5
_PER_TWIN = 1.0
_PER_USE = 0.7
_MOST_COUNTED = 3  # of repeats, twins or uses
_LOW_CONFIDENCE = -1.0
_A_POINT_LOST_AFTER = 60 * clock.DAY
_NEIGHBOURS = 6
_QUOTES = 3
_RELATED = 3


class Candidate(NamedTuple):
    note: Entry
    score: float
    reasons: list[str]  # for the score, in words
    register: str  # the one suggested
    duplicates: list[Entry]  # waiting notes with the same text, which are settled with it
    conflicts: list[Entry]  # what it would replace, or may disagree with
    similar: Sequence[Entry] = ()  # what it may only repeat
    related: Sequence[Entry] = ()  # whatever else is on its subject
    tally: Tally | None = None  # of the trigger that it proposes
    instructions: Sequence[Instruction] = ()  # on its subject, in the hosts' own files
    suggestion: str = ""  # for when one of those says it already

    @property
    def quotes(self) -> list[Evidence]:
        """A few of the ways in which the person has put it."""
        by_wording: dict[str, Evidence] = {}
        for evidence in self.note.said:
            by_wording.setdefault(duplicates.claim(evidence.quote), evidence)
        return list(by_wording.values())[:_QUOTES]


class Review(NamedTuple):
    candidates: list[Candidate]
    pending: int  # how many notes wait in all

    def in_groups(self) -> list[list[Candidate]]:
        """Those that say nearly the same, or seem to disagree, go with the best of them."""
        groups: list[list[Candidate]] = []
        for candidate in self.candidates:
            near = (group for group in groups if similar.are_near(group[0].note, candidate.note))
            if group := next(near, None):
                group.append(candidate)
            else:
                groups.append([candidate])
        return groups


def queue(catalog: Catalog, limit: int, related: Related) -> Review:
    """The best `limit` candidates; all for 0."""
    notes = catalog.pending()
    uses = usage.by_entry(catalog.project, usage.PROMPT, usage.SHOW)
    by_text: dict[duplicates.Key, list[Candidate]] = {}
    for candidate in _best_first([_scored(note, uses[note.id]) for note in notes]):
        by_text.setdefault(duplicates.key(candidate.note), []).append(candidate)
    merged = [_with_twins(best, [twin.note for twin in rest]) for best, *rest in by_text.values()]
    batch = _best_first(merged)[: limit or None]
    return Review([_advised(catalog, candidate, related) for candidate in batch], len(notes))


def settle_duplicates(change: Change, settled: list[Entry], until: float = 0) -> None:
    """Dismiss the waiting notes that have the same text as these, or they would come next."""
    ids = {entry.id for entry in settled}
    for note in [entry for entry in settled if entry.is_note]:
        for twin in change.catalog.copies_of(note):
            if twin.unreviewed and not twin.dismissed and twin.id not in ids:
                reason = f"the same as {note.id}"
                change.mark(LogEvent(twin.id, Mark.DISMISSED, until=until, reason=reason))
                ids.add(twin.id)


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _scored(note: Entry, uses: int) -> Candidate:
    score = _WORTH_BY_TAG.get(note.tag, 0)
    reasons = []
    if note.source is not Source.AGENT:
        score += _IN_THE_USERS_WORDS
        is_reworded = duplicates.rewords_its_quote(note)
        reasons.append("rests on a quote" if is_reworded else "in the user's words")
    if note.said:
        reasons.append(f"said in {prose.count(note.sessions_said, 'session')}")
    if note.sessions_said > 1:
        score += _PER_SESSION * (note.sessions_said - 1)
    elif repeats := len(note.repeated_on):
        score += _PER_REPEAT * min(repeats, _MOST_COUNTED)
        reasons.append(f"said on {repeats + 1} days")
    if uses:
        score += _PER_USE * min(uses, _MOST_COUNTED)
        reasons.append(f"recalled {prose.count(uses, 'time')}")
    if note.confidence == "low":
        score += _LOW_CONFIDENCE
    score -= min((time.time() - note.time) / _A_POINT_LOST_AFTER, 1)
    return Candidate(note, score, reasons, "", [], [])


def _with_twins(candidate: Candidate, twins: list[Entry]) -> Candidate:
    if not twins:
        return candidate
    return candidate._replace(
        score=candidate.score + _PER_TWIN * min(len(twins), _MOST_COUNTED),
        reasons=[*candidate.reasons, f"noted {len(twins) + 1} times"],
        duplicates=twins,
    )


def _advised(catalog: Catalog, candidate: Candidate, related: Related) -> Candidate:
    note = candidate.note
    itself = {each.id for each in (note, *candidate.duplicates)}
    against = catalog.by_ids(note.replaces)
    alike, others = [], []
    for other in related(note.text)[:_NEIGHBOURS]:
        if other not in against and similar.may_disagree(note, other):
            against.append(other)
        elif similar.may_repeat(note, other):
            alike.append(other)
        elif other not in against and other.id not in itself:
            others.append(other)
    register = registers.suggest(note, related)
    return candidate._replace(
        register=register, conflicts=against, similar=alike, related=others[:_RELATED]
    )
