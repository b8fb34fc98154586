"""Codex's rollouts.

A message is there twice: as an event, and as an item sent to the model. Only the events tell what
the person typed from what the host injected, so the items are read just for tool calls.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recall_md.history.reader import Memo, Reader, clean
from recall_md.hosts import codex
from recall_md.hosts.codex.hooks import is_scripted
from recall_md.model.message import Message, MessageKind, Outcome
from recall_md.store.files import Json

_SHELLS = ("exec_command", "shell", "shell_command")
# Tools take Claude Code's names where it has one, so that one filter finds both.
_COMMON_NAMES = dict.fromkeys(_SHELLS, "Bash") | {"apply_patch": "Edit"}
_OUTCOMES = {"completed": Outcome.OK, "declined": Outcome.REFUSED}
_EXIT_CODE = r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)'
_SUMMARY_PREFACE = "Another language model started to solve this problem"
_UUID_LENGTH = 36


class CodexReader(Reader):
    HOST = "codex"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        for folder in ("sessions", "archived_sessions"):
            yield from (codex.home() / folder).rglob("rollout-*.jsonl")

    @staticmethod
    def ends_opening(record: Json) -> bool:
        return "payload" in record

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        first = records[0]
        meta = first.get("payload")
        if first.get("type") != "session_meta" or not isinstance(meta, dict):
            meta = {}
        if _is_subagent(meta):
            return "", ""
        return str(meta.get("id") or path.stem[-_UUID_LENGTH:]), str(meta.get("cwd", ""))

    def __init__(self, memo: Memo, source: Path) -> None:
        super().__init__(memo, source)
        saved = memo.of_host
        self._calls: dict[str, str] = saved.get("calls", {})  # commands that await their result
        self._model: str = saved.get("model", "")
        self._is_subagent: bool = saved.get("subagent", False)
        # Newer versions write two kinds of record for one thing. These say to skip the older kind.
        self._paginated: bool = saved.get("paginated", False)  # for messages
        self._metered: bool = saved.get("metered", False)  # for tokens

    def pause(self) -> None:
        self.memo.of_host = {
            "calls": self._calls,
            "model": self._model,
            "subagent": self._is_subagent,
            "paginated": self._paginated,
            "metered": self._metered,
        }

    def read(self, record: Json) -> Iterator[Message]:
        kind, payload = record.get("type"), record.get("payload")
        if payload is None or self._is_subagent:
            return
        self.time = self.time_of(record) or self.memo.time
        key = record.get("timestamp")
        if kind == "session_meta":
            self._begin(payload)
        elif kind == "turn_context":
            self._model = str(payload.get("model") or "")
        elif kind == "token_usage_record":
            self._metered = True
            self._count(payload.get("response_id") or key, payload["usage"], payload.get("model"))
        elif kind == "compacted":
            yield from self.summary(key, _summary(payload))
        elif kind == "event_msg":
            yield from self._event(key, payload)
        elif kind == "response_item" and payload["type"] in ("function_call", "custom_tool_call"):
            yield from self._call(payload)
        elif kind == "response_item" and payload["type"] == "function_call_output":
            yield from self._output(payload)

    def _begin(self, meta: Json) -> None:
        if self.memo.cwd is not None:  # a fork may repeat its parent's
            return
        self._is_subagent = _is_subagent(meta)
        self._paginated = meta.get("history_mode") == "paginated"
        self.memo.cwd = str(meta.get("cwd", ""))
        self.memo.attended = not is_scripted(meta)
        git = meta.get("git") or {}
        if branch := git.get("branch"):
            self.memo.branch = str(branch)

    def _event(self, key: object, event: Json) -> Iterator[Message]:
        kind = event["type"]
        if kind == "item_completed":
            yield from self._item(event["item"])
        elif kind == "token_count" and event.get("info") and not self._metered:
            # The event has no id, but no two replies leave the same total.
            total = event["info"]["total_token_usage"]["total_tokens"]
            self._count(total, event["info"]["last_token_usage"])
        elif kind == "user_message" and not self._paginated:
            yield from self._typed(key, event["message"])
        elif kind == "agent_message" and not self._paginated:
            yield from self._answered(key, event["message"])

    def _item(self, item: Json) -> Iterator[Message]:
        kind, id = item["type"], str(item.get("id"))
        if kind == "UserMessage":
            yield from self._typed(id, _text(item["content"]))
        elif kind == "AgentMessage":
            yield from self._answered(id, _text(item["content"]))
        elif kind == "CommandExecution":
            yield from self._executed(id, item)
        elif kind == "FileChange":
            yield from self._changed_files(id, item)

    def _typed(self, key: object, text: str) -> Iterator[Message]:
        self.memo.time = self.time
        self.memo.touched = []
        unanswered = self._calls
        self._calls = {}
        for id, line in unanswered.items():
            yield from self.command(id, line, Outcome.UNFINISHED)
        yield from self.prompt(key, text)

    def _answered(self, key: object, text: str) -> Iterator[Message]:
        self.memo.time = self.time
        return self.say(key, MessageKind.ASSISTANT, text)

    def _executed(self, id: str, item: Json) -> Iterator[Message]:
        self._calls.pop(id, None)
        outcome = _OUTCOMES.get(item["status"], Outcome.FAILED)
        if item.get("source") == "user_shell":
            outcome = Outcome.RUN_BY_USER
        output = item.get("aggregated_output") or ""
        return self._ran(id, _line(item["command"]), outcome, output)

    def _changed_files(self, id: str, item: Json) -> Iterator[Message]:
        self._calls.pop(id, None)  # a patch that was sent as a shell command
        self.use("Edit")
        if item["status"] == "completed":
            for path, change in item["changes"].items():
                yield from self.touch(id, MessageKind.EDIT, change.get("move_path") or path)

    def _call(self, call: Json) -> Iterator[Message]:
        tool, id = str(call["name"]), str(call.get("call_id"))
        self.use(_COMMON_NAMES.get(tool, tool))
        if tool != "update_plan" and tool not in _SHELLS:
            return
        given = _arguments(call)
        if tool == "update_plan" and isinstance(steps := given.get("plan"), list):
            tasks = [(step["step"], step.get("status") == "completed") for step in steps]
            yield from self.tasks(id, tasks)
        elif command := given.get("cmd") or given.get("command"):
            self._calls[id] = clean(_line(command))

    def _output(self, result: Json) -> Iterator[Message]:
        """A command that has no event, as when a hook or the sandbox has stopped it."""
        id = str(result.get("call_id"))
        if id not in self._calls:
            return
        text = _text(result["output"])
        head, _, output = text.partition("\nOutput:\n")
        if "Process running" not in head:
            yield from self._ran(id, self._calls.pop(id), _outcome(head), output or text)

    def _ran(self, id: str, line: str, outcome: Outcome, output: str) -> Iterator[Message]:
        self.use("Bash")
        yield from self.command(id, line, outcome, output if outcome is Outcome.FAILED else "")
        if outcome is Outcome.OK and "commit" in line:
            yield from self.commit(id, output)

    def _count(self, reply: object, usage: Json, model: str | None = None) -> None:
        sent = int(usage.get("input_tokens") or 0)
        output = int(usage.get("output_tokens") or 0)
        to_cache = int(usage.get("cache_write_input_tokens") or 0)
        from_cache = int(usage.get("cached_input_tokens") or 0)
        # Unlike Claude's, this count of input includes what went to or came from the cache.
        uncached = max(sent - to_cache - from_cache, 0)
        counts = [uncached, output, to_cache, from_cache]
        self.spend(str(reply), str(model or self._model or "unknown"), counts)


def _is_subagent(meta: Json) -> bool:
    source = meta.get("source")
    return isinstance(source, dict) and "subagent" in source


def _summary(compacted: Json) -> str:
    text: str = compacted.get("message") or ""  # empty if the server keeps the summary
    if text.startswith(_SUMMARY_PREFACE):
        return text.partition("\n")[2]
    return text


def _outcome(head: str) -> Outcome:
    """How a command ended, by the lines above its output."""
    code = re.search(_EXIT_CODE, head)
    if not code:
        return Outcome.REFUSED
    return Outcome.OK if code[1] == "0" else Outcome.FAILED


def _arguments(call: Json) -> Json:
    """A call's arguments. The model wrote them, so they need not be JSON."""
    try:
        given = json.loads(call.get("arguments") or "{}")
    except ValueError:
        return {}
    return given if isinstance(given, dict) else {}


def _line(command: Any) -> str:
    """A command as it was written, without the `bash -lc` that runs it."""
    if isinstance(command, str):
        return command
    if len(command) > 2 and command[-2] in ("-lc", "-c", "-Command"):
        return str(command[-1])
    return shlex.join(command)


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(block["text"] for block in content if block.get("text"))
