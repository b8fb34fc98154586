"""How a command has ended. Codex tells a hook its output, and only the rollout the rest."""

from __future__ import annotations

import json
import os
from contextlib import suppress

_TAIL_BYTES = 256 * 1024
_KILLED = -1  # as an exit code: the host has ended it


def may_have_failed(rollout: str, call: str) -> bool:
    """True too if the rollout does not say, as a legacy one never does at this point."""
    for line in reversed(_tail(rollout).splitlines()):
        if call.encode(errors="replace") not in line:
            continue
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            item = json.loads(line)["payload"]["item"]
            if item["id"] == call and item["type"] == "CommandExecution":
                return bool(item["status"] == "failed" and item.get("exit_code") != _KILLED)
    return True


def _tail(path: str) -> bytes:
    with suppress(OSError, ValueError), open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
        return file.read()
    return b""
