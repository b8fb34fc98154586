"""Scoring: BM25 over several indexes at once, so that their hits can stand in one list."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from recall_md.index.base import ALL, Among, Index, Scores
from recall_md.retrieval.query import Term
from recall_md.text import clock
from recall_md.text.dates import Period
from recall_md.typed import NamedTuple

# Rows to score in full, per index. Commoner words only add to rows that rarer ones have found,
# and to a sample of the newest: those that have all such words, and those that have any one.
BUDGET = 4000
_NEWEST_WITH_ALL = BUDGET // 8
_NEWEST_WITH_ONE = BUDGET // 20

_MOST_GUESSED = BUDGET // 8  # rows; a guess that is in more of them says too little

_ALL_TERMS_BONUS = 0.2

_IN_PERIOD_BONUS = 2.0
_JUST_AFTER_SHARE = 0.7  # of that bonus, as people speak of a day on the days that follow it
_FADES_AFTER = 14 * clock.DAY


class Match(NamedTuple):
    """Where one term is in one index."""

    term: Term
    weight: float  # the term's own weight, times its rarity
    strengths: Scores  # how much each row is about the term


Matches = list[Match]


class Corpus:
    """The indexes of one search, and how rare each phrase is in all of them together."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self.sizes = {index: index.size() for index in indexes}
        self._counts: dict[tuple[Index, str], int] = {}

    def count(self, index: Index, phrase: str) -> int:
        """How many rows of `index` have `phrase`. The index is asked only once."""
        key = (index, phrase)
        if key not in self._counts:
            self._counts[key] = index.count(phrase)
        return self._counts[key]

    def frequency(self, term: Term, *indexes: Index) -> int:
        """How many rows have each phrase of `term`, summed over `indexes` or else over all."""
        total = 0
        for index in indexes or self.sizes:
            for phrase in term.phrases:
                total += self.count(index, phrase)
        return total

    def rarity(self, term: Term) -> float:
        """How much it says of a row that it has `term`."""
        return rarity(self.frequency(term), sum(self.sizes.values()))

    def matches(
        self, index: Index, terms: list[Term], budget: float = BUDGET, among: Among = ALL
    ) -> Matches:
        """Where each of `terms` is in `index`, the rarest first."""
        rare, common = self._split_by_budget(index, terms, budget / among.share)
        found = [self._match(term, self._strengths(index, term, among)) for term in rare]
        return found + self._sampled_matches(index, common, rare, among)

    def guesses(self, index: Index, terms: list[Term], matches: Matches) -> Matches:
        """Where `terms` are, which are weak guesses at words, in rows without the word itself.

        This only asks which rows have them, which is quick enough for history.
        """
        by_word = {match.term.word: match for match in matches}
        found = []
        for term in terms:
            rows = index.matching(term.match, _MOST_GUESSED + 1) if term.phrases else []
            if not 0 < len(rows) <= _MOST_GUESSED:
                continue
            weight = term.weight * rarity(len(rows), sum(self.sizes.values()))
            guess = Match(term, weight, dict.fromkeys(rows, 1.0))
            if real := by_word.get(term.word):
                guess = _without_rows(guess, real.strengths)
                guess = guess._replace(weight=min(weight, term.weight * real.weight))
            found.append(guess)
        return found

    def _split_by_budget(
        self, index: Index, terms: list[Term], budget: float
    ) -> tuple[list[Term], list[Term]]:
        """The rarest terms, as many as have `budget` rows between them, and the other terms."""
        rare, common = [], []
        for term in sorted(terms, key=lambda term: self.frequency(term, index)):
            frequency = self.frequency(term, index)
            if not frequency:
                continue
            budget -= frequency
            if budget >= 0:
                rare.append(term)
            else:
                common.append(term)
        return rare, common

    def _strengths(self, index: Index, term: Term, among: Among) -> Scores:
        """For each row with `term`, the strength of the phrase that does best there."""
        best: Scores = {}
        for phrase, fit in term.phrases.items():
            count = self.count(index, phrase)
            if not count:
                continue
            # BM25 favours short texts, which here are "ok" and "thanks", too much.
            strengths = index.strengths(phrase, count, self.sizes[index], among)
            found = {row: fit * math.sqrt(strength) for row, strength in strengths.items()}
            for row in found.keys() & best.keys():
                found[row] = max(found[row], best[row])
            best |= found
        return best

    def _sampled_matches(
        self, index: Index, common: list[Term], rare: list[Term], among: Among
    ) -> Matches:
        """Matches for terms too common to score: the likeliest rows, at an average strength."""
        any_rare = " OR ".join(term.match for term in rare)
        all_common = " AND ".join(term.match for term in common if not term.bonus)
        rows_with_all = index.matching(all_common, _NEWEST_WITH_ALL, among) if all_common else []
        found = []
        for term in common:
            rows = []
            if rare:
                rows += index.matching(f"{term.match} AND ({any_rare})", among=among)
            rows += index.matching(term.match, _NEWEST_WITH_ONE, among)
            if not term.bonus:
                rows += rows_with_all
            found.append(self._match(term, dict.fromkeys(rows, 1.0)))
        return found

    def _match(self, term: Term, strengths: Scores) -> Match:
        return Match(term, term.weight * self.rarity(term), strengths)


def rarity(found: int, total: int) -> float:
    """BM25's weight for a word that is in `found` texts of `total`. It is always above zero."""
    return math.log(1 + (max(total - found, 0) + 0.5) / (found + 0.5))


def scores(matches: Matches, terms: list[Term]) -> Scores:
    """Each row's own score, with a bonus that grows as it has more of the terms."""
    totals: Scores = defaultdict(float)
    terms_held: Counter[int] = Counter()
    for term, weight, strengths in matches:
        for row, strength in strengths.items():
            totals[row] += weight * strength
        if not term.bonus:
            terms_held.update(strengths.keys())

    required = [term for term in terms if not term.bonus]
    terms_wanted = max(len(required), 1)
    factors = [
        1 + _ALL_TERMS_BONUS * (held / terms_wanted) ** 2 for held in range(len(matches) + 1)
    ]
    return {row: total * factors[terms_held.get(row, 0)] for row, total in totals.items()}


def in_support(guesses: Matches, matches: Matches) -> Matches:
    """Weak `guesses` at a word, kept only where that word is missing and something else agrees."""
    rows_by_word = {match.term.word: match.strengths for match in matches}
    stand_ins = []
    for guess in guesses:
        rows_with_the_word = rows_by_word.get(guess.term.word, {})
        stand_ins.append(_without_rows(guess, rows_with_the_word))

    votes: Counter[int] = Counter()
    for match in matches + stand_ins:
        votes.update(match.strengths.keys())
    unsupported = {row for row, count in votes.items() if count == 1}
    return [_without_rows(guess, unsupported) for guess in stand_ins]


def _without_rows(match: Match, rows: Container[int]) -> Match:
    kept = {row: strength for row, strength in match.strengths.items() if row not in rows}
    return Match(match.term, match.weight, kept)


def timeliness(periods: list[Period], start: float, end: float) -> float:
    """A factor for what was said in a period that the question names, or shortly after it."""
    best_share = 0.0
    for period in periods:
        if start <= period.end and end >= period.start:
            return 1 + _IN_PERIOD_BONUS
        if start > period.end:
            faded = (start - period.end) / _FADES_AFTER
            best_share = max(best_share, _JUST_AFTER_SHARE * (1 - faded))
    return 1 + _IN_PERIOD_BONUS * best_share
