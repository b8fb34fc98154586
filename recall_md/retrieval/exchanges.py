"""Scoring history by exchanges: a prompt, with the work and the answer that followed.

An exchange is as good as its best message, the words that it has anywhere, and its session. All
three come from where each term is among the pieces, so no text is indexed twice.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict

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
# A script that hands the agent pages of text, such as another conversation, only repeats them.
_HANDED_OVER = Part.PROMPT + Part.LONG_PROMPT * 3
_SECOND_HAND = 0.5

# What a message lends to those around it, by their distance from it. An answer follows its
# question, so the next one gets most.
_NEIGHBOUR_SHARES = {1: 0.45, -1: 0.2, 2: 0.25, -2: 0.2}
_MAX_LENDERS = 500

# BM25's constants for sessions: a topic that keeps coming back counts.
_SESSION_K1 = 3.0
_SESSION_B = 0.75

_SAYS_MORE = (*outline.ANSWERS, Part.REMARK)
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

    def __init__(self, sessions: dict[int, Extent], *, asked: bool) -> None:
        """If a question was `asked`, its answer need have none of its words."""
        self._sessions = sessions
        self._asked = asked
        self._worth: Scores = {}
        self._exchange_of: dict[int, int] = {}

    def scores(self, own: Scores, matches: Matches) -> Scores:
        """The score of each exchange, under the row that best stands for it.

        `own` has the rows that match. None scores above the best of those.
        """
        self._place([*own, *(row for match in matches for row in match.strengths)])
        own = {row: score * self._worth[row] for row, score in own.items() if row in self._worth}
        if not own:
            return {}
        messages = self._with_neighbours(own)
        words = self._word_scores(matches)
        sessions = self._session_scores(matches)

        best = max(own.values())
        per_message = best * _BEST_MESSAGE / max(messages.values())
        per_word = best * _ALL_ITS_WORDS / (max(words.values(), default=0) or 1)
        per_session = best * _ITS_SESSION / (max(sessions.values(), default=0) or 1)
        members = defaultdict(list)
        for row in messages:
            members[self._exchange_of[row]].append(row)
        found = {}
        for exchange, rows in members.items():
            session = exchange >> FILE_SHIFT
            around = per_word * words.get(exchange, 0) + per_session * sessions.get(session, 0)
            trust = _SECOND_HAND if _is_second_hand(self._sessions[session]) else 1
            for row, score in self._hits(exchange, rows, messages).items():
                found[row] = trust * (per_message * score + around)
        return found

    def _place(self, rows: list[int]) -> None:
        """Look up those of `rows` that are in our sessions."""
        for row in set(rows) - self._worth.keys():
            session = self._sessions.get(row >> FILE_SHIFT)
            place = row & PLACE_MASK
            if session and place < len(session.outline):
                self._worth[row] = _WORTH.get(session.outline[place], 1)
                start = outline.exchange_start(session.outline, place)
                self._exchange_of[row] = row - place + start

    def _part(self, row: int) -> str:
        return self._sessions[row >> FILE_SHIFT].outline[row & PLACE_MASK]

    def _with_neighbours(self, own: Scores) -> Scores:
        """`own`, with a share of the best rows' scores added to the rows around them."""
        lenders = sorted(own, key=own.__getitem__, reverse=True)[:_MAX_LENDERS]
        lent = dict(own)
        if self._asked:
            beside = [row + distance for row in lenders for distance in (-1, 1)]
            self._place(beside)
            for row in beside:
                if row in self._worth and self._part(row) in (Part.PROMPT, *_SAYS_MORE, Part.REPLY):
                    lent.setdefault(row, 0)
        for row in lenders:
            for distance, share in _NEIGHBOUR_SHARES.items():
                neighbour = row + distance
                if neighbour in lent:
                    lent[neighbour] += share * own[row] * self._worth[neighbour]
        return lent

    def _word_scores(self, matches: Matches) -> Scores:
        """For each exchange, every term counts once, where it is strongest."""
        totals: Scores = defaultdict(float)
        for match in matches:
            strongest: Scores = {}
            for row, strength in match.strengths.items():
                if row in self._worth:
                    exchange = self._exchange_of[row]
                    strength *= self._worth[row]
                    if strength > strongest.get(exchange, 0):
                        strongest[exchange] = strength
            for exchange, strength in strongest.items():
                totals[exchange] += match.weight * strength
        return totals

    def _session_scores(self, matches: Matches) -> Scores:
        """BM25 once more, with sessions as the documents and messages as their words."""
        lengths = {number: len(session.outline) for number, session in self._sessions.items()}
        average_length = sum(lengths.values()) / len(lengths)
        totals: Scores = defaultdict(float)
        for match in matches:
            mentions = Counter([row >> FILE_SHIFT for row in match.strengths])
            among_sessions = match.term.weight * rank.rarity(len(mentions), len(lengths))
            weight = min(match.weight, among_sessions)
            for number, count in mentions.items():
                if number in lengths:
                    length_factor = 1 - _SESSION_B + _SESSION_B * lengths[number] / average_length
                    totals[number] += weight * count / (count + _SESSION_K1 * length_factor)
        return totals

    def _hits(self, exchange: int, rows: list[int], scores: Scores) -> Scores:
        """One row stands for an exchange, but none hides what the person said in a dialog."""
        shape = self._sessions[exchange >> FILE_SHIFT].outline
        start = exchange & PLACE_MASK
        shape = shape[start : outline.exchange_end(shape, start)]
        if outline.is_only_talk(shape):
            return {row: scores[row] for row in rows}

        hits = {}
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
        answers = [row for row in rows if shape[row - exchange] in _SAYS_MORE]
        best = max(answers, key=scores.__getitem__, default=None)
        if best and scores[best] >= _GOOD_ENOUGH * max(scores[row] for row in rows):
            return best
        place = outline.first_answer(shape)
        return exchange + place if self._asked and place is not None else None


def _is_second_hand(session: Extent) -> bool:
    return not session.attended and _HANDED_OVER in session.outline
