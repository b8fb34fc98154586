"""The bar for a search. Somebody has asked, so any likeness is worth showing, in a good order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, islice

from recall_md.errors import RecallError
from recall_md.index.base import ALL, Index, Scores
from recall_md.index.history import FILE_SHIFT, HistoryIndex
from recall_md.model.hit import Hit, Hits
from recall_md.retrieval import (
    exchanges,
    meaning,
    passages,
    query,
    rank,
    revisions,
    setting,
    spelling,
)
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.coverage import Coverage, Found
from recall_md.retrieval.query import Term
from recall_md.store import grep
from recall_md.text import dates, english, words

MAX_QUERY_BYTES = 4096
_DEPTH = 200  # rows of history whose exchanges are scored at first

# What a hit is worth, where a current entry has 1: curated above raw, and current above retired.
_INSTRUCTION = 0.9
_NOTE = 0.85
_RECORD = 0.5
_RETIRED = 0.45
_HISTORY = 0.5
_VERBATIM = 1.15

# What a word of the question is worth.
_DATE_WORD = 0.3
_EVERYDAY = 0.55


def checked(question: str) -> str:
    if not question.strip():
        raise RecallError("The query is empty. Give some words to look for.")
    if len(question.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise RecallError("The query is over the limit of 4 KB. Keep its most telling words.")
    return question


class Asked(Bar):
    def __init__(
        self,
        question: str,
        coverage: Coverage,
        *,
        everything: bool = False,
        every_message: bool = False,
    ) -> None:
        """With `everything`, no row is passed over for having only common words.

        With `every_message`, the hits of exchanges are followed by their other matches.
        """
        super().__init__(checked(question).strip())
        self.coverage = coverage
        self.every_message = every_message
        self.periods, self.when = dates.named_in(self.text)
        self.meaning = meaning.Meaning(self.text, coverage.shelves[0].project.settings)
        self.terms_as_spelt = self._with_dates_weakened(self.terms)
        self.is_narrowed = bool(coverage.session) or coverage.period != dates.Period()
        self.budget = math.inf if everything else rank.BUDGET
        # A named period may raise any row, so then none is left out.
        self.depth = 0 if everything or self.periods else _DEPTH
        self._left_some_out = False
        self._own: dict[Index, Scores] = {}  # of the rows of each history that match

    def look_deeper(self) -> bool:
        """After too few were found: score every exchange from now on, if that may find more."""
        worthwhile = self._left_some_out
        if self.is_narrowed and self.budget < math.inf:  # a session may straddle the period's end
            worthwhile, self.budget = True, math.inf
        self.depth, self._left_some_out = 0, False
        return worthwhile

    def begin(self, indexes: list[Index]) -> None:
        super().begin(indexes)
        self.terms, self.respelt = spelling.mend(self.terms_as_spelt, self.corpus)

    def worth_indexing(self, paths: list[str]) -> list[str]:
        pattern = "|".join(grep.literal(words.root(word)) for word in self._words())
        return [path for path, _ in grep.search(pattern, paths, ignore_case=True)]

    def score_instructions(self, index: Index) -> Scores:
        return self.score_memory(index)

    def score_memory(self, index: Index) -> Scores:
        terms = [_weakened_if_everyday(term) for term in self.terms]
        # What the period leaves out of memory is dropped only later.
        matches = self.corpus.matches(index, terms, math.inf if self.is_narrowed else self.budget)
        kindred = self.corpus.matches(index, [query.kindred(term) for term in terms])
        scores = rank.scores(matches + rank.in_support(kindred, matches), self.terms)
        return self._with_meaning(index, scores, meaning.IN_MEMORY)

    def score_history(self, index: HistoryIndex) -> Scores:
        extents = index.extents(self.coverage.session, *self.coverage.period)
        among = index.rows_of(extents) if self.is_narrowed and extents else ALL
        matches = self.corpus.matches(index, self.terms, self.budget, among)
        guesses = self.corpus.guesses(index, [query.kindred(term) for term in self.terms], matches)
        matching = {row for match in matches for row in match.strengths}
        matches = exchanges.reweighed(matches + guesses, index.session_count())
        # A guess may add to a hit, but does not make one.
        own = rank.scores(matches, self.terms)
        own = self._with_meaning(index, {row: own[row] for row in matching}, meaning.IN_HISTORY)
        self._own[index] = own
        scoring = exchanges.Exchanges(extents, asked=self._is_a_question(), depth=self.depth)
        scores = scoring.scores(own, matches)
        self._left_some_out |= scoring.left_some_out
        if self.every_message and not scoring.left_some_out:
            scores = exchanges.with_the_rest(scores, own, extents)
        if not self.periods:  # or else the question is about how things stood then
            return revisions.later_first(scores, index, extents)
        timely = {}
        for number, extent in extents.items():
            timely[number] = rank.timeliness(self.periods, extent.started, extent.ended)
        return {row: score * timely.get(row >> FILE_SHIFT, 0) for row, score in scores.items()}

    def score_sessions(self, index: HistoryIndex) -> Scores:
        """One whose title has all the words comes before any that only speaks of them."""
        scores = super().score_sessions(index)
        best = max(scores.values(), default=0)
        all_words = " AND ".join(term.match for term in self.terms if not term.bonus)
        titled = index.titled(all_words) if all_words else []
        covered = index.extents(self.coverage.session, *self.coverage.period) if titled else {}
        for number in titled:
            if number in covered:
                scores[number] = best + scores.get(number, best / 100)
        return scores

    def weigh(self, hit: Hit, row: int) -> Hit:
        score = hit.score
        if hit.entry:
            score *= rank.timeliness(self.periods, hit.time, hit.time)
        if hit.instruction:
            hit = hit._replace(line=hit.instruction.line_about(self.text))
        score *= worth(hit)
        # Punctuation and stop words tell texts apart that the index cannot.
        if self.text.lower() in hit.text.lower():
            score *= _VERBATIM
        return hit._replace(score=score)

    def in_setting(self, hit: Hit, row: int, index: HistoryIndex) -> Hit:
        return setting.in_its_exchange(hit, row, index, self.text, self._own[index])

    def reorder(self, found: Iterator[Found]) -> Iterator[Found]:
        if not self.meaning.can_rerank():
            return found
        best = list(islice(found, meaning.RERANKED))
        return chain(self.meaning.rerank(best, worth), found)

    def cleared(self, hits: Hits) -> Hits:
        wanted = self._words()
        hits[:] = passages.quoted(hits, wanted)
        hits.respelt = self.respelt
        hits.notice = self.meaning.notice
        if self.when and not hits:
            hits.notice = f'For all that happened then: recall history --around "{self.when}"'
        return hits

    def _is_a_question(self) -> bool:
        """A question may be answered by a turn that has none of its words; keywords may not."""
        first_word = self.text.lower().split()[0]
        asks = self.text.endswith("?") or first_word in english.STOP_WORDS
        return asks and sum(not term.bonus for term in self.terms) > 1

    def _with_meaning(self, index: Index, scores: Scores, weight: float) -> Scores:
        one_rare_word = rank.rarity(1, sum(self.corpus.sizes.values()))
        return self.meaning.add(index, scores, weight, one_rare_word)

    def _with_dates_weakened(self, terms: list[Term]) -> list[Term]:
        """ "In March" says when, and only perhaps what."""
        if not self.when:
            return terms
        rest = {term.word for term in query.parse(self.text.lower().replace(self.when, " "))}
        weakened = []
        for term in terms:
            if rest and term.word not in rest:
                term = term._replace(weight=term.weight * _DATE_WORD, bonus=True)
            weakened.append(term)
        return weakened

    def _words(self) -> list[str]:
        """What to look for in a text, to show why it is a hit."""
        found = []
        for term in self.terms:
            found += words.tokens(" ".join(term.phrases))
        return [word for word in found if word not in english.STOP_WORDS] or [self.text]


def worth(hit: Hit) -> float:
    entry = hit.entry
    if not entry:
        return _INSTRUCTION if hit.instruction else _HISTORY
    found = 1.0
    if entry.is_record:
        found = _RECORD
    elif entry.unreviewed:
        found = _NOTE
    return found if entry.current else found * _RETIRED


def _weakened_if_everyday(term: Term) -> Term:
    """Among a few notes "get" and "long" are as rare as any word, but they say no more for that."""
    return term._replace(weight=term.weight * _EVERYDAY) if english.is_everyday(term.word) else term
