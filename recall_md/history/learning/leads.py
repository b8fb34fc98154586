"""Commands that failed in several sessions. What was run next is a lead, and often not the fix."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from recall_md.history import runs
from recall_md.history.learning.sayings import Conversation
from recall_md.history.reader import command_line, line_and_error
from recall_md.history.work import work_in
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.text import prose
from recall_md.typed import NamedTuple

_LONGEST_COMMAND = 200
_LONGEST_ERROR = 160
_INTO_A_FOLDER = r"^cd \S+ *(?:&&|;) *"
_QUOTED = r"""(?s)"[^"]*"|'[^']*'"""
_EXIT_CODE = r"(?i)^(?:error: )?exit(?:ed with)? code:? \d+\s*"


class Failure(NamedTuple):
    message: str
    session: str
    command: str
    error: str
    next: str  # empty if it was only run again, or nothing was

    @property
    def kind(self) -> str:
        """A commit that is refused is the same failure whatever its message."""
        return re.sub(_QUOTED, "", self.command)


class Lead(NamedTuple):
    command: str
    sessions: int
    error: str
    next: str
    messages: list[str]  # the ids of the failures


def failures_in(conversation: Conversation) -> Iterator[Failure]:
    ran = [message for message in conversation.messages if _was_run(message)]
    for place, message in enumerate(ran):
        command = _bare(message)
        if message.detail == Outcome.FAILED and work_in(command):
            _, printed = line_and_error(message.text)
            error = prose.clip(re.sub(_EXIT_CODE, "", printed), _LONGEST_ERROR)
            following = _next(command, ran[place + 1 : place + 6])
            yield Failure(message.id, conversation.session, command, error, following)


def among(failures: list[Failure]) -> list[Lead]:
    """First those after which the same thing was done in the most sessions."""
    by_kind: dict[str, list[Failure]] = {}
    for failure in failures:
        by_kind.setdefault(failure.kind, []).append(failure)
    ranked = []
    for same in by_kind.values():
        sessions = len({failure.session for failure in same})
        if sessions < 2:
            continue
        followed = dict.fromkeys((each.session, each.next) for each in same if each.next)
        counts = Counter(following for _, following in followed)
        following, agreeing = counts.most_common(1)[0] if counts else ("", 0)
        example = next(failure for failure in same if failure.next == following)
        ids = [failure.message for failure in same]
        ranked.append((agreeing, Lead(example.command, sessions, example.error, following, ids)))
    ranked.sort(key=lambda pair: (-pair[0], -pair[1].sessions, pair[1].command))
    return [lead for _, lead in ranked]


def _was_run(message: Message) -> bool:
    has_ended = message.detail in (Outcome.OK, Outcome.FAILED)
    return message.kind == MessageKind.COMMAND and has_ended and not message.undone


def _bare(message: Message) -> str:
    line = re.sub(_INTO_A_FOLDER, "", command_line(message).strip())
    return prose.clip(runs.without_filters(line), _LONGEST_COMMAND)


def _next(failed: str, later: list[Message]) -> str:
    """The first other command that did something and worked."""
    for message in later:
        command = _bare(message)
        if message.detail == Outcome.OK and work_in(command):
            return "" if command == failed else command
    return ""
