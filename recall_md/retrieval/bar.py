"""What a hit must clear. Search, recall on a prompt and related notes each have their own."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.index.base import Index, Scores
from recall_md.index.entries import EntryIndex
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval import query, rank
from recall_md.retrieval.coverage import Found
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.index.history import HistoryIndex


class Bar:
    """As it stands, this lets through whatever shares a word with the text, ranked by BM25."""

    DEPTH: int | None = None  # how many of an index's best rows to look at

    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = query.parse(text)

    def begin(self, indexes: list[Index]) -> None:
        """Learn how rare each word is. This comes before any scoring."""
        self.corpus = rank.Corpus(indexes)

    def worth_indexing(self, paths: list[str]) -> list[str]:
        """Of the files of a history whose index cannot be kept, those that may hold a hit."""
        return paths

    def score_memory(self, index: EntryIndex) -> Scores:
        return rank.scores(self.corpus.matches(index, self.terms), self.terms)

    def score_instructions(self, index: Index) -> Scores:
        return rank.scores(self.corpus.matches(index, self.terms), self.terms)

    def score_history(self, index: HistoryIndex) -> Scores:
        return rank.scores(self.corpus.matches(index, self.terms), self.terms)

    def score_sessions(self, index: HistoryIndex) -> Scores:
        """By their numbers."""
        return index.best_by_session(self.score_history(index))

    def weigh(self, hit: Hit, row: int) -> Hit:
        """`hit` with its final score, now that its text and kind are known."""
        return hit

    def in_setting(self, hit: Hit, row: int, index: HistoryIndex) -> Hit:
        """A hit in history, with whatever else of its exchange is to be shown."""
        return hit

    def reorder(self, found: Iterator[Found]) -> Iterator[Found]:
        """A last look at the hits of all indexes together."""
        return found

    def cleared(self, hits: Hits) -> Hits:
        """Those of the labelled hits that make the answer."""
        return hits
