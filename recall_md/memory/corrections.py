"""Recognising an old claim where it cannot be retired: in history, digests and working state."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Status
from recall_md.text import clock, words

_AS_WHOLE_WORDS = r"(?<![a-z0-9_])(?<!\d\.){}(?![a-z0-9_]|\.\d)"
_NEXT_STATEMENT = r"[.!?]\s|\n\s*[-*|]"


class Correction(NamedTuple):
    """A claim, and the wording that it puts an end to."""

    text: str
    was: Sequence[str]
    old_texts: Sequence[str]  # of the entries that it supersedes
    time: float = 1e12

    @property
    def wordings(self) -> list[str]:
        return [*self.was, *self.old_texts]

    def wording_in(self, text: str) -> list[str]:
        """The old wordings that `text` holds as whole words: `npm` is not in `pnpm`."""
        flat = _flat(text)
        held = []
        for wording in self.wordings:
            old = _flat(wording)
            if old and old in flat and re.search(_AS_WHOLE_WORDS.format(re.escape(old)), flat):
                held.append(wording)
        return held

    def overtakes(self, text: str) -> bool:
        """Whether `text` holds the old wording, is on the same subject, and does not agree."""
        held = self.wording_in(text)
        if not held:
            return False
        if any(old in self.old_texts for old in held) and self.text not in text:
            return True
        if self._is_denied_in(text) or self._is_told_in(text):
            return False
        return any(not word.isdigit() for word in words.subjects(text) & self._subject())

    def is_about(self, text: str) -> bool:
        """Whether `text` makes this claim and no other: "staging port" is not "production port"."""
        if len(re.findall(_NEXT_STATEMENT, text)) > 1:
            return False
        said, claimed = words.subjects(text), words.subjects(self.text)
        before = _subjects_of(self.old_texts)
        if said <= claimed | before | _subjects_of(self.was):
            return True
        if before:
            return claimed & before <= said
        # Without the old text to compare, one word of the new claim has to be taken for its value.
        return len(claimed - said) <= 1

    def restated_by(self, text: str) -> bool:
        """Whether `text` is the old wording itself, or the new claim with that put back."""
        gist = _gist(text)
        if gist.subjects and gist != _gist(self.text) and gist in map(_gist, self.old_texts):
            return True
        return any(self._puts_back(text, old) for old in self.wording_in(text))

    def _puts_back(self, text: str, wording: str) -> bool:
        said, old = duplicates.claim(text).split(), duplicates.claim(wording).split()
        if said == old and len(old) > 1:
            return True
        claimed = set(duplicates.claim(self.text).split())
        rest = set(said) - set(old)
        swapped = bool(rest) and rest < claimed and len(claimed - rest) <= len(old)
        return swapped and not set(old) <= claimed

    def _is_denied_in(self, text: str) -> bool:
        """ "Never use npm" has the old wording, and agrees."""
        wording = _subjects_of(self.was)
        old_value = wording - words.subjects(self.text) or wording
        return old_value <= words.negated(text) - words.negated(self._old_prose())

    def _is_told_in(self, text: str) -> bool:
        """ "From 5432 to 6543" is the correction itself."""
        said, claimed = words.subjects(text), words.subjects(self.text)
        news = claimed - words.subjects(self._old_prose())
        if not news or news & words.negated(text):
            return False
        return claimed <= said or (bool(self.old_texts) and news <= said)

    def _subject(self) -> set[str]:
        """The words that say what was corrected, without the old value."""
        claimed, wording = words.subjects(self.text), _subjects_of(self.was)
        subject = (claimed | words.subjects(self._old_prose())) - wording
        if wording - claimed:  # "port is 5432" names its own subject; "5432" does not
            subject |= claimed & wording
        return subject

    def _old_prose(self) -> str:
        return ". ".join([*self.old_texts, *self.was])


class Corrections:
    """The corrections in force in a project."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        made = catalog.correcting()
        replaced = catalog.by_ids(id for entry in made for id in entry.supersedes)
        self._entries = {entry.id: entry for entry in replaced + made}
        self._made = [(self._correction(entry), entry) for entry in made if not entry.unreviewed]

    def __bool__(self) -> bool:
        return bool(self._made)

    def overtaking(self, text: str, time: float = 0) -> Entry | None:
        """The current claim that outdates `text`, which was said at `time`."""
        for correction, entry in self._made:
            outdates = time <= correction.time and correction.overtakes(text)
            if outdates and (now := self._upheld(correction, entry)):
                return now
        return None

    def restated_by(self, text: str) -> Entry | None:
        """The current claim whose old wording `text` brings back."""
        for correction, entry in self._made:
            if correction.restated_by(text) and (now := self._upheld(correction, entry)):
                return now
        return None

    def latest(self, entry: Entry) -> Entry:
        """The end of the chain of corrections that starts at `entry`."""
        seen = {entry.id}
        while entry.status is Status.SUPERSEDED and entry.superseded_by:
            successor = self._find(entry.superseded_by[-1])
            if not successor or successor.id in seen:
                break
            entry = successor
            seen.add(entry.id)
        return entry

    def lineage(self, entry: Entry) -> list[Entry]:
        """The chain of corrections that `entry` is part of, with what is current last."""
        chain = {entry.id: entry}
        unvisited = [entry]
        while unvisited:
            link = unvisited.pop(0)
            unseen = [id for id in link.supersedes + link.superseded_by if id not in chain]
            for linked in self.catalog.by_ids(unseen):
                chain[linked.id] = linked
                unvisited.append(linked)
        if len(chain) == 1:
            return []
        return sorted(chain.values(), key=lambda link: (link.active, link.corrected_at, link.time))

    def _find(self, id: str) -> Entry | None:
        if id in self._entries:
            return self._entries[id]
        return next(iter(self.catalog.by_ids([id])), None)

    def _upheld(self, correction: Correction, entry: Entry) -> Entry | None:
        """What `entry` has become, unless the person has since changed their mind back."""
        now = self.latest(entry)
        reverted = now.id != entry.id and correction.overtakes(now.text)
        return None if reverted or now.status is Status.CONFLICT else now

    def _correction(self, entry: Entry) -> Correction:
        old_texts = []
        for id in entry.supersedes:
            old = self._entries.get(id)
            if old and not old.active:
                old_texts.append(old.text)
        # One that was written by hand has only a date.
        time = entry.corrected_at or entry.time + clock.DAY
        return Correction(entry.text, entry.was, old_texts, time)


class _Gist(NamedTuple):
    subjects: set[str]
    denied: set[str]


def _gist(text: str) -> _Gist:
    return _Gist(words.subjects(text), words.negated(text))


def _subjects_of(texts: Sequence[str]) -> set[str]:
    return words.subjects(" ".join(texts))


@lru_cache(maxsize=4096)  # each text meets each correction
def _flat(text: str) -> str:
    return " ".join(text.lower().replace("`", "").split()).rstrip(".!")
