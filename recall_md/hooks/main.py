"""`recall hook`: read a payload, answer it, and exit 0 whatever happens."""

from __future__ import annotations

import gc
import json
import os
import sys
from contextlib import suppress
from importlib import import_module

_HANDLERS = {
    "SessionStart": ("start", "session"),
    "SubagentStart": ("start", "subagent"),
    "UserPromptSubmit": ("prompt", "submitted"),
    "UserPromptExpansion": ("prompt", "expanded"),
    "PreToolUse": ("tool", "before"),
    "Stop": ("stop", "turn"),
    "PreCompact": ("stop", "before_compaction"),
    "PostCompact": ("stop", "turn"),
    "SessionEnd": ("stop", "session"),
}


def main(arguments: list[str]) -> None:
    gc.disable()  # we are gone before a collection would pay
    with suppress(Exception):
        options = dict(zip(arguments[::2], arguments[1::2], strict=False))
        # Bytes both ways: on Windows, Python would use the console's code page.
        answer = handle(
            sys.stdin.buffer.read(), options.get("--part", ""), options.get("--host", "claude")
        )
        sys.stdout.buffer.write(answer.encode(errors="replace"))
        sys.stdout.buffer.flush()
    os._exit(0)  # tearing the interpreter down is a tenth of a hook's time


def handle(data: bytes, part: str = "", host: str = "claude") -> str:
    """What to print for a payload."""
    if os.environ.get("RECALL_HOOKS_OFF") or not data.strip():
        return ""
    from recall_md.hooks.call import Call
    from recall_md.store import files, hooklog

    files.patience = 1.0
    try:
        payload = _payload(data)
        event = str(payload["hook_event_name"])
        if event not in _HANDLERS:
            return ""
        kind = import_module("recall_md.hooks.codex").CodexCall if host == "codex" else Call
        call: Call = kind(payload, part, host)
    except Exception as error:
        hooklog.failed("reading a hook's payload", error)
        return ""
    with call.attempt(f"the {event} hook"):
        if call.is_ours():
            module, function = _HANDLERS[event]
            call.run(getattr(import_module(f"recall_md.hooks.{module}"), function))
            if not call.failures:
                hooklog.succeeded(call.project, event)
    return call.answer()


def _payload(data: bytes) -> dict[str, object]:
    from recall_md.errors import RecallError

    with suppress(ValueError, RecursionError):
        payload = json.loads(data.decode("utf-8-sig", "replace"))
        if isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str):
            return payload
    raise RecallError("it is not a JSON object with a `hook_event_name`. Check the hook's command.")
