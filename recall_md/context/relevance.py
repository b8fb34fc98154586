"""Whether a memory clearly bears on a prompt. Unlike search, this can say "nothing"."""

from __future__ import annotations

from collections import defaultdict

from recall_md.search import query, rank
from recall_md.search.catalog import Catalog
from recall_md.store.entry import Entry

THRESHOLD = 1.6


def matches(catalog: Catalog, prompt: str) -> list[tuple[Entry, list[str]]]:
    """The entries that clearly bear on `prompt`, the best first, with the words that say so."""
    terms = query.parse(prompt[:2000])
    corpus = rank.Corpus([catalog])
    evidence: dict[int, float] = defaultdict(float)
    shared = defaultdict(list)
    for term, weight, strengths in corpus.matches(catalog, terms):
        for row in strengths:
            evidence[row] += weight / rank.rarity(1, corpus.sizes[catalog])
            shared[row].append(term.word)
    rows = sorted(
        (row for row in evidence if evidence[row] >= THRESHOLD), key=lambda r: -evidence[r]
    )[:10]
    entries = catalog.by_rows(rows)
    return [
        (entries[r], shared[r])
        for r in rows
        if r in entries and entries[r].current and not entries[r].is_record
    ]
