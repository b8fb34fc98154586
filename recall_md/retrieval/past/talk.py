"""What was said in an exchange, less the work that was done in it."""

from __future__ import annotations

from collections.abc import Iterable

from recall_md.history import authors
from recall_md.index import outline
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, HistoryIndex
from recall_md.index.outline import Part
from recall_md.model.message import Message, MessageKind
from recall_md.typed import NamedTuple

_MOST_ANSWERS = 6  # pieces, from the end of an exchange
_MOST_REPLIES = 2
_MOST_LOOKS = 2  # commands and reports


class Line(NamedTuple):
    """A piece of a message."""

    row: int
    id: str
    kind: str
    time: float
    text: str


class Dialog(NamedTuple):
    question: str  # the agent's; empty if the person was turning down a call or a plan
    reply: Line


class Talk(NamedTuple):
    start: int  # its first row
    end: int  # that of the next
    attended: bool  # if not, a script wrote the prompt
    has_work: bool  # more than a look around
    opening: Line | None  # a prompt, a paste or a plan
    dialogs: list[Dialog]
    answers: list[Line]

    @property
    def session(self) -> int:
        return self.start >> FILE_SHIFT

    @property
    def lines(self) -> list[Line]:
        opening = [self.opening] if self.opening else []
        return sorted([*opening, *(dialog.reply for dialog in self.dialogs), *self.answers])

    @property
    def id(self) -> str:
        return self.lines[0].id

    @property
    def time(self) -> float:
        return self.lines[0].time

    @property
    def typed(self) -> str:
        """Its prompt, unless that was pasted or carried over."""
        return self.opening.text if self.opening and self.opening.kind == MessageKind.USER else ""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def read(index: HistoryIndex, row: int) -> Talk | None:
    """The exchange of `row`. None if nothing was said in it, or it was taken back."""
    shape = index.outline_of(row >> FILE_SHIFT)
    place = row & PLACE_MASK
    begins = outline.exchange_start(shape, place)
    exchange = shape[begins : outline.exchange_end(shape, place)]
    start = row - place + begins

    def rows_of(*parts: Part) -> list[int]:
        return [start + at for at, part in enumerate(exchange) if part in parts]

    replies = rows_of(Part.REPLY)[-_MOST_REPLIES:]
    answers = (rows_of(*outline.ANSWERS) or rows_of(Part.REMARK))[-_MOST_ANSWERS:]
    if row not in answers and exchange[row - start :][:1] in outline.SUBSTANTIAL:
        answers = sorted([row, *answers])
    questions = [each for each in rows_of(Part.QUESTION) if each + 1 in replies]
    lines = lines_of(index, [*rows_of(Part.PROMPT), *questions, *replies, *answers])
    if not lines:
        return None

    dialogs = []
    for reply in replies:
        if reply in lines:
            was_asked = reply - 1 in questions and reply - 1 in lines
            dialogs.append(Dialog(lines[reply - 1].text if was_asked else "", lines[reply]))
    opening = lines.get(start) if exchange.startswith(Part.PROMPT) else None
    attended = index.numbered([row >> FILE_SHIFT])[row >> FILE_SHIFT].header.attended
    has_work = len(rows_of(Part.COMMAND, Part.REPORT)) > _MOST_LOOKS or any(
        piece.kind != MessageKind.READ for piece in index.pieces(rows_of(Part.FILE, Part.COMMIT))
    )
    found = [lines[each] for each in answers if each in lines]
    return Talk(start, start + len(exchange), attended, has_work, opening, dialogs, found)


def lines_of(index: HistoryIndex, rows: Iterable[int]) -> dict[int, Line]:
    found = {}
    for piece, file, text, _ in index.read(list(rows)):
        kind = piece.kind
        if kind == MessageKind.USER and file.header.reading < authors.TOLD_APART_SINCE:
            parts = authors.split(Message(piece.message, kind, piece.time, index.whole(piece)))
            if not parts:
                continue
            kind, text = parts[0].kind, parts[0].text
        found[piece.row] = Line(piece.row, piece.message, kind, piece.time, text.strip())
    return found
