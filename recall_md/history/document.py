"""A whole history file in memory, for when what it already holds has to change."""

from __future__ import annotations

import io
import re
from pathlib import Path

from recall_md.history.state import State
from recall_md.model.message import Message
from recall_md.store import files, historyfile
from recall_md.store.files import Json
from recall_md.typed import NamedTuple


class Document(NamedTuple):
    frontmatter: Json
    preamble: str  # what a person may have written above the first message
    messages: list[Message]

    @classmethod
    def load(cls, path: Path) -> Document:
        """An empty one if there is no such file."""
        return cls.parse(files.read(path))

    @classmethod
    def parse(cls, text: str) -> Document:
        data = text.lstrip().encode()
        head = re.match(rb"(?s)---\n.*?\n---\n", data)
        frontmatter = historyfile.parse_header(head[0]) if head else {}
        body = data[head.end() :] if head else data
        stored = list(historyfile.parse(io.BytesIO(body)))
        preamble = body
        if stored:
            preamble = body[: body.rfind(b"## ", 0, stored[0].start)].removesuffix(b"\n")
        return cls(frontmatter, preamble.decode(), [each.message for each in stored])

    def body(self) -> str:
        return self.preamble + "".join(map(historyfile.render, self.messages))

    def render(self) -> str:
        """With frontmatter that tells only of its own messages."""
        state = State.of(self.messages)
        summary = {"files": sorted(state.files()), "tags": state.tags()}
        return historyfile.render_header(self.frontmatter | summary) + self.body()
