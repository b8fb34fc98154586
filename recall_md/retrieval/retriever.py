"""The one way from a text to hits: score, load, label, gather.

Its uses differ in two things. A `Coverage` says where to look, and a `Bar` what a hit must clear.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from functools import partial

from recall_md.index.base import Index, Scores
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.coverage import Coverage, Found
from recall_md.retrieval.gather import gather
from recall_md.retrieval.shelf import Shelf
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.index.history import HistoryIndex, SessionFile
    from recall_md.index.instructions import InstructionIndex

Load = Callable[[list[int]], Iterator[tuple[int, Hit]]]
_FIRST_BATCH = 40


class FoundSession(NamedTuple):
    file: SessionFile
    shelf: Shelf
    score: float = 0.0


class Retriever:
    def __init__(self, coverage: Coverage, bar: Bar) -> None:
        self.coverage = coverage
        self.bar = bar
        self._memories = coverage.shelves if coverage.has_memory else []
        self._histories: dict[Shelf, HistoryIndex] = {}
        for shelf in coverage.shelves:
            if coverage.has_history and shelf.project.history.is_dir():
                self._histories[shelf] = shelf.history(narrow=bar.worth_indexing)
        self._instructions: dict[Shelf, InstructionIndex] = {}
        for shelf in coverage.shelves if coverage.has_instructions else ():
            if shelf.instructions:
                self._instructions[shelf] = shelf.instructions
        self._indexes: list[Index] = [shelf.catalog.index for shelf in self._memories]
        self._indexes += [*self._instructions.values(), *self._histories.values()]

    def hits(self, limit: int = 0) -> Hits:
        """The best `limit` hits; all for 0."""
        self.bar.begin(self._indexes)
        repairs = self._repairs()
        hits = self._gathered(limit)
        if repairs != self._repairs():  # rows were numbered anew half-way
            self.bar.begin(self._indexes)
            hits = self._gathered(limit)
        return self.bar.cleared(hits)

    def sessions(self) -> Iterator[FoundSession]:
        """The sessions that have a hit, each as good as its best."""
        self.bar.begin(self._indexes)
        streams = [self._sessions(shelf, index) for shelf, index in self._histories.items()]
        return heapq.merge(*streams, key=lambda found: -found.score)

    def _gathered(self, limit: int) -> Hits:
        streams = []
        for shelf in self._memories:
            scores = self.bar.score_memory(shelf.catalog.index)
            streams.append(self._best_first(shelf, scores, partial(_load_entries, shelf)))
        for shelf, instructions in self._instructions.items():
            scores = self.bar.score_instructions(instructions)
            streams.append(self._best_first(shelf, scores, partial(_load_passages, instructions)))
        for shelf, index in self._histories.items():
            scores = self.bar.score_history(index)
            streams.append(self._best_first(shelf, scores, partial(_load_pieces, index), index))
        merged = heapq.merge(*streams, key=lambda found: -found.hit.score)
        return gather(self.bar.reorder(iter(merged)), self.coverage, limit, by_claim=True)

    def _best_first(
        self, shelf: Shelf, scores: Scores, load: Load, history: HistoryIndex | None = None
    ) -> Iterator[Found]:
        """Texts are read only as they are asked for: in batches, each in its final order."""
        rows = sorted(scores, key=scores.__getitem__, reverse=True)[: self.bar.DEPTH]
        for batch in _batches(rows, scores):
            hits = {n: self.bar.weigh(hit._replace(score=scores[n]), n) for n, hit in load(batch)}
            for row, hit in sorted(hits.items(), key=lambda each: each[1].order()):
                if history:
                    hit = self.bar.in_setting(hit, row, history)
                yield Found(hit, shelf)

    def _sessions(self, shelf: Shelf, index: HistoryIndex) -> Iterator[FoundSession]:
        best = self.bar.score_sessions(index)
        for number in sorted(best, key=best.__getitem__, reverse=True):
            for file in index.numbered([number]).values():
                yield FoundSession(file, shelf, best[number])

    def _repairs(self) -> int:
        return sum(index.repairs for index in self._indexes)


def _batches(rows: list[int], scores: Scores) -> Iterator[list[int]]:
    start, size = 0, _FIRST_BATCH
    while start < len(rows):
        end = start + size
        # Equal scores stay in one batch, or the order would depend on how the index was built.
        furthest = min(len(rows), start + 4 * size)
        while end < furthest and scores[rows[end]] == scores[rows[end - 1]]:
            end += 1
        yield rows[start:end]
        start, size = end, size * 2


def _load_entries(shelf: Shelf, rows: list[int]) -> Iterator[tuple[int, Hit]]:
    for row, entry in shelf.catalog.by_rows(rows).items():
        yield row, Hit.of_entry(entry)


def _load_passages(index: InstructionIndex, rows: list[int]) -> Iterator[tuple[int, Hit]]:
    for row, instruction in index.numbered(rows).items():
        yield row, Hit.of_instruction(instruction)


def _load_pieces(index: HistoryIndex, rows: list[int]) -> Iterator[tuple[int, Hit]]:
    for piece, file, text, line in index.read(rows):
        yield piece.row, piece.as_hit(text, file.path, line, file.id)
