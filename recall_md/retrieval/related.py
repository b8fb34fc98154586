"""The bar for related notes: current entries on the same subject, where a conflict would be."""

from __future__ import annotations

from recall_md.model.hit import Hits
from recall_md.retrieval.bar import Bar
from recall_md.text import words

_LONGEST_TEXT = 1000
_ENOUGH_WORDS = 3
_ENOUGH_SHARE = 0.4  # of the shorter text's words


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
