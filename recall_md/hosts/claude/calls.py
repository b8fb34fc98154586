"""The model's tool calls in a transcript, and how they ended."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.history.amendments import Ended
from recall_md.history.reader import Reader, Reading, Task, clean
from recall_md.hosts.claude import outcomes
from recall_md.hosts.claude.content import text_of
from recall_md.hosts.claude.tools import EDITORS, SHELLS
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json

Call = tuple[str, str]  # the tool, and its command, path or subject

_ASKING_AFTER_A_TASK = ("TaskOutput", "BashOutput")
# These calls are told when their result comes, which says whether they worked.
_AWAITED = {
    *("Read", "Agent", "Task", "TaskCreate", "ExitPlanMode"),
    *SHELLS,
    *_ASKING_AFTER_A_TASK,
    *EDITORS,
}
_ARGUMENTS = ("command", "file_path", "notebook_path", "subject")
_BACKGROUND_KEPT = 100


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
        reader, details = self._reader, outcomes.details(record)
        if tool in SHELLS:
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
            yield from self.ended(*outcomes.status_of_a_task(record))
        elif details.get("status", "completed") == "completed":  # not one sent to the background
            report = text_of(details.get("content") or block.get("content") or "")
            yield from reader.say(key, MessageKind.SUBAGENT, report)

    def ended(self, id: str, status: str) -> Iterator[Ended]:
        """The host tells of something in the background, by the id of its call or of its task."""
        if id in self._background and status in outcomes.ENDINGS:
            yield Ended(self._background.pop(id), outcomes.ENDINGS[status])

    def abandoned(self) -> Iterator[Message]:
        """A new turn has begun, so no result will come for the calls that still await one."""
        unanswered = self._awaited
        self._awaited = {}
        for id, (tool, argument) in unanswered.items():
            if tool in SHELLS:
                yield from self._reader.command(id, argument, Outcome.UNFINISHED)

    # Commands

    def _ran(self, key: object, call: Call, block: Json, record: Json) -> Iterator[Message]:
        tool, line = call
        id = str(block.get("tool_use_id"))
        output = text_of(block.get("content") or "")
        if block.get("is_error"):
            error = "" if output.startswith(outcomes.NEVER_RAN) else output
            yield from self._reader.command(
                (key, id), line, outcomes.failure(output, record), error
            )
            return

        task = outcomes.task_id(record, output)
        if task or tool == "Monitor":
            for message in self._reader.command((key, id), line, Outcome.UNFINISHED):
                self._note_in_background(message, id, task or id)
                yield message
            return
        outcome = Outcome.INTERRUPTED if outcomes.was_stopped(record) else Outcome.OK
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
