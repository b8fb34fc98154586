"""A stretch of a file that is the person's to purge."""

from __future__ import annotations

import re
from collections.abc import Callable

from recall_md.store.erasing import names
from recall_md.text.phrase import Phrase
from recall_md.text.prose import ERASED
from recall_md.typed import NamedTuple

_ID_AT_A_LINES_END = r"(?m) \^[\w-]+$"


class Passage(NamedTuple):
    start: int  # in the file's text
    end: int
    text: str  # what it says, free of the format's quoting
    write: Callable[[str], str] = str  # from such a text to what the file then has
    owner: str = ""  # the id of its entry
    key: str = ""  # if it is the value of one
    ours: str = ""  # a pattern for our own words in it
    is_name: bool = False  # a register or a key, where brackets cannot stand

    def without(self, phrase: Phrase) -> str:
        if self.is_name:
            return names.erase(self.text, phrase)
        return phrase.erase(self.text, self.ours)


def changes(text: str, passages: list[Passage], phrase: Phrase) -> dict[Passage, str]:
    """What those passages of `text` that hold `phrase` will say without it."""
    # A long text may run on from one paragraph or bullet into the next, past an id.
    text = re.sub(_ID_AT_A_LINES_END, lambda id: " " * len(id[0]), text)
    occurrences = phrase.find(text)
    changed = {}
    for passage in passages:
        new = passage.without(phrase)
        for place in occurrences:
            start, end = max(place.start, passage.start), min(place.stop, passage.end)
            if 0 < end - start < len(place) and not passage.is_name:
                new = _without_part(new, text[start:end].strip(), at_start=place.start < start)
        if new != passage.text:
            changed[passage] = new
    return changed


def rewritten(text: str, changed: dict[Passage, str]) -> str:
    pieces = []
    position = 0
    for passage in sorted(changed, key=lambda passage: passage.start):
        pieces += [text[position : passage.start], passage.write(changed[passage])]
        position = passage.end
    return "".join(pieces) + text[position:]


def _without_part(text: str, part: str, *, at_start: bool) -> str:
    if not part or part not in text:
        return text
    before, _, after = text.partition(part) if at_start else text.rpartition(part)
    return before + ERASED + after
