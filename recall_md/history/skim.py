"""What capture needs of a history file when it has no cursor, without parsing all of a huge one."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from pathlib import Path

from recall_md.history.state import State
from recall_md.store import historyfile

_END_BYTES = 2 * 1024 * 1024
# It starts with a literal, which is found many times faster than the start of a line.
_HEADING = rb"\n## ([a-z]+)(?: \(([^\n()]*)\))? \xc2\xb7 \d{4}-[\d:T+.Z -]+ \^([a-z0-9]+)"


def headings(path: Path) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The kind, detail and id of each message; none if there is no such file."""
    if path.exists():
        with historyfile.opened(path) as (_, body):
            while chunk := body.read(1 << 20) + body.readline():
                yield from re.findall(_HEADING, b"\n" + chunk)


def state(path: Path) -> State:
    """A session's state. That of a huge one is made from its start and its end."""
    if not path.exists():
        return State()
    if path.stat().st_size < 3 * _END_BYTES:
        return State.of(historyfile.messages(path))
    with historyfile.opened(path) as (_, body):
        start = body.read(_END_BYTES).rpartition(b"\n## ")[0]
        body.seek(-_END_BYTES, io.SEEK_END)
        _, heading, end = body.read().partition(b"\n## ")
    if not (start and heading):  # a single message is longer than what was read
        return State.of(historyfile.messages(path))
    ends = historyfile.parse(io.BytesIO(start + heading + end))
    found = State.of(stored.message for stored in ends)
    found.count = sum(kind in (b"user", b"assistant") for kind, _, _ in headings(path))
    return found
