"""The model's tool calls in a rollout, and how they ended."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_md.history.amendments import Ended
from recall_md.history.reader import Reader, Reading, clean
from recall_md.hosts.codex import tools
from recall_md.hosts.codex.content import text_of
from recall_md.hosts.codex.tools import Result
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json

# Tools take Claude Code's names where it has one, so that one filter finds both.
_COMMON_NAMES = dict.fromkeys(tools.SHELLS, "Bash") | {tools.PATCH: "Edit"}
_PATCHED_FILE = r"(?m)^[AMD] (.+)"
_NOTE = "user_note: "  # before what the person has typed, in an answer
_NO_OPTION = "None of the above"
_BACKGROUND_KEPT = 100


class Calls:
    """Each of its tables is by the id of a call, unless it says otherwise."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        saved = reader.memo.of_host
        self._commands: dict[str, str] = saved.get("calls", {})  # that await their result
        self._patches: list[str] = saved.get("patches", [])  # the same
        self._questions: dict[str, dict[str, str]] = saved.get("questions", {})
        self._processes: dict[str, str] = saved.get("processes", {})  # a call, by its process
        self._polls: dict[str, str] = saved.get("polls", {})  # the call that is asked after
        # Commands that were told of before they ended: the message, or nothing if it is final.
        self._background: dict[str, str] = saved.get("background", {})

    def saved(self) -> Json:
        return {
            "calls": self._commands,
            "patches": self._patches,
            "questions": self._questions,
            "processes": self._processes,
            "polls": self._polls,
            "background": self._background,
        }

    def made(self, call: Json) -> Iterator[Message]:
        id = str(call.get("call_id"))
        tool, given = tools.named_in(call)
        self._reader.use(_COMMON_NAMES.get(tool, tool))

        if command := tools.command_in(tool, given):
            self._commands[id] = clean(command)
            if tools.PATCH in self._commands[id]:
                self._patches.append(id)
        elif tool == tools.PATCH:
            self._patches.append(id)
        elif tool == "update_plan" and isinstance(steps := given.get("plan"), list):
            tasks = [(step["step"], step.get("status") == "completed") for step in steps]
            yield from self._reader.tasks(id, tasks)
        elif tool == "request_user_input":
            self._questions[id] = _questions(given)
        elif tool == "write_stdin" and str(given.get("session_id")) in self._processes:
            self._polls[id] = self._processes[str(given["session_id"])]

    def answered(self, item: Json, *, paginated: bool) -> Iterator[Reading]:
        """A `paginated` rollout also has an event for each command that has run."""
        id = str(item.get("call_id"))
        if id in self._questions:
            yield from self._answers(id, text_of(item["output"]))
        if id in self._commands:
            yield from self._returned(id, text_of(item["output"]), paginated)
        if id in self._polls:
            yield from self._polled(self._polls.pop(id), tools.result(text_of(item["output"])))
        if id in self._patches:
            yield from self._patched(id, tools.result(text_of(item["output"])))

    def abandoned(self) -> Iterator[Message]:
        """The turn is over. A command that has no result by now may still be running."""
        unanswered = self._commands
        self._commands = {}
        self._patches = []
        self._questions = {}
        self._polls = {}
        for id, line in unanswered.items():
            for message in self._reader.command(id, line, Outcome.UNFINISHED):
                _remember(self._background, id, message.id)
                yield message

    # Commands

    def executed(self, id: str, item: Json) -> Iterator[Reading]:
        """The event for a command's end, which may come many turns after its start."""
        self._commands.pop(id, None)
        outcome = tools.outcome_of(item)
        if item.get("source") == "user_shell":
            outcome = Outcome.RUN_BY_USER
        if id in self._background:
            told_as = self._background.pop(id)
            if not told_as:
                return
            if item.get("exit_code") == tools.KILLED:
                outcome = Outcome.INTERRUPTED
            yield Ended(told_as, outcome)

        line, output = tools.as_line(item["command"]), item.get("aggregated_output") or ""
        yield from self._ran(id, line, Result(outcome, output), error=output)

    def _returned(self, id: str, text: str, paginated: bool) -> Iterator[Message]:
        """A command that has had no event, as when a hook or the sandbox has stopped it."""
        result = tools.result(text)
        if result.outcome is Outcome.UNFINISHED:
            if not paginated:
                _remember(self._processes, result.process, id)
            return
        if result.outcome is Outcome.INTERRUPTED:  # its event will call that a failure
            _remember(self._background, id, "")
        # The error is a part of the message's id, so it stays as release 0.1 cut it.
        error = text.partition("\nOutput:\n")[2] or text
        yield from self._ran(id, self._commands.pop(id), result, error)

    def _polled(self, id: str, result: Result) -> Iterator[Reading]:
        """The model has asked after a command. An interruption stops only the asking."""
        if result.outcome not in (Outcome.OK, Outcome.FAILED):
            return
        if id in self._commands:
            yield from self._ran(id, self._commands.pop(id), result, error="")
        elif told_as := self._background.pop(id, ""):
            yield Ended(told_as, result.outcome)

    def _ran(self, id: str, line: str, result: Result, error: str) -> Iterator[Message]:
        reader, outcome = self._reader, result.outcome
        reader.use("Bash")
        yield from reader.command(id, line, outcome, error if outcome is Outcome.FAILED else "")
        if outcome is Outcome.OK and "commit" in line:
            yield from reader.commit(id, result.output)

    # Patches

    def changed_files(self, id: str, item: Json) -> Iterator[Message]:
        self._commands.pop(id, None)  # a patch that was sent as a shell command
        yield from self.patch_ended(id, item, applied=item["status"] == "completed")

    def patch_ended(self, id: str, event: Json, *, applied: bool) -> Iterator[Message]:
        self._reader.use("Edit")
        if not applied or event.get("changes"):  # early versions name the files only in the output
            self._patches = [patch for patch in self._patches if patch != id]
        if applied:
            for path, change in (event.get("changes") or {}).items():
                yield from self._reader.touch(id, MessageKind.EDIT, change.get("move_path") or path)

    def _patched(self, id: str, result: Result) -> Iterator[Message]:
        """A patch that has had no event, as in most legacy rollouts."""
        self._patches.remove(id)
        for path in re.findall(_PATCHED_FILE, result.output.partition(tools.PATCHED)[2]):
            self._reader.use("Edit")
            yield from self._reader.touch(id, MessageKind.EDIT, path)

    # Questions

    def _answers(self, id: str, output: str) -> Iterator[Message]:
        """If the person was never asked, or has not answered, the output is no JSON."""
        answers = tools.as_object(output).get("answers") or {}
        for name, question in self._questions.pop(id).items():
            parts = answers.get(name, {}).get("answers") or []
            if len(parts) > 1 and parts[0] == _NO_OPTION:
                parts = parts[1:]
            answer = "\n\n".join(part.removeprefix(_NOTE) for part in parts)
            yield from self._reader.answer(id, question, answer)


def _questions(given: Json) -> dict[str, str]:
    """By their ids. One that asks for a secret is left out, and so its answer is too."""
    questions = given.get("questions")
    found = {}
    for question in questions if isinstance(questions, list) else ():
        if isinstance(question, dict) and not question.get("isSecret"):
            found[str(question.get("id"))] = clean(str(question.get("question", "")))
    return found


def _remember(table: dict[str, str], key: str, value: str) -> None:
    table[key] = value
    for oldest in list(table)[:-_BACKGROUND_KEPT]:
        del table[oldest]
