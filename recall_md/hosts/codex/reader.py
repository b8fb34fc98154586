"""Codex's rollouts.

A message is there twice: as an event, and as an item sent to the model. Only the events tell what
the person typed from what the host injected, so the items are read just for tool calls.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from recall_md.history.reader import Reader, clean
from recall_md.hosts import codex
from recall_md.hosts.codex.hooks import is_scripted
from recall_md.model.message import Message
from recall_md.store.files import Json
from recall_md.text import clock

_SHELLS = ("exec_command", "shell", "shell_command")
_OUTCOMES = {"completed": "ok", "declined": "refused"}
_SUMMARY_PREFACE = "Another language model started to solve this problem"


def _is_subagent(meta: Json) -> bool:
    return isinstance(source := meta.get("source"), dict) and "subagent" in source


class CodexReader(Reader):
    HOST = "codex"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        folders = (codex.home() / name for name in ("sessions", "archived_sessions"))
        return chain.from_iterable(folder.rglob("rollout-*.jsonl") for folder in folders)

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        first = records[0]
        meta = first.get("payload") if first.get("type") == "session_meta" else {}
        meta = meta if isinstance(meta, dict) else {}
        if _is_subagent(meta):
            return "", ""
        return str(meta.get("id") or path.stem[-36:]), str(meta.get("cwd", ""))

    def read(self, record: Json) -> Iterator[Message]:
        kind, payload = record.get("type"), record.get("payload")
        if payload is None or self.memo.get("subagent"):
            return
        self.time = clock.parse(record.get("timestamp")) or self.memo.get("time", 0)
        key = record.get("timestamp")
        if kind == "session_meta":
            self._begin(payload)
        elif kind == "turn_context":
            self.memo["model"] = str(payload.get("model") or "unknown")
        elif kind == "token_usage_record":
            self.memo["metered"] = True
            self._count(payload.get("response_id") or key, payload["usage"], payload.get("model"))
        elif kind == "compacted":
            text = payload.get("message") or ""  # empty if the server keeps the summary
            text = text.partition("\n")[2] if text.startswith(_SUMMARY_PREFACE) else text
            yield from self.say(key, "summary", text, "written by the host at compaction")
        elif kind == "event_msg":
            yield from self._event(key, payload)
        elif kind == "response_item" and payload["type"] in ("function_call", "custom_tool_call"):
            yield from self._call(payload)
        elif kind == "response_item" and payload["type"] == "function_call_output":
            yield from self._output(payload)

    def _begin(self, meta: Json) -> None:
        if "cwd" in self.about:  # a fork may repeat its parent's
            return
        self.memo["subagent"] = _is_subagent(meta)
        self.memo["paginated"] = meta.get("history_mode") == "paginated"
        self.about |= {"cwd": str(meta.get("cwd", "")), "attended": not is_scripted(meta)}
        if branch := (meta.get("git") or {}).get("branch"):
            self.about["branch"] = str(branch)

    def _event(self, key: object, event: Json) -> Iterator[Message]:
        kind = event["type"]
        if kind == "item_completed":
            yield from self._item(event["item"])
        elif kind == "token_count" and event.get("info") and not self.memo.get("metered"):
            total = event["info"]["total_token_usage"]["total_tokens"]
            self._count(total, event["info"]["last_token_usage"])
        elif kind in ("user_message", "agent_message") and not self.memo.get("paginated"):
            yield from self._said(key, kind == "user_message", event["message"])

    def _item(self, item: Json) -> Iterator[Message]:
        kind, id = item["type"], str(item.get("id"))
        if kind in ("UserMessage", "AgentMessage"):
            yield from self._said(id, kind == "UserMessage", _text(item["content"]))
        elif kind == "CommandExecution":
            self.memo.get("calls", {}).pop(id, None)
            outcome = _OUTCOMES.get(item["status"], "failed")
            outcome = "run by the user" if item.get("source") == "user_shell" else outcome
            output = item.get("aggregated_output") or ""
            yield from self._ran(id, _line(item["command"]), outcome, output)
        elif kind == "FileChange":
            self.memo.get("calls", {}).pop(id, None)  # a patch that was sent as a shell command
            self.use("Edit")
            for path, change in item["changes"].items() if item["status"] == "completed" else ():
                yield from self.touch(id, "edit", change.get("move_path") or path)

    def _said(self, key: object, typed: bool, text: str) -> Iterator[Message]:
        self.memo["time"] = self.time
        if typed:
            self.memo["touched"] = []
            for id, line in self.memo.pop("calls", {}).items():
                yield from self.command(id, line, "unfinished")
        yield from self.say(key, "user" if typed else "assistant", text)

    def _call(self, call: Json) -> Iterator[Message]:
        """Tools take Claude Code's names where it has one, so that one filter finds both."""
        tool, id = str(call["name"]), str(call.get("call_id"))
        self.use("Bash" if tool in _SHELLS else "Edit" if tool == "apply_patch" else tool)
        given = _arguments(call) if tool in (*_SHELLS, "update_plan") else {}
        if tool == "update_plan" and isinstance(steps := given.get("plan"), list):
            yield from self.tasks(id, [(s["step"], s.get("status") == "completed") for s in steps])
        elif line := given.get("cmd") or given.get("command"):
            self.memo.setdefault("calls", {})[id] = clean(_line(line))

    def _output(self, result: Json) -> Iterator[Message]:
        """A command that has no event, as when a hook or the sandbox has stopped it."""
        id, calls = str(result.get("call_id")), self.memo.get("calls", {})
        if id not in calls:
            return
        text = _text(result["output"])
        head, _, output = text.partition("\nOutput:\n")
        if "Process running" in head:
            return
        code = re.search(r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)', head)
        outcome = "refused" if not code else "ok" if code[1] == "0" else "failed"
        yield from self._ran(id, calls.pop(id), outcome, output or text)

    def _ran(self, id: str, line: str, outcome: str, output: str) -> Iterator[Message]:
        self.use("Bash")
        yield from self.command(id, line, outcome, output)
        if outcome == "ok" and "commit" in line:
            yield from self.commit(id, output)

    def _count(self, reply: object, usage: Json, model: str | None = None) -> None:
        sent, output, written, cached = (
            int(usage.get(f"{kind}_tokens") or 0)
            for kind in ("input", "output", "cache_write_input", "cached_input")
        )
        # Unlike Claude's, this count of input includes what went to or came from the cache.
        counts = [max(sent - written - cached, 0), output, written, cached]
        self.spend(str(reply), str(model or self.memo.get("model", "unknown")), counts)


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
    wrapped = len(command) > 2 and command[-2] in ("-lc", "-c", "-Command")
    return str(command[-1]) if wrapped else shlex.join(command)


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(block["text"] for block in content if block.get("text"))
