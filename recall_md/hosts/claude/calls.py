"""The model's tool calls in a transcript, and how they ended."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.history.amendments import Ended
from recall_md.history.reader import Reader, Reading, Task, clean
from recall_md.hosts.claude.content import text_of
from recall_md.hosts.claude.dialogs import REJECTED
from recall_md.hosts.claude.hooks import EDITORS
from recall_md.model.hook import STOPPED_BY_MEMORY, YOURS_TO_APPROVE
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json

Call = tuple[str, str]  # the tool, and its command, path or subject

_SHELLS = ("Bash", "PowerShell", "Monitor")
_ASKING_AFTER_A_TASK = ("TaskOutput", "BashOutput")
# These calls are told when their result comes, which says whether they worked.
_AWAITED = {
    *("Read", "Agent", "Task", "TaskCreate", "ExitPlanMode"),
    *_SHELLS,
    *_ASKING_AFTER_A_TASK,
    *EDITORS,
}
_ARGUMENTS = ("command", "file_path", "notebook_path", "subject")
# The first tell nothing about the command, so they are not kept as its error. The others do.
_NEVER_RAN = (REJECTED, "PreToolUse:", STOPPED_BY_MEMORY, YOURS_TO_APPROVE)
_NOT_ALLOWED = ("Hook PreToolUse:", "Permission to use", "<tool_use_error>")
_IN_THE_BACKGROUND = r"Command running in background with ID: (\w+)"
_BACKGROUND_KEPT = 100
_ENDINGS = {
    "completed": Outcome.OK,
    "failed": Outcome.FAILED,
    "killed": Outcome.INTERRUPTED,
    "stopped": Outcome.INTERRUPTED,
}


class Calls:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        saved = reader.memo.of_host
        self._awaited: dict[str, Call] = saved.get("calls", {})
        self._tasks: dict[str, Task] = saved.get("tasks", {})
        # The message of each command that still runs, by the id of its call and of its task.
        self._background: dict[str, str] = saved.get("background", {})

    def saved(self) -> Json:
        return {"calls": self._awaited, "tasks": self._tasks, "background": self._background}

    def made(self, key: object, block: Json) -> Iterator[Message]:
        tool = str(block["name"])
        given = block.get("input") or {}
        self._reader.use(tool)
        if tool == "TodoWrite":
            yield from self._write_todos(key, given.get("todos"))
        elif tool == "TaskUpdate":
            yield from self._update_task(key, given)
        elif tool == "ExitPlanMode":
            yield from self._reader.plan(key, given.get("plan") or "")
        if tool in _AWAITED:
            self._awaited[str(block.get("id"))] = (tool, clean(_argument(given)))

    def answered(self, key: object, block: Json, record: Json) -> Iterator[Reading]:
        id = str(block.get("tool_use_id"))
        if id not in self._awaited:
            return
        tool, argument = self._awaited.pop(id)
        reader, details = self._reader, _details(record)
        if tool in _SHELLS:
            yield from self._ran(key, (tool, argument), block, record)
        elif block.get("is_error"):
            return
        elif tool == "Read":
            yield from reader.touch(key, MessageKind.READ, argument)
        elif tool in EDITORS:
            yield from reader.touch(key, MessageKind.EDIT, argument)
        elif tool == "TaskCreate":
            yield from self._create_task(key, argument, details)
        elif tool == "ExitPlanMode":  # the person may have edited it
            yield from reader.plan(key, details.get("plan") or "")
        elif tool in _ASKING_AFTER_A_TASK:
            task = details.get("task") or details
            id = str(task.get("task_id") or task.get("shellId"))
            yield from self.ended(id, "failed" if task.get("exitCode") else task.get("status", ""))
        elif details.get("status", "completed") == "completed":  # not one sent to the background
            report = text_of(details.get("content") or block.get("content") or "")
            yield from reader.say(key, MessageKind.SUBAGENT, report)

    def ended(self, id: str, status: str) -> Iterator[Ended]:
        """The host tells of something in the background, by the id of its call or of its task."""
        if id in self._background and status in _ENDINGS:
            yield Ended(self._background.pop(id), _ENDINGS[status])

    def abandoned(self) -> Iterator[Message]:
        """A new turn has begun, so no result will come for the calls that still await one."""
        unanswered = self._awaited
        self._awaited = {}
        for id, (tool, argument) in unanswered.items():
            if tool in _SHELLS:
                yield from self._reader.command(id, argument, Outcome.UNFINISHED)

    # Commands

    def _ran(self, key: object, call: Call, block: Json, record: Json) -> Iterator[Message]:
        tool, line = call
        id = str(block.get("tool_use_id"))
        output = text_of(block.get("content") or "")
        if block.get("is_error"):
            error = "" if output.startswith(_NEVER_RAN) else output
            yield from self._reader.command((key, id), line, _failure(output, record), error)
            return

        task = _task_id(_details(record), output)
        if task or tool == "Monitor":
            for message in self._reader.command((key, id), line, Outcome.UNFINISHED):
                self._note_in_background(message, id, task or id)
                yield message
            return
        outcome = Outcome.INTERRUPTED if _was_stopped(record) else Outcome.OK
        yield from self._reader.command((key, id), line, outcome)
        if "commit" in line:
            yield from self._reader.commit(key, output)

    def _note_in_background(self, command: Message, *ids: str) -> None:
        self._background.update(dict.fromkeys(ids, command.id))
        for oldest in list(self._background)[:-_BACKGROUND_KEPT]:
            del self._background[oldest]

    # The task list, which older versions write whole and newer ones a task at a time

    def _write_todos(self, key: object, todos: object) -> Iterator[Message]:
        if isinstance(todos, list):
            tasks = [(todo["content"], todo.get("status") == "completed") for todo in todos]
            yield from self._reader.tasks(key, tasks)

    def _create_task(self, key: object, subject: str, details: Json) -> Iterator[Message]:
        id = details.get("task", {}).get("id") or len(self._tasks) + 1
        self._tasks[str(id)] = (subject, False)
        yield from self._reader.tasks(key, self._tasks.values())

    def _update_task(self, key: object, given: Json) -> Iterator[Message]:
        id = str(given.get("taskId"))
        if id not in self._tasks:
            return
        subject, done = self._tasks[id]
        if "status" in given:
            done = given["status"] in ("completed", "deleted")
        self._tasks[id] = (clean(given.get("subject", subject)), done)
        yield from self._reader.tasks(key, self._tasks.values())


def _argument(given: Json) -> str:
    for name in _ARGUMENTS:
        if name in given:
            return str(given[name])
    return ""


def _details(record: Json) -> Json:
    details = record.get("toolUseResult")
    return details if isinstance(details, dict) else {}


def _task_id(details: Json, output: str) -> str:
    """That of a command which goes on in the background; empty for any other."""
    if id := details.get("backgroundTaskId") or details.get("taskId"):
        return str(id)
    announced = re.match(_IN_THE_BACKGROUND, output)
    return announced[1] if announced else ""


def _was_stopped(record: Json) -> bool:
    if record.get("toolCallEnded") == "stopped_during_run":
        return True
    return bool(_details(record).get("interrupted"))


def _failure(output: str, record: Json) -> Outcome:
    if _was_stopped(record) or "[Request interrupted by user" in output[:60]:
        return Outcome.INTERRUPTED
    if record.get("toolDenialKind") or output.startswith(_NEVER_RAN + _NOT_ALLOWED):
        return Outcome.REFUSED
    return Outcome.FAILED
