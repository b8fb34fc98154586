"""Scoring: BM25 over several indexes at once, so that their hits can stand in one list."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from recall_md.index.base import Index, Scores
from recall_md.index.history import FILE_SHIFT
from recall_md.retrieval.query import Term
from recall_md.text import clock
from recall_md.text.dates import Period

# Rows to score in full, per index. Commoner words only add to rows that rarer ones have found,
# and to a sample of the newest: those that have all such words, and those that have any one.
BUDGET = 4000
_NEWEST_WITH_ALL = BUDGET // 8
_NEWEST_WITH_ONE = BUDGET // 20

_ALL_TERMS_BONUS = 0.2

# What a turn lends to those around it, by their distance from it. An answer follows its question,
# so the next one gets most.
_NEIGHBOUR_SHARES = {1: 0.45, -1: 0.2, 2: 0.25, -2: 0.2}
_MAX_LENDERS = 1000
_SESSION_WEIGHT = 0.5  # where the turn itself has 1

# BM25's constants for sessions: a topic that keeps coming back counts, and length hardly does.
_SESSION_K1 = 3.0
_SESSION_B = 0.3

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

    def matches(self, index: Index, terms: list[Term], budget: float = BUDGET) -> Matches:
        """Where each of `terms` is in `index`, the rarest first."""
        rare, common = self._split_by_budget(index, terms, budget)
        found = [self._match(term, self._strengths(index, term)) for term in rare]
        return found + self._sampled_matches(index, common, rare)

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

    def _strengths(self, index: Index, term: Term) -> Scores:
        """For each row with `term`, the strength of the phrase that does best there."""
        best: Scores = {}
        for phrase, fit in term.phrases.items():
            if not self.count(index, phrase):
                continue
            for row, strength in index.strengths(phrase, self.sizes[index]).items():
                # BM25 favours short texts, which here are "ok" and "thanks", too much.
                best[row] = max(best.get(row, 0), fit * math.sqrt(strength))
        return best

    def _sampled_matches(self, index: Index, common: list[Term], rare: list[Term]) -> Matches:
        """Matches for terms too common to score: the likeliest rows, at an average strength."""
        any_rare = " OR ".join(term.match for term in rare)
        all_common = " AND ".join(term.match for term in common if not term.bonus)
        rows_with_all = index.matching(all_common, _NEWEST_WITH_ALL) if all_common else []
        found = []
        for term in common:
            rows = []
            if rare:
                rows += index.matching(f"{term.match} AND ({any_rare})")
            rows += index.matching(term.match, _NEWEST_WITH_ONE)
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
    boosted = {}
    for row, total in totals.items():
        coverage = terms_held[row] / terms_wanted
        boosted[row] = total * (1 + _ALL_TERMS_BONUS * coverage**2)
    return boosted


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


def in_dialogue(own: Scores, sessions: Scores, *, unmatched: bool) -> Scores:
    """Scores for history, where a turn gains from those around it and from its session.

    With `unmatched`, a turn may be a hit through its neighbours alone. The best score is kept
    as it was, so that history gains nothing on memory.
    """
    if not own:
        return {}
    turns = _lend_to_neighbours(own, unmatched)
    best_turn = max(turns.values())
    best_session = max(sessions.values(), default=0) or 1
    scale = max(own.values()) / (1 + _SESSION_WEIGHT)
    blended = {}
    for row, score in turns.items():
        session = sessions.get(row >> FILE_SHIFT, 0)
        blended[row] = scale * (score / best_turn + _SESSION_WEIGHT * session / best_session)
    return blended


def _lend_to_neighbours(own: Scores, unmatched: bool) -> Scores:
    """`own`, with a share of the best turns' scores added to the turns around them."""
    turns = dict(own)
    best_first = sorted(own, key=own.__getitem__, reverse=True)
    for row in best_first[:_MAX_LENDERS]:
        for distance, share in _NEIGHBOUR_SHARES.items():
            neighbour = row + distance
            if neighbour in own or (unmatched and abs(distance) == 1):
                turns[neighbour] = turns.get(neighbour, 0) + share * own[row]
    return turns


def session_scores(matches: Matches, lengths: dict[int, int]) -> Scores:
    """BM25 once more, with sessions as the documents and messages as their words.

    `lengths` has the number of messages in each session that is to be scored.
    """
    totals: Scores = defaultdict(float)
    if not lengths:
        return totals
    average_length = sum(lengths.values()) / len(lengths) or 1
    for match in matches:
        mentions = Counter([row >> FILE_SHIFT for row in match.strengths])
        # A word may be rare among messages, and yet come up in every session.
        weight_among_sessions = match.term.weight * rarity(len(mentions), len(lengths))
        weight = min(match.weight, weight_among_sessions)
        for session, count in mentions.items():
            if session in lengths:
                length_factor = 1 - _SESSION_B + _SESSION_B * lengths[session] / average_length
                totals[session] += weight * count / (count + _SESSION_K1 * length_factor)
    return totals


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
