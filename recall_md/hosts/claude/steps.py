"""The steps in Claude Code's transcripts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from recall_md.history.transcript import STRANGE
from recall_md.hosts.claude import outcomes, tools
from recall_md.hosts.claude.content import between, text_of, tool_results
from recall_md.model.hook import Rewrite
from recall_md.model.message import Outcome
from recall_md.model.step import Step, StepKind, announces_a_commit
from recall_md.store.files import Json
from recall_md.text import clock, encoding

_DELEGATING = ("Agent", "Task")
_ASKING_AFTER_A_TASK = ("TaskOutput", "BashOutput")
# The host puts these in records of type `user`, and they begin no turn.
_WITHIN_A_TURN = ("Stop hook feedback", "SubagentStop hook feedback", "This session is being cont")
_ITS_OWN_WORKTREE = r".*[/\\]\.claude[/\\]worktrees[/\\][^/\\]+"


def read(records: Iterable[Json], agent: str) -> list[Step]:
    reading = _Reading(agent)
    for record in records:
        with suppress(*STRANGE):
            reading.take(record)
    reading.finish()
    return reading.steps


def subagents(main: Path) -> dict[str, Path]:
    paths = sorted((main.with_suffix("") / "subagents").rglob("agent-*.jsonl"))
    return {path.stem.removeprefix("agent-"): path for path in paths} if main.name else {}


class _Reading:
    def __init__(self, agent: str) -> None:
        self.steps: list[Step] = []
        self._agent = agent
        self._awaited: dict[str, int] = {}  # the place of each call, by its id or that of its task
        self._asked: set[str] = set()  # the calls that ask after a task
        self._answer: Step | None = None  # the agent's last words, if nothing has followed them

    def take(self, record: Json) -> None:
        kind = record.get("type")
        if kind == "assistant":
            self._reply(record)
        elif kind == "user":
            self._user(record)
        elif kind == "attachment" and record["attachment"].get("type") == "queued_command":
            self._notification(text_of(record["attachment"]["prompt"]), record)
        elif record.get("subtype") == "stop_hook_summary":
            self.finish()

    def finish(self) -> None:
        if self._answer:
            self.steps.append(self._answer)
        self._answer = None

    def _step(self, kind: StepKind, record: Json) -> Step:
        # The oldest versions have a subagent's records in the main transcript.
        agent = self._agent or ("sidechain" if record.get("isSidechain") else "")
        return Step(kind, str(record.get("uuid")), clock.parse(record.get("timestamp")), agent)

    def _reply(self, record: Json) -> None:
        message = record["message"]
        if message.get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            self._answer = None
            return
        content = message["content"]
        for block in [{"type": "text"}] if isinstance(content, str) else content:
            if block["type"] == "text":
                self._answer = self._step(StepKind.FINISH, record)
            elif block["type"] == "tool_use":
                self._answer = None
                self._call(block, record)

    def _call(self, block: Json, record: Json) -> None:
        tool, id = str(block["name"]), str(block.get("id"))
        if tool in _DELEGATING:
            self.steps.append(self._step(StepKind.DELEGATION, record))
        elif tool in _ASKING_AFTER_A_TASK:
            self._asked.add(id)
        elif tool in (*tools.SHELLS, *tools.EDITORS, "Read"):
            call = tools.call(tool, block.get("input") or {})
            cwd = encoding.as_path(str(record.get("cwd", "")))
            worktree = re.match(_ITS_OWN_WORKTREE, "".join(call.edited) or cwd)
            self._awaited[id] = len(self.steps)
            step = self._step(StepKind.CALL, record)._replace(
                id=id,
                call=call,
                cwd=cwd,
                branch=self._branch(record, cwd),
                worktree=worktree[0] if worktree else "",
            )
            self.steps.append(step)

    def _branch(self, record: Json, cwd: str) -> str:
        """A subagent that has a worktree to itself still has the session's branch on record."""
        if record.get("isSidechain") and re.match(_ITS_OWN_WORKTREE, cwd):
            return ""
        return str(record.get("gitBranch") or "")

    def _user(self, record: Json) -> None:
        content = record["message"]["content"]
        if results := tool_results(content):
            for block in results:
                self._result(block, record)
            return
        text = text_of(content)
        self._notification(text, record)
        if text.startswith(outcomes.INTERRUPTED):
            self._answer = None
            self.steps.append(self._step(StepKind.INTERRUPTION, record))
        elif record.get("isCompactSummary") or text.startswith(_WITHIN_A_TURN):
            self.finish()
        elif not record.get("isMeta") or record.get("turnOrigin") or record.get("origin"):
            self.finish()
            self.steps.append(self._step(StepKind.PROMPT, record))

    def _result(self, block: Json, record: Json) -> None:
        id = str(block.get("tool_use_id"))
        if id in self._asked:
            self._ended(*outcomes.status_of_a_task(record), record)
        if id not in self._awaited:
            return
        place = self._awaited.pop(id)
        step, output = self.steps[place], text_of(block.get("content") or "")
        if block.get("is_error"):
            outcome = outcomes.failure(output, record)
        elif not step.call.command:
            outcome = Outcome.OK
            rewrites = [_with_what_it_replaced(each, record, output) for each in step.call.rewrites]
            step = step._replace(call=step.call._replace(rewrites=tuple(rewrites)))
        elif (task := outcomes.task_id(record, output)) or step.call.tool == "Monitor":
            outcome = Outcome.UNFINISHED
            self._awaited |= {id: place, task or id: place}
        elif outcomes.was_stopped(record):
            outcome = Outcome.INTERRUPTED
        else:  # the host forgives the exit code 1 of a line that ends in grep or diff
            is_forgiven = outcomes.details(record).get("returnCodeInterpretation")
            outcome = Outcome.FAILED if is_forgiven else Outcome.OK
        committed = "commit" in step.call.command and announces_a_commit(output)
        self.steps[place] = step._replace(outcome=outcome, committed=committed)

    def _notification(self, text: str, record: Json) -> None:
        if text.startswith(outcomes.NOTIFICATIONS):
            about, _, _ = text.partition("<result>")
            for tag in ("tool-use-id", "task-id", "shell-id"):
                self._ended(between(about, tag), between(about, "status"), record)

    def _ended(self, id: str, status: str, record: Json) -> None:
        if id in self._awaited and status in outcomes.ENDINGS:
            place = self._awaited[id]
            if self.steps[place].outcome is Outcome.UNFINISHED:
                outcome, ended = outcomes.ENDINGS[status], clock.parse(record.get("timestamp"))
                self.steps[place] = self.steps[place]._replace(outcome=outcome, ended=ended)


def _with_what_it_replaced(rewrite: Rewrite, record: Json, output: str) -> Rewrite:
    """Only the result of a Write says what was there before."""
    details = outcomes.details(record)
    if rewrite.old is not None:
        return rewrite
    if rewrite.cell:
        old = details.get("old_source")
        return rewrite._replace(old=old if isinstance(old, str) else None)
    if isinstance(details.get("originalFile"), str):
        return rewrite._replace(old=details["originalFile"])
    if hunks := details.get("structuredPatch"):
        lines = [str(line) for hunk in hunks for line in hunk["lines"]]
        return Rewrite.of_a_diff(rewrite.path, lines)
    was_there = details.get("type") == "update" or "has been updated" in output[:1000]
    return rewrite if was_there else rewrite._replace(old="")
