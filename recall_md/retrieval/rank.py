"""Scoring: BM25 over several indexes at once, so that their hits can stand in one list."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from recall_md.index.base import Index, Scores
from recall_md.index.history import FILE_SHIFT
from recall_md.retrieval.query import Term
from recall_md.text import clock
from recall_md.text.dates import Period

Matches = list[tuple[Term, float, Scores]]  # each term, its weight, and its strength by row

# Rows to score in full, per index. Commoner words only add to rows that rarer ones have found.
BUDGET = 4000
_ALL_TERMS = 0.2
# What a turn lends to those around it. An answer follows its question, so the next one gets most.
_NEIGHBOURS = {1: 0.45, -1: 0.2, 2: 0.25, -2: 0.2}
_SESSION = 0.5
# BM25's constants for sessions: a topic that keeps coming back counts, and length hardly does.
_K1, _B = 3.0, 0.3
_PERIOD = 2.0


class Corpus:
    """The indexes of one search, and how rare each phrase is in all of them together."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self.sizes = {index: index.size() for index in indexes}
        self.count = cache(lambda index, phrase: index.count(phrase))

    def frequency(self, term: Term, *indexes: Index) -> int:
        return sum(self.count(i, phrase) for i in indexes or self.sizes for phrase in term.phrases)

    def rarity(self, term: Term) -> float:
        return rarity(self.frequency(term), sum(self.sizes.values()))

    def matches(self, index: Index, terms: list[Term], budget: float = BUDGET) -> Matches:
        """Where each of `terms` is in `index`."""
        present = [term for term in terms if self.frequency(term, index)]
        rare: list[Term] = []
        common: list[Term] = []
        for term in sorted(present, key=lambda term: self.frequency(term, index)):
            budget -= self.frequency(term, index)
            (rare if budget >= 0 else common).append(term)
        found = [(term, self._strengths(index, term)) for term in rare]
        anchors = " OR ".join(term.match for term in rare)
        required = " AND ".join(term.match for term in common if not term.bonus)
        with_all = index.matching(required, BUDGET // 8) if required else []
        for term in common:
            rows = index.matching(f"{term.match} AND ({anchors})") if rare else []
            rows += index.matching(term.match, BUDGET // 20) + ([] if term.bonus else with_all)
            found.append((term, dict.fromkeys(rows, 1.0)))
        return [(term, term.weight * self.rarity(term), rows) for term, rows in found]

    def _strengths(self, index: Index, term: Term) -> Scores:
        best: Scores = {}
        for phrase, fit in term.phrases.items():
            if self.count(index, phrase):
                for row, strength in index.strengths(phrase, self.sizes[index]).items():
                    # BM25 favours short texts, which here are "ok" and "thanks", too much.
                    best[row] = max(best.get(row, 0), fit * math.sqrt(strength))
        return best


def rarity(found: int, total: int) -> float:
    return math.log(1 + (max(total - found, 0) + 0.5) / (found + 0.5))


def scores(matches: Matches, terms: list[Term]) -> Scores:
    """Each row's own score, with a bonus that grows as it has more of the terms."""
    total: Scores = defaultdict(float)
    covered: Counter[int] = Counter()
    for term, weight, strengths in matches:
        for row, strength in strengths.items():
            total[row] += weight * strength
        if not term.bonus:
            covered.update(strengths.keys())
    wanted = sum(not term.bonus for term in terms) or 1
    return {
        row: score * (1 + _ALL_TERMS * (covered[row] / wanted) ** 2) for row, score in total.items()
    }


def in_support(guesses: Matches, matches: Matches) -> Matches:
    """Weak `guesses` at a word, kept only where that word is missing and something else agrees."""
    real = {term.word: rows for term, _, rows in matches}
    votes = Counter(row for _, _, rows in matches for row in rows)
    guesses = [
        (t, w, {r: s for r, s in rows.items() if r not in real.get(t.word, ())})
        for t, w, rows in guesses
    ]
    votes.update(row for _, _, rows in guesses for row in rows)
    return [(t, w, {r: s for r, s in rows.items() if votes[r] > 1}) for t, w, rows in guesses]


def in_dialogue(own: Scores, sessions: Scores, *, unmatched: bool) -> Scores:
    """Scores for history, where a turn gains from those around it and from its session.

    With `unmatched`, a turn may be a hit through its neighbours alone. The best score is kept
    as it was, so that history gains nothing on memory.
    """
    spread = dict(own)
    for row in sorted(own, key=own.__getitem__, reverse=True)[:1000]:
        for step, share in _NEIGHBOURS.items():
            if row + step in own or (unmatched and abs(step) == 1):
                spread[row + step] = spread.get(row + step, 0) + share * own[row]
    best, best_session = max(spread.values(), default=0), max(sessions.values(), default=0) or 1
    scale = max(own.values(), default=0) / (1 + _SESSION)
    return {
        row: scale * (score / best + _SESSION * sessions.get(row >> FILE_SHIFT, 0) / best_session)
        for row, score in spread.items()
    }


def session_scores(matches: Matches, lengths: dict[int, int]) -> Scores:
    """BM25 once more, with sessions as the documents and messages as their words."""
    average = sum(lengths.values()) / (len(lengths) or 1) or 1
    total: Scores = defaultdict(float)
    for term, weight, strengths in matches:
        counts = Counter([row >> FILE_SHIFT for row in strengths])
        weight = min(weight, term.weight * rarity(len(counts), len(lengths)))
        for number, count in counts.items():
            if number in lengths:
                damping = _K1 * (1 - _B + _B * lengths[number] / average)
                total[number] += weight * count / (count + damping)
    return total


def timeliness(periods: list[Period], start: float, end: float) -> float:
    """A factor for what was said in a period that the question names, or shortly after it."""
    best = 0.0
    for period in periods:
        if start <= period.end and end >= period.start:
            return 1 + _PERIOD
        if start > period.end:
            best = max(best, 0.7 * (1 - (start - period.end) / (14 * clock.DAY)))
    return 1 + _PERIOD * best
