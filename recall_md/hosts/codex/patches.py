"""Codex edits files with patches of a form of its own."""

from __future__ import annotations

import os

from recall_md.model.hook import Rewrite, ToolCall
from recall_md.store.files import Json
from recall_md.text import encoding
from recall_md.typed import NamedTuple

_ADD = "*** Add File"
_VERBS = (_ADD, "*** Update File", "*** Delete File", "*** Move to")
_OF_A_DIFF = ("+", "-", " ")
_PROGRAMS = ("apply_patch", "applypatch")


class InALine(NamedTuple):
    """The patches that a shell line applies."""

    edit: ToolCall
    runs_before: bool  # whether the line runs anything else before it is through with them
    runs_after: bool


def call(patch: str, folder: str = "") -> ToolCall:
    """The files that a patch adds, changes, moves or deletes, and how."""
    diffs: dict[str, list[str]] = {}
    added = set()
    lines: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        verb, _, name = line.strip().partition(": ")
        if verb in _VERBS:
            path = os.path.join(folder, encoding.as_path(name.strip()))
            lines = diffs.setdefault(path, [])
            if verb == _ADD:
                added.add(path)
        elif line.startswith(_OF_A_DIFF):
            lines.append(line)
    rewrites = []
    for path, diff in diffs.items():
        rewrite = Rewrite.of_a_diff(path, diff)
        # Adding a file that is already there replaces it.
        rewrites.append(rewrite._replace(old=None) if path in added else rewrite)
    return _of(tuple(rewrites))


def in_a_line(line: str, cwd: str) -> InALine | None:
    if not any(program in line for program in _PROGRAMS):
        return None
    from recall_md.text import shell

    edits = []
    runs_before = runs_after = False
    for command in shell.parse(line, cwd or ".").commands:
        if command.program in _PROGRAMS and command.folder:
            edits.append(call("\n".join([*command.arguments, command.stdin]), command.folder))
            runs_before |= runs_after
            runs_after = False
        elif command.program != "cd":
            runs_after = True
    rewrites = tuple(rewrite for edit in edits for rewrite in edit.rewrites)
    return InALine(_of(rewrites), runs_before, runs_after) if rewrites else None


def as_reported(changes: Json) -> ToolCall:
    """The same, from the event for a patch's end."""
    rewrites = []
    for name, change in changes.items():
        path = encoding.as_path(name)
        if change["type"] == "add":
            rewrites.append(Rewrite(path, change.get("content", "")))
        elif change["type"] == "delete":
            rewrites.append(Rewrite(path, "", change.get("content", "")))
        else:
            if moved_to := change.get("move_path"):
                rewrites.append(Rewrite(path, "", ""))
                path = encoding.as_path(moved_to)
            lines = change.get("unified_diff", "").split("\n")
            diff = [line for line in lines if line.startswith(_OF_A_DIFF)]
            rewrites.append(Rewrite.of_a_diff(path, diff))
    return _of(tuple(rewrites))


def _of(rewrites: tuple[Rewrite, ...]) -> ToolCall:
    paths = dict.fromkeys(rewrite.path for rewrite in rewrites)
    return ToolCall("Edit", edited=tuple(paths), rewrites=rewrites)
