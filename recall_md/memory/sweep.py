"""Where a corrected claim still stands: in memory, and in the hosts' own files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.old_claim import OldClaim
from recall_md.model.entry import Entry, Scope
from recall_md.store import grep
from recall_md.typed import NamedTuple


class Mention(NamedTuple):
    """A place that has the old wording, for a person or a model to judge."""

    path: str
    line: int
    text: str
    id: str = ""  # if it is an entry

    @property
    def command(self) -> str:
        """What to run if it is wrong too. A file that is not ours is edited by hand."""
        return f"recall correct TEXT --replaces {self.id}" if self.id else ""


class Swept(NamedTuple):
    retired: list[Entry]  # what was named, and then its copies
    mentions: list[Mention]


def in_memory(catalog: Catalog, old: OldClaim, named: list[Entry]) -> Swept:
    """The entries that are the old claim, and those that only have some of its words."""
    new, named_ids = duplicates.claim(old.text), {entry.id for entry in named}
    found = []
    for entry in catalog.claims() if old.wordings else ():
        is_a_claim = entry.active and entry.id not in named_ids
        if is_a_claim and old.is_mentioned_in(entry.text) and duplicates.claim(entry.text) != new:
            found.append(entry)

    alone = OldClaim(old.text, old.was, [e.text for e in named if duplicates.stands_alone(e)])
    same = [e for e in found if duplicates.stands_alone(e) and alone.is_restated_by(e.text)]
    # Under "Staging" and under "Production", one text is two claims.
    headings = {entry.context for entry in named + same} - {""}
    if len(headings) > 1:
        headings &= {entry.context for entry in named}
        same = [entry for entry in same if not entry.context or entry.context in headings]

    retired = list(named)
    for entry in sorted(same, key=lambda entry: entry.scope is Scope.USER):
        if _is_within_reach(entry, named, retired):
            retired.append(entry)
    left = [entry for entry in found if entry not in retired]
    return Swept(retired, [Mention(e.path, e.line, e.in_context(e.text), e.id) for e in left])


def in_files(old: OldClaim, paths: Iterable[Path]) -> list[Mention]:
    """The lines with the old wording in files that are not ours to edit."""
    found = []
    once_each = dict.fromkeys(map(str, paths))
    for path, lines in grep.search(_pattern(old), once_each, ignore_case=True) if once_each else ():
        for number, line in lines.items():
            if old.is_mentioned_in(line):
                found.append(Mention(path, number, line.strip()))
    return found


def _pattern(old: OldClaim) -> str:
    """Matches a line with the longest word of a wording. The wording itself may be wrapped."""
    alternatives = []
    for wording in old.wordings:
        longest = max(wording.replace("`", " ").split() or [wording], key=len)
        alternatives.append(grep.literal(longest.rstrip(".!") or longest))
    return "|".join(alternatives)


def _is_within_reach(copy: Entry, named: list[Entry], retired: list[Entry]) -> bool:
    """What is corrected for one person or one project is not corrected for all."""
    curated = [old for old in named if not old.unreviewed]
    if copy.shared and not copy.is_note and curated:
        return any(old.shared for old in curated)
    if copy.scope is Scope.USER:
        return not any(old.scope is Scope.PROJECT and not old.unreviewed for old in retired)
    return True
