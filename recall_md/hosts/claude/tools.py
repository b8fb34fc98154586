"""Claude Code's tools, in our terms. A hook's payload and a transcript give their input alike."""

from __future__ import annotations

from recall_md.model.hook import Rewrite, ToolCall
from recall_md.store.files import Json
from recall_md.text import encoding

EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
SHELLS = ("Bash", "PowerShell", "Monitor")


def call(tool: str, given: Json) -> ToolCall:
    if tool in SHELLS:
        return ToolCall(tool, str(given.get("command", "")))
    name = given.get("file_path") or given.get("notebook_path")
    if not name:
        return ToolCall(tool)
    path = encoding.as_path(str(name))
    if tool not in EDITORS:
        return ToolCall(tool, read=(path,))
    return ToolCall(tool, edited=(path,), rewrites=_rewrites(tool, path, given))


def _rewrites(tool: str, path: str, given: Json) -> tuple[Rewrite, ...]:
    if tool == "Write":
        return (Rewrite(path, _text(given, "content")),)
    if tool == "NotebookEdit":
        mode = given.get("edit_mode")
        new = "" if mode == "delete" else _text(given, "new_source")
        return (Rewrite(path, new, "" if mode == "insert" else None, _text(given, "cell_id")),)
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    found = []
    for edit in edits:
        if isinstance(edit, dict):
            found.append(Rewrite(path, _text(edit, "new_string"), _text(edit, "old_string")))
    return tuple(found)


def _text(given: Json, key: str) -> str:
    return str(given.get(key) or "")
