"""A log or a page as the pieces that merge: its entries, and the lines between them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from recall_md.model.entry import Entry
from recall_md.model.log import LogEvent
from recall_md.store import listfile
from recall_md.text import encoding
from recall_md.typed import NamedTuple

_BEFORE_MIDNIGHT = -1.0  # so that a log's title stays on top


class Piece(NamedTuple):
    text: str
    id: str
    time: float  # where it sorts in a log
    gap: str  # the blank lines above it


Pieces = dict[str, Piece]  # by a key that another version of the same piece has too


class _Block(NamedTuple):
    text: str
    blank_lines_above: int
    parsed: Entry | LogEvent | None


def parse(content: bytes, *, log: bool) -> Pieces:
    pieces: Pieces = {}
    seen: Counter[str] = Counter()
    latest_about: dict[str, float] = {}
    time = _BEFORE_MIDNIGHT
    in_list = False
    for block in _blocks(encoding.decode(content), log):
        id = ""
        if block.parsed:
            id = block.parsed.id
            time = block.parsed.time or time  # without one, it goes with the line above
            # The lines about an entry stay in the order of their writing, whatever the clock said.
            about = [id, *block.parsed.supersedes] if id else []
            time = max([time, *(latest_about.get(each, time) for each in about)])
            latest_about |= dict.fromkeys(about, time)

        # The gap above a list belongs to the list, and not to whichever entry comes first.
        opens_list = _is_bullet(block.text) and not in_list
        gap = "" if opens_list else "\n" * block.blank_lines_above
        in_list = _is_bullet(block.text)

        key = _key(block)
        seen[key] += 1  # one minute can hold a mark, its undoing, and the same mark again
        pieces[f"{key} {seen[key]}"] = Piece(block.text, id, time, gap)
    return pieces


def render(pieces: Iterable[Piece], *, log: bool) -> bytes:
    if log:
        pieces = sorted(pieces, key=lambda piece: piece.time)
    text = ""
    in_list = False
    for piece in pieces:
        continues_list = in_list and _is_bullet(piece.text)
        if piece.gap:
            text += piece.gap
        elif text and not continues_list and not _is_markup(piece, text):
            text += "\n"  # or a paragraph would run into a new neighbour
        text += piece.text + "\n"
        in_list = _is_bullet(piece.text)
    return text.encode()


def _blocks(text: str, log: bool) -> Iterator[_Block]:
    lines = text.split("\n")
    by_start = {each.line - 1: each for each in listfile.parse(text, log=log).in_order()}
    start = 0
    blank_lines = 0
    while start < len(lines):
        parsed = by_start.get(start)
        end = parsed.end if parsed else start + 1
        block = "\n".join(lines[start:end])
        if block.strip():
            yield _Block(block, blank_lines, parsed)
            blank_lines = 0
        else:
            blank_lines += 1
        start = end


def _key(block: _Block) -> str:
    """What identifies a block. A note and the marks on it share an id, so that is not enough."""
    line = block.parsed
    if not line or not line.id:
        return block.text.strip()
    undoes = line.undoes if isinstance(line, LogEvent) else ""
    return f"^{line.id} {line.tag} {undoes} {line.time} {line.logged}"


def _is_bullet(text: str) -> bool:
    return bool(re.match(r"\s*([-*+]|\d+[.)]) ", text))


def _is_markup(piece: Piece, above: str) -> bool:
    """Whether this line belongs to frontmatter, a comment or an underlined title above it."""
    in_header = above.startswith("---\n") and "\n---\n" not in above
    in_comment = above.rfind("<!--") > above.rfind("-->")
    return in_header or in_comment or piece.text.startswith(("---", "==="))
