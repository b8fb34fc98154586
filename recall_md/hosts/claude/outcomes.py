"""How a tool call has ended, as its result in a transcript says."""

from __future__ import annotations

import re

from recall_md.model.hook import STOPPED_BY_MEMORY, YOURS_TO_APPROVE
from recall_md.model.message import Outcome
from recall_md.store.files import Json

REJECTED = "The user doesn't want"
# The first tell nothing about the command, so they are not kept as its error. The others do.
NEVER_RAN = (REJECTED, "PreToolUse:", STOPPED_BY_MEMORY, YOURS_TO_APPROVE)
_NOT_ALLOWED = ("Hook PreToolUse:", "Permission to use", "<tool_use_error>")
INTERRUPTED = "[Request interrupted by user"

NOTIFICATIONS = ("<task-notification>", "<bash-notification>")
# Of something in the background, by the status that the host gives it.
ENDINGS = {
    "completed": Outcome.OK,
    "failed": Outcome.FAILED,
    "killed": Outcome.INTERRUPTED,
    "stopped": Outcome.INTERRUPTED,
}
_IN_THE_BACKGROUND = r"Command running in background with ID: (\w+)"


def details(record: Json) -> Json:
    found = record.get("toolUseResult")
    return found if isinstance(found, dict) else {}


def task_id(record: Json, output: str) -> str:
    """That of a command which goes on in the background; empty for any other."""
    if id := details(record).get("backgroundTaskId") or details(record).get("taskId"):
        return str(id)
    announced = re.match(_IN_THE_BACKGROUND, output)
    return announced[1] if announced else ""


def status_of_a_task(record: Json) -> tuple[str, str]:
    """The id of the task that the model has asked after, and how that stands."""
    task = details(record).get("task") or details(record)
    id = str(task.get("task_id") or task.get("shellId"))
    return id, "failed" if task.get("exitCode") else task.get("status", "")


def was_stopped(record: Json) -> bool:
    if record.get("toolCallEnded") == "stopped_during_run":
        return True
    return bool(details(record).get("interrupted"))


def failure(output: str, record: Json) -> Outcome:
    if was_stopped(record) or INTERRUPTED in output[:60]:
        return Outcome.INTERRUPTED
    if record.get("toolDenialKind") or output.startswith(NEVER_RAN + _NOT_ALLOWED):
        return Outcome.REFUSED
    return Outcome.FAILED
