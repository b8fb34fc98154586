"""The corrections in force in a project, and the chains that they make."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.memory import duplicates, old_claim, standing
from recall_md.memory.catalog import Catalog
from recall_md.memory.old_claim import OldClaim
from recall_md.model.entry import Entry, Status
from recall_md.text import clock
from recall_md.typed import NamedTuple


class _Made(NamedTuple):
    entry: Entry
    old: OldClaim
    time: float


class Corrections:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        made = catalog.correcting()
        replaced = catalog.by_ids(id for entry in made for id in entry.supersedes)
        self._entries = {entry.id: entry for entry in replaced + made}
        self._made = [self._read(e) for e in made if not e.unreviewed and not e.removed]

    def __bool__(self) -> bool:
        return bool(self._made)

    def overtaking(self, text: str, time: float = 0) -> Entry | None:
        """The current claim that outdates `text`, which was said at `time`."""
        for made in self._made:
            if time <= made.time and made.old.is_repeated_in(text) and (now := self._upheld(made)):
                return now
        return None

    def restated_by(self, text: str) -> Entry | None:
        """The current claim whose old one `text` brings back."""
        for made in self._made:
            if made.old.is_restated_by(text) and (now := self._upheld(made)):
                return now
        return None

    def bearing_on(self, entries: Iterable[Entry]) -> list[Entry]:
        """The corrections whose old wording stands in an earlier entry that they did not retire."""
        found = {}
        with_a_wording = [made for made in self._made if made.entry.was]
        for entry in entries if with_a_wording else ():
            for made in with_a_wording:
                if entry.id == made.entry.id or entry.time > made.time:
                    continue
                has_it = any(old_claim.mentions(entry.text, was) for was in made.entry.was)
                if has_it and (now := self._upheld(made)) and now.current:
                    found[now.id] = now
        return sorted(found.values(), key=lambda correction: -correction.time)

    def unguarded(self) -> list[Entry]:
        """The corrections that only remind, where what they replaced stopped the call."""
        found = []
        for made in self._made:
            entry = made.entry
            replaced = [self._entries[id] for id in entry.supersedes if id in self._entries]
            had_a_guard = any(old.guard and old.has_triggers for old in replaced)
            if had_a_guard and entry.logged and entry.current and entry.only_reminds:
                found.append(entry)
        return found

    def latest(self, entry: Entry) -> Entry:
        """The end of the chain of corrections that starts at `entry`."""
        return standing.end_of_chain(entry, self._find)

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
        return sorted(chain.values(), key=lambda link: (link.active, link.logged, link.time))

    def _find(self, id: str) -> Entry | None:
        return self._entries.get(id) or self.catalog.find(id)

    def _upheld(self, made: _Made) -> Entry | None:
        """What a correction has become, unless the person has since changed their mind back."""
        now = self.latest(made.entry)
        reverted = now.id != made.entry.id and made.old.is_restated_by(now.text)
        return None if reverted or now.status is Status.CONFLICT else now

    def _read(self, entry: Entry) -> _Made:
        old_texts = []
        for id in entry.supersedes:
            old = self._entries.get(id)
            if old and not old.active and duplicates.stands_alone(old):
                old_texts.append(old.text)
        # Where an old text shows which span it was, that is not to be tried in every other.
        was = list(entry.was)
        for old_text in old_texts:
            was = [each for each in was if not old_claim.explains(each, entry.text, old_text)]
        time = entry.logged or entry.time + clock.DAY  # one that was typed by hand has only a date
        return _Made(entry, OldClaim(entry.text, was, old_texts), time)
