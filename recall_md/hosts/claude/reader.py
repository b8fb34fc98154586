"""Claude Code's transcripts, from version 1.0 on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recall_md.history.reader import Reader, clean
from recall_md.hosts.claude import places
from recall_md.hosts.claude.hooks import EDITORS
from recall_md.model.message import Message
from recall_md.store.files import Json
from recall_md.text import clock, ids

_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# The host puts all of these in records of type `user`.
_NOT_TYPED = (
    *("<local-command-", "<bash-stdout>", "<bash-stderr>", "[Request interrupted by user"),
    *("Caveat: The messages below were generated", "<teammate-message"),
)
_ADDED_BY_HOST = (
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
)
_NEVER_RAN = (
    "The user doesn't want",
    "PreToolUse:",
    "Stopped by memory",
    "This is yours to approve",
)
_CONTINUED = "This session is being continued from a previous conversation"


class ClaudeReader(Reader):
    HOST = "claude"

    @staticmethod
    def transcripts() -> Iterator[Path]:
        return (places.home() / "projects").glob("*/*.jsonl")

    @staticmethod
    def folder_of(root: Path) -> Path | None:
        return places.project_folder(root)

    @staticmethod
    def identify(path: Path, records: list[Json]) -> tuple[str, str]:
        def first(key: str) -> Any:
            return next((record[key] for record in records if key in record), "")

        if path.name.startswith("agent-") or first("isSidechain") is True:
            return "", ""
        # A resumed transcript may start with another session's records, so its name is surer.
        named = re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", path.stem)
        return path.stem if named else str(first("sessionId") or path.stem), str(first("cwd"))

    def read(self, record: Json) -> Iterator[Message]:
        kind = record.get("type")
        queued = kind == "attachment" and record["attachment"].get("type") == "queued_command"
        if (kind not in ("user", "assistant") and not queued) or record.get("isSidechain"):
            return
        self.time = clock.parse(record.get("timestamp")) or self.memo.get("time", 0)
        self.memo["time"] = self.time
        key = record.get("uuid") or record.get("timestamp")
        self.about.setdefault("cwd", str(record.get("cwd", "")))
        if branch := record.get("gitBranch"):
            self.about["branch"] = str(branch)
        if queued:
            prompt = record["attachment"]
            if prompt.get("commandMode", "prompt") != "bash":
                yield from self._prompt(key, _text(prompt["prompt"]), prompt)
        elif kind == "assistant":
            yield from self._reply(key, record)
        else:
            yield from self._user(key, record)

    def _user(self, key: object, record: Json) -> Iterator[Message]:
        content = record["message"]["content"]
        blocks = [] if isinstance(content, str) else content
        if results := [block for block in blocks if block["type"] == "tool_result"]:
            details = record.get("toolUseResult")
            for block in results:
                yield from self._result(key, block, details if isinstance(details, dict) else {})
            return
        text = _text(content)
        if record.get("isCompactSummary") or text.startswith(_CONTINUED):
            yield from self.say(key, "summary", text, "written by the host at compaction")
        elif not text.startswith(_NOT_TYPED):
            if not record.get("isMeta") and not text.startswith("<task-notification>"):
                yield from self._new_turn()
            yield from self._prompt(key, text, record)

    def _new_turn(self) -> Iterator[Message]:
        self.memo["touched"] = []
        for id, (tool, argument) in self.memo.pop("calls", {}).items():
            if tool == "Bash":
                yield from self.command(id, argument, "unfinished")

    def _prompt(self, key: object, text: str, record: Json) -> Iterator[Message]:
        origin = (record.get("origin") or {}).get("kind", "human")
        machine = record.get("promptSource") == "system" or record.get("turnOrigin") == "scheduled"
        if text.startswith("<task-notification>"):
            yield from self.say(key, "subagent", _between(text, "result"))
        elif machine or origin != "human" or record.get("isMeta"):
            # The prompt hook cannot tell these from typing, so receipts look them up here.
            self.memo["not_typed"] = [*self.memo.get("not_typed", [])[-5:], ids.derive(clean(text))]
        elif text.startswith("<bash-input>"):
            yield from self.command(key, _between(text, "bash-input"), "run by the user")
        elif text.startswith(("<command-name>", "<command-message>")):
            arguments = _between(text, "command-args")
            if arguments or text.startswith("<command-message>"):  # not a bare /clear or /exit
                yield from self._typed(key, f"{_between(text, 'command-name')} {arguments}", record)
        else:
            yield from self._typed(key, text, record)

    def _typed(self, key: object, text: str, record: Json) -> Iterator[Message]:
        scripted = (
            str(record.get("entrypoint", "")).startswith("sdk")
            or record.get("promptSource") == "sdk"
        )
        self.about["attended"] = self.about.get("attended") or not scripted
        return self.say(key, "user", text)

    def _reply(self, key: object, record: Json) -> Iterator[Message]:
        message = record["message"]
        content, model = message["content"], str(message.get("model") or "unknown")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        if usage := message.get("usage"):
            self.spend(
                str(message.get("id") or key), model, [int(usage.get(k) or 0) for k in _USAGE]
            )
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "text":
                yield from self.say(key, "assistant", block["text"])
            elif block["type"] == "tool_use":
                yield from self._call(key, block)

    def _call(self, key: object, block: Json) -> Iterator[Message]:
        """Most calls are told when their result comes, which says whether they worked."""
        tool, given = str(block["name"]), block.get("input") or {}
        self.use(tool)
        if tool == "TodoWrite" and isinstance(todos := given.get("todos"), list):
            yield from self.tasks(
                key, [(t["content"], t.get("status") == "completed") for t in todos]
            )
        elif tool == "TaskUpdate" and (id := str(given.get("taskId"))) in self.memo.get(
            "tasks", {}
        ):
            text, done = self.memo["tasks"][id]
            done = given["status"] in ("completed", "deleted") if "status" in given else done
            self.memo["tasks"][id] = [clean(given.get("subject", text)), done]
            yield from self.tasks(key, list(self.memo["tasks"].values()))
        elif tool in ("Bash", "Read", "Agent", "Task", "TaskCreate", *EDITORS):
            names = ("command", "file_path", "notebook_path", "subject")
            argument = next((str(given[name]) for name in names if name in given), "")
            self.memo.setdefault("calls", {})[str(block.get("id"))] = [tool, clean(argument)]

    def _result(self, key: object, block: Json, details: Json) -> Iterator[Message]:
        id = str(block.get("tool_use_id"))
        tool, argument = self.memo.get("calls", {}).pop(id, ("", ""))
        failed = bool(block.get("is_error"))
        output = _text(block.get("content") or "") if tool and tool != "Read" else ""
        if tool == "Bash":
            refused = failed and output.startswith(_NEVER_RAN)
            outcome = "refused" if refused else "failed" if failed else "ok"
            yield from self.command((key, id), argument, outcome, output)
            if not failed and "commit" in argument:
                yield from self.commit(key, output)
        elif failed:
            return
        elif tool == "Read" or tool in EDITORS:
            yield from self.touch(key, "read" if tool == "Read" else "edit", argument)
        elif tool == "TaskCreate":
            tasks = self.memo.setdefault("tasks", {})
            tasks[str(details.get("task", {}).get("id") or len(tasks) + 1)] = [argument, False]
            yield from self.tasks(key, list(tasks.values()))
        elif tool and details.get("status", "completed") == "completed":
            yield from self.say(key, "subagent", _text(details.get("content") or output))


def _text(content: Any) -> str:
    """The text of a string or of content blocks, less what the host has wrapped into it."""
    if not isinstance(content, str):
        texts = (_text(block["text"]) for block in content if block.get("type") == "text")
        return "\n\n".join(filter(None, texts))
    for tag in _ADDED_BY_HOST if "</" in content else ():
        kept, *rest = content.split(f"<{tag}>")
        parts = (part.partition(f"</{tag}>") for part in rest)
        content = kept + "".join(after if end else f"<{tag}>{inner}" for inner, end, after in parts)
    return str(content).strip()


def _between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
