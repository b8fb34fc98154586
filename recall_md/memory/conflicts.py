"""Whether two entries may contradict each other. A guess from words, for a person to check."""

from __future__ import annotations

from recall_md.memory.duplicates import subjects
from recall_md.model.entry import Entry
from recall_md.text import words

_LONGEST_VALUE = 2  # in words
_LEAST_OVERLAP = 0.6


def disagree(first: Entry, second: Entry) -> bool:
    """Whether they look like one sentence with another value, or with a "not"."""
    if first.is_loop or second.is_loop or not subjects(first.text) & subjects(second.text):
        return False
    return _differ_in_a_value(first.text, second.text) or _one_denies(first.text, second.text)


def _differ_in_a_value(first: str, second: str) -> bool:
    ours, theirs = subjects(first) - subjects(second), subjects(second) - subjects(first)
    length = max(len(ours), len(theirs))
    if not ours or not theirs or length > _LONGEST_VALUE:
        return False
    shared = len(subjects(first) & subjects(second))
    figures = all(word.isdigit() for word in ours | theirs)
    if figures or _end_in_different_values(first, second):
        return shared >= length
    return shared >= 2 * length


def _end_in_different_values(first: str, second: str) -> bool:
    """As in "The CDN is Fastly" and "The CDN is Akamai"."""
    start = words.tokens(first)[:-1]
    return start == words.tokens(second)[:-1] and start[-1:] in (["is"], ["are"])


def _one_denies(first: str, second: str) -> bool:
    ours, theirs = subjects(first), subjects(second)
    if words.overlap(ours, theirs) < _LEAST_OVERLAP:
        return False
    denied_by_one = words.negated(first) ^ words.negated(second)
    return bool(denied_by_one & ours & theirs)
