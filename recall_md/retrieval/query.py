"""A question as terms to look for. Nothing that a user types reaches FTS5 as syntax."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from recall_md.text import english, words

MAX_TERMS = 40
_PART = 0.5  # the weight of one part of an identifier
_PAIR = 0.35  # the bonus for two of the question's words side by side
_OTHER_FORM = 0.8
_KINDRED = 0.5


class Term(NamedTuple):
    """One thing to look for, which any of several phrases may stand for."""

    word: str
    phrases: dict[str, float]  # FTS5 phrases, and how well each stands for the word
    weight: float = 1.0
    bonus: bool = False  # it adds to a match, but a text without it is still a full match

    @property
    def match(self) -> str:
        return "(" + " OR ".join(self.phrases) + ")"


def phrase(text: str) -> str:
    return '"' + " ".join(re.findall(r"[^\W_]+", text.lower())) + '"'


def parse(text: str) -> list[Term]:
    """The terms of `text`. Stop words count only when there is nothing else."""
    text = words.spell_symbols(text if text.isascii() else _space_out(words.normal(text)))
    chunks = re.findall(r"[^\W_]+(?:[_./:@'-]{1,3}[^\W_]+)*", re.sub(r"'s\b", "", text))
    telling = [n for n, chunk in enumerate(chunks) if not _is_filler(chunk)]
    places = (telling or list(range(len(chunks))))[:MAX_TERMS]
    terms: dict[str, Term] = {}
    for term in (term for place in places for term in _terms(chunks[place])):
        if term.word not in terms or terms[term.word].bonus:
            terms[term.word] = term
    for first, second in pairwise(places):
        if second - first <= 3:
            run = " ".join(map(words.split_humps, chunks[first : second + 1])).lower()
            joined = {phrase(run.replace(" ", "")): 1.0} if second - first == 1 else {}
            terms.setdefault(run, Term(run, {phrase(run): 1.0} | joined, _PAIR, bonus=True))
    return list(terms.values())[: 3 * MAX_TERMS]


def kindred(term: Term) -> Term:
    """A weaker term for the words that may mean the same as `term`."""
    phrases = dict.fromkeys(map(phrase, english.kindred(term.word)), 1.0)
    return Term(term.word, phrases, term.weight * _KINDRED, bonus=True)


def _terms(chunk: str) -> list[Term]:
    word = chunk.lower()
    if not chunk.isascii() and re.match(f"[{words.UNSPACED}]", chunk):
        if len(chunk) == 1:
            return [Term(chunk, {f'"{chunk}" *': 1.0})]
        pairs = words.pairs(chunk)
        whole = Term(chunk, {phrase(" ".join(pairs)): 1.0}, bonus=True)
        return [Term(pair, {phrase(pair): 1.0}) for pair in pairs] + [whole] * (len(pairs) > 1)
    parts = re.findall(r"[^\W_]+", words.split_humps(chunk).lower())
    if len(parts) == 1:
        return [_single(word)]
    whole = Term(
        word, {phrase(" ".join(parts)): 1.0, phrase("".join(parts)): 1.0, phrase(word): 1.0}
    )
    telling = [part for part in parts[:12] if part not in english.STOP_WORDS and not part.isdigit()]
    return [whole, *(_single(part)._replace(weight=_PART, bonus=True) for part in telling)]


def _single(word: str) -> Term:
    others = dict.fromkeys(map(phrase, english.other_forms(word)), _OTHER_FORM)
    return Term(word, {phrase(word): 1.0} | others)


def _is_filler(chunk: str) -> bool:
    return all(part in english.STOP_WORDS for part in chunk.lower().split("'"))


def _space_out(text: str) -> str:
    return re.sub(f"[{words.UNSPACED}]+", r" \g<0> ", text) if max(text) >= "\u0e00" else text
