"""Where a corrected claim still stands: in memory, and in the hosts' own files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Correction
from recall_md.model.entry import Entry, Scope
from recall_md.store import grep
from recall_md.text import words


class Mention(NamedTuple):
    """A place that has the old wording."""

    path: str
    line: int
    text: str
    id: str = ""  # if it is an entry


def swapped_value(text: str, old_text: str) -> tuple[str, ...]:
    """The old wording, where a correction plainly swaps one value: `5432` for "Port is 6543"."""
    new, old = duplicates.claim(text).split(), duplicates.claim(old_text).split()
    gone = [word for word in old if word not in new]
    added = [word for word in new if word not in old]
    if len(gone) == 1 and len(old) > 2 and added and words.subjects(gone[0]):
        return (gone[0],)
    figures = [word for word in gone if _has_a_digit(word)]
    if len(figures) == 1 and any(_has_a_digit(word) for word in added):
        return (figures[0],)
    return ()


def in_memory(
    catalog: Catalog, correction: Correction, named: list[Entry]
) -> tuple[list[Entry], list[Mention]]:
    """The entries that make the old claim, and those that only have its wording."""
    candidates = []
    for old in named:
        candidates += catalog.saying(old.text)
    if correction.was:
        by_wording = correction._replace(old_texts=())
        candidates += [entry for entry in catalog.all() if by_wording.wording_in(entry.text)]

    fallen = {old.id: old for old in named}
    mentions = {}
    for entry in sorted(candidates, key=lambda entry: entry.scope is Scope.USER):
        is_a_claim = entry.active and not entry.is_record
        if not is_a_claim or entry.id in fallen or not correction.wording_in(entry.text):
            continue
        if _falls(entry, correction, named, fallen.values()):
            fallen[entry.id] = entry
        else:
            mentions[entry.id] = Mention(entry.path, entry.line, entry.text, entry.id)
    return list(fallen.values()), list(mentions.values())


def in_files(correction: Correction, paths: Iterable[Path]) -> list[Mention]:
    """The lines with the old wording in files that are not ours to edit."""
    found = []
    once_each = dict.fromkeys(map(str, paths))
    for path, lines in grep.search(pattern(correction), once_each, ignore_case=True):
        for number, line in lines.items():
            if correction.wording_in(line):
                found.append(Mention(path, number, line.strip()))
    return found


def pattern(correction: Correction) -> str:
    """Matches a line with the longest word of a wording. The wording itself may be wrapped."""
    alternatives = []
    for wording in correction.wordings:
        longest = max(wording.replace("`", " ").split() or [wording], key=len)
        alternatives.append(grep.literal(longest.rstrip(".!") or longest))
    return "|".join(alternatives)


def _falls(
    entry: Entry, correction: Correction, named: list[Entry], fallen: Iterable[Entry]
) -> bool:
    """Whether a correction retires an entry that it did not name. In doubt it is only reported."""
    if not correction.overtakes(entry.text):
        return False
    if entry.unreviewed:
        return True
    # What is corrected for one person or one project is not corrected for all.
    curated = [old for old in named if not old.unreviewed]
    if entry.shared and curated and not any(old.shared for old in curated):
        return False
    in_this_project = any(old.scope is Scope.PROJECT and not old.unreviewed for old in fallen)
    if entry.scope is Scope.USER and in_this_project:
        return False
    return correction.is_about(entry.text)


def _has_a_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)
