"""Ranked search: from a question to hits, the best first."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from itertools import chain, islice

from recall_md.index.base import Index, Scores
from recall_md.index.history import FILE_SHIFT, HistoryIndex
from recall_md.memory.catalog import Catalog
from recall_md.retrieval import meaning, query, rank, spelling
from recall_md.retrieval.hit import Hit, Scope
from recall_md.retrieval.query import Term
from recall_md.store import grep
from recall_md.text import dates, english, words
from recall_md.text.english import STOP_WORDS

# Curated above raw, and current above retired.
_NOTE, _RECORD, _HISTORY, _RETIRED = 0.85, 0.5, 0.5, 0.45
_KINDS = {"summary": 0.8, "command": 0.9, "edit": 0.7, "read": 0.5, "tasks": 0.6}
_DATE_WORD, _EVERYDAY = 0.3, 0.55
_VERBATIM = 1.15
_BATCH = 40


class Ranking:
    """One question, put to the indexes of a scope."""

    def __init__(
        self, question: str, scope: Scope, catalogs: list[Catalog], *, everything: bool = False
    ) -> None:
        self.question, self.scope = question, scope
        self.periods, self.when = dates.named_in(question)
        self.meaning = meaning.Meaning(question, scope.projects[0].settings)
        self.catalogs = catalogs if scope.has_memory else []
        wanted = scope.projects if "history" in scope.tiers else []
        self.histories = [HistoryIndex(project) for project in wanted if project.history.is_dir()]
        for history in self.histories:
            history.narrow = self._mentioning
            history.refresh()
        self.indexes: list[Index] = [*self.catalogs, *self.histories]
        self.corpus = rank.Corpus(self.indexes)
        self.terms, self.respelt = spelling.mend(_terms(question, self.when), self.corpus)
        narrowed = everything or scope.session or scope.period != dates.Period()
        self.budget = float("inf") if narrowed else rank.BUDGET

    def words(self) -> list[str]:
        """What to look for in a hit, to show why it is one."""
        return _words(self.terms) or [self.question]

    def hits(self) -> Iterator[Hit]:
        """Every hit. Texts are read only as they are asked for."""
        streams = [self._memory_hits(catalog) for catalog in self.catalogs]
        streams += [self._history_hits(history) for history in self.histories]
        merged = heapq.merge(*streams, key=lambda hit: -hit.score)
        return chain(self.meaning.rerank(list(islice(merged, meaning.RERANKED)), _worth), merged)

    def history_scores(self, index: HistoryIndex) -> Scores:
        """The score of each piece of history in scope, before its kind and time are known."""
        extents, period = index.extents(), self.scope.period
        named = set(extents)
        if self.scope.session:
            named = {session.number for session in index.named(self.scope.session)}
        lengths = {
            number: pieces
            for number, (pieces, started, ended) in extents.items()
            if number in named and started <= period.end and ended >= period.start
        }
        matches = self.corpus.matches(index, self.terms, self.budget)
        own = self._with_meaning(index, rank.scores(matches, self.terms), meaning.IN_HISTORY)
        own = {row: score for row, score in own.items() if row >> FILE_SHIFT in lengths}
        # A question may be answered by a turn that has none of its words; keywords may not.
        asks = self.question.endswith("?") or self.question.lower().split()[0] in STOP_WORDS
        unmatched = asks and sum(not term.bonus for term in self.terms) > 1
        scores = rank.in_dialogue(own, rank.session_scores(matches, lengths), unmatched=unmatched)
        if self.periods:
            timely = {n: rank.timeliness(self.periods, *extents[n][1:]) for n in lengths}
            scores = {row: s * timely.get(row >> FILE_SHIFT, 0) for row, s in scores.items()}
        return scores

    def _memory_hits(self, catalog: Catalog) -> Iterator[Hit]:
        # Among a few notes "get" and "long" are as rare as any word, but they say no more for that.
        terms = [
            t._replace(weight=t.weight * _EVERYDAY) if english.is_everyday(t.word) else t
            for t in self.terms
        ]
        matches = self.corpus.matches(catalog, terms, self.budget)
        kindred = self.corpus.matches(catalog, [query.kindred(term) for term in terms])
        scores = rank.scores(matches + rank.in_support(kindred, matches), self.terms)
        scores = self._with_meaning(catalog, scores, meaning.IN_MEMORY)

        def load(rows: list[int]) -> Iterator[Hit]:
            for row, entry in catalog.by_rows(rows).items():
                timely = rank.timeliness(self.periods, entry.time, entry.time)
                yield self._scored(Hit.of_entry(entry, catalog.project), scores[row] * timely)

        return _best_first(scores, load)

    def _history_hits(self, index: HistoryIndex) -> Iterator[Hit]:
        scores = self.history_scores(index)

        def load(rows: list[int]) -> Iterator[Hit]:
            for piece, session, text, line in index.read(rows):
                hit = Hit.of_piece(piece, text, session.path, line, session.id, index.project)
                yield self._scored(hit, scores[piece.row])

        return _best_first(scores, load)

    def _with_meaning(self, index: Index, scores: Scores, weight: float) -> Scores:
        unit = rank.rarity(1, sum(self.corpus.sizes.values()))
        return self.meaning.add(index, scores, weight, unit)

    def _scored(self, hit: Hit, score: float) -> Hit:
        # Punctuation and stop words tell texts apart that the index cannot.
        verbatim = _VERBATIM if self.question.lower() in hit.text.lower() else 1
        return hit._replace(score=score * _worth(hit) * verbatim)

    def _mentioning(self, paths: list[str]) -> list[str]:
        wanted = _words(query.parse(self.question)) or [self.question]
        pattern = "|".join(grep.literal(words.root(word)) for word in wanted)
        return [path for path, _ in grep.search(pattern, paths, ignore_case=True)]


def _terms(question: str, when: str) -> list[Term]:
    """The question's terms. "In March" says when, and only perhaps what."""
    terms = query.parse(question)
    rest = {term.word for term in query.parse(question.lower().replace(when, " "))} if when else ()
    return [
        term._replace(weight=term.weight * _DATE_WORD, bonus=True)
        if rest and term.word not in rest
        else term
        for term in terms
    ]


def _words(terms: list[Term]) -> list[str]:
    phrases = " ".join(phrase for term in terms for phrase in term.phrases)
    return [word for word in words.tokens(phrases) if word not in STOP_WORDS]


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


def _worth(hit: Hit) -> float:
    if not (entry := hit.entry):
        return _HISTORY * _KINDS.get(hit.kind, 1)
    raw = _RECORD if entry.is_record else _NOTE if entry.unreviewed else 1
    return raw * (1 if entry.current else _RETIRED)
