"""A whole transcript as it is read today, and which stored message each of its messages is."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from recall_md.history import transcript
from recall_md.history.amendments import NoAnswer, mark_of
from recall_md.history.reader import Memo, Reader, ReaderFor
from recall_md.model.message import EARLY, Message, MessageKind
from recall_md.typed import NamedTuple


class Fresh(NamedTuple):
    messages: list[Message]  # with their prompts whole
    no_answers: list[NoAnswer]
    host: str
    memo: Memo  # of the first transcript


def read(sources: list[Path], reader_for: ReaderFor) -> Fresh:
    """One session's transcripts, the oldest first. Codex begins another at each rewind."""
    readers: list[Reader] = []
    messages: list[Message] = []
    no_answers: list[NoAnswer] = []
    for source in sources:
        for first_record in transcript.opening(source):
            readers.append(reader_for("", first_record)(Memo({}), source))
            for reading in readers[-1].read_all():
                if isinstance(reading, Message):
                    messages.append(reading._replace(time=reading.time or source.stat().st_mtime))
                elif isinstance(reading, NoAnswer):
                    no_answers.append(reading)
                else:
                    messages = reading.applied_to(messages)
    if not readers:
        return Fresh([], [], "", Memo({}))

    once: dict[str, Message] = {}  # the host may write an old record again
    for message in messages:
        once.setdefault(message.id, message)
    return Fresh(list(once.values()), no_answers, readers[0].HOST, readers[0].memo)


def pair(fresh: list[Message], stored: list[Message]) -> dict[str, Message]:
    """The stored message for each fresh id that has one.

    Most have the same id. But an answer that a hook has stored has an id of its own, and an id
    changes with the text, as when a later release redacts more of it.
    """
    fresh_ids = {message.id for message in fresh}
    pairs: dict[str, Message] = {}
    others: dict[object, list[Message]] = defaultdict(list)
    for message in stored:
        if message.id in fresh_ids:
            pairs.setdefault(message.id, message)
        elif message.detail.startswith(EARLY):
            others[message.detail].append(message)
        else:
            others[_slot(message)].append(message)

    for message in fresh:
        if message.id in pairs:
            continue
        alike = others[_slot(message)]
        if not alike and message.kind == MessageKind.ASSISTANT:
            alike = others[EARLY + mark_of(message.text)]
        if alike:
            pairs[message.id] = alike.pop(0)
    return pairs


def _slot(message: Message) -> tuple[str, int]:
    """A file's times are in whole seconds."""
    return "prompt" if message.is_a_prompt else message.kind, int(message.time)
