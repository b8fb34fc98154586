"""What the `semantic` extra adds to a ranking. Without it, every score passes unchanged."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.index import model
from recall_md.index.base import Index, Scores
from recall_md.index.vectors import Vectors
from recall_md.model.hit import Hit
from recall_md.retrieval.coverage import Found
from recall_md.store.settings import Settings

# The weight of a cosine, against the best score by words.
IN_MEMORY = 5.0
IN_HISTORY = 2.5
_FOR_A_LONE_WORD = 0.25  # of that weight, if words alone have found something

_WORTH_NOTHING = 0.25  # a cosine
_ENOUGH_ALONE = 0.3  # the cosine of a hit that shares no word with the question

RERANKED = 24  # hits
_PER_LOG_ODDS = 0.05  # of the best score


class Meaning:
    def __init__(self, question: str, settings: Settings) -> None:
        self.question = question
        self.settings = settings
        self.is_a_lookup = " " not in question  # a lone word, or an identifier
        self.notice = ""

    def add(self, index: Index, scores: Scores, weight: float, unit: float) -> Scores:
        """A weighted sum of `scores` and nearness. `unit` is the score of one rare word."""
        cosines = self._cosines(index, scores)
        if not cosines:
            return scores
        if scores and self.is_a_lookup:
            weight *= _FOR_A_LONE_WORD
        weight *= max([unit, *scores.values()])
        blended = dict(scores)
        for row, cosine in cosines.items():
            if row in scores or cosine >= _ENOUGH_ALONE:
                blended[row] = scores.get(row, 0) + weight * max(cosine - _WORTH_NOTHING, 0)
        return blended

    def can_rerank(self) -> bool:
        return not self.is_a_lookup and self._reranker is not None

    @cached_property
    def _reranker(self) -> Path | None:
        return model.on_disk(self.settings, "rerank_model")

    def rerank(self, best: list[Found], worth: Callable[[Hit], float]) -> list[Found]:
        """Blend in the cross-encoder. A hit gains by its `worth`, so curated stays above raw."""
        folder = self._reranker
        if not folder or len(best) < 2:
            return best
        from recall_md.index import reranker

        try:
            texts = [found.hit.text for found in best]
            log_odds = reranker.load(folder).relevance(self.question, texts)
        except RecallError as error:
            self.notice = str(error)
            return best
        unit = _PER_LOG_ODDS * best[0].hit.score / worth(best[0].hit)
        raised = []
        for (hit, shelf), odds in zip(best, log_odds, strict=True):
            gain = unit * worth(hit) * (odds - min(log_odds))
            raised.append(Found(hit._replace(score=hit.score + gain), shelf))
        return sorted(raised, key=lambda found: found.hit.order())

    def _cosines(self, index: Index, scores: Scores) -> Scores:
        folder = model.on_disk(self.settings, "embedding_model")
        if not folder:
            return {}
        try:
            vectors = Vectors(index, folder)
        except RecallError as error:
            self.notice = str(error)
            return {}
        cosines = vectors.similarities(self.question, scores)
        if waiting := len(vectors.missing()):
            self.notice = (
                f"{waiting:,} texts are not yet searched by meaning: run `recall reindex`."
            )
        return cosines
