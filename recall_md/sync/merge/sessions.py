"""Merging the history of one session, message by message."""

from __future__ import annotations

import io
import re

from recall_md.history.state import State
from recall_md.model.message import Message
from recall_md.store import historyfile
from recall_md.store.files import Json
from recall_md.sync.sides import Sides, choose
from recall_md.text import clock, encoding, ids
from recall_md.typed import NamedTuple


class Session(NamedTuple):
    frontmatter: Json  # untyped, as the keys of a newer release have to pass through
    messages: list[Message]

    def render(self) -> bytes:
        """A history file whose frontmatter sums up these messages."""
        state = State.of(self.messages)
        summary = {
            "started": clock.iso(state.started),
            "ended": clock.iso(state.ended),
            "messages": state.count,
            "files": sorted(state.files()),
            "tags": state.tags(),
        }
        head = historyfile.render_header(self.frontmatter | summary)
        return (head + "".join(map(historyfile.render, self.messages))).encode()


def parse(content: bytes) -> Session:
    data = encoding.decode(content).lstrip().encode()
    head = re.match(rb"(?s)---\n.*?\n---\n", data)
    frontmatter = historyfile.parse_header(head[0]) if head else {}
    messages = [stored.message for stored in historyfile.parse(io.BytesIO(data))]
    return Session(frontmatter, messages)


def merge(contents: Sides[bytes]) -> bytes:
    sides = contents.map(parse)
    choice = choose(sides.map(_by_id))
    merged = choice.winners
    for message in sides.ours.messages:
        if message.id in choice.contested and merged[message.id].text != message.text:
            id = ids.derive(message.id, message.text, length=10)
            merged[id] = message._replace(id=id)
    messages = sorted(merged.values(), key=lambda message: message.time)
    return Session(_frontmatter(sides.ours, sides.theirs), messages).render()


def _by_id(session: Session) -> dict[str, Message]:
    return {message.id: message for message in session.messages}


def _frontmatter(ours: Session, theirs: Session) -> Json:
    """The side that has seen more of the session knows better."""
    if len(ours.messages) > len(theirs.messages):
        return theirs.frontmatter | ours.frontmatter
    return ours.frontmatter | theirs.frontmatter
