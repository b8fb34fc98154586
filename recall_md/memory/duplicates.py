"""Whether two entries say the same thing, or contradict each other. Both are guesses from words."""

from __future__ import annotations

import re
from functools import lru_cache

from recall_md.model.entry import Entry
from recall_md.text import words

subjects = lru_cache(maxsize=20_000)(words.subjects)


_CLAIM_TOKEN = r"""(?:(?<!\S)--?)?\w+(?:[.-]\w+)*|!=|[^\w\s.,;:!?'"`*()“”‘—–。，-]"""


def claim(text: str) -> str:
    """`text` less what two statements of one claim may differ in: case, punctuation, articles."""
    found = re.findall(_CLAIM_TOKEN, words.normal(text))
    folded = (word if word.startswith("-") else word.lower() for word in found)  # -d is not -D
    return " ".join(word for word in folded if word not in ("a", "an", "the")) or text


def says_the_same(first: Entry, second: Entry) -> bool:
    """One adds at most a few words to the other. If each has its own, they may well disagree."""
    ours, theirs = subjects(first.text), subjects(second.text)
    if not (ours <= theirs or theirs <= ours) or words.overlap(ours, theirs) < 0.7:
        return False
    # "pnpm, not npm" and "npm, not pnpm" have the same words.
    turned = (words.negated(first.text) ^ words.negated(second.text)) & ours & theirs
    return not turned and not any(word.isdigit() for word in ours ^ theirs)


def disagree(first: Entry, second: Entry) -> bool:
    """Whether two entries look like one sentence with another value, or with a "not"."""
    ours, theirs = subjects(first.text), subjects(second.text)
    shared, differences = ours & theirs, (ours - theirs, theirs - ours)
    if not shared or first.is_loop or second.is_loop:
        return False
    if all(0 < len(side) <= 2 for side in differences):
        start = words.tokens(first.text)[:-1]  # "The CDN is", and then another value
        is_a_value = start == words.tokens(second.text)[:-1] and start[-1:] in (["is"], ["are"])
        figures = all(word.isdigit() for side in differences for word in side)
        if len(shared) >= (1 if figures or is_a_value else 2) * max(map(len, differences)):
            return True
    return words.overlap(ours, theirs) >= 0.6 and bool(
        (words.negated(first.text) ^ words.negated(second.text)) & shared
    )
