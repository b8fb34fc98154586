"""Scoring history by exchanges: a prompt, with the work and the answer that followed.

An exchange is as good as its best message, the words that it has anywhere, and its session. All
three come from where each term is among the pieces, so no text is indexed twice.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable

from recall_md.index import outline
from recall_md.index.base import Scores
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, Extent
from recall_md.index.outline import Part
from recall_md.retrieval import rank
from recall_md.retrieval.rank import Match, Matches

# The shares of an exchange's score.
_BEST_MESSAGE = 0.4
_ALL_ITS_WORDS = 0.4
_ITS_SESSION = 0.2

# What a word counts for, by where it stands.
_WORTH: dict[str, float] = {
    Part.TITLE: 1.0,
    Part.PROMPT: 1.0,
    Part.REPLY: 1.0,
    Part.ANSWER: 1.0,
    Part.SHORT_ANSWER: 1.0,
    Part.COMMIT: 1.0,
    Part.QUESTION: 0.8,
    Part.REMARK: 0.8,
    Part.ASIDE: 0.6,
    Part.COMMAND: 0.6,
    Part.PASTE: 0.6,
    Part.LONG_PROMPT: 0.5,
    Part.REPORT: 0.5,
    Part.SUMMARY: 0.5,
    Part.FILE: 0.4,
    Part.TASKS: 0.4,
    Part.CONTEXT: 0.3,
    Part.UNDONE_PROMPT: 0.2,
    Part.UNDONE: 0.2,
}
_SECOND_HAND = 0.5

# What a message lends to those around it, by their distance from it. An answer follows its
# question, so the next one gets most.
_NEIGHBOUR_SHARES = {1: 0.45, -1: 0.2, 2: 0.25, -2: 0.2}
_MAX_LENDERS = 200

# A long exchange has more words by chance. This is what its length costs, for each doubling.
_PER_DOUBLING = 0.1

# BM25's constants for sessions: a topic that keeps coming back counts.
_SESSION_K1 = 3.0
_SESSION_B = 0.75

_LEADS_UP = (Part.PROMPT, Part.ASIDE)
_STANDS_ALONE = (Part.REPLY, Part.TITLE)
_DIALOG = Part.QUESTION + Part.REPLY
_GOOD_ENOUGH = 0.5  # of the score of what led up to an answer, for the answer to be the hit


def reweighed(matches: Matches, sessions: int) -> Matches:
    """A word that is rare among messages says less if it comes up in every session.

    The weights keep their sum, so that history gains nothing on memory.
    """
    weights = []
    for match in matches:
        mentions = len({row >> FILE_SHIFT for row in match.strengths})
        among_sessions = match.term.weight * rank.rarity(mentions, max(sessions, mentions))
        weights.append(math.sqrt(match.weight * min(match.weight, among_sessions)))
    scale = sum(match.weight for match in matches) / (sum(weights) or 1)
    return [
        Match(match.term, scale * weight, match.strengths)
        for match, weight in zip(matches, weights, strict=True)
    ]


class Exchanges:
    """The exchanges of some sessions, each known by its first row."""

    def __init__(self, sessions: dict[int, Extent], *, asked: bool, depth: int = 0) -> None:
        """If a question was `asked`, its answer need have none of its words.

        Only the exchanges of the best `depth` rows are scored; all of them for 0.
        """
        self._sessions = sessions
        self._outlines = {number: session.outline for number, session in sessions.items()}
        self._asked = asked
        self._depth = depth
        self._exchange_of: dict[int, int] = {}  # for every row of those that are scored
        self._shapes: dict[int, str] = {}  # the outline of each
        self.left_some_out = False

    def scores(self, own: Scores, matches: Matches) -> Scores:
        """The score of each exchange, under the row that best stands for it.

        `own` has the rows that match. None scores above the best of those.
        """
        worth = self._worth(set(own).union(*(match.strengths for match in matches)))
        own = {row: score * worth[row] for row, score in own.items() if row in worth}
        if not own:
            return {}
        self.left_some_out = 0 < self._depth < len(own)
        best_first = heapq.nlargest(self._depth or len(own), own, key=lambda row: (own[row], row))
        self._take_in(best_first)
        messages = self._with_neighbours(own, best_first[:_MAX_LENDERS])
        words = self._word_scores(matches, worth)
        sessions = self._session_scores(matches, worth)

        best = max(own.values())
        per_message = best * _BEST_MESSAGE / max(messages.values())
        per_word = best * _ALL_ITS_WORDS / (max(words.values(), default=0) or 1)
        per_session = best * _ITS_SESSION / (max(sessions.values(), default=0) or 1)
        members = defaultdict(list)
        for row in sorted(messages):
            members[self._exchange_of[row]].append(row)
        found = {}
        for exchange, rows in members.items():
            session = exchange >> FILE_SHIFT
            around = per_word * words.get(exchange, 0) + per_session * sessions.get(session, 0)
            trust = _SECOND_HAND if _is_second_hand(self._sessions[session]) else 1
            for row, score in self._hits(exchange, rows, messages).items():
                found[row] = trust * (per_message * score + around)
        return found

    def _worth(self, rows: Iterable[int]) -> Scores:
        """Of those of `rows` that are in our sessions."""
        found = {}
        for row in rows:
            shape = self._outlines.get(row >> FILE_SHIFT, "")
            place = row & PLACE_MASK
            if place < len(shape):
                found[row] = _WORTH.get(shape[place], 1)
        return found

    def _take_in(self, rows: Iterable[int]) -> None:
        """Have the exchanges of these rows scored."""
        for row in rows:
            if row in self._exchange_of:
                continue
            shape = self._outlines[row >> FILE_SHIFT]
            place = row & PLACE_MASK
            start, end = outline.exchange_start(shape, place), outline.exchange_end(shape, place)
            exchange = row - place + start
            self._shapes[exchange] = shape[start:end]
            self._exchange_of |= dict.fromkeys(range(exchange, exchange + end - start), exchange)

    def _with_neighbours(self, own: Scores, lenders: list[int]) -> Scores:
        """The scores of messages, with a share of the lenders' added to those around them."""
        lent = {}
        if self._asked:
            beside = self._worth(row + distance for row in lenders for distance in (-1, 1))
            lent = {row: 0.0 for row, worth in beside.items() if worth >= _WORTH[Part.REMARK]}
            self._take_in(lent)
        lent |= {row: own[row] for row in own.keys() & self._exchange_of.keys()}

        gains: Scores = defaultdict(float)
        for row in lenders:
            for distance, share in _NEIGHBOUR_SHARES.items():
                if row + distance in lent:
                    gains[row + distance] += share * own[row]
        for row, worth in self._worth(gains).items():
            lent[row] += worth * gains[row]
        return lent

    def _word_scores(self, matches: Matches, worth: Scores) -> Scores:
        """For each exchange, every term counts once, where it is strongest."""
        totals: Scores = defaultdict(float)
        for match in matches:
            rows = match.strengths.keys() & self._exchange_of.keys()
            strongest: Scores = {}
            for row in rows:
                exchange = self._exchange_of[row]
                strength = match.strengths[row] * worth[row]
                if strength > strongest.get(exchange, 0):
                    strongest[exchange] = strength
            for exchange, strength in strongest.items():
                totals[exchange] += match.weight * strength
        for exchange in totals:
            totals[exchange] /= 1 + _PER_DOUBLING * math.log2(len(self._shapes[exchange]))
        return totals

    def _session_scores(self, matches: Matches, worth: Scores) -> Scores:
        """BM25 once more, with sessions as the documents and messages as their words."""
        average_length = sum(map(len, self._outlines.values())) / len(self._outlines)
        scored = {exchange >> FILE_SHIFT for exchange in self._shapes}
        totals: Scores = defaultdict(float)
        for match in matches:
            mentions: Scores = defaultdict(float)
            for row in match.strengths:
                mentions[row >> FILE_SHIFT] += worth.get(row, 0)
            among_sessions = match.term.weight * rank.rarity(len(mentions), len(self._outlines))
            weight = min(match.weight, among_sessions)
            for number in scored & mentions.keys():
                length = len(self._outlines[number]) / average_length
                saturation = _SESSION_K1 * (1 - _SESSION_B + _SESSION_B * length)
                totals[number] += weight * mentions[number] / (mentions[number] + saturation)
        return totals

    def _hits(self, exchange: int, rows: list[int], scores: Scores) -> Scores:
        """One row stands for an exchange, but none hides what the person said in a dialog."""
        shape = self._shapes[exchange]
        if outline.is_only_talk(shape):
            return {row: scores[row] for row in rows}

        hits: Scores = {}
        others = []
        for row in rows:
            if shape[row - exchange] in _STANDS_ALONE:
                hits[row] = max(hits.get(row, 0), scores[row])
            elif shape.startswith(_DIALOG, row - exchange):  # the reply is shown with its question
                hits[row + 1] = max(hits.get(row + 1, 0), scores[row])
            else:
                others.append(row)
        if others:
            best = max(others, key=scores.__getitem__)
            chosen = best
            if shape[best - exchange] in _LEADS_UP:
                chosen = self._answer(exchange, shape, others, scores) or best
            hits[chosen] = scores[best]
        return hits

    def _answer(self, exchange: int, shape: str, rows: list[int], scores: Scores) -> int | None:
        """The row to show in place of the best of `rows`, which only leads up to an answer."""
        answers = [row for row in rows if shape[row - exchange] in outline.SUBSTANTIAL]
        best = max(answers, key=scores.__getitem__, default=None)
        if best and scores[best] >= _GOOD_ENOUGH * max(scores[row] for row in rows):
            return best
        place = outline.main_answer(shape)
        return exchange + place if self._asked and place is not None else None


def with_the_rest(scores: Scores, own: Scores, sessions: dict[int, Extent]) -> Scores:
    """`scores`, and well below them all the other rows that match."""
    if not scores:
        return scores
    scale = min(scores.values()) / max(own.values()) / 2
    rest = {row: scale * score for row, score in own.items() if row >> FILE_SHIFT in sessions}
    return rest | scores


def _is_second_hand(session: Extent) -> bool:
    return not session.attended and outline.HANDED_OVER in session.outline
