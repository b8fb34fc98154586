"""Recognising the claim that a correction has put an end to. Shared words are never enough."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from recall_md.memory import duplicates
from recall_md.text import words
from recall_md.text.english import NEGATIONS, STOP_WORDS
from recall_md.typed import NamedTuple

Words = tuple[str, ...]

# "The database is on port 5432" repeats "The database port is 5432".
_FILLERS = frozenset("a an the is are on at in of".split())
# These can stand before a claim, or after it, without making it another.
_OPENERS = ("always", "actually", "remember", "note", "think", "ok", "okay", "yes")
_JOINERS = ("and", "but", "so", "because", "which", "not")
_BETWEEN_CLAUSES = r"""(?x)
    [.,;:!?…]+['’]?(?:\s|$)
  | [()"“”|—。，；：！？]
  | \n(?![ \t]+\w)           # but not a line that is wrapped
  | (?<!\S)(?:[-–](?!\S)|\^\w+)  # a dash, a bullet or an id
"""
_WORDS_IN_A_CLAIM = 3  # at the least, where `was` is all that we know of it
_LONGEST_VALUE = 3  # in words
_LONGEST_TO_VARY = 40  # words
_JUST_BEFORE = 8  # words


class OldClaim:
    """What `text` has replaced: the `old_texts` of entries, and itself with what it `was`."""

    def __init__(self, text: str, was: Sequence[str], old_texts: Sequence[str]) -> None:
        self.text = text
        self.was = was
        self.old_texts = old_texts

    def is_restated_by(self, text: str) -> bool:
        """Whether `text` is the old claim, and nothing else."""
        said, new = duplicates.claim(text), duplicates.claim(self.text)
        if said == new:
            return False
        if any(said == duplicates.claim(old) for old in self.old_texts):
            return True
        return any(_differs_only_in(said, new, wording) for wording in self.was)

    def is_repeated_in(self, text: str) -> bool:
        """Whether a longer text has all the old claim's words in a row, and not the new one's."""
        lowered = _lowered(text)
        if not any(word in lowered for word in self._telling_words):
            return False
        passage, new = _passage(text), _claim_words(self.text)
        for old in self._spellings:
            if passage.tells(old, unlike=new) and not passage.tells(new, unlike=old):
                return True
        return False

    @cached_property
    def wordings(self) -> list[str]:
        """What to look for, to list the places that someone should read."""
        changed = [] if self.was else [changed_word(self.text, old) for old in self.old_texts]
        return [*self.was, *filter(None, changed), *self.old_texts]

    @cached_property
    def needed_words(self) -> list[str]:
        """A text that repeats or mentions it has all the words of one of these."""
        return [*self.wordings, *(" ".join(spelling) for spelling in self._spellings)]

    def is_mentioned_in(self, text: str) -> bool:
        return any(mentions(text, wording) for wording in self.wordings)

    @cached_property
    def _spellings(self) -> list[Words]:
        found = [_claim_words(old) for old in self.old_texts]
        for wording in self.was:
            if any(explains(wording, self.text, old) for old in self.old_texts):
                continue
            if len(wording.split()) >= _WORDS_IN_A_CLAIM:
                found.append(_claim_words(wording))
            found += _put_back(_claim_words(self.text), _claim_words(wording))
        return found

    @cached_property
    def _telling_words(self) -> list[str]:
        """A text that has none of these need not be read."""
        texts = [_claim_words(text) for text in [*self.was, *self.old_texts]]
        return [max(found, key=len).lower() for found in texts if found]


def explains(wording: str, text: str, old_text: str) -> bool:
    """Whether `wording` is just the span in which `old_text` differs from `text`."""
    return _differs_only_in(duplicates.claim(old_text), duplicates.claim(text), wording)


def mentions(text: str, wording: str) -> bool:
    """Whether `text` holds `wording` in any case, as whole words: `npm` is not in `pnpm`."""
    wanted = " ".join(_lowered(wording).split()).rstrip(".!")
    return any(_spans(" ".join(_lowered(text).split()), wanted))


class _Passage(NamedTuple):
    words: Words
    clause_starts: list[int]  # the last is the number of words

    def tells(self, claim: Words, unlike: Words) -> bool:
        """Whether it says `claim`, perhaps having just named its subject, as in: "Set up the
        database. The port is 5432." The part that it says must tell `claim` from the other.
        """
        if self._starts_of(claim):
            return True
        for cut in range(1, len(claim) - 1):
            subject, rest = claim[:cut], claim[cut:]
            if cut > _JUST_BEFORE or _denies(subject) or rest == unlike[-len(rest) :]:
                break
            for start in self._starts_of(rest):
                if set(subject) <= set(self.words[max(start - _JUST_BEFORE, 0) : start]):
                    return True
        return False

    def _starts_of(self, claim: Words) -> list[int]:
        """Where `claim` stands with nothing beside it that would narrow or deny it."""
        if not claim or not set(claim) <= set(self.words):
            return []
        places = [place for place, word in enumerate(self.words) if word not in _FILLERS]
        said = tuple(self.words[place] for place in places)
        found = []
        for first in range(len(said) - len(claim) + 1):
            if said[first : first + len(claim)] == claim:
                start, last = places[first], places[first + len(claim) - 1]
                if self._opens_at(start) and self._closes_at(last + 1):
                    found.append(start)
        return found

    def _opens_at(self, start: int) -> bool:
        before = self.words[max(n for n in self.clause_starts if n <= start) : start]
        if not before:
            return True
        return not _denies(before) and _is_small(before[-1])

    def _closes_at(self, end: int) -> bool:
        after = self.words[end : min(n for n in self.clause_starts if n >= end)]
        return not after or after[0] in _JOINERS or all(map(_is_small, after))


def _denies(some: Words) -> bool:
    return not NEGATIONS.isdisjoint(words.tokens(" ".join(some)))


def _is_small(word: str) -> bool:
    return word in STOP_WORDS or word in _OPENERS


@lru_cache(maxsize=256)  # each text meets each correction
def _lowered(text: str) -> str:
    return words.composed(text).replace("`", "").lower()


@lru_cache(maxsize=256)
def _passage(text: str) -> _Passage:
    """The words of `text`, less markup and punctuation."""
    found: list[str] = []
    starts = [0]
    plain = re.sub(r"`|\*\*", "", text)
    for clause in re.split(_BETWEEN_CLAUSES, plain):
        found += duplicates.claim(clause).split()
        starts.append(len(found))
    return _Passage(tuple(found), starts)


def _claim_words(text: str) -> Words:
    return tuple(word for word in _passage(text).words if word not in _FILLERS)


def _put_back(new: Words, old: Words) -> Iterator[Words]:
    """What the old claim may have been: `new`, with `old` in the place of a few of its words."""
    is_a_figure = _has_a_figure(old) and _has_a_figure(new)  # so it was in the place of one
    for start in range(len(new)) if old and len(new) <= _LONGEST_TO_VARY else ():
        for end in range(start + 1, min(start + len(old) + _LONGEST_VALUE, len(new) + 1)):
            rest = new[:start] + new[end:]
            fits = _has_a_figure(new[start:end]) or not is_a_figure
            if fits and 2 * len(rest) >= len(new) and not all(map(_is_small, rest)):
                yield new[:start] + old + new[end:]


def _has_a_figure(some: Sequence[str]) -> bool:
    return any(character.isdigit() for character in "".join(some))


def _differs_only_in(said: str, new: str, wording: str) -> bool:
    """Whether the claim `said` equals the claim `new` except for one span, which is `wording`."""
    old = " ".join(words.composed(wording).split())
    for start, end in _spans(said, duplicates.claim(old)):
        before, after = said[:start], said[end:]
        if duplicates.claim(before + old + after) != said:
            continue  # it differs in a case that matters
        head, tail = before.rstrip(), after.lstrip()
        fits = len(head) + len(tail) <= len(new) and new.startswith(head) and new.endswith(tail)
        if fits and f"{new} ".startswith(before) and f" {new}".endswith(after):
            return True
    return False


def _spans(text: str, part: str) -> Iterator[tuple[int, int]]:
    """Where `part` stands in `text`, in any case, other than inside a word or a number."""
    if not part or part.lower() not in text.lower():
        return
    for match in re.finditer(re.escape(part), text, re.IGNORECASE):
        start, end = match.span()
        before, after = text[:start][-2:], text[end:][:2]
        in_a_number = re.search(r"\d\.$", before) or re.match(r"\.\d", after)
        if not in_a_number and not _join(before[-1:], part[0]) and not _join(part[-1], after[:1]):
            yield start, end


def _join(first: str, second: str) -> bool:
    """Whether two characters side by side are of one word. Some scripts give no sign of it."""
    pair = first + second
    return bool(re.fullmatch(r"\w\w", pair)) and max(pair) < words.FIRST_UNSPACED


def changed_word(text: str, old_text: str) -> str:
    """The one word of the old claim that the new one lacks: `5432` for "The port is 6543"."""
    new, old = _claim_words(text), _claim_words(old_text)
    gone = [word for word in old if word not in new and not _is_small(word)]
    figures = [word for word in gone if _has_a_figure([word])]
    for candidates in (gone, figures):
        if len(candidates) == 1:
            return candidates[0]
    return ""
