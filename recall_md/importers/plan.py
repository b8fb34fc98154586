"""Which records are new, under which ids, and which of them no longer hold. It writes nothing."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from recall_md.importers import copies, marks, pieces
from recall_md.importers.record import Record
from recall_md.memory import duplicates
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry, Status
from recall_md.text import ids, words

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")
_SPACES_IN_A_CLAIM = 2  # at the least
_WORD_OR_OPTION = r"(?:(?<!\S)--?)?\w+(?:[.-]\w+)*"
_SYMBOL = r"""!=|[^\w\s.,;:!?'"`*()“”‘—–。，-]"""


@dataclass
class Plan:
    new: list[Record] = field(default_factory=list)
    known: int = 0  # how many are here already
    overtaken: list[Record] = field(default_factory=list)  # corrected or forgotten here

    @property
    def entries(self) -> list[Record]:
        return [record for record in self.new if record.is_curated]

    @property
    def notes(self) -> list[Record]:
        return [record for record in self.new if not record.is_curated]


def make(catalog: Catalog, records: list[Record]) -> Plan:
    """Hold `records` against what this project already remembers."""
    here = _Here(catalog)
    plan = Plan()
    for record in _candidates(records):
        if here.has(record):
            plan.known += 1
            continue
        record = here.give_id(record)
        if record.register in catalog.project.settings.private_registers:
            record = record._replace(shared=False)
        if record.active and (overtaken := here.overtaken(record)):
            record = overtaken
            plan.overtaken.append(record)
        plan.new.append(record)
    return plan


def _candidates(records: list[Record]) -> list[Record]:
    fitting = []
    for record in records:
        fitting += pieces.of(record)
    found: dict[str, Record] = {}
    for record in copies.merged(fitting):
        fingerprint = _fingerprint(record)
        if fingerprint in found:  # the recipe cannot tell "10 MB" from "10 Mb"
            fingerprint = ids.derive(fingerprint, record.full)
        found[fingerprint] = record._replace(fingerprint=fingerprint)
    return list(found.values())


def _fingerprint(record: Record) -> str:
    """What a record said when it came in, by which it is known after it has been edited here.

    Earlier imports have stored these, so the recipe cannot change.
    """
    said = record.text if record.id else record.full  # with an id, it may change its heading
    return ids.derive("import", record.is_curated, record.id, _loosely(said))


def _loosely(text: str) -> str:
    """`text` less case, punctuation and articles."""
    kept = []
    for token in re.findall(f"{_WORD_OR_OPTION}|{_SYMBOL}", words.normal(text)):
        if token.startswith("-"):
            kept.append(token)
        elif token.lower() not in ("a", "an", "the"):
            kept.append(token.lower())
    return " ".join(kept) or text


class _Here:
    """What the project remembers, and the ids that this import has taken so far."""

    def __init__(self, catalog: Catalog) -> None:
        self.corrections = Corrections(catalog)
        self.ids: set[str] = set()
        self.fingerprints: set[str] = set()
        self.by_claim: dict[str, list[Entry]] = defaultdict(list)
        for entry in catalog.all():
            self.ids.add(entry.id)
            self.fingerprints.add(entry.origin.rpartition("#")[2])
            if duplicates.stands_alone(entry):
                self.by_claim[duplicates.claim(entry.text)].append(entry)

    def saying(self, text: str) -> list[Entry]:
        return self.by_claim.get(duplicates.claim(text), [])

    def has(self, record: Record) -> bool:
        if record.fingerprint in self.fingerprints or record.fingerprint in self.ids:
            return True
        same = self.saying(record.full)
        return any(duplicates.makes_import_needless(e, curated=record.is_curated) for e in same)

    def give_id(self, record: Record) -> Record:
        """`record` with its own id if that is free, and otherwise with its fingerprint."""
        if not record.id or record.id in self.ids:
            record = record._replace(id=record.fingerprint)
        self.ids.add(record.id)
        return record

    def overtaken(self, record: Record) -> Record | None:
        """`record` as no longer current, if it repeats a claim that was corrected or forgotten."""
        for text in _statements(record):
            if old := duplicates.withdrawn_among(self.saying(text)):
                return record._replace(status=old.status)
            if newer := self.corrections.restated_by(text):
                return _superseded(record, newer.id)
        if newer := self.corrections.overtaking(record.full):
            return _superseded(record, newer.id)
        return None


def _superseded(record: Record, by: str) -> Record:
    return record._replace(status=Status.SUPERSEDED, superseded_by=(by,))


def _statements(record: Record) -> list[str]:
    """The whole text, and each line and sentence that is long enough to be a claim."""
    lines = [marks.BULLET.sub("", line.strip(), count=1) for line in record.text.split("\n")]
    values = [found.value for line in lines if (found := marks.field(line))]
    sentences = []
    for line in lines + values:
        sentences += _BETWEEN_SENTENCES.split(line)
    claims = [part for part in lines + values + sentences if part.count(" ") >= _SPACES_IN_A_CLAIM]
    return list(dict.fromkeys([record.full, record.text, *claims]))
