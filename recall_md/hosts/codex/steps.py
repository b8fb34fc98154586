"""The steps in Codex's rollouts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from recall_md.history.transcript import STRANGE
from recall_md.hosts import codex
from recall_md.hosts.codex import content, family, patches, tools
from recall_md.model.hook import ToolCall
from recall_md.model.message import Outcome
from recall_md.model.step import Step, StepKind, announces_a_commit
from recall_md.store.files import Json
from recall_md.text import clock, encoding

_DELEGATING = "spawn_agent"
_ASKING_AFTER_A_PROCESS = "write_stdin"
_SCRIPTING = ("exec", "wait")  # the model writes a script, which calls the other tools
_TURN_STARTS = ("task_started", "turn_started")
_TURN_ENDS = ("task_complete", "turn_complete")


def read(records: Iterable[Json], agent: str) -> list[Step]:
    reading = _Reading(agent)
    for record in records:
        with suppress(*STRANGE):
            reading.take(record)
    reading.finish()
    return reading.sure_steps()


def subagents(main: Path) -> dict[str, Path]:
    return family.subagents(main)


class _Reading:
    def __init__(self, agent: str) -> None:
        self._steps: list[Step] = []
        self._agent = agent
        self._time = 0.0
        self._cwd = ""  # of the turn
        self._branch = ""  # as the session began; it is known no longer once a call has been made
        self._turn = ""  # the id of the one under way, in versions that give it one
        self._answer: Step | None = None  # the agent's last words, if nothing has followed them
        self._places: dict[str, list[int]] = {}  # of each call's steps, by its id
        self._processes: dict[str, str] = {}  # a call that still runs, by its process
        self._polls: dict[str, str] = {}  # the call that is asked after, by the one that asks
        self._has_a_script = False  # in this turn

        self._is_whole = False
        self._has_a_call = False  # until then, an answer from before the records may be pending
        self._sure_from: int | None = None  # a place among the steps
        self._cwd_since = 0.0  # when the first record came that names the folder

    def sure_steps(self) -> list[Step]:
        """Only the start of a turn says where its calls run, and only that of the rollout which
        call is the first. So records that start midway count from after the first call that
        follows the start of a turn."""
        return [] if self._sure_from is None else self._steps[self._sure_from :]

    def take(self, record: Json) -> None:
        self._time = clock.parse(record.get("timestamp")) or self._time
        kind, payload = record.get("type"), record.get("payload")
        if payload is None:
            self._bare(record)
        elif kind == "session_meta":
            self._begin(payload)
        elif kind == "turn_context":
            self._work_in(payload["cwd"])
            self._begin_turn(payload.get("turn_id"))
            self._has_a_script = False
        elif kind == "event_msg":
            self._event(payload)
        elif kind == "response_item":
            self._item(payload)

    def finish(self) -> None:
        if self._answer:
            self._steps.append(self._answer)
        self._answer = None

    def _step(self, kind: StepKind, id: object = None) -> Step:
        return Step(kind, str(id or f"{kind.name}-{self._time}"), self._time, self._agent)

    # The session and its turns

    def _begin(self, meta: Json) -> None:
        """A fork repeats its parent's first record, and then its calls. A subagent does only the
        first."""
        if self._agent and meta.get("id") != self._agent:
            return
        if not self._steps and not self._cwd:
            self._is_whole, self._sure_from = True, 0
        self._work_in(meta.get("cwd", ""))
        self._branch = str((meta.get("git") or {}).get("branch") or "")

    def _work_in(self, folder: str) -> None:
        self._cwd = encoding.as_path(folder)
        self._cwd_since = self._cwd_since or self._time

    def _bare(self, record: Json) -> None:
        """The oldest rollouts have neither events nor times."""
        if codex.is_a_bare_header(record):
            self._begin(record)
        elif not self._is_whole:
            return
        elif record.get("role") == "user":
            self._work_in(content.directory_in(record) or self._cwd)
            if content.typed_in(record):
                self._prompt(f"{self._time}-{len(self._steps)}")
        else:
            self._item(record)

    def _begin_turn(self, id: str | None) -> None:
        if id and id != self._turn:
            self._prompt(id)
        self._turn = id or ""

    def _prompt(self, id: object = None) -> None:
        self.finish()
        self._steps.append(self._step(StepKind.PROMPT, id))

    def _event(self, event: Json) -> None:
        kind, item = event["type"], event
        if kind == "item_completed":
            kind, item = event["item"]["type"], event["item"]

        if kind in _TURN_STARTS:
            self._begin_turn(event.get("turn_id"))
        elif kind in ("user_message", "UserMessage") and not self._turn:  # or else it is mid-turn
            self._prompt(item.get("id"))
        elif kind in ("agent_message", "AgentMessage"):
            self._answer = self._step(StepKind.FINISH, item.get("id"))
        elif kind in _TURN_ENDS:
            self.finish()
            self._turn = ""
        elif kind == "turn_aborted":
            id = self._turn and f"{self._turn}-aborted"
            self._steps.append(self._step(StepKind.INTERRUPTION, id))
            self._answer, self._turn = None, ""
        elif kind == "CommandExecution" and item.get("source") != "user_shell":
            self._executed(item, started=event.get("started_at_ms", 0) / 1000)
        elif kind == "FileChange":
            self._patched(str(item["id"]), item, tools.outcome_of(item))
        elif kind == "patch_apply_end":
            outcome = Outcome.OK if item["success"] else Outcome.FAILED
            self._patched(str(item["call_id"]), item, outcome)

    def _item(self, item: Json) -> None:
        kind = item["type"]
        if kind in tools.MADE:
            self._answer, self._has_a_call = None, True
            self._made(str(item.get("call_id")), item)
        elif kind in tools.ANSWERED:
            self._answered(str(item.get("call_id")), content.text_of(item["output"]))
        elif kind == "message" and item["role"] == "assistant":
            self._answer = self._step(StepKind.FINISH, item.get("id"))
        elif kind == "message" and content.sends_back(item):
            self.finish()

    # Calls

    def _made(self, id: str, item: Json) -> None:
        tool, given = tools.named_in(item)
        if line := tools.command_in(tool, given):
            folder = given.get("workdir") or given.get("working_directory") or ""
            self._add_line(id, line, self._below(encoding.as_path(folder)))
        elif tool == tools.PATCH:
            patch = item.get("input") or given["input"]
            self._add(id, self._cwd, patches.call(patch, self._cwd))
        elif tool in _SCRIPTING:
            self._has_a_script = True
        elif tool == _DELEGATING:
            self._steps.append(self._step(StepKind.DELEGATION, id))
        elif tool == _ASKING_AFTER_A_PROCESS and str(given.get("session_id")) in self._processes:
            self._polls[id] = self._processes[str(given["session_id"])]

    def _below(self, folder: str) -> str:
        return os.path.normpath(os.path.join(self._cwd, folder)) if folder else self._cwd

    def _add_line(self, id: str, line: str, cwd: str) -> None:
        """A line that patches and does more is two steps, as each may fail without the other."""
        command, found = ToolCall("Bash", line), patches.in_a_line(line, cwd)
        if not found:
            self._add(id, cwd, command)
        elif found.runs_before:
            self._add(id, cwd, command, found.edit)
        elif found.runs_after:
            self._add(id, cwd, found.edit, command)
        else:
            self._add(id, cwd, found.edit)

    def _add(self, id: str, cwd: str, *calls: ToolCall) -> None:
        branch = self._branch if cwd == self._cwd else ""  # another folder may be on another
        self._places[id] = []
        for number, call in enumerate(calls):
            step = self._step(StepKind.CALL, f"{id}-{number}" if number else id)
            self._places[id].append(len(self._steps))
            self._steps.append(step._replace(call=call, cwd=cwd, branch="" if number else branch))
        self._branch = ""
        if self._sure_from is None and self._cwd and self._has_a_call:
            self._sure_from = len(self._steps)

    def _answered(self, id: str, text: str) -> None:
        if id in self._places:
            result = tools.result(text)
            self._ended(id, result.outcome, result.output)
            if result.process:
                self._processes[result.process] = id
        elif id in self._polls:  # an interruption stops only the asking
            result = tools.result(text)
            if result.outcome in (Outcome.OK, Outcome.FAILED):
                self._ended(self._polls.pop(id), result.outcome, result.output)

    def _executed(self, item: Json, started: float) -> None:
        """A command that the model's script runs has this event, and no call of its own."""
        id = str(item["id"])
        if id not in self._places:
            self._add_line(id, tools.as_line(item["command"]), _folder(item.get("cwd", "")))
            if not self._is_whole and started <= self._cwd_since:
                self._sure_from = None  # its call may be just before the records
        is_killed = item.get("exit_code") == tools.KILLED
        outcome = Outcome.INTERRUPTED if is_killed else tools.outcome_of(item)
        self._ended(id, outcome, item.get("aggregated_output") or "")

    def _patched(self, id: str, event: Json, outcome: Outcome) -> None:
        """An event with no call is a script's, or else a subagent's copy of its parent's."""
        if id not in self._places and self._has_a_script:
            self._add(id, self._cwd, patches.as_reported(event["changes"]))
        if id in self._places:
            self._ended(id, outcome, "")

    def _ended(self, id: str, outcome: Outcome, output: str) -> None:
        """An end may be told twice, by an event and by the result. The first stands."""
        for place in self._places[id]:
            step = self._steps[place]
            if step.outcome is Outcome.UNFINISHED and outcome is not Outcome.UNFINISHED:
                step = step._replace(ended=self._time)
            elif step.outcome is not None:
                continue
            if step.call.command:
                committed = "commit" in step.call.command and announces_a_commit(output)
                step = step._replace(outcome=outcome, committed=step.committed or committed)
            elif outcome is Outcome.OK or tools.PATCHED in output:
                step = step._replace(outcome=Outcome.OK, call=_with_new_files(step.call))
            else:
                step = step._replace(outcome=outcome)
            self._steps[place] = step


def _with_new_files(edit: ToolCall) -> ToolCall:
    """No record says whether a file that a patch has added was there before. It seldom was."""
    rewrites = [rewrite._replace(old=rewrite.old or "") for rewrite in edit.rewrites]
    return edit._replace(rewrites=tuple(rewrites))


def _folder(location: str) -> str:
    """Newer versions give a `file:` URL."""
    if not location.startswith("file://"):
        return encoding.as_path(location)
    from urllib.parse import unquote, urlsplit

    path = unquote(urlsplit(location).path)
    has_a_drive = path[2:3] == ":"
    return encoding.as_path(path[1:] if has_a_drive else path)
