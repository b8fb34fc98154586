"""The bars for what is related to a note: it may say the same already, or the opposite."""

from __future__ import annotations

import math
import re

from recall_md.model.hit import Hit, Hits
from recall_md.retrieval.bar import Bar
from recall_md.text import words

_LONGEST_TEXT = 1000
_ENOUGH_WORDS = 3
_ENOUGH_SHARE = 0.4  # of the shorter text's words

CLOSE_TO_A_NOTE = 0.3
CLOSE_TO_A_MESSAGE = 0.4  # most of which are tasks, and lay down no rule
_FEW_WORDS = 3
_OF_ANY_RULE = {"always", "never", "must", "use", "please", "make", "sure", "remember"}


class SameSubject(Bar):
    DEPTH = 30

    def __init__(self, text: str) -> None:
        super().__init__(text[:_LONGEST_TEXT])
        self.subjects = words.subjects(text)

    def cleared(self, hits: Hits) -> Hits:
        kept = Hits()
        for hit in hits:
            if hit.entry and hit.entry.current and self._is_close(hit.entry.text):
                kept.append(hit)
        return kept

    def _is_close(self, text: str) -> bool:
        theirs = words.subjects(text)
        shared = len(self.subjects & theirs)
        shorter = max(min(len(self.subjects), len(theirs)), 1)
        return shared >= _ENOUGH_WORDS or shared >= _ENOUGH_SHARE * shorter


class SameInstruction(Bar):
    """A passage may be long, and so may a message. So they are compared a sentence at a time."""

    DEPTH = 30

    def __init__(self, text: str, close_enough: float) -> None:
        super().__init__(text[:_LONGEST_TEXT])
        self.close_enough = close_enough
        self.sentences = _subjects_by_sentence(self.text)

    def weigh(self, hit: Hit, row: int) -> Hit:
        assert hit.instruction
        best = 0.0
        for theirs in _subjects_by_sentence(hit.instruction.text):
            best = max([best, *(_closeness(ours, theirs) for ours in self.sentences)])
        return hit._replace(score=hit.score * best if best >= self.close_enough else 0)

    def cleared(self, hits: Hits) -> Hits:
        return Hits(hit for hit in hits if hit.score)


def _subjects_by_sentence(text: str) -> list[set[str]]:
    found = []
    for sentence in re.split(r"(?<=[.!?])\s+|\n(?![a-z])", text):
        telling = [word for word in words.tokens(sentence) if word not in _OF_ANY_RULE]
        found.append(words.subjects(" ".join(telling)))
    return found


def _closeness(ours: set[str], theirs: set[str]) -> float:
    """One word in common is chance, unless it is nearly all that both say."""
    shared = len(ours & theirs)
    if not shared or (shared == 1 and max(len(ours), len(theirs)) > _FEW_WORDS):
        return 0
    return shared / math.sqrt(len(ours) * len(theirs))
