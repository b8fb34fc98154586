"""Recognising an old claim where it cannot be retired: in history, digests and working state."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.text import clock, words


class Correction(NamedTuple):
    """A claim, and the wording that it puts an end to."""

    text: str
    was: list[str]
    old_texts: list[str]
    time: float = 1e12

    def wording_in(self, text: str) -> list[str]:
        """The old wordings that `text` holds as whole words: `npm` is not in `pnpm`."""
        flat = _flat(text)
        held = [old for old in [*self.was, *self.old_texts] if _flat(old) and _flat(old) in flat]
        edges = r"(?<![a-z0-9_])(?<!\d\.){}(?![a-z0-9_]|\.\d)"
        return [old for old in held if re.search(edges.format(re.escape(_flat(old))), flat)]

    def overtakes(self, text: str) -> bool:
        """Whether `text` holds the old wording, is on the same subject, and does not agree."""
        if not (held := self.wording_in(text)):
            return False
        if any(old in self.old_texts for old in held) and self.text not in text:
            return True
        said, denied = words.subjects(text), words.negated(text)
        claimed, wording = words.subjects(self.text), words.subjects(" ".join(self.was))
        old = ". ".join([*self.old_texts, *self.was])
        news = claimed - words.subjects(old)
        if (wording - claimed or wording) <= denied - words.negated(old):
            return False  # "never use npm" agrees
        if news and not news & denied and (claimed <= said or (self.old_texts and news <= said)):
            return False  # "from 5432 to 6543" is the correction itself
        # A wording such as "port is 5432" names its own subject; "5432" does not.
        subject = (claimed | words.subjects(old)) - wording | (
            claimed & wording if wording - claimed else set()
        )
        return any(not word.isdigit() for word in said & subject)

    def is_about(self, text: str) -> bool:
        """Whether `text` makes this claim and no other: "staging port" is not "production port"."""
        said, claimed = words.subjects(text), words.subjects(self.text)
        before = words.subjects(" ".join(self.old_texts))
        if len(re.findall(r"[.!?]\s|\n\s*[-*|]", text)) > 1:
            return False
        if said <= claimed | before | words.subjects(" ".join(self.was)):
            return True
        # Without the old text to compare, one word of the new claim has to be taken for its value.
        return claimed & before <= said if before else len(claimed - said) <= 1

    def restated_by(self, text: str) -> bool:
        """Whether `text` is the old wording itself, or the new claim with that put back."""
        gist = (words.subjects(text), words.negated(text))
        if gist[0] and gist != (words.subjects(self.text), words.negated(self.text)):
            reworded = (old for old in self.old_texts if words.subjects(old) == gist[0])
            if any(words.negated(old) == gist[1] for old in reworded):
                return True
        said, claimed = duplicates.claim(text).split(), set(duplicates.claim(self.text).split())
        for old in (duplicates.claim(old).split() for old in self.wording_in(text)):
            rest = set(said) - set(old)
            swapped = rest and rest < claimed and len(claimed - rest) <= len(old)
            if (said == old and len(old) > 1) or (swapped and not set(old) <= claimed):
                return True
        return False


class Corrections:
    """The corrections in force in a project."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        made = catalog.used_for("correction")
        replaced = [id for entry in made for id in entry.fields.get("supersedes", [])]
        self.entries = {entry.id: entry for entry in catalog.by_ids(replaced) + made}
        self.all = [(self._correction(entry), entry) for entry in made if not entry.unreviewed]

    def overtaking(self, text: str, time: float = 0) -> Entry | None:
        """The current claim that outdates `text`, which was said at `time`."""
        for correction, entry in self.all:
            if (
                time <= correction.time
                and correction.overtakes(text)
                and (now := self._upheld(correction, entry))
            ):
                return now
        return None

    def restated_by(self, text: str) -> Entry | None:
        """The current claim whose old wording `text` brings back."""
        found = (self._upheld(c, entry) for c, entry in self.all if c.restated_by(text))
        return next(filter(None, found), None)

    def latest(self, entry: Entry) -> Entry:
        """The end of the chain of corrections that starts at `entry`."""
        seen = {entry.id}
        while entry.status == "superseded" and (by := entry.fields.get("superseded_by")):
            known = self.entries.get(by[-1])
            found = [known] if known else self.catalog.by_ids(by[-1:])
            if not found or by[-1] in seen:
                break
            entry = found[0]
            seen.add(entry.id)
        return entry

    def _upheld(self, correction: Correction, entry: Entry) -> Entry | None:
        """What `entry` has become, unless the person has since changed their mind back."""
        now = self.latest(entry)
        reverted = now.id != entry.id and correction.overtakes(now.text)
        return None if reverted or now.status == "conflict" else now

    def _correction(self, entry: Entry) -> Correction:
        replaced = (self.entries.get(id) for id in entry.fields.get("supersedes", []))
        old_texts = [old.text for old in replaced if old and old.status != "active"]
        time = clock.parse(entry.fields.get("logged")) or entry.time + clock.DAY
        return Correction(entry.text, entry.fields.get("was", []), old_texts, time)


@lru_cache(maxsize=4096)  # each text meets each correction
def _flat(text: str) -> str:
    return " ".join(text.lower().replace("`", "").split()).rstrip(".!")
