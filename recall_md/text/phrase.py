"""A text that is to be purged, and the ways in which it may have been spelled when it was kept."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator

from recall_md.text import words
from recall_md.text.prose import ERASED

SHORTEST = 3  # anything less would be found everywhere

# A text of fewer characters is often part of another word by chance, as "Eve" is of "never".
_LONG = 7
# A copy that we cut short is known by this many characters, beside the mark of the cut.
_TELLING = 20
_CUT = r"\s?\[…\]|…"
_CUT_IN_THE_MIDDLE = r"\[…\]\s+"
_OUR_LABELS = r"\[(?:purged|private|redacted [\w -]{1,40})\]"

# Each layer of quoting doubles the backslashes.
_BACKSLASHES = r"\\{0,7}"
_GAP = r"(?:\n[ \t]*>|\s|\\{1,4}[nrt]|\\(?=\s)|%20)+"
_APOSTROPHE = r"'\\''|'\"'\"'|''|'|’|%27"  # the first three are the shell's and YAML's
_ENDS_WITH_AN_ESCAPE = r"(?:\\[nrt]|%[0-9A-F]{2})\Z"


class Phrase:
    """It is found in any letter case, however it was wrapped or escaped."""

    def __init__(self, text: str, pattern: str = "", *, in_words: bool = False) -> None:
        """`pattern` replaces the usual spellings. `in_words` finds even a short text in a word."""
        self.text = " ".join(unicodedata.normalize("NFC", text).split())
        self._pattern = re.compile(pattern or _spellings(self.text), re.I)
        self._is_short = not in_words and len(self.text.replace(" ", "")) < _LONG

    def is_in(self, text: str) -> bool:
        return bool(self.find(text))

    def find(self, text: str, ours: str = "") -> list[range]:
        """Where it is in `text`, unless that is within something that matches `ours`."""
        places = list(self._whole_copies(text))
        # A digest or a session's state may have only part of a long text.
        if len(self.text) > _TELLING and "…" in text:
            places += [*self._starts_before_a_cut(text), *self._ends_after_a_cut(text)]
        if not places:
            return []
        kept = _kept_places(text, ours)
        found: list[range] = []
        for place in sorted(places, key=lambda place: (place.start, -place.stop)):
            overlaps_the_last = found and place.start < found[-1].stop
            if not overlaps_the_last and not kept.issuperset(place):
                found.append(place)
        return found

    def erase(self, text: str, ours: str = "", mark: str = ERASED) -> str:
        pieces = []
        position = 0
        for place in self.find(text, ours):
            pieces += [text[position : place.start], mark]
            position = place.stop
        return "".join(pieces) + text[position:]

    def _whole_copies(self, text: str) -> Iterator[range]:
        position = 0
        while match := self._pattern.search(text, position):
            if self._is_short and not _is_a_word(text, *match.span()):
                position = match.start() + 1
            else:
                yield range(*match.span())
                position = match.end()

    def _starts_before_a_cut(self, text: str) -> Iterator[range]:
        cut_mark = re.compile(_CUT)
        for start in re.finditer(_spellings(self.text[:_TELLING].strip()), text, re.I):
            cut = cut_mark.search(text, start.end(), start.end() + 2 * len(self.text))
            if cut and _plain(self.text).startswith(_plain(text[start.start() : cut.start()])):
                yield range(start.start(), cut.end())

    def _ends_after_a_cut(self, text: str) -> Iterator[range]:
        last_words = re.compile(_spellings(self.text[-_TELLING:].strip()), re.I)
        for cut in re.finditer(_CUT_IN_THE_MIDDLE, text):
            for end in last_words.finditer(text, cut.end(), cut.end() + 2 * len(self.text)):
                if _plain(self.text).endswith(_plain(text[cut.end() : end.end()])):
                    yield range(cut.end(), end.end())


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _kept_places(text: str, ours: str) -> set[int]:
    kept: set[int] = set()
    for label in re.finditer(_OUR_LABELS, text):
        kept.update(range(*label.span()))
    if ours:
        for match in re.finditer(ours, text):
            kept.update(range(*match.span()))
    return kept


def _spellings(text: str) -> str:
    pattern = ""
    for piece in re.findall(r"\\+|.", text):
        if piece == " ":
            pattern += _GAP
        elif piece.startswith("\\"):
            pattern += rf"(?:\\{{1,{8 * len(piece)}}}|(?:%5C)+)"
        elif piece.isascii() and piece.isalnum():
            pattern += piece
        else:
            pattern += f"{_BACKSLASHES if pattern else ''}(?:{_spellings_of_character(piece)})"
    return pattern


def _spellings_of_character(character: str) -> str:
    if character in "'’":
        return rf"{_APOSTROPHE}|\\u2019|\\u0027"
    spellings = [character, unicodedata.normalize("NFD", character)]
    for cased in (character.lower(), character.upper()):
        spellings.append("".join(f"%{byte:02X}" for byte in cased.encode(errors="replace")))
        if not cased.isascii():
            spellings.append(json.dumps(cased).strip('"'))
    return "|".join(map(re.escape, dict.fromkeys(spellings)))


def _is_a_word(text: str, start: int, end: int) -> bool:
    before = text[max(start - 3, 0) : start]
    is_joined = before and _run_together(before[-1], text[start])
    if is_joined and not re.search(_ENDS_WITH_AN_ESCAPE, before):
        return False
    after = text[end : end + 3]
    if re.match(r"(?i)['’]t\b", after):  # Don is not in "don't"
        return False
    return not (after and _run_together(text[end - 1], after[0]))


def _run_together(first: str, second: str) -> bool:
    """Whether these neighbours are in one word. As in a search, `acmeClient` has two."""
    if first.islower() and second.isupper():
        return False
    return _is_in_a_spaced_word(first) and _is_in_a_spaced_word(second)


def _is_in_a_spaced_word(character: str) -> bool:
    if character >= words.FIRST_UNSPACED and re.match(f"[{words.UNSPACED}]", character):
        return False
    return character.isalnum() or unicodedata.category(character).startswith("M")
