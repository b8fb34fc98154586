"""A message: one thing that was said or done in a session."""

from enum import StrEnum
from typing import NamedTuple


class MessageKind(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    SUBAGENT = "subagent"
    COMMAND = "command"
    EDIT = "edit"
    READ = "read"
    COMMIT = "commit"
    TASKS = "tasks"


class Outcome(StrEnum):
    """How a command ended. It is the detail of the command's message."""

    OK = "ok"
    FAILED = "failed"
    REFUSED = "refused"
    UNFINISHED = "unfinished"
    RUN_BY_USER = "run by the user"


class Role(StrEnum):
    """Who or what speaks. Only `USER` is ever the person."""

    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    SUBAGENT = "subagent"
    TOOL = "tool"


_SPEAKERS = {role.value: role for role in Role}


def role_of(kind: str) -> Role:
    return _SPEAKERS.get(kind, Role.TOOL)


class Message(NamedTuple):
    id: str
    kind: str  # a `MessageKind`, unless a later release or a hand edit has brought another
    time: float
    text: str
    detail: str = ""  # the `Outcome` of a command, say

    @property
    def role(self) -> Role:
        return role_of(self.kind)
