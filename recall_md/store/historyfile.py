"""The history file: one session's messages, word for word, under frontmatter that sums it up."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from recall_md.model.message import Message
from recall_md.store import header
from recall_md.store.files import Json
from recall_md.text import clock, encoding

_TYPES: dict[str, type] = {
    **dict.fromkeys(("session", "host", "started", "ended", "branch", "cwd", "transcript"), str),
    **dict.fromkeys(("tools", "files", "models", "tags"), list),
    "title": str,
    "attended": bool,
    "messages": int,
    "tokens": dict,
}
_HEADING = (
    rb"(?m)^## ([a-z]+)(?: \(([^\n()]*)\))? \xc2\xb7 (\d{4}-[\d:T+.Z -]+) \^([a-z0-9]+)[ \r]*$"
)
_LOOKALIKE = r"(?m)^(\\*## [a-z]+ [(·])"


class Stored(NamedTuple):
    """A message and where its text is, counted from the start of the body."""

    message: Message
    start: int
    raw: bytes
    line: int


def render(message: Message) -> str:
    detail = f" ({message.detail})" if message.detail else ""
    text = re.sub(_LOOKALIKE, r"\\\1", message.text) if "## " in message.text else message.text
    return f"\n## {message.kind}{detail} · {clock.iso(message.time)} ^{message.id}\n\n{text}\n"


def render_header(about: Json) -> str:
    """Frontmatter with JSON values, which is YAML that hooks can read without importing yaml."""
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in about.items()]
    return encoding.mend(f"---\n{''.join(lines)}---\n")


@contextmanager
def opened(path: Path | str) -> Iterator[tuple[bytes, BinaryIO]]:
    """A file's frontmatter, fences included, and a UTF-8 stream that stands at its body."""
    with open(path, "rb") as file:
        stream: BinaryIO = file
        if file.peek(4)[:4] != b"---\n":  # an editor has saved it in its own way
            stream = io.BytesIO(encoding.decode(file.read()).lstrip().encode())
        head = [stream.readline()]
        while head[0] == b"---\n" and len(head) < 5000 and (line := stream.readline()):
            head.append(line)
            if line == b"---\n":
                break
        else:
            head = []
            stream.seek(0)
        yield b"".join(head), stream


def parse_header(head: bytes) -> Json:
    """What the frontmatter says. A value of the wrong type, left by a hand edit, is dropped."""
    lines = encoding.decode(head).split("\n")[1:-2]
    try:
        about = {key: json.loads(value) for key, value in (n.split(": ", 1) for n in lines)}
    except (ValueError, RecursionError):
        about = header.salvage(lines)
        for key, value in about.items():
            with suppress(ValueError, RecursionError):
                about[key] = json.loads(value)
    return {k: v for k, v in about.items() if isinstance(v, _TYPES.get(k, object))}


def parse(stream: BinaryIO, offset: int = 0, line: int = 1) -> Iterator[Stored]:
    """The messages from where `stream` stands, which is at `offset` and `line` of the body."""
    pattern, data, more = re.compile(_HEADING), b"", True
    while more:
        chunk = stream.read(max(len(data), 1 << 20)) + stream.readline()
        data, more, used = data + chunk, bool(chunk), 0
        headings = list(pattern.finditer(data))
        # The last message of a chunk may go on in the next.
        ends = [heading.start() for heading in headings[1:]] + [len(data)] * (not more)
        for heading, end in zip(headings, ends, strict=False):
            raw = data[heading.end() : end].lstrip(b"\r\n")
            start, raw = end - len(raw), raw.rstrip(b"\r\n")
            line, used = line + data.count(b"\n", used, start), start
            kind, detail, time, id = (p.decode(errors="replace") for p in heading.groups(b""))
            message = Message(id, kind, clock.parse(time), text_of(raw), detail)
            yield Stored(message, offset + start, raw, line)
        data, offset = data[used:], offset + used


def text_of(raw: bytes) -> str:
    """Stored text as it was said."""
    text = encoding.mend(raw.decode(errors="surrogateescape"))
    return re.sub(r"(?m)^\\(?=\\*## [a-z]+ [(·])", "", text) if "\\## " in text else text


def messages(path: Path | str) -> Iterator[Message]:
    with opened(path) as (_, body):
        for stored in parse(body):
            yield stored.message


def about(path: Path | str) -> Json:
    with opened(path) as (head, _):
        return parse_header(head)


def token_counts(raw: object) -> dict[str, int]:
    """One model's tokens by kind, from frontmatter that may have been edited."""
    return {k: v for k, v in raw.items() if isinstance(v, int)} if isinstance(raw, dict) else {}
