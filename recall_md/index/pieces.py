"""Cutting stored messages into the pieces that are indexed and found."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.model.entry import Status, Tier
from recall_md.model.hit import Hit
from recall_md.model.message import author_of
from recall_md.store import historyfile
from recall_md.store.historyfile import Stored
from recall_md.typed import NamedTuple

PIECE_BYTES = 1500
_LONGEST_PIECE = PIECE_BYTES * 1.3  # a cut would leave a scrap


class Piece(NamedTuple):
    """A message, or part of a long one."""

    row: int
    id: str  # the message's, with `-2` and so on for later pieces
    kind: str
    time: float
    start: int
    length: int
    line: int
    detail: str
    undone: bool

    @property
    def message(self) -> str:
        """The id of the message."""
        return self.id.partition("-")[0]

    def as_hit(self, text: str, path: str, line: int, session: str) -> Hit:
        text = text.strip("\n")
        return Hit(
            self.id,
            Tier.HISTORY,
            text,
            path,
            line,
            self.time,
            self.kind,
            session=session,
            author=author_of(self.kind, self.detail),
            detail=self.detail,
            status=Status.UNDONE if self.undone else Status.ACTIVE,
        )


def split(stored: Stored) -> Iterator[tuple[Piece, str]]:
    """A message in pieces that are short enough to be a hit. They have no row number yet."""
    message, raw = stored.message, stored.raw
    start = 0
    line = stored.line
    count = 1
    while start < len(raw):
        end = len(raw)
        if end - start > _LONGEST_PIECE:
            end = _cut(raw, start)
        length = end - start
        id = message.id if count == 1 else f"{message.id}-{count}"
        text = message.text if length == len(raw) else historyfile.text_of(raw[start:end])
        place = stored.start + start, length, line
        yield (
            Piece(0, id, message.kind, int(message.time), *place, message.detail, message.undone),
            text,
        )
        line += raw.count(b"\n", start, end)
        start = end
        count += 1


def _cut(raw: bytes, start: int) -> int:
    """Where the piece from `start` ends: between paragraphs, or else lines, words or letters."""
    earliest = start + PIECE_BYTES // 2
    end = start + PIECE_BYTES
    for gap in (b"\n\n", b"\n", b" "):
        found = raw.rfind(gap, earliest, end)
        if found >= 0:
            end = found + 1
            break
    while 0x80 <= raw[end] < 0xC0 and end > earliest:  # inside a character
        end -= 1
    return end
