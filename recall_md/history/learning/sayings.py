"""All that the person has said in a project, each with what the agent had just done."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from recall_md.history import authors
from recall_md.history.prompts import Intent, Prompt, is_a_rule
from recall_md.model.message import Author, Message, MessageKind, Reply
from recall_md.store import files, historyfile
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

_NOT_WORTH_TELLING = (MessageKind.READ, MessageKind.TASKS)


class Conversation(NamedTuple):
    session: str
    messages: list[Message]
    attended: bool

    @property
    def was_run_by_a_program(self) -> bool:
        """An app that drives the host looks like a script too, but there the person replies."""
        return not self.attended and sum(message.is_a_prompt for message in self.messages) < 2


class Saying(NamedTuple):
    message: Message
    session: str
    after: Message | None  # the agent's last word or deed


def wording(message: Message) -> str:
    """What its copies have in common."""
    return " ".join(message.text.casefold().split()).rstrip(".!")


def conversations(project: Project, messages: int | None = None) -> Iterator[Conversation]:
    """The most recently stored first, each whole or up to so many `messages`."""
    for path in sorted(files.walk(project.history), key=files.modified, reverse=True):
        with suppress(FileNotFoundError):  # it has just been purged
            yield _read(Path(path), messages)


def in_conversation(conversation: Conversation) -> Iterator[Saying]:
    """The person's messages that say something. A go-ahead does not."""
    if conversation.was_run_by_a_program:
        return
    after = None
    for message in conversation.messages:
        if message.undone:
            continue
        if message.kind == MessageKind.USER and _says_something(message):
            yield Saying(message, conversation.session, after)
        elif message.author is Author.AGENT and message.kind not in _NOT_WORTH_TELLING:
            after = message


def _read(path: Path, most: int | None) -> Conversation:
    header = historyfile.header_of(path)
    messages = []
    for stored in islice(historyfile.messages(path), most):
        messages += authors.split(stored)  # release 0.1 stored prompts whole
    return Conversation(header.session or path.stem, messages, header.attended)


def _says_something(message: Message) -> bool:
    prompt = Prompt(message.text)
    if prompt.slash_command:
        has_arguments = len(prompt.words) > 1
        return has_arguments and not prompt.runs_our_command_or_the_hosts()
    if prompt.intent() in (Intent.REQUEST, Intent.HOUSEKEEPING):
        return True
    # "Don't do that again" has no subject of its own, but what it follows has.
    return message.detail == Reply.REJECTING or any(map(is_a_rule, prompt.sentences()))
