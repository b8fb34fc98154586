"""What counts as a duplicate. The gate, review, upkeep, search and import all ask here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from recall_md.model.entry import Entry
from recall_md.text import ids, words

subjects = lru_cache(maxsize=20_000)(words.subjects)

_WORD_OR_OPTION = r"(?:(?<!\S)--?)?\w+(?:[.-]\w+)*"
_SYMBOL = r"""!=|[^\w\s.,;:!?'"`*()“”‘—–。，-]"""
_ARTICLES = ("a", "an", "the")
_LEAST_OVERLAP = 0.7


def claim(text: str) -> str:
    """`text` less what two statements of one claim may differ in: case, punctuation, articles."""
    kept = []
    for token in re.findall(f"{_WORD_OR_OPTION}|{_SYMBOL}", words.normal(text)):
        if token.startswith("-"):
            kept.append(token)  # -d is not -D
        elif token.lower() not in _ARTICLES:
            kept.append(token.lower())
    return " ".join(kept) or text


def claim_key(text: str) -> str:
    """A short value that texts with the same `claim` have in common."""
    return ids.derive(claim(text), length=12)


def original_among(same: Iterable[Entry]) -> Entry | None:
    """Of the entries that make one claim, the one that another statement of it would repeat."""
    standing = [entry for entry in same if entry.active and not entry.expired]
    claims = [entry for entry in standing if not entry.is_record]
    return min(claims, key=lambda entry: entry.unreviewed, default=None)


def upheld_among(same: Iterable[Entry]) -> bool:
    """Whether, of the entries that make one claim, a person has approved one that still holds."""
    return any(entry.active and not entry.unreviewed and not entry.is_record for entry in same)


def withdrawn_among(same: list[Entry]) -> Entry | None:
    """Of the entries that make one claim, one that was corrected or forgotten, if none holds."""
    withdrawn = [entry for entry in same if entry.is_withdrawn and not entry.is_record]
    return withdrawn[-1] if withdrawn and not upheld_among(same) else None


def makes_import_needless(same: Entry, *, curated: bool) -> bool:
    """Whether another tool's record is here already, in an entry that makes its claim.

    Unlike a new note, an import must not bring back what was put away. But a note under review
    does not stand in for something that a person has `curated` there.
    """
    return not same.is_record and (same.is_withdrawn or not same.is_note or not curated)


def says_the_same(first: Entry, second: Entry) -> bool:
    """A guess from words: one adds at most a few to the other.

    If each has words of its own, they may well disagree.
    """
    ours, theirs = subjects(first.text), subjects(second.text)
    one_holds_the_other = ours <= theirs or theirs <= ours
    if not one_holds_the_other or words.overlap(ours, theirs) < _LEAST_OVERLAP:
        return False
    # "pnpm, not npm" and "npm, not pnpm" have the same words.
    denied_by_one = words.negated(first.text) ^ words.negated(second.text)
    if denied_by_one & ours & theirs:
        return False
    return not any(word.isdigit() for word in ours ^ theirs)
