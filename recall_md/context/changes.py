"""What a resumed or forked session needs. The host keeps what it was told, so only changes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recall_md.context import lines
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry
from recall_md.text import prose

Told = dict[str, str]  # the version of each entry that a context holds, by id
_TITLE = "# Memory has changed since this session last ran (recall-md)"


class _Change(NamedTuple):
    id: str
    line: str
    version: str = ""  # empty for a retraction


def since(catalog: Catalog, told: Told, wanted: list[Entry]) -> tuple[str, Told]:
    """The text that brings a context from `told` to `wanted`, and what it then holds."""
    changes = {change.id: change for change in _of_known(catalog, told)}
    for entry in wanted:
        if entry.id not in told:
            changes.setdefault(entry.id, _stated(catalog, entry))
    text, told, dropped = _TITLE, dict(told), 0
    for id, line, version in changes.values():
        if prose.units(text + line) > lines.MAX_UNITS - 100:
            dropped += 1
            continue
        text += f"\n{line}"
        told[id] = version
    if dropped:
        text += f"\n({dropped} more: run `recall context`.)"
    return text if changes else "", {id: version for id, version in told.items() if version}


def _of_known(catalog: Catalog, told: Told) -> Iterator[_Change]:
    now = {entry.id: entry for entry in catalog.by_ids(list(told))}
    corrections = Corrections(catalog)
    for id, version in told.items():
        entry = now.get(id)
        if not entry:
            yield _Change(id, f"- Disregard ^{id}: it was removed.")
        elif not entry.current:
            fate = "no longer applies" if entry.active else f"is {entry.status}"
            yield _Change(id, f"- Disregard ^{id}: it {fate}.")
            latest = corrections.latest(entry)
            if latest.current and latest.id not in told:
                yield _stated(catalog, latest, f" (replaces ^{id})")
        elif lines.version(entry) != version:
            yield _stated(catalog, entry, " (edited: this replaces the earlier text)")


def _stated(catalog: Catalog, entry: Entry, remark: str = "") -> _Change:
    line = lines.line(entry, catalog.project, sourced=True)
    return _Change(entry.id, line + remark, lines.version(entry))
