"""A session's steps, from its host's transcripts. These have what history does not keep: the
contents of edits, the branch at each call, and the calls of subagents."""

from __future__ import annotations

import heapq
import os
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from recall_md.history import transcript
from recall_md.model.step import Step, StepKind
from recall_md.store.files import Json
from recall_md.typed import Protocol

_FIRST_LOOK = 128 * 1024  # bytes, from the end
_GROWTH = 8
_SECONDS_TO_CATCH_UP = 1.0  # a host is usually a tenth of this behind
_SECONDS_BETWEEN_LOOKS = 0.02
_MOST_AT_ONCE = 32  # calls in one message


class StepReader(Protocol):
    """A module with these functions."""

    def read(self, records: Iterable[Json], agent: str) -> list[Step]:
        """The steps in a transcript of `agent`'s, in order.

        The records may start anywhere. The steps are then the last of those in the whole.
        """

    def subagents(self, main: Path) -> dict[str, Path]:
        """The transcripts of a session's subagents, by their ids."""


def in_order(reader: StepReader, main: Path) -> list[Step]:
    sources = {"": main} | reader.subagents(main)
    each = [reader.read(transcript.records(path), agent) for agent, path in sources.items()]
    return list(heapq.merge(*each, key=lambda step: step.time))


def latest_first(reader: StepReader, main: Path, own: dict[str, Path]) -> Iterator[Step]:
    """A transcript may be of any size, and is read only as far back as the caller goes.

    `own` has the transcript of the subagent that asks, if its host has named one.
    """
    sources = {"": main} | reader.subagents(main) | own
    each = [_backwards(reader, path, agent) for agent, path in reversed(sources.items())]
    return heapq.merge(*each, key=lambda step: step.time, reverse=True)


def wait_for(reader: StepReader, main: Path, agent: str, call: str, made: float) -> None:
    """Until the transcript tells how a call ended, which was `made` at that time.

    A host may write in batches. A call that follows another at once, as the second in a message
    does, would otherwise be judged without it.
    """
    deadline = time.monotonic() + _SECONDS_TO_CATCH_UP
    while time.monotonic() < deadline:
        step = _recent(reader, main, agent, call)
        if step and step.outcome is not None:
            return
        if not step and time.time() > made + _SECONDS_TO_CATCH_UP:
            return  # it would be there by now
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _recent(reader: StepReader, main: Path, agent: str, call: str) -> Step | None:
    path = reader.subagents(main).get(agent) if agent else main
    for step in islice(_backwards(reader, path, agent), _MOST_AT_ONCE) if path else ():
        if step.id == call:
            return step
        if step.kind is StepKind.PROMPT:
            break
    return None


def _backwards(reader: StepReader, path: Path, agent: str) -> Iterator[Step]:
    if not path.is_file():  # not yet; or never, as the person keeps the session off the disk
        return
    size = os.path.getsize(path)  # what is added from now on would shift the count
    given, length = 0, _FIRST_LOOK
    while True:
        start = max(size - length, 0)
        with transcript.opened(path) as source:
            source.offset = start  # in the middle of a line, which is skipped
            is_packed = path.suffix == transcript.COMPRESSED
            steps = reader.read(source.records(sys.maxsize if is_packed else size - start), agent)
        yield from reversed(steps[: max(len(steps) - given, 0)])
        if not start:
            return
        given, length = max(given, len(steps)), length * _GROWTH
