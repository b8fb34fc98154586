"""Claude Code's transcripts, from version 1.0 on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recall_md.history.reader import Memo, Reader, Task, clean
from recall_md.hosts.claude import places
from recall_md.hosts.claude.hooks import EDITORS
from recall_md.model.hook import STOPPED_BY_MEMORY, YOURS_TO_APPROVE
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json

Call = tuple[str, str]  # the tool, and its command, path or subject

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# These calls are told when their result comes, which says whether they worked.
_AWAITED = ("Bash", "Read", "Agent", "Task", "TaskCreate", *EDITORS)
_ARGUMENTS = ("command", "file_path", "notebook_path", "subject")
# The host puts all of these in records of type `user`.
_NOT_TYPED = (
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "<teammate-message",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
)
_SUBAGENT_REPORT = "<task-notification>"
_CONTINUED = "This session is being continued from a previous conversation"
_ADDED_BY_HOST = (
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
)
_NEVER_RAN = ("The user doesn't want", "PreToolUse:", STOPPED_BY_MEMORY, YOURS_TO_APPROVE)


class ClaudeReader(Reader):
    HOST = "claude"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        return (places.home() / "projects").glob("*/*.jsonl")

    @staticmethod
    def folder_of(root: Path) -> Path | None:
        return places.project_folder(root)

    @staticmethod
    def ends_opening(record: Json) -> bool:
        return "cwd" in record

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        if path.name.startswith("agent-") or _first(records, "isSidechain") is True:
            return "", ""
        cwd = str(_first(records, "cwd"))
        # A resumed transcript may start with another session's records, so its name is surer.
        if re.fullmatch(_UUID, path.stem):
            return path.stem, cwd
        return str(_first(records, "sessionId") or path.stem), cwd

    @staticmethod
    def is_fork(records: list[Json]) -> bool:
        return any("forkedFrom" in record for record in records)

    def __init__(self, memo: Memo) -> None:
        super().__init__(memo)
        self._calls: dict[str, Call] = memo.of_host.get("calls", {})  # that await their result
        self._tasks: dict[str, Task] = memo.of_host.get("tasks", {})

    def pause(self) -> None:
        self.memo.of_host = {"calls": self._calls, "tasks": self._tasks}

    def read(self, record: Json) -> Iterator[Message]:
        kind = record.get("type")
        if kind == "attachment":
            if record["attachment"].get("type") != "queued_command":
                return
        elif kind not in ("user", "assistant"):
            return
        if record.get("isSidechain"):
            return

        self._note_time_and_place(record)
        key = record.get("uuid") or record.get("timestamp")
        if kind == "assistant":
            yield from self._reply(key, record)
        elif kind == "user":
            yield from self._user(key, record)
        else:
            yield from self._queued(key, record["attachment"])

    def _note_time_and_place(self, record: Json) -> None:
        memo = self.memo
        self.time = self.time_of(record) or memo.time
        memo.time = self.time
        if memo.cwd is None:
            memo.cwd = str(record.get("cwd", ""))
        if branch := record.get("gitBranch"):
            memo.branch = str(branch)

    # The person's side

    def _queued(self, key: object, prompt: Json) -> Iterator[Message]:
        """What came in while the model was working."""
        if prompt.get("commandMode") != "bash":
            yield from self._prompt(key, _text(prompt["prompt"]), prompt)

    def _user(self, key: object, record: Json) -> Iterator[Message]:
        content = record["message"]["content"]
        if results := _tool_results(content):
            details = record.get("toolUseResult")
            if not isinstance(details, dict):
                details = {}
            for block in results:
                yield from self._result(key, block, details)
            return

        text = _text(content)
        if record.get("isCompactSummary") or text.startswith(_CONTINUED):
            yield from self.summary(key, text)
        elif not text.startswith(_NOT_TYPED):
            if not record.get("isMeta") and not text.startswith(_SUBAGENT_REPORT):
                yield from self._new_turn()
            yield from self._prompt(key, text, record)

    def _new_turn(self) -> Iterator[Message]:
        self.memo.touched = []
        unanswered = self._calls
        self._calls = {}
        for id, (tool, argument) in unanswered.items():
            if tool == "Bash":
                yield from self.command(id, argument, Outcome.UNFINISHED)

    def _prompt(self, key: object, text: str, record: Json) -> Iterator[Message]:
        by_a_machine = _is_by_a_machine(record)
        if text.startswith(_SUBAGENT_REPORT):
            yield from self.say(key, MessageKind.SUBAGENT, _between(text, "result"))
        elif by_a_machine:
            self.memo.note_not_typed(clean(text))
        elif text.startswith("<bash-input>"):
            yield from self.command(key, _between(text, "bash-input"), Outcome.RUN_BY_USER)
        elif text.startswith(("<command-name>", "<command-message>")):
            name = _between(text, "command-name")
            arguments = _between(text, "command-args")
            if arguments or text.startswith("<command-message>"):  # not a bare /clear or /exit
                yield from self._typed(key, f"{name} {arguments}", record)
        else:
            yield from self._typed(key, text, record)

    def _typed(self, key: object, text: str, record: Json) -> Iterator[Message]:
        if not self.memo.attended:
            self.memo.attended = not _is_scripted(record)
        return self.say(key, MessageKind.USER, text)

    # The model's side

    def _reply(self, key: object, record: Json) -> Iterator[Message]:
        message = record["message"]
        content = message["content"]
        model = str(message.get("model") or "unknown")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        if usage := message.get("usage"):
            counts = [int(usage.get(name) or 0) for name in _USAGE]
            self.spend(str(message.get("id") or key), model, counts)

        if isinstance(content, str):
            content = [{"type": "text", "text": content}]
        for block in content:
            if block["type"] == "text":
                yield from self.say(key, MessageKind.ASSISTANT, block["text"])
            elif block["type"] == "tool_use":
                yield from self._call(key, block)

    def _call(self, key: object, block: Json) -> Iterator[Message]:
        tool = str(block["name"])
        given = block.get("input") or {}
        self.use(tool)
        if tool == "TodoWrite":
            yield from self._write_todos(key, given.get("todos"))
        elif tool == "TaskUpdate":
            yield from self._update_task(key, given)
        elif tool in _AWAITED:
            self._calls[str(block.get("id"))] = (tool, clean(_argument(given)))

    def _result(self, key: object, block: Json, details: Json) -> Iterator[Message]:
        id = str(block.get("tool_use_id"))
        if id not in self._calls:
            return
        tool, argument = self._calls.pop(id)
        failed = bool(block.get("is_error"))
        output = "" if tool == "Read" else _text(block.get("content") or "")
        if tool == "Bash":
            yield from self.command((key, id), argument, _outcome(failed, output), output)
            if not failed and "commit" in argument:
                yield from self.commit(key, output)
        elif failed:
            return
        elif tool == "Read":
            yield from self.touch(key, MessageKind.READ, argument)
        elif tool in EDITORS:
            yield from self.touch(key, MessageKind.EDIT, argument)
        elif tool == "TaskCreate":
            yield from self._create_task(key, argument, details)
        elif details.get("status", "completed") == "completed":  # not one sent to the background
            yield from self.say(key, MessageKind.SUBAGENT, _text(details.get("content") or output))

    # The task list, which older versions write whole and newer ones a task at a time

    def _write_todos(self, key: object, todos: object) -> Iterator[Message]:
        if isinstance(todos, list):
            tasks = [(todo["content"], todo.get("status") == "completed") for todo in todos]
            yield from self.tasks(key, tasks)

    def _create_task(self, key: object, subject: str, details: Json) -> Iterator[Message]:
        id = details.get("task", {}).get("id") or len(self._tasks) + 1
        self._tasks[str(id)] = (subject, False)
        yield from self.tasks(key, self._tasks.values())

    def _update_task(self, key: object, given: Json) -> Iterator[Message]:
        id = str(given.get("taskId"))
        if id not in self._tasks:
            return
        subject, done = self._tasks[id]
        if "status" in given:
            done = given["status"] in ("completed", "deleted")
        self._tasks[id] = (clean(given.get("subject", subject)), done)
        yield from self.tasks(key, self._tasks.values())


def _first(records: list[Json], key: str) -> object:
    for record in records:
        if key in record:
            return record[key]
    return ""


def _is_by_a_machine(prompt: Json) -> bool:
    origin = prompt.get("origin") or {}
    return (
        origin.get("kind", "human") != "human"
        or prompt.get("promptSource") == "system"
        or prompt.get("turnOrigin") == "scheduled"
        or bool(prompt.get("isMeta"))
    )


def _is_scripted(prompt: Json) -> bool:
    entrypoint = str(prompt.get("entrypoint", ""))
    return entrypoint.startswith("sdk") or prompt.get("promptSource") == "sdk"


def _argument(given: Json) -> str:
    for name in _ARGUMENTS:
        if name in given:
            return str(given[name])
    return ""


def _outcome(failed: bool, output: str) -> Outcome:
    if not failed:
        return Outcome.OK
    if output.startswith(_NEVER_RAN):
        return Outcome.REFUSED
    return Outcome.FAILED


def _tool_results(content: Any) -> list[Json]:
    if isinstance(content, str):
        return []
    return [block for block in content if block["type"] == "tool_result"]


def _text(content: Any) -> str:
    """The text of a string or of content blocks, less what the host has wrapped into it."""
    if not isinstance(content, str):
        texts = [_text(block["text"]) for block in content if block.get("type") == "text"]
        return "\n\n".join(filter(None, texts))
    text = content
    if "</" in text:
        for tag in _ADDED_BY_HOST:
            text = _without(text, tag)
    return text.strip()


def _without(text: str, tag: str) -> str:
    """`text` less each `<tag>…</tag>`. A tag that is never closed is the person's own text."""
    opening = f"<{tag}>"
    if opening not in text:
        return text
    first, *rest = text.split(opening)
    kept = [first]
    for part in rest:
        _, closing, after = part.partition(f"</{tag}>")
        kept.append(after if closing else opening + part)
    return "".join(kept)


def _between(text: str, tag: str) -> str:
    _, _, after_opening = text.partition(f"<{tag}>")
    inner, _, _ = after_opening.rpartition(f"</{tag}>")
    return inner.strip()
