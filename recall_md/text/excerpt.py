"""The sentences of a message that are worth quoting for a claim."""

from __future__ import annotations

import re

from recall_md.text import prose, words

_BETWEEN_SENTENCES = r"(?<=[.!?])\s+|(?<=[。！？])|\n"
_LONGEST_READ = 50_000


def excerpt(text: str, claim: str, length: int) -> str:
    """All of `text` if it fits. Otherwise it starts at the sentence that is closest to `claim`."""
    if len(text) <= length:
        return prose.clip(text, length)
    text = text[:_LONGEST_READ]
    wanted = words.subjects(claim)
    starts = [0, *(gap.end() for gap in re.finditer(_BETWEEN_SENTENCES, text))]
    best, most_shared = 0, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        shared = len(wanted & words.subjects(text[start:end]))
        if shared > most_shared:
            best, most_shared = start, shared
    if not best:
        return prose.clip(text, length)
    return "…" + prose.clip(text[best:].lstrip(), length - 1)
