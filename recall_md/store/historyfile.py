"""The history file: one session's messages, word for word, under frontmatter that sums it up."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recall_md.model.message import Message
from recall_md.store import header
from recall_md.store.files import Json
from recall_md.text import clock, encoding
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import BinaryIO

TokenCounts = dict[str, int]  # by kind of token

# Raise this when the readers get more out of a transcript. `import` then reads stored ones again.
READING = 2
MESSAGE_START = b"\n## "
_FENCE = b"---\n"
_MOST_HEADER_LINES = 5000
_CHUNK_BYTES = 1 << 20
_TYPES: dict[str, type] = {
    **dict.fromkeys(("session", "host", "started", "ended", "branch", "cwd", "transcript"), str),
    **dict.fromkeys(("tools", "files", "models", "tags"), list),
    **dict.fromkeys(("title", "version", "parent"), str),
    "read_as": list,
    "reading": int,
    "attended": bool,
    "messages": int,
    "tokens": dict,
}
_IF_ANY = ("title", "version", "parent", "read_as")  # keys that are not written empty
_UNDONE = "undone"  # it ends a detail
# ## kind (detail) · time ^id
_HEADING = (
    rb"(?m)^## ([a-z]+)(?: \(([^\n()]*)\))? \xc2\xb7 (\d{4}-[\d:T+.Z -]+) \^([a-z0-9]+)[ \r]*$"
)
# A line of a message that looks like a heading is stored with one more backslash before it.
_LOOKALIKE = r"(?m)^(\\*## [a-z]+ [(·])"
_ESCAPE = r"(?m)^\\(?=\\*## [a-z]+ [(·])"


class SessionHeader:
    """What the frontmatter says. Each attribute is a key, in the order in which it is written."""

    def __init__(self, said: Json) -> None:
        self.session: str = said.get("session", "")
        self.title: str = said.get("title", "")
        self.host: str = said.get("host", "")
        self.version: str = said.get("version", "")  # the host's
        self.started: str = said.get("started", "")
        self.ended: str = said.get("ended", "")
        self.branch: str = said.get("branch", "")
        self.cwd: str = said.get("cwd", "")
        self.attended: bool = said.get("attended", True)
        self.forked: bool = said.get("forked", False)
        self.parent: str = said.get("parent", "")  # of a fork, if its host says
        self.messages: int = said.get("messages", 0)
        # A hand edit may have put anything inside these five.
        self.tools: list[str] = said.get("tools", [])
        self.files: list[str] = said.get("files", [])
        self.models: list[str] = said.get("models", [])
        self.tokens: dict[str, object] = said.get("tokens", {})
        self.tags: list[str] = said.get("tags", [])
        self.transcript: str = said.get("transcript", "")
        self.reading: int = said.get("reading", 1)  # the `READING` of the release that began it
        # The ids that the transcript now gives to messages which are stored under older ones.
        self.read_as: list[str] = said.get("read_as", [])

    def tokens_of(self, model: str) -> TokenCounts:
        counts = self.tokens.get(model)
        if not isinstance(counts, dict):
            return {}
        return {kind: count for kind, count in counts.items() if isinstance(count, int)}

    def render(self, before: Json | None = None) -> str:
        """With those keys of `before` that are not ours."""
        said = {key: value for key, value in vars(self).items() if value or key not in _IF_ANY}
        for key, value in (before or {}).items():
            if key not in vars(self):
                said[key] = value
        return render_header(said)


class Stored(NamedTuple):
    """A message and where its text is, counted from the start of the body."""

    message: Message
    start: int
    raw: bytes
    line: int


def render(message: Message) -> str:
    detail = message.detail
    if message.undone:
        detail = f"{detail}, {_UNDONE}" if detail else _UNDONE
    detail = f" ({detail})" if detail else ""
    text = message.text
    if "## " in text:
        text = re.sub(_LOOKALIKE, r"\\\1", text)
    return f"\n## {message.kind}{detail} · {clock.iso(message.time)} ^{message.id}\n\n{text}\n"


def render_header(said: Json) -> str:
    """Frontmatter with JSON values, which is YAML that hooks can read without importing yaml."""
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in said.items()]
    return encoding.mend(f"---\n{''.join(lines)}---\n")


@contextmanager
def opened(path: Path | str) -> Iterator[tuple[bytes, BinaryIO]]:
    """A file's frontmatter, fences included, and a UTF-8 stream that stands at its body."""
    with open(path, "rb") as file:
        stream: BinaryIO = file
        if not file.peek(len(_FENCE)).startswith(_FENCE):  # an editor has saved it in its own way
            stream = io.BytesIO(encoding.decode(file.read()).lstrip().encode())
        yield _read_head(stream), stream


def _read_head(stream: BinaryIO) -> bytes:
    if stream.readline() == _FENCE:
        lines = [_FENCE]
        while len(lines) < _MOST_HEADER_LINES and (line := stream.readline()):
            lines.append(line)
            if line == _FENCE:
                return b"".join(lines)
    stream.seek(0)  # it is all body
    return b""


def parse_header(head: bytes) -> Json:
    """All that the frontmatter says, keys that we do not know included.

    A value of the wrong type, left by a hand edit, is dropped.
    """
    lines = encoding.decode(head).split("\n")[1:-2]
    try:
        said = _parse_as_written(lines)
    except (ValueError, RecursionError):
        said = _parse_as_edited(lines)
    return {key: value for key, value in said.items() if isinstance(value, _TYPES.get(key, object))}


def _parse_as_written(lines: list[str]) -> Json:
    said = {}
    for line in lines:
        key, value = line.split(": ", 1)
        said[key] = json.loads(value)
    return said


def _parse_as_edited(lines: list[str]) -> Json:
    said = header.salvage(lines)
    for key, value in said.items():
        with suppress(ValueError, RecursionError):
            said[key] = json.loads(value)
    return said


def parse(stream: BinaryIO, offset: int = 0, line: int = 1) -> Iterator[Stored]:
    """The messages from where `stream` stands, which is at `offset` and `line` of the body."""
    pattern = re.compile(_HEADING)
    data = b""
    at_end = False
    while not at_end:
        # Doubling keeps the work linear when one message is longer than a chunk.
        chunk = stream.read(max(len(data), _CHUNK_BYTES)) + stream.readline()
        at_end = not chunk
        data += chunk
        headings = list(pattern.finditer(data))
        ends = [heading.start() for heading in headings[1:]]
        if at_end:  # until then, the last message may go on in the next chunk
            ends.append(len(data))

        used = 0
        for heading, end in zip(headings, ends, strict=False):
            raw = data[heading.end() : end].lstrip(b"\r\n")
            start = end - len(raw)
            raw = raw.rstrip(b"\r\n")
            line += data.count(b"\n", used, start)
            used = start
            yield Stored(_message(heading, raw), offset + start, raw, line)
        data = data[used:]
        offset += used


def _message(heading: re.Match[bytes], raw: bytes) -> Message:
    kind, detail, time, id = heading.groups(b"")
    moment = clock.parse(time.decode())
    return Message(id.decode(), kind.decode(), moment, text_of(raw), *read_detail(detail))


def read_detail(raw: bytes) -> tuple[str, bool]:
    """What stands in a heading's brackets: the message's detail, and whether it is undone."""
    detail = raw.decode(errors="replace")
    if detail.endswith(_UNDONE):
        return detail.removesuffix(_UNDONE).rstrip(", "), True
    return detail, False


def text_of(raw: bytes) -> str:
    """Stored text as it was said."""
    text = encoding.mend(raw.decode(errors="surrogateescape"))
    if "\\## " in text:
        return re.sub(_ESCAPE, "", text)
    return text


def messages(path: Path | str) -> Iterator[Message]:
    with opened(path) as (_, body):
        for stored in parse(body):
            yield stored.message


def frontmatter(path: Path | str) -> Json:
    with opened(path) as (head, _):
        return parse_header(head)


def header_of(path: Path | str) -> SessionHeader:
    return SessionHeader(frontmatter(path))
