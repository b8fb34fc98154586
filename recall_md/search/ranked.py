"""Ranked search: from a question to hits, the best first."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from itertools import chain, islice

from recall_md.errors import RecallError
from recall_md.search import dates, grep, model, query, rank, semantic, spelling, words
from recall_md.search.catalog import Catalog
from recall_md.search.english import STOP_WORDS
from recall_md.search.historyindex import FILE_SHIFT, HistoryIndex
from recall_md.search.hit import Hit, Scope
from recall_md.search.index import Index
from recall_md.search.rank import Scores
from recall_md.store.entry import Entry

# Curated above raw, and current above retired.
_NOTE, _RECORD, _HISTORY, _RETIRED = 0.85, 0.5, 0.5, 0.45
_KINDS = {"summary": 0.8, "command": 0.9, "edit": 0.7, "read": 0.5, "tasks": 0.6}
_DATE_WORD = 0.3
_VERBATIM = 1.15
_BATCH = 40
_RERANKED, _RERANKING = 24, 0.05  # how many hits, and what a unit of log-odds adds


class Ranking:
    """One question, put to the indexes of a scope."""

    def __init__(
        self, question: str, scope: Scope, catalogs: list[Catalog], *, everything: bool = False
    ) -> None:
        self.question, self.scope = question, scope
        self.periods, when = dates.named_in(question)
        self.terms = query.parse(question)
        if when and (rest := query.parse(question.lower().replace(when, " "))):
            # "In March" says when, and only perhaps what.
            said = {term.word for term in rest}
            self.terms = [
                t if t.word in said else t._replace(weight=t.weight * _DATE_WORD, bonus=True)
                for t in self.terms
            ]
        self.catalogs = catalogs if scope.has_memory else []
        wanted = scope.projects if "history" in scope.tiers else []
        self.histories = [HistoryIndex(project) for project in wanted if project.history.is_dir()]
        for history in self.histories:
            history.narrow = self._mentioning
            history.refresh()
        self.indexes: list[Index] = [*self.catalogs, *self.histories]
        self.corpus = rank.Corpus(self.indexes)
        self.terms, self.respelt = spelling.mend(self.terms, self.corpus)
        narrowed = everything or scope.session or scope.period != dates.Period()
        self.model, self.notice = model.on_disk(scope.projects[0].settings, "embedding_model"), ""
        self.budget = float("inf") if narrowed else rank.BUDGET

    def words(self) -> list[str]:
        """What to look for in a hit, to show why it is one."""
        phrases = (phrase for term in self.terms for phrase in term.phrases)
        return [w for w in words.tokens(" ".join(phrases)) if w not in STOP_WORDS] or [
            self.question
        ]

    def hits(self) -> Iterator[Hit]:
        """Every hit. Texts are read only as they are asked for."""
        streams = [self._memory_hits(catalog) for catalog in self.catalogs]
        streams += [self._history_hits(history) for history in self.histories]
        merged = heapq.merge(*streams, key=lambda hit: -hit.score)
        return chain(self._reranked(list(islice(merged, _RERANKED))), merged)

    def history_scores(self, index: HistoryIndex) -> Scores:
        """The score of each piece of history in scope, before its kind and time are known."""
        extents, period = index.extents(), self.scope.period
        named = (
            {s.number for s in index.named(self.scope.session)} if self.scope.session else extents
        )
        lengths = {
            number: pieces
            for number, (pieces, started, ended) in extents.items()
            if number in named and started <= period.end and ended >= period.start
        }
        matches = self.corpus.matches(index, self.terms, self.budget)
        own = self._with_meaning(index, rank.scores(matches, self.terms), rank.MEANING_IN_HISTORY)
        own = {row: score for row, score in own.items() if row >> FILE_SHIFT in lengths}
        # A question may be answered by a turn that has none of its words; keywords may not.
        asks = self.question.rstrip().endswith("?") or not STOP_WORDS.isdisjoint(
            self.question.lower().split()[:1]
        )
        unmatched = asks and sum(not term.bonus for term in self.terms) > 1
        scores = rank.in_dialogue(own, rank.session_scores(matches, lengths), unmatched=unmatched)
        if self.periods:
            timely = {n: rank.timeliness(self.periods, *extents[n][1:]) for n in lengths}
            scores = {row: s * timely.get(row >> FILE_SHIFT, 0) for row, s in scores.items()}
        return scores

    def _memory_hits(self, catalog: Catalog) -> Iterator[Hit]:
        matches = self.corpus.matches(catalog, self.terms, self.budget)
        kindred = self.corpus.matches(catalog, [query.kindred(term) for term in self.terms])
        scores = rank.scores(matches + rank.in_support(kindred, matches), self.terms)
        scores = self._with_meaning(catalog, scores, rank.MEANING_IN_MEMORY)

        def load(rows: list[int]) -> Iterator[Hit]:
            for row, entry in catalog.by_rows(rows).items():
                timely = rank.timeliness(self.periods, entry.time, entry.time)
                score = scores[row] * _weight(entry) * timely * self._verbatim(entry.full)
                yield Hit.of_entry(entry, catalog.project, score)

        return _best_first(scores, load)

    def _history_hits(self, index: HistoryIndex) -> Iterator[Hit]:
        scores = self.history_scores(index)

        def load(rows: list[int]) -> Iterator[Hit]:
            for piece, session, text, line in index.read(rows):
                hit = Hit.of_piece(piece, text, session.path, line, session.id, index.project)
                weight = _HISTORY * _KINDS.get(piece.kind, 1) * self._verbatim(text)
                yield hit._replace(score=scores[piece.row] * weight)

        return _best_first(scores, load)

    def _reranked(self, best: list[Hit]) -> list[Hit]:
        """The best hits with the cross-encoder's opinion blended in. It can only raise a score."""
        folder = model.on_disk(self.scope.projects[0].settings, "rerank_model")
        if not folder or len(best) < 2 or " " not in self.question:
            return best
        from recall_md.search import reranker

        try:
            judge = reranker.load(folder)
        except RecallError as error:
            self.notice = str(error)
            return best
        odds = judge.relevance(self.question, [hit.text for hit in best])
        # Scaled by each hit's tier, so that curated still ranks above raw.
        worths = [_weight(hit.entry) if hit.entry else _HISTORY for hit in best]
        unit = _RERANKING * best[0].score / worths[0]
        raised = (
            hit._replace(score=hit.score + unit * worth * (odd - min(odds)))
            for hit, odd, worth in zip(best, odds, worths, strict=True)
        )
        return sorted(raised, key=Hit.order)

    def _with_meaning(self, index: Index, scores: Scores, weight: float) -> Scores:
        if not self.model:
            return scores
        try:
            vectors = semantic.Vectors(index, self.model)
        except RecallError as error:
            self.notice = str(error)
            return scores
        cosines = vectors.similarities(self.question, scores)
        if waiting := len(vectors.missing()):
            self.notice = (
                f"{waiting:,} texts are not yet searched by meaning: run `recall reindex`."
            )
        unit = rank.rarity(1, sum(self.corpus.sizes.values()))
        # A lone word or an identifier is looked up, not asked about.
        return rank.with_meaning(
            scores, cosines, unit, weight if " " in self.question or not scores else weight / 4
        )

    def _verbatim(self, text: str) -> float:
        """Punctuation and stop words tell texts apart that the index cannot."""
        return _VERBATIM if self.question.lower() in text.lower() else 1

    def _mentioning(self, paths: list[str]) -> list[str]:
        pattern = "|".join(grep.literal(words.root(word)) for word in self.words())
        return [path for path, _ in grep.search(pattern, paths, ignore_case=True)]


def _best_first(scores: Scores, load: Callable[[list[int]], Iterator[Hit]]) -> Iterator[Hit]:
    """Hits in batches by their first score, each batch in order of the final one."""
    rows, start, size = sorted(scores, key=scores.__getitem__, reverse=True), 0, _BATCH
    while start < len(rows):
        end = start + size
        # Equal scores stay in one batch, or the order would depend on how the index was built.
        while end < min(len(rows), start + 4 * size) and scores[rows[end]] == scores[rows[end - 1]]:
            end += 1
        yield from sorted(load(rows[start:end]), key=Hit.order)
        start, size = end, size * 2


def _weight(entry: Entry) -> float:
    raw = _RECORD if entry.is_record else _NOTE if entry.unreviewed else 1
    return raw * (1 if entry.current else _RETIRED)
