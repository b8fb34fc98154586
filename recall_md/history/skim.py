"""What capture needs of a history file when it has no cursor, without parsing all of a huge one."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from pathlib import Path

from recall_md.history.state import CONVERSATION, State
from recall_md.store import historyfile
from recall_md.store.historyfile import MESSAGE_START

_END_BYTES = 2 * 1024 * 1024
# It starts with a literal, which is found many times faster than the start of a line.
_HEADING = rb"\n## ([a-z]+)(?: \(([^\n()]*)\))? \xc2\xb7 \d{4}-[\d:T+.Z -]+ \^([a-z0-9]+)"


def ids(path: Path) -> set[str]:
    return {id.decode() for _, _, id in _headings(path)}


def details(path: Path) -> list[str]:
    """The details of the messages that have one."""
    return [historyfile.read_detail(detail)[0] for _, detail, _ in _headings(path) if detail]


def state(path: Path) -> State:
    """A session's state. That of a huge one is made from its start and its end."""
    if not path.exists():
        return State()
    ends = _both_ends(path)
    if not ends:
        return State.of(historyfile.messages(path))
    found = State.of(stored.message for stored in historyfile.parse(io.BytesIO(ends)))
    counted = {kind.encode() for kind in CONVERSATION}
    found.count = sum(1 for kind, _, _ in _headings(path) if kind in counted)
    return found


def _both_ends(path: Path) -> bytes:
    """The whole messages at each end of a huge file; nothing if all of it has to be read."""
    if path.stat().st_size < 3 * _END_BYTES:
        return b""
    with historyfile.opened(path) as (_, body):
        start, _, _ = body.read(_END_BYTES).rpartition(MESSAGE_START)
        body.seek(-_END_BYTES, io.SEEK_END)
        _, heading, end = body.read().partition(MESSAGE_START)
    if not start or not heading:  # a single message is longer than what was read
        return b""
    return start + heading + end


def _headings(path: Path) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The kind, detail and id of each message; none if there is no such file."""
    if not path.exists():
        return
    with historyfile.opened(path) as (_, body):
        while chunk := body.read(1 << 20) + body.readline():
            yield from re.findall(_HEADING, b"\n" + chunk)
