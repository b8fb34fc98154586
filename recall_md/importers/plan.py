"""Which records are new, under which ids, and which of them no longer hold. It writes nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from recall_md.importers import pages
from recall_md.importers.record import Record
from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.memory.gate import MAX_NOTE_BYTES
from recall_md.text import ids

_RETIRED = ("superseded", "forgotten")
_LONGEST_TITLE = 1000


@dataclass
class Plan:
    new: list[Record] = field(default_factory=list)
    known: int = 0  # how many are here already
    overtaken: list[Record] = field(default_factory=list)  # corrected or forgotten here

    @property
    def entries(self) -> list[Record]:
        return [record for record in self.new if record.register]

    @property
    def notes(self) -> list[Record]:
        return [record for record in self.new if not record.register]


def make(catalog: Catalog, records: list[Record]) -> Plan:
    """Hold `records` against what this project already remembers."""
    here, plan = _Here(catalog), Plan()
    private = catalog.project.settings.private_registers
    pieces = [piece for whole in records for piece in _pieces(whole)]
    for record in _merged(pieces):
        if here.has(record):
            plan.known += 1
            continue
        record = record._replace(shared=record.shared and record.register not in private)
        retired = here.retired(record) if record.status == "active" else None
        plan.new.append(here.add(retired or record))
        if retired:
            plan.overtaken.append(plan.new[-1])
    return plan


def fingerprint(record: Record) -> str:
    """What a record said when it came in, by which it is known after it has been edited here."""
    said = record.text if record.id else record.full  # with an id, it may change its heading
    return ids.derive("import", bool(record.register), record.id, duplicates.claim(said))


class _Here:
    """What the project remembers, and what this import has added to it so far."""

    def __init__(self, catalog: Catalog) -> None:
        found = catalog.all()
        self.corrections = Corrections(catalog)
        self.ids = {entry.id for entry in found}
        self.imported = {entry.origin.rpartition("#")[2] for entry in found}
        said = [(duplicates.claim(entry.text), entry) for entry in found if not entry.is_record]
        self.claims = {claim for claim, _ in said}
        # A note still under review does not stand in for something that a person curated.
        self.settled = {c for c, e in said if not e.is_note or e.status in _RETIRED}
        upheld = {claim for claim, entry in said if entry.active and not entry.unreviewed}
        self.ended = {c: e.status for c, e in said if e.status in _RETIRED and c not in upheld}

    def has(self, record: Record) -> bool:
        mark, claim = fingerprint(record), duplicates.claim(record.full)
        if mark in self.imported or mark in self.ids:
            return True
        return claim in (self.settled if record.register else self.claims)

    def retired(self, record: Record) -> Record | None:
        """`record` as no longer current, if it repeats a claim that was corrected or forgotten."""
        for text in _statements(record):
            if status := self.ended.get(duplicates.claim(text)):
                return record._replace(status=status)
            if newer := self.corrections.restated_by(text):
                return _superseded(record, newer.id)
        newer = self.corrections.overtaking(record.full)
        return _superseded(record, newer.id) if newer else None

    def add(self, record: Record) -> Record:
        """`record` with its own id if that is free, and otherwise with one made from its text."""
        mark = fingerprint(record)
        id = record.id if record.id and record.id not in self.ids else mark
        self.ids.add(id)
        return record._replace(id=id, fields=record.fields | {"origin": f"{record.origin}#{mark}"})


def _superseded(record: Record, by: str) -> Record:
    return record._replace(status="superseded", fields=record.fields | {"superseded_by": [by]})


def _statements(record: Record) -> list[str]:
    """The whole text, and each line and sentence that is long enough to be a claim."""
    lines = [pages.BULLET.sub("", line.strip(), count=1) for line in record.text.split("\n")]
    lines += [line[label.end() :] for line in lines if (label := pages.LABEL.match(line))]
    parts = lines + [part for line in lines for part in re.split(r"(?<=[.!?]) ", line)]
    return list(dict.fromkeys([record.full, record.text, *(p for p in parts if p.count(" ") > 1)]))


def _merged(records: list[Record]) -> list[Record]:
    """One record for each claim. The copy that was curated, is current and is shared leads."""
    kept: list[Record] = []
    places: dict[str, int] = {}
    ended: dict[str, str] = {}
    for record in sorted(records, key=_precedence):
        bare = duplicates.claim(record.text)
        keys = [duplicates.claim(record.full), *([f"{record.id} {bare}"] if record.id else [])]
        place = next((places[key] for key in keys if key in places), len(kept))
        places |= dict.fromkeys(keys, place)
        if place < len(kept):
            pin = {"pinned": True} if record.fields.get("pinned") else {}
            kept[place] = kept[place]._replace(fields=kept[place].fields | pin)
            continue
        if record.register and record.status in _RETIRED:
            ended[bare] = record.status
        # The log line that an entry came from must not outlive the entry.
        kept.append(
            record if record.register else record._replace(status=ended.get(bare, record.status))
        )
    return kept


def _precedence(record: Record) -> tuple[bool, bool, bool, bool]:
    current = record.status == "active"
    # Of two equal log lines, the one that was marked is the later word.
    return not record.register, current != bool(record.register), not record.id, not record.shared


def _pieces(record: Record) -> Iterator[Record]:
    """`record`, in several parts if it is over the limit of a note."""
    if len(title := record.fields.get("title", "")) > _LONGEST_TITLE:
        record = record._replace(
            text=f"{title}\n\n{record.text}", fields=record.fields | {"title": ""}
        )
    if len(record.subject) > _LONGEST_TITLE:
        record = record._replace(text=record.full, subject="")
    room = MAX_NOTE_BYTES - len(record.subject.encode()) - len(": ")
    for number, text in enumerate(_split(record.text, room)):
        yield record._replace(text=text, id="" if number else record.id)


def _split(text: str, room: int) -> Iterator[str]:
    """Cut at the largest break that leaves a piece of a fair size."""
    start = 0
    while start < len(text):
        head = text[start : start + room].encode()[:room].decode(errors="ignore")
        if start + len(head) < len(text):
            ends = (head.rfind(gap) + len(gap) for gap in ("\n\n", "\n", ". ", "。", " "))
            head = head[: next((end for end in ends if end > len(head) // 4), len(head))]
        start += len(head)
        if head.strip():
            yield head.strip()
