"""Words from the past that must not come back unasked.

A search shows them with a warning, and labels only what repeats an old claim to the letter. Here a
likeness is enough, since all that it can cost is a lead.
"""

from __future__ import annotations

import re

from recall_md.memory.catalog import CLAIMS
from recall_md.model.entry import Entry
from recall_md.retrieval import query
from recall_md.retrieval.past.talk import Line
from recall_md.retrieval.shelf import Shelf
from recall_md.text import clock, english, words
from recall_md.text.prose import ERASED

# What we inject or print has our name or an id in it, and so has an answer that quotes it.
_OURS = (
    r"\(recall-md\)|(?<![\w\[])\^[a-z0-9]{6,12}\b|(?<![\w/])/recall[-:]"
    r"|(?:`|\$ )recall (?!write\b)[a-z]"
)
_STATED = 0.6  # the share of a claim's words that a text needs, to be taken as saying it
_MOST_WORDS = 150
_LIKEST = 60  # entries


def any_among(lines: list[Line], shelf: Shelf) -> bool:
    """Whether one is purged, is an echo of ours, or says what memory no longer holds."""
    text = "\n".join(line.text for line in lines)
    if ERASED in text or re.search(_OURS, text):
        return True
    likest = _likest(text, shelf) + _drawn_from(lines, shelf)
    if not likest:
        return False
    if any(shelf.labels.outdating(line.text, line.time) for line in lines):
        return True
    said = words.subjects(text)
    for entry in likest:
        if entry.was and not entry.unreviewed and _has_old_wording(lines, said, entry):
            return True
        if not entry.current and _is_source_of(lines, entry, shelf):
            return True
        if not entry.current and _states(said, entry, shelf):
            return True
    return False


def _likest(text: str, shelf: Shelf) -> list[Entry]:
    telling = [word for word in dict.fromkeys(words.tokens(text)) if word not in english.STOP_WORDS]
    if not telling:
        return []
    any_word = " OR ".join(map(query.phrase, telling[:_MOST_WORDS]))
    entries = shelf.catalog.by_rows(shelf.catalog.index.best(any_word, _LIKEST)).values()
    return [entry for entry in entries if not entry.is_record]


def _drawn_from(lines: list[Line], shelf: Shelf) -> list[Entry]:
    """A note that was taken of an exchange need have none of its words."""
    index, times = shelf.catalog.index, [line.time for line in lines]
    since = set(index.ids_logged(list(CLAIMS), min(times) - clock.MINUTE))
    soon_after = since - set(index.ids_logged(list(CLAIMS), max(times) + clock.DAY))
    return shelf.catalog.by_ids(soon_after.union(index.ids_citing([line.id for line in lines])))


def _states(said: set[str], entry: Entry, shelf: Shelf) -> bool:
    claim = words.subjects(entry.text)
    if not _covers(said, claim):
        return False
    latest = shelf.labels.corrections.latest(entry)
    if not latest.current:
        return True
    # The new claim has most of the same words, so only those that it has dropped can tell.
    dropped = claim - (words.subjects(latest.text) - words.negated(latest.text))
    return not said.isdisjoint(dropped)


def _has_old_wording(lines: list[Line], said: set[str], correction: Entry) -> bool:
    from recall_md.memory import old_claim

    if len(said & words.subjects(correction.text)) < 2:
        return False
    return any(old_claim.mentions(line.text, was) for line in lines for was in correction.was)


def _is_source_of(lines: list[Line], entry: Entry, shelf: Shelf) -> bool:
    """Whether the entry was drawn from one of these, however it was worded."""
    for logged in shelf.catalog.log_lines(entry.id):
        for line in lines:
            if line.id == logged.message or (logged.quote and logged.quote in line.text):
                return True
    return False


def _covers(said: set[str], claim: set[str]) -> bool:
    return bool(claim) and len(said & claim) >= _STATED * len(claim)
