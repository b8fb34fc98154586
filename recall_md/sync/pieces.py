"""A file as the pieces that merge: entries of a list, fields of an entry, messages."""

from __future__ import annotations

import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from recall_md.history.state import State
from recall_md.model.message import Message
from recall_md.store import header, historyfile, layout, listfile
from recall_md.store.files import Json
from recall_md.text import clock, encoding

Files = dict[str, bytes]


class Piece(NamedTuple):
    text: str
    id: str = ""
    time: float = 0
    gap: str = ""  # the blank lines above it


Pieces = dict[str, Piece]


def form(name: str, content: bytes, history: bool) -> str:
    """`history`, `note` for a log, `item` for a page, or `file` for an entry."""
    if history:
        return "history"
    found = layout.place(Path("m"), f"m/{name}").form
    return "file" if found == "item" and "field id" in of_entry(content) else found


def of_list(content: bytes, log: bool) -> Pieces:
    """Each entry, and each line between entries, by what identifies it."""
    lines = (text := encoding.decode(content)).split("\n")
    entries = {entry.line - 1: entry for entry in listfile.parse(text, log=log).in_order()}
    found: Pieces = {}
    seen: Counter[str] = Counter()
    position, gap, time, listed = 0, "", -1.0, False
    while position < len(lines):
        entry = entries.get(position)
        end = entry.end if entry else position + 1
        block, position = "\n".join(lines[position:end]), end
        if not block.strip():
            gap += "\n"
            continue
        id, time = (entry.id, entry.time or time) if entry else ("", time)
        # A note and the marks on it share an id.
        key = f"^{id} {entry.tag} {entry.time}" if entry and id else block.strip()
        seen[key] += 1
        if is_bullet(block) and not listed:  # this gap belongs to the list, not its first entry
            gap = ""
        listed = is_bullet(block)
        found[f"{key} {seen[key]}"], gap = Piece(block, id, time, gap), ""
    return found


def is_bullet(text: str) -> bool:
    return bool(re.match(r"\s*([-*+]|\d+[.)]) ", text))


def of_entry(content: bytes) -> Pieces:
    """Each field of the frontmatter, and the body."""
    lines = encoding.decode(content).split("\n")
    start, end = header.find(lines) or (-1, -1)
    block = "\n".join(lines[start + 1 : max(end, 0)])
    fields = re.split(r"\n(?=[^\s-])", block) if block else []
    found = {f"field {field.partition(':')[0]}": Piece(field) for field in fields}
    return found | {"body": Piece("\n".join(lines[end + 1 :]))}


def as_entry(pieces: Pieces) -> bytes:
    fields = "".join(piece.text + "\n" for key, piece in pieces.items() if key != "body")
    return (f"---\n{fields}---\n" * bool(fields) + pieces["body"].text).encode()


def of_history(content: bytes) -> tuple[Json, list[Message]]:
    data = encoding.decode(content).lstrip().encode()
    head = re.match(rb"(?s)---\n.*?\n---\n", data)
    about = historyfile.parse_header(head[0]) if head else {}
    return about, [stored.message for stored in historyfile.parse(io.BytesIO(data))]


def as_history(about: Json, messages: list[Message]) -> bytes:
    """A history file whose frontmatter sums up these messages."""
    state = State.of(messages)
    about = about | {"started": clock.iso(state.started), "ended": clock.iso(state.ended)}
    about |= {"messages": state.count, "files": sorted(state.files()), "tags": state.tags()}
    return (historyfile.render_header(about) + "".join(map(historyfile.render, messages))).encode()
