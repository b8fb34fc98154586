"""Whether a memory clearly bears on a prompt. Unlike search, this can say "nothing"."""

from __future__ import annotations

from collections import defaultdict

from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry
from recall_md.retrieval import query, rank
from recall_md.retrieval.query import Term
from recall_md.text.english import STOP_WORDS, is_everyday

# Evidence is counted in telling words: one that only this entry has is worth 1.
_NEEDED = 1.25
_PER_WORD_MISSED = 0.02  # the more a prompt says, the more it shares with any note by chance
_MOST_NEEDED = 2.2
_EVERYDAY = 0.35
_NAME = 1.4  # an identifier, a path, or a name with a capital
_SIDE_BY_SIDE = 1.5
_RUNNER_UP = 0.7
_FEW_NOTES = 40
_FEWEST_NOTES = 100  # in a memory of three notes no word is rare, so we reckon with more


def matches(catalog: Catalog, prompt: str) -> list[tuple[Entry, list[str]]]:
    """The entries that clearly bear on `prompt`, the best first, with the words that say so."""
    prompt = prompt[:2000]
    terms, corpus = query.parse(prompt), rank.Corpus([catalog])
    if all(term.word in STOP_WORDS or term.bonus for term in terms):
        return []
    size = max(corpus.sizes[catalog], _FEWEST_NOTES)
    worth = {
        term.word: _telling(term, prompt)
        * rank.rarity(max(corpus.frequency(term), 1), size)
        / rank.rarity(1, size)
        for term in terms
    }
    evidence: dict[int, float] = defaultdict(float)
    shared: dict[int, list[str]] = defaultdict(list)
    for term, _, strengths in corpus.matches(catalog, terms, budget=600):
        for row, strength in strengths.items():
            evidence[row] += worth[term.word] * min(strength, 1.1)
            if not term.bonus:
                shared[row].append(term.word)
    said = sum(worth[term.word] for term in terms if not term.bonus)

    def is_enough(row: int) -> bool:
        missed = said - sum(worth[word] for word in shared[row])
        needed = min(_NEEDED + _PER_WORD_MISSED * missed, _MOST_NEEDED)
        # "When do we deploy?" has one word to give, and gives it. Among few notes a word is
        # seldom shared by chance, so there it may be one of two.
        if missed < 0.4:
            needed = 0.55
        elif missed < 1.4 and corpus.sizes[catalog] <= _FEW_NOTES:
            needed = 0.85
        return evidence[row] >= needed

    rows = sorted(filter(is_enough, evidence), key=lambda row: -evidence[row])[:30]
    entries = catalog.by_rows(rows)
    if any(entry.status == "superseded" for entry in entries.values()):
        latest = Corrections(catalog).latest  # who repeats an old claim needs its correction
        entries = {row: latest(entry) for row, entry in entries.items()}
    rows = [r for r in rows if r in entries and entries[r].current and not entries[r].is_record]
    return [(entries[r], shared[r]) for r in rows if evidence[r] >= _RUNNER_UP * evidence[rows[0]]]


def _telling(term: Term, prompt: str) -> float:
    if is_everyday(term.word) or (term.word.isdigit() and len(term.word) < 3):
        return term.weight * _EVERYDAY
    if " " in term.word:
        return term.weight * _SIDE_BY_SIDE
    place = prompt.lower().find(term.word)
    written = prompt[max(place, 0) :][: len(term.word)]
    capital = not written.islower() and prompt[:place].rstrip()[-1:] not in ("", ".", "!", "?")
    return term.weight * (
        _NAME if not term.bonus and written.isascii() and (capital or not written.isalpha()) else 1
    )
