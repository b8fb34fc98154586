"""What a session needs that has been told about memory before: only the changes."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.context import ledger, lines
from recall_md.context.ledger import Told
from recall_md.model.entry import Entry, Status
from recall_md.retrieval.shelf import Shelf
from recall_md.text import prose
from recall_md.typed import NamedTuple

_TITLE = "# Memory has changed since you were told (recall-md)"
_OF_THE_PUBLISHED = "# Memory overrules some of the published instructions (recall-md)"
_MORE = "({} more: run `recall context`.)"
_MORE_OF_THE_PUBLISHED = "({} more are out of date: go by `recall list`, not by the copies.)"
_FATES = {Status.ACTIVE: "no longer applies", Status.CONFLICT: "is in a merge conflict"}
_LAST_LINE = 100


class Update(NamedTuple):
    text: str
    told: Told  # what the context holds afterwards


class _Change(NamedTuple):
    id: str
    line: str
    version: str = ""  # empty for a retraction


def since(shelf: Shelf, told: Told, wanted: list[Entry], room: int = lines.MAX_UNITS) -> Update:
    """What brings a context from `told` to `wanted`."""
    changes = {change.id: change for change in _of_known(shelf, told)}
    for entry in wanted:
        if entry.id not in told:
            changes.setdefault(entry.id, _stated(entry))
    return _update(_TITLE, _MORE, changes, told, room)


def of_the_published(shelf: Shelf, told: Told, out_of_date: Told, room: int) -> Update:
    """For a new context, which is `told` some things and whose host may load older copies."""
    changes = {change.id: change for change in _of_known(shelf, told | out_of_date)}
    for id in out_of_date.keys() & told.keys():
        line = f"- Disregard the published wording of ^{id}: go by ours."
        changes[id] = _Change(id, line, told[id])
    return _update(_OF_THE_PUBLISHED, _MORE_OF_THE_PUBLISHED, changes, told | out_of_date, room)


def _update(title: str, more: str, changes: dict[str, _Change], told: Told, room: int) -> Update:
    if not changes:
        return Update("", told)

    text, told, dropped = title, dict(told), 0
    for change in changes.values():
        if prose.units(text + change.line) > room - _LAST_LINE:
            dropped += 1
            continue
        text += f"\n{change.line}"
        told[change.id] = change.version
    if dropped:
        text += f"\n{more.format(dropped)}"
    return Update(text, told)


def has_changed(shelf: Shelf, told: Told) -> bool:
    """Whether anything that a context holds has since been retired or reworded."""
    return bool(told) and not shelf.catalog.index.behind and any(_of_known(shelf, told))


def _of_known(shelf: Shelf, told: Told) -> Iterator[_Change]:
    now = {entry.id: entry for entry in shelf.catalog.by_ids(told)}
    for id, version in told.items():
        entry = now.get(id)
        if not version:  # it has been retracted already
            if entry and entry.current:
                yield _stated(entry, " (this holds again)")
        elif not entry:
            yield _Change(id, f"- Disregard ^{id}: it was removed.")
        elif not entry.current:
            fate = _FATES.get(entry.status, f"is {entry.status}")
            yield _Change(id, f"- Disregard ^{id}: it {fate}.")
            latest = shelf.labels.corrections.latest(entry)
            if latest.current and latest.id not in told:
                yield _stated(latest, f" (replaces ^{id})")
        elif ledger.version(entry) != version:
            yield _stated(entry, " (edited: this replaces the earlier text)")


def _stated(entry: Entry, remark: str = "") -> _Change:
    return _Change(entry.id, lines.line(entry, sourced=True) + remark, ledger.version(entry))
