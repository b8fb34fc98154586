"""The quick way past most of Claude Code's tool calls. See `api/glance.py`."""

from __future__ import annotations

import os

from recall_md.api import glance

_EDITORS = ("Edit", "MultiEdit", "Write")


class _AsJsonDoes:
    """What the scanner inside `json` takes from its decoder."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def is_clear(data: bytes) -> bool:
    """Whether this payload needs no answer. Anything unexpected is left to the closer look."""
    try:
        return _is_clear(data)
    except Exception:
        return False


def _is_clear(data: bytes) -> bool:
    # Importing `json` itself, which brings `re` and `enum`, would take longer than all the rest.
    from _json import make_scanner

    payload, _ = make_scanner(_AsJsonDoes)(data.decode(), 0)  # type: ignore[arg-type]
    if payload["hook_event_name"] != "PreToolUse":
        return False
    tool, given, cwd = payload["tool_name"], payload["tool_input"], payload["cwd"]
    launched_in = os.environ.get("CLAUDE_PROJECT_DIR") or payload.get("workspace_cwd", "")
    if tool == "Bash":
        return glance.is_clear(cwd, launched_in, line=given["command"])
    if tool == "Read":
        return glance.is_clear(cwd, launched_in, read=given["file_path"])
    return tool in _EDITORS and glance.is_clear(cwd, launched_in, edit=given["file_path"])
