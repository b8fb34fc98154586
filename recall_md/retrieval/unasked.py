"""The bar for recall on a prompt. Nobody has asked, so the usual answer is "nothing"."""

from __future__ import annotations

from collections import defaultdict

from recall_md.index.base import Scores
from recall_md.index.entries import EntryIndex
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval import rank
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.query import Term
from recall_md.text.english import STOP_WORDS, is_everyday

# Evidence is counted in telling words: one that only this entry has is worth 1.
_EVERYDAY = 0.35
_NAME = 1.4  # an identifier, a path, or a name with a capital
_SIDE_BY_SIDE = 1.5
_STRONGEST = 1.1  # a word that an entry repeats is still about one word

_NEEDED = 1.25
_PER_WORD_MISSED = 0.02  # the more a prompt says, the more it shares with any note by chance
_MOST_NEEDED = 2.2
# "When do we deploy?" has one word to give, and gives it.
_NOTHING_MISSED = 0.4
_NEEDED_IF_NOTHING_MISSED = 0.55
# Among few notes a word is seldom shared by chance, so there it may be one of two.
_FEW_NOTES = 40
_ONE_WORD_MISSED = 1.4
_NEEDED_AMONG_FEW = 0.85
_RUNNER_UP = 0.7  # of the best hit's evidence

_FEWEST_NOTES = 100  # in a memory of three notes no word is rare, so we reckon with more
_LONGEST_PROMPT = 2000
_ROWS_SCORED = 600


class Unasked(Bar):
    DEPTH = 30

    def __init__(self, prompt: str) -> None:
        super().__init__(prompt[:_LONGEST_PROMPT])
        self._shared: dict[int, list[str]] = {}  # for each row, the prompt's words that it has

    def score_memory(self, index: EntryIndex) -> Scores:
        if all(term.word in STOP_WORDS or term.bonus for term in self.terms):
            return {}
        size = self.corpus.sizes[index]
        worth = {term.word: self._worth(term, size) for term in self.terms}
        evidence: Scores = defaultdict(float)
        self._shared = defaultdict(list)
        for term, _, strengths in self.corpus.matches(index, self.terms, _ROWS_SCORED):
            for row, strength in strengths.items():
                evidence[row] += worth[term.word] * min(strength, _STRONGEST)
                if not term.bonus:
                    self._shared[row].append(term.word)

        said = sum(worth[term.word] for term in self.terms if not term.bonus)
        enough = {}
        for row, amount in evidence.items():
            missed = said - sum(worth[word] for word in self._shared[row])
            if amount >= _needed(missed, size):
                enough[row] = amount
        return enough

    def weigh(self, hit: Hit, row: int) -> Hit:
        return hit._replace(matched=tuple(self._shared[row]))

    def cleared(self, hits: Hits) -> Hits:
        """A retired claim is dropped here. It has brought its correction along."""
        current = [hit for hit in hits if hit.entry and hit.entry.current]
        return Hits(hit for hit in current if hit.score >= _RUNNER_UP * current[0].score)

    def _worth(self, term: Term, size: int) -> float:
        size = max(size, _FEWEST_NOTES)
        rarity = rank.rarity(max(self.corpus.frequency(term), 1), size)
        return term.weight * self._telling(term) * rarity / rank.rarity(1, size)

    def _telling(self, term: Term) -> float:
        is_a_small_number = term.word.isdigit() and len(term.word) < 3
        if is_everyday(term.word) or is_a_small_number:
            return _EVERYDAY
        if " " in term.word:
            return _SIDE_BY_SIDE
        return _NAME if not term.bonus and self._is_a_name(term.word) else 1

    def _is_a_name(self, word: str) -> bool:
        place = self.text.lower().find(word)
        written = self.text[max(place, 0) :][: len(word)]
        starts_a_sentence = self.text[:place].rstrip()[-1:] in ("", ".", "!", "?")
        has_a_capital = not written.islower() and not starts_a_sentence
        return written.isascii() and (has_a_capital or not written.isalpha())


def _needed(missed: float, notes: int) -> float:
    """How much evidence a row needs, given how much of the prompt it lacks."""
    if missed < _NOTHING_MISSED:
        return _NEEDED_IF_NOTHING_MISSED
    if missed < _ONE_WORD_MISSED and notes <= _FEW_NOTES:
        return _NEEDED_AMONG_FEW
    return min(_NEEDED + _PER_WORD_MISSED * missed, _MOST_NEEDED)
