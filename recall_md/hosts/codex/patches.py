"""Codex edits files with patches of a form of its own."""

from __future__ import annotations

from recall_md.model.hook import Rewrite, ToolCall
from recall_md.text import encoding

_ADD = "*** Add File"
_VERBS = (_ADD, "*** Update File", "*** Delete File", "*** Move to")


def call(patch: str) -> ToolCall:
    """The files that a patch adds, changes, moves or deletes, and how."""
    diffs: dict[str, list[str]] = {}
    added = set()
    lines: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        verb, _, name = line.strip().partition(": ")
        if verb in _VERBS:
            path = encoding.as_path(name.strip())
            lines = diffs.setdefault(path, [])
            if verb == _ADD:
                added.add(path)
        elif line.startswith(("+", "-", " ")):
            lines.append(line)
    rewrites = []
    for path, diff in diffs.items():
        rewrite = Rewrite.of_a_diff(path, diff)
        # Adding a file that is already there replaces it.
        rewrites.append(rewrite._replace(old=None) if path in added else rewrite)
    return ToolCall("Edit", edited=tuple(diffs), rewrites=tuple(rewrites))
