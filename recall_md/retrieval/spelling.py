"""A second try for a word that is nowhere: it may be misspelt, or part of a longer one."""

from __future__ import annotations

import re
from itertools import islice

from recall_md.index.base import Index
from recall_md.memory.catalog import Catalog
from recall_md.retrieval import query
from recall_md.retrieval.query import Term
from recall_md.retrieval.rank import Corpus
from recall_md.store import grep
from recall_md.text import words

_FIT = 0.7
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def mend(terms: list[Term], corpus: Corpus) -> tuple[list[Term], dict[str, list[str]]]:
    """`terms` with near misses added, and the words that were taken for each."""
    catalogs = [index for index in corpus.sizes if isinstance(index, Catalog)]
    unknown = [
        term
        for term in terms
        if re.fullmatch(r"[a-z0-9]{4,40}", term.word)
        and not (catalogs and corpus.frequency(term, *catalogs))
        # A slip may be in history just because the user has made it there too.
        and corpus.frequency(term) <= 2
    ]
    taken = {}
    for term in unknown[:4]:
        indexes = list(catalogs if corpus.frequency(term) else corpus.sizes)
        if found := _misspelt(term.word, indexes, len(terms) == 1) or _containing(
            term.word, indexes, len(terms) == 1
        ):
            taken[term.word] = found
    mended = [
        term._replace(
            phrases=term.phrases | dict.fromkeys(map(query.phrase, taken.get(term.word, [])), _FIT)
        )
        for term in terms
    ]
    return mended, taken


def _misspelt(word: str, indexes: list[Index], alone: bool) -> list[str]:
    """The commonest word that is one slip away. A number one digit away is another number."""
    if not word.isalpha() or (len(word) < 5 and not alone):
        return []
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    swapped = [a + b[1] + b[0] + b[2:] for a, b in cuts[:-2]]
    shorter = [a + b[1:] for a, b in cuts[1:-1]]
    longer = [a + letter + b for a, b in cuts[1:] for letter in _LETTERS]
    changed = [a + letter + b[1:] for a, b in cuts[1:-1] for letter in _LETTERS]
    sql = """SELECT value, (SELECT count(*) FROM (SELECT 1 FROM fts WHERE fts MATCH value LIMIT 50))
        AS uses FROM json_each(?) ORDER BY uses DESC, key LIMIT 1"""
    # Among short words, one with another letter is nearly always another word.
    for slips in (swapped + shorter, longer, changed * (len(word) > 5 or alone)):
        for index in indexes:
            for found, uses in index.rows(sql, [slip for slip in slips if slip != word]):
                if uses and (real := _as_written(word, index, found)):
                    return real
    return []


def _as_written(word: str, index: Index, slip: str) -> list[str]:
    """The real word behind `slip`, which has only its stem. It too must be close to `word`."""
    from difflib import get_close_matches

    texts = index.texts(index.matching(query.phrase(slip), 5)).values()
    tokens = (token for text in texts for token in words.tokens(words.unaccented(text)))
    written = {
        words.root(token): token for token in tokens if token != word and token[:3] == slip[:3]
    }
    close = get_close_matches(words.root(word), written, 1, 0.8 if len(word) > 5 else 0.74)
    return [written[root] for root in close]


def _containing(part: str, indexes: list[Index], alone: bool) -> list[str]:
    """Longer words that hold `part`. Only a hash is worth a pass over the whole history."""
    is_hash = bool(re.fullmatch(r"[0-9a-f]{5,}", part)) and (len(part) > 5 or not part.isdigit())
    pattern = rf"[a-z0-9]*{part}[a-z0-9]*" if is_hash or alone else rf"\b{part}[a-z]{{1,8}}\b"
    if not is_hash and not part.isalpha():
        return []
    for index in indexes:
        if isinstance(index, Catalog):
            texts = [
                t
                for (t,) in index.rows(
                    "SELECT c0 || ' ' || c2 FROM fts_content WHERE c0 || c2 LIKE ? LIMIT 20",
                    f"%{part}%",
                )
            ]
        elif is_hash:
            found = islice(grep.search(part, index.sources(), ignore_case=True), 5)
            texts = [line for _, lines in found for line in lines.values()]
        else:
            continue
        tokens = re.findall(r"[a-z0-9]+", " ".join(texts).lower())
        longer = [
            w
            for w in dict.fromkeys(tokens)
            if len(w) < 130 and re.fullmatch(pattern, w) and w != part
        ]
        if known := [word for word in longer[:5] if index.count(query.phrase(word))]:
            return known
    return []
