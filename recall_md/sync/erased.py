"""Working out what text was purged on the other side.

Purged text is recorded nowhere, as that would keep it. A machine that still has it compares its
own copy with the places where the other side says `[purged]`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from recall_md.history import erasing
from recall_md.model.entry import Scope
from recall_md.store.erasing.memoryfile import MemoryFile
from recall_md.sync.merge import sessions
from recall_md.sync.merge.shapes import Holds
from recall_md.sync.sides import Files
from recall_md.text import encoding
from recall_md.text.phrase import SHORTEST, Phrase
from recall_md.text.prose import ERASED
from recall_md.typed import NamedTuple


class _Passage(NamedTuple):
    """A message, the text of an entry, or a value. Our own keys and values are in none."""

    file: str  # the stem of its name, which stays when it is archived
    id: str  # of the message or the entry
    key: str
    text: str
    ours: str  # a pattern for our own words in it


def texts_between(old: Files, new: Files, holds: Holds, scope: Scope = Scope.PROJECT) -> set[str]:
    """The texts that stand in `old` where `new` says `[purged]`."""
    changed = {name: content for name, content in new.items() if content != old.get(name)}
    if not any(ERASED in encoding.decode(content) for content in changed.values()):
        return set()
    former = {name: content for name, content in old.items() if content != new.get(name)}
    before = _passages(former, holds, scope)
    after = _passages(changed, holds, scope)

    by_id: dict[tuple[str, str], list[_Passage]] = defaultdict(list)
    by_file: dict[tuple[str, str], list[_Passage]] = defaultdict(list)
    ids_after = {passage.id for passage in after}
    for passage in before - after:
        if passage.id:
            by_id[passage.id, passage.key].append(passage)
        if not passage.id or passage.id not in ids_after:
            by_file[passage.file, passage.key].append(passage)

    found: set[str] = set()
    ids_before = {passage.id for passage in before if passage.id}
    for passage in after - before:
        if ERASED not in passage.text:
            continue
        if passage.id in ids_before:
            found.update(_only_reading(by_id[passage.id, passage.key], passage))
        else:  # it has no id, or one that has changed with its text
            found.update(_only_reading(by_file[passage.file, passage.key], passage))
    return found


def occurring(texts: set[str], side: Files, holds: Holds) -> set[str]:
    """Those of `texts` that a purge would find in one of these files."""
    return {text for text in texts if _occurs_in(side, Phrase(text), holds)}


def _occurs_in(side: Files, phrase: Phrase, holds: Holds) -> bool:
    for name, content in side.items():
        text = encoding.decode(content)
        if holds is Holds.HISTORY:
            if erasing.without(text, phrase) != text:
                return True
        elif MemoryFile(PurePosixPath(name), text, Scope.PROJECT).holds(phrase):
            return True
    return False


def _passages(side: Files, holds: Holds, scope: Scope) -> set[_Passage]:
    found: set[_Passage] = set()
    for name, content in side.items():
        found.update(_passages_of_file(PurePosixPath(name), content, holds, scope))
    return found


def _passages_of_file(
    name: PurePosixPath, content: bytes, holds: Holds, scope: Scope
) -> Iterator[_Passage]:
    if holds is Holds.HISTORY:
        for message in sessions.parse(content).messages:
            yield _Passage(name.stem, message.id, "", message.text, erasing.ours_in(message))
    else:
        for each in MemoryFile(name, encoding.decode(content), scope).passages:
            yield _Passage(name.stem, each.owner, each.key, each.text, each.ours)


def _only_reading(formers: list[_Passage], passage: _Passage) -> list[str]:
    """The texts that were purged from the one of `formers` that can have become `passage`."""
    readings = []
    for text in {former.text for former in formers}:
        if texts := _replaced(text, passage.text, passage.ours):
            readings.append(texts)
    return readings[0] if len(readings) == 1 else []  # a guess could erase the wrong thing


def _replaced(old: str, new: str, ours: str) -> list[str]:
    """The texts whose purging turns `old` into exactly `new`; none if there are no such texts."""
    texts: list[str] = []
    while old != new:
        text = _first_replaced(old, new)
        if len(text.strip()) < SHORTEST or ERASED in text or len(texts) > new.count(ERASED):
            return []
        texts.append(text)
        old = Phrase(text).erase(old, ours)
    return texts


def _first_replaced(old: str, new: str) -> str:
    """What `old` has where the two first differ, if `new` says `[purged]` there."""
    alike = _length_alike(old, new)
    # The text may itself begin as the mark does, as `[project x]` would.
    start = new.find(ERASED, max(alike - len(ERASED) + 1, 0))
    if not 0 <= start <= alike:
        return ""
    following, next_mark, _ = new[start + len(ERASED) :].partition(ERASED)
    end = old.find(following, start + 1) if next_mark else len(old) - len(following)
    return old[start:end] if end >= start else ""


def _length_alike(first: str, second: str) -> int:
    """The length of the beginning that they have in common."""
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))
