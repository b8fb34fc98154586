"""The bar for recall on a prompt. Nobody has asked, so the usual answer is "nothing"."""

from __future__ import annotations

from collections import defaultdict

from recall_md.index.base import Scores
from recall_md.index.entries import EntryIndex
from recall_md.model.entry import Entry
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval import rank
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.query import Term
from recall_md.text import words
from recall_md.text.common_words import is_common, is_filler
from recall_md.text.english import STOP_WORDS
from recall_md.typed import NamedTuple

# Evidence is counted in telling words: one that only this entry has is worth 1.
_EVERYDAY = 0.35
_NAME = 1.4  # an identifier, a path, or a name with a capital
_SIDE_BY_SIDE = 1.5
_STRONGEST = 1.1  # a word that an entry repeats is still about one word
# Among many notes, some note shares two common words with nearly any prompt.
_COMMON = 0.55
_COMMON_AMONG_FEW = 0.85
# A note names its subject first: "Refunds need approval" is about refunds.
_SUBJECT = 1.4
_SUBJECT_WORDS = 3

_NEEDED = 1.15
_NEEDED_OF_ONE_WORD = 1.4  # it may be meant in another sense
_PER_WORD_MISSED = 0.03  # the more a prompt says, the more it shares with any note by chance
_MOST_NEEDED = 3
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
_ROWS_READ = 60  # for their subjects
_OPENING_LENGTH = 200  # characters, in which to look for one


class _Shared(NamedTuple):
    """A term of the prompt that a row has too."""

    term: Term
    evidence: float


class Unasked(Bar):
    DEPTH = 30

    def __init__(self, prompt: str) -> None:
        super().__init__(prompt[:_LONGEST_PROMPT])
        self.terms = _each_once(self.terms)
        self._shared: dict[int, list[_Shared]] = {}  # by row

    def score_memory(self, index: EntryIndex) -> Scores:
        if all(term.word in STOP_WORDS or term.bonus for term in self.terms):
            return {}
        size = self.corpus.sizes[index]
        worth = {term.word: self._worth(term, size) for term in self.terms}
        self._shared = self._shared_by_row(index, worth)
        needed = self._needed_by_row(worth, size)

        enough = {}
        for row, entry in index.numbered(self._within_reach(needed)).items():
            subject = _subject_of(entry)
            amount = 0.0
            for term, evidence in self._shared[row]:
                amount += evidence * (_SUBJECT if words.root(term.word) in subject else 1)
            if amount >= needed[row]:
                enough[row] = amount
        return enough

    def weigh(self, hit: Hit, row: int) -> Hit:
        return hit._replace(matched=self._words_in(row))

    def cleared(self, hits: Hits) -> Hits:
        """A retired claim is dropped here. It has brought its correction along."""
        current = [hit for hit in hits if hit.entry and hit.entry.current]
        return Hits(hit for hit in current if hit.score >= _RUNNER_UP * current[0].score)

    def _shared_by_row(
        self, index: EntryIndex, worth: dict[str, float]
    ) -> dict[int, list[_Shared]]:
        is_among_few = self.corpus.sizes[index] <= _FEW_NOTES
        shared = defaultdict(list)
        for term, _, strengths in self.corpus.matches(index, self.terms, _ROWS_SCORED):
            weight = 1.0
            # Filler has little worth as it is.
            if is_common(term.word) and not is_filler(term.word):
                weight = _COMMON_AMONG_FEW if is_among_few else _COMMON
            for row, strength in strengths.items():
                evidence = worth[term.word] * min(strength, _STRONGEST)
                shared[row].append(_Shared(term, evidence * weight))
        return shared

    def _needed_by_row(self, worth: dict[str, float], size: int) -> Scores:
        """How much evidence each row needs."""
        said = sum(worth[term.word] for term in self.terms if not term.bonus)
        needed = {}
        for row in self._shared:
            shared = self._words_in(row)
            missed = said - sum(worth[word] for word in shared)
            needed[row] = _needed(len(shared), missed, size)
        return needed

    def _within_reach(self, needed: Scores) -> list[int]:
        """The best of the rows that would have enough if all that they share were their subject."""
        most = {}
        for row, shared in self._shared.items():
            amount = _SUBJECT * sum(each.evidence for each in shared)
            if amount >= needed[row]:
                most[row] = amount
        return sorted(most, key=most.__getitem__, reverse=True)[:_ROWS_READ]

    def _words_in(self, row: int) -> tuple[str, ...]:
        return tuple(each.term.word for each in self._shared[row] if not each.term.bonus)

    def _worth(self, term: Term, size: int) -> float:
        size = max(size, _FEWEST_NOTES)
        rarity = rank.rarity(max(self.corpus.frequency(term), 1), size)
        return term.weight * self._telling(term) * rarity / rank.rarity(1, size)

    def _telling(self, term: Term) -> float:
        is_a_small_number = term.word.isdigit() and len(term.word) < 3
        if all(map(is_filler, term.word.split())) or is_a_small_number:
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


def _each_once(terms: list[Term]) -> list[Term]:
    """The index takes "commit" and "commits" for one word, so they are one piece of evidence."""
    by_roots: dict[tuple[str, ...], Term] = {}
    for term in sorted(terms, key=lambda term: term.bonus):
        by_roots.setdefault(tuple(map(words.root, term.word.split())), term)
    return list(by_roots.values())


def _subject_of(entry: Entry) -> set[str]:
    """The roots of its first few words that say something."""
    opening = words.tokens(entry.text[:_OPENING_LENGTH])
    telling = [word for word in opening if not is_filler(word)]
    return set(map(words.root, telling[:_SUBJECT_WORDS]))


def _needed(words_shared: int, missed: float, notes: int) -> float:
    """How much evidence a row needs, given how much of the prompt it has and lacks."""
    if missed < _NOTHING_MISSED:
        return _NEEDED_IF_NOTHING_MISSED
    if missed < _ONE_WORD_MISSED and notes <= _FEW_NOTES:
        return _NEEDED_AMONG_FEW
    least = _NEEDED if words_shared > 1 else _NEEDED_OF_ONE_WORD
    return min(least + _PER_WORD_MISSED * missed, _MOST_NEEDED)
