"""A second try for a word that is nowhere: it may be misspelt, or part of a longer one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from recall_md.index.base import Index
from recall_md.index.entries import EntryIndex
from recall_md.index.history import HistoryIndex
from recall_md.retrieval import query
from recall_md.retrieval.query import Term
from recall_md.retrieval.rank import Corpus
from recall_md.store import grep
from recall_md.text import words

_FIT = 0.7  # how well a near miss stands for the word
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_MOST_MENDED = 4
_SLIPS_IN_HISTORY = 2  # a slip may be there just because the user has made it there too
_SHORT = 5  # letters
_LONGEST_WORD = 129


def mend(terms: list[Term], corpus: Corpus) -> tuple[list[Term], dict[str, list[str]]]:
    """`terms` with near misses added, and the words that were taken for each."""
    memories: list[Index] = [index for index in corpus.sizes if not isinstance(index, HistoryIndex)]
    unknown = [term for term in terms if _is_unknown(term, corpus, memories)]
    alone = len(terms) == 1
    taken = {}
    for term in unknown[:_MOST_MENDED]:
        indexes = memories if corpus.frequency(term) else list(corpus.sizes)
        found = _misspelt(term.word, indexes, alone) or _containing(term.word, indexes, alone)
        if found:
            taken[term.word] = found
    mended = []
    for term in terms:
        near_misses = {query.phrase(word): _FIT for word in taken.get(term.word, [])}
        mended.append(term._replace(phrases=term.phrases | near_misses))
    return mended, taken


def _is_unknown(term: Term, corpus: Corpus, memories: list[Index]) -> bool:
    if not re.fullmatch(r"[a-z0-9]{4,40}", term.word):
        return False
    if memories and corpus.frequency(term, *memories):
        return False
    return corpus.frequency(term) <= _SLIPS_IN_HISTORY


def _misspelt(word: str, indexes: list[Index], alone: bool) -> list[str]:
    """The commonest word that is one slip away. A number one digit away is another number."""
    if not word.isalpha() or (len(word) < _SHORT and not alone):
        return []
    for slips in _slips(word, alone):
        for index in indexes:
            commonest = _commonest(index, [slip for slip in slips if slip != word])
            if commonest and (real := _as_written(word, index, commonest)):
                return real
    return []


def _slips(word: str, alone: bool) -> Iterator[list[str]]:
    """What `word` may have been meant as, the likeliest kinds of slip first."""
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    swapped = [start + rest[1] + rest[0] + rest[2:] for start, rest in cuts[:-2]]
    shorter = [start + rest[1:] for start, rest in cuts[1:-1]]
    yield swapped + shorter
    yield [start + letter + rest for start, rest in cuts[1:] for letter in _LETTERS]
    # Among short words, one with another letter is nearly always another word.
    if len(word) > _SHORT or alone:
        yield [start + letter + rest[1:] for start, rest in cuts[1:-1] for letter in _LETTERS]


def _commonest(index: Index, candidates: list[str]) -> str:
    sql = """SELECT value, (SELECT count(*) FROM (SELECT 1 FROM fts WHERE fts MATCH value LIMIT 50))
        AS uses FROM json_each(?) ORDER BY uses DESC, key LIMIT 1"""
    return next((word for word, uses in index.rows(sql, candidates) if uses), "")


def _as_written(word: str, index: Index, slip: str) -> list[str]:
    """The real word behind `slip`, which has only its stem. It too must be close to `word`."""
    from difflib import get_close_matches

    by_root = {}
    for text in index.texts(index.matching(query.phrase(slip), 5)).values():
        for token in words.tokens(words.unaccented(text)):
            if token != word and token[:3] == slip[:3]:
                by_root[words.root(token)] = token
    closeness = 0.8 if len(word) > _SHORT else 0.74
    return [by_root[root] for root in get_close_matches(words.root(word), by_root, 1, closeness)]


def _containing(part: str, indexes: list[Index], alone: bool) -> list[str]:
    """Longer words that hold `part`. Only a hash is worth a pass over the whole history."""
    is_hex = bool(re.fullmatch(r"[0-9a-f]{5,}", part))
    is_hash = is_hex and (len(part) > _SHORT or not part.isdigit())
    if not is_hash and not part.isalpha():
        return []
    pattern = rf"[a-z0-9]*{part}[a-z0-9]*" if is_hash or alone else rf"{part}[a-z]{{1,8}}"
    for index in indexes:
        texts = _texts_holding(part, index) if is_hash or isinstance(index, EntryIndex) else []
        longer = []
        for word in dict.fromkeys(re.findall(r"[a-z0-9]+", " ".join(texts).lower())):
            if word != part and len(word) <= _LONGEST_WORD and re.fullmatch(pattern, word):
                longer.append(word)
        if known := [word for word in longer[:5] if index.count(query.phrase(word))]:
            return known
    return []


def _texts_holding(part: str, index: Index) -> list[str]:
    if isinstance(index, EntryIndex):
        return index.texts_holding(part, 20)
    found: list[str] = []
    for _, lines in islice(grep.search(part, index.sources(), ignore_case=True), 5):
        found += lines.values()
    return found
