"""Cutting a record that is over the limit of a note into several, with no word lost."""

from __future__ import annotations

from recall_md.importers.record import Record
from recall_md.memory.gate import MAX_NOTE_BYTES

_LONGEST_TITLE = 1000
_BREAKS = ("\n\n", "\n", ". ", "。", " ")  # the best first


def of(record: Record) -> list[Record]:
    """`record` in parts that each fit. The first keeps its id."""
    if len(record.title) > _LONGEST_TITLE:
        record = record._replace(text=f"{record.title}\n\n{record.text}", title="")
    if len(record.subject) > _LONGEST_TITLE:
        record = record._replace(text=record.full, subject="")
    room = MAX_NOTE_BYTES - len(record.subject.encode()) - len(": ")
    pieces: list[Record] = []
    for text in _split(record.text, room):
        pieces.append(record._replace(text=text, id="" if pieces else record.id))
    return pieces


def _split(text: str, room: int) -> list[str]:
    parts = []
    start = 0
    while start < len(text):
        head = text[start : start + room].encode()[:room].decode(errors="ignore")
        if start + len(head) < len(text):
            head = _up_to_a_break(head)
        start += len(head)
        if head.strip():
            parts.append(head.strip())
    return parts


def _up_to_a_break(text: str) -> str:
    """Cut at the best break that leaves a piece of a fair size."""
    for gap in _BREAKS:
        end = text.rfind(gap) + len(gap)
        if end > len(text) // 4:
            return text[:end]
    return text
