"""What the `semantic` extra adds to a ranking. Without it, every score passes unchanged."""

from __future__ import annotations

from collections.abc import Callable

from recall_md.errors import RecallError
from recall_md.index import model
from recall_md.index.base import Index, Scores
from recall_md.index.vectors import Vectors
from recall_md.retrieval.hit import Hit
from recall_md.store.settings import Settings

IN_MEMORY, IN_HISTORY = 5.0, 2.5  # the weight of a cosine, against the best score by words
RERANKED = 24  # hits
_FAR, _NEAR = 0.25, 0.3  # cosines: worth nothing, and a hit by meaning alone
_LOG_ODDS = 0.05


class Meaning:
    def __init__(self, question: str, settings: Settings) -> None:
        self.question, self.settings = question, settings
        self.is_asked = " " in question  # a lone word or an identifier is looked up
        self.notice = ""

    def add(self, index: Index, scores: Scores, weight: float, unit: float) -> Scores:
        """A weighted sum of `scores` and nearness. `unit` is the score of one rare word."""
        if not (folder := model.on_disk(self.settings, "embedding_model")):
            return scores
        try:
            vectors = Vectors(index, folder)
        except RecallError as error:
            self.notice = str(error)
            return scores
        cosines = vectors.similarities(self.question, scores)
        if waiting := len(vectors.missing()):
            self.notice = (
                f"{waiting:,} texts are not yet searched by meaning: run `recall reindex`."
            )
        if scores and not self.is_asked:
            weight /= 4
        weight *= max([unit, *scores.values()])
        near = {row: cosine for row, cosine in cosines.items() if row in scores or cosine >= _NEAR}
        return scores | {r: scores.get(r, 0) + weight * max(c - _FAR, 0) for r, c in near.items()}

    def rerank(self, best: list[Hit], worth: Callable[[Hit], float]) -> list[Hit]:
        """Blend in the cross-encoder. A hit gains by its `worth`, so curated stays above raw."""
        folder = model.on_disk(self.settings, "rerank_model")
        if not folder or len(best) < 2 or not self.is_asked:
            return best
        from recall_md.index import reranker

        try:
            odds = reranker.load(folder).relevance(self.question, [hit.text for hit in best])
        except RecallError as error:
            self.notice = str(error)
            return best
        unit = _LOG_ODDS * best[0].score / worth(best[0])
        raised = (
            hit._replace(score=hit.score + unit * worth(hit) * (odd - min(odds)))
            for hit, odd in zip(best, odds, strict=True)
        )
        return sorted(raised, key=Hit.order)
