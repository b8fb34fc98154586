"""A session's steps as far as our own history has them, for when its transcript is gone."""

from __future__ import annotations

import re
from collections.abc import Iterable

from recall_md.history.reader import command_line
from recall_md.model.hook import ToolCall
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.model.step import Step, StepKind
from recall_md.store.historyfile import SessionHeader

_DELEGATING = {"Agent", "Task", "spawn_agent"}
_SWITCHING = r"\b(?:git|gh)\b.*\b(?:switch|checkout)\b"


def of(header: SessionHeader, messages: Iterable[Message]) -> list[Step]:
    steps: list[Step] = []
    if _DELEGATING & set(map(str, header.tools)):
        steps.append(Step(StepKind.DELEGATION, "", 0))
    answer = None  # the agent's last words, if nothing has followed them
    for message in messages:
        if call := _call(message):
            steps.append(call._replace(cwd=header.cwd))
            answer = None
        elif message.kind == MessageKind.COMMIT and steps:
            steps[-1] = steps[-1]._replace(committed=True)
        elif message.kind == MessageKind.ASSISTANT:
            answer = Step(StepKind.FINISH, message.id, message.time)
        elif message.is_a_prompt:
            steps += filter(None, [answer, Step(StepKind.PROMPT, message.id, message.time)])
            answer = None
    steps += filter(None, [answer])

    # History has one branch for a session, which will do unless a command has switched.
    if any(re.search(_SWITCHING, step.call.command) for step in steps):
        return steps
    return [step._replace(branch=header.branch) for step in steps]


def _call(message: Message) -> Step | None:
    step = Step(StepKind.CALL, message.id, message.time, outcome=Outcome.OK, from_history=True)
    if message.kind == MessageKind.EDIT:
        return step._replace(call=ToolCall("Edit", edited=(message.text,)))
    if message.kind == MessageKind.READ:
        return step._replace(call=ToolCall("Read", read=(message.text,)))
    if message.kind != MessageKind.COMMAND or message.detail == Outcome.RUN_BY_USER:
        return None
    outcome = Outcome(message.detail) if message.detail in list(Outcome) else Outcome.UNFINISHED
    return step._replace(call=ToolCall("Bash", command_line(message)), outcome=outcome)
