"""Merging an entry file, field by field."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from recall_md.store import entryfile, header
from recall_md.sync.sides import Sides, choose
from recall_md.text import encoding, ids
from recall_md.typed import NamedTuple

_ID = "id"
_SUPERSEDED_BY = "superseded_by"
# Not worth a conflict. The greater value is kept, which for a date is the later.
_BOOKKEEPING = ("last_verified", "created", "retired", "reason")
_START_OF_A_FIELD = r"\n(?=[^\s-])"


class Parts(NamedTuple):
    """An entry file as it is spelled, so that a merge reformats nothing."""

    fields: dict[str, str]  # the lines of each, key included, by key
    body: str

    @property
    def id(self) -> str | None:
        return _value(self.fields[_ID]) if _ID in self.fields else None

    def render(self) -> bytes:
        if not self.fields:
            return self.body.encode()
        return "\n".join(["---", *self.fields.values(), "---", self.body]).encode()


class Merged(NamedTuple):
    entry: bytes
    second: bytes = b""  # our version, if the two cannot be one entry
    is_conflict: bool = False


def parse(content: bytes) -> Parts:
    lines = encoding.decode(content).split("\n")
    fences = header.find(lines)
    if not fences:
        return Parts({}, "\n".join(lines))
    start, end = fences
    fields = {}
    if block := "\n".join(lines[start + 1 : end]):
        for field in re.split(_START_OF_A_FIELD, block):
            key, _, _ = field.partition(":")
            fields[key] = field
    return Parts(fields, "\n".join(lines[end + 1 :]))


def merge(contents: Sides[bytes]) -> Merged:
    """Both versions have every change that does not clash, so a retirement holds for both."""
    if not contents.ours or not contents.theirs:
        return Merged(contents.ours or contents.theirs)  # an edit outweighs a deletion
    parts = contents.map(parse)
    fields = parts.map(lambda side: side.fields)
    bodies = parts.map(lambda side: side.body)

    choice = choose(fields)
    merged = choice.winners
    only_ours = {}
    for key in choice.clashing:
        ours, theirs = fields.ours[key], fields.theirs[key]
        if key in _BOOKKEEPING:
            merged[key] = max(ours, theirs)
        elif key == _SUPERSEDED_BY:
            merged[key] = _superseded_by_both(theirs, ours)
        else:
            only_ours[key] = ours

    first = Parts(merged, bodies.winner())
    second = Parts(merged | only_ours, bodies.ours if bodies.is_contested() else first.body)
    if second != first:
        return Merged(first.render(), second.render(), is_conflict=True)
    # With two corrections of one entry, it is they that disagree.
    return Merged(first.render(), is_conflict=_SUPERSEDED_BY in choice.clashing)


def set_apart(name: str, content: bytes) -> tuple[str, bytes]:
    """The name and content of a second version, as an entry of its own."""
    id = ids.derive(content)  # the same again, should this run be interrupted
    parts = parse(content)
    if parts.id is not None:
        parts.fields[_ID] = f"{_ID}: {id}"
    path = PurePosixPath(name).with_name(entryfile.file_name(parts.body, id))
    return str(path), parts.render()


def _superseded_by_both(first: str, second: str) -> str:
    successors = re.findall(r"\w[\w-]+", f"{_value(first)} {_value(second)}")
    return f"{_SUPERSEDED_BY}: {header.scalar(list(dict.fromkeys(successors)))}"


def _value(field: str) -> str:
    _, _, value = field.partition(":")
    return value.strip()
