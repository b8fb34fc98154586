"""The part of a long text that shows why it is a hit."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.text import prose, words

LENGTH = 220
_LEAD_IN = 40  # before the first word found
_LAST_WORD = 30  # room for it
_MOST_PLACES = 20  # for one word


def snippet(text: str, wanted: Iterable[str], length: int = LENGTH) -> str:
    """The stretch of `text` that holds the most of the `wanted` words."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    places = _places(words.unaccented(line), wanted)
    reach = length - _LEAD_IN - _LAST_WORD

    def letters_found_from(start: int) -> int:
        found = {word for place, word in places if start <= place < start + reach}
        return sum(map(len, found))

    best = max(sorted(place for place, _ in places), key=letters_found_from, default=0)
    if best < _LEAD_IN + 10:  # not worth cutting
        return prose.clip(line, length)
    gap = line.find(" ", best - _LEAD_IN, best)
    start = gap + 1 if gap >= 0 else best - _LEAD_IN
    return "…" + prose.clip(line[start:], length)


def _places(line: str, wanted: Iterable[str]) -> list[tuple[int, str]]:
    found = []
    for root in {words.root(words.unaccented(word)) for word in wanted if word}:
        place = -1
        for _ in range(_MOST_PLACES):
            place = line.find(root, place + 1)
            if place < 0:
                break
            found.append((place, root))
    return found
