"""A hit in its exchange: with the prompt that led to it, and the answer that came of it."""

from __future__ import annotations

from recall_md.history import authors
from recall_md.index import outline
from recall_md.index.base import Scores
from recall_md.index.history import FILE_SHIFT, PLACE_MASK, HistoryIndex
from recall_md.index.outline import SUBSTANTIAL, Part
from recall_md.index.pieces import Piece
from recall_md.model.hit import Hit, Passage
from recall_md.model.message import Message, MessageKind, Reply
from recall_md.text import words

_NO_PROMPT = 0.6  # what is left of the score of a text that the index took for a prompt
_SHOWN_WHOLE = 140  # characters of an answer that always find room below the person's words
_OPENS = (Part.PROMPT, Part.UNDONE_PROMPT)


def in_its_exchange(hit: Hit, row: int, index: HistoryIndex, query: str, own: Scores) -> Hit:
    """`own` has the scores of the rows that match."""
    shape = index.outline_of(row >> FILE_SHIFT)
    place = row & PLACE_MASK
    if place >= len(shape) or hit.kind == MessageKind.TITLE:
        return hit
    first_row = row - place
    start = outline.exchange_start(shape, place)
    exchange = shape[start : outline.exchange_end(shape, place)]

    opening = first_row + start if shape[start] in _OPENS else None
    question = row - 1 if hit.detail == Reply.ANSWERING else None
    answer = _answer(exchange, first_row + start, row, own)
    typed = row if hit.kind == MessageKind.USER else None

    wanted = [each for each in (opening, question, answer, typed) if each is not None]
    for piece, file, text, _ in index.read(wanted):
        passage = Passage(piece.id, piece.kind, text.strip("\n"))
        if piece.kind == MessageKind.USER and file.header.reading < authors.TOLD_APART_SINCE:
            parts = _parts(piece, index)
            if piece.row == typed:
                hit = by_its_author(hit, parts, query)
            passage = opening_among(parts, passage)
        if piece.row == opening:
            hit = hit._replace(opening=passage)
        elif piece.row == question and piece.kind == MessageKind.QUESTION:
            hit = hit._replace(question=passage.text)
        elif piece.row == answer:
            hit = hit._replace(answer=passage)
    if outline.is_only_talk(exchange) and (other := hit.answer or hit.opening):
        hit = hit._replace(twin=other.id)
    elif hit.detail in (*Reply,) and hit.answer and len(hit.answer.text) <= _SHOWN_WHOLE:
        hit = hit._replace(twin=hit.answer.id)
    return hit


def _answer(exchange: str, start: int, row: int, own: Scores) -> int | None:
    """What the agent went on to say after `row`: the best match, or else the outcome."""
    if exchange[row - start] in (Part.UNDONE_PROMPT, Part.UNDONE):
        return None
    later = range(row + 1, start + len(exchange))
    matching = [each for each in later if each in own and exchange[each - start] in SUBSTANTIAL]
    if matching:
        return max(matching, key=own.__getitem__)
    place = outline.main_answer(exchange, row - start + 1)
    return start + place if place else None


def by_its_author(hit: Hit, parts: list[Message], query: str) -> Hit:
    """A hit in a prompt that release 0.1 stored whole, as the part of it that matches."""
    if not parts:  # it holds only a teammate's signals
        parts = [Message(hit.id, MessageKind.TEAMMATE, hit.time, hit.text)]
    wanted = words.subjects(query) & words.subjects(hit.text)
    part = max(parts, key=lambda part: len(wanted & words.subjects(part.text)))
    text = part.text if len(part.text) < len(hit.text) else hit.text
    score = hit.score * (1 if part.kind in (MessageKind.USER, MessageKind.PLAN) else _NO_PROMPT)
    return hit._replace(
        kind=part.kind, author=part.author, detail=part.detail, text=text, score=score
    )


def opening_among(parts: list[Message], stored: Passage) -> Passage:
    """What opens the exchange, of a prompt that may have been stored whole."""
    if not parts:
        return Passage(stored.id, MessageKind.TEAMMATE, "")
    return Passage(stored.id, parts[0].kind, parts[0].text[: len(stored.text)])


def _parts(piece: Piece, index: HistoryIndex) -> list[Message]:
    whole = index.whole(piece)
    return authors.split(Message(piece.message, piece.kind, piece.time, whole, piece.detail))
