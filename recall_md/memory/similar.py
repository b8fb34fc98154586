"""Pairs of entries that are worth a look. These are guesses from words: nothing acts on them."""

from __future__ import annotations

from functools import lru_cache

from recall_md.model.entry import Entry
from recall_md.text import words

subjects = lru_cache(maxsize=20_000)(words.subjects)

_MOST_OF_THEIR_WORDS = 0.7
_HALF_OF_THEIR_WORDS = 0.5
_LONGEST_VALUE = 2  # in words


def are_near(first: Entry, second: Entry) -> bool:
    """Whether they are best looked at together."""
    ours, theirs = subjects(first.text), subjects(second.text)
    if not ours & theirs:
        return False
    return words.overlap(ours, theirs) >= _HALF_OF_THEIR_WORDS or may_disagree(first, second)


def may_repeat(first: Entry, second: Entry) -> bool:
    """Whether one only adds a few words to the other."""
    shorter, longer = sorted([words.tokens(first.text), words.tokens(second.text)], key=len)
    remaining = iter(longer)
    is_contained = all(word in remaining for word in shorter)  # in the same order
    if not is_contained or len(shorter) == len(longer) or not _share_most_words(first, second):
        return False
    added = subjects(first.text) ^ subjects(second.text)
    return not _one_denies(first, second) and not any(word.isdigit() for word in added)


def may_disagree(first: Entry, second: Entry) -> bool:
    """Whether they look like one sentence with another value, or with a "not"."""
    if first.is_loop or second.is_loop or first.context != second.context:
        return False
    return _differ_in_a_value(first, second) or _one_denies(first, second)


def _share_most_words(first: Entry, second: Entry) -> bool:
    return words.overlap(subjects(first.text), subjects(second.text)) >= _MOST_OF_THEIR_WORDS


def _differ_in_a_value(first: Entry, second: Entry) -> bool:
    """A value is a figure or ends the sentence. Other words, such as "staging", name a subject."""
    shared = subjects(first.text) & subjects(second.text)
    ours, theirs = subjects(first.text) - shared, subjects(second.text) - shared
    length = max(len(ours), len(theirs))
    if not ours or not theirs or length > min(_LONGEST_VALUE, len(shared)):
        return False
    if all(word.isdigit() for word in ours | theirs):
        return True
    start = words.tokens(first.text)[:-1]
    if start != words.tokens(second.text)[:-1]:
        return False
    return len(shared) > 1 or start[-1:] in (["is"], ["are"])


def _one_denies(first: Entry, second: Entry) -> bool:
    denied_by_one = words.negated(first.text) ^ words.negated(second.text)
    shared = subjects(first.text) & subjects(second.text)
    ours, theirs = (subjects(entry.text) - {"never"} for entry in (first, second))
    return bool(denied_by_one & shared) and words.overlap(ours, theirs) >= _MOST_OF_THEIR_WORDS
