"""PreToolUse: the gate on our own commands and files, then reminders and guards."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.context import triggers
from recall_md.hooks.call import Call, as_path
from recall_md.store import layout, live, prose, usage
from recall_md.store.entry import Entry
from recall_md.store.project import MARKER

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_MOST = 5


def before(call: Call) -> None:
    given = call.payload.get("tool_input")
    given = given if isinstance(given, dict) else {}
    tool, cwd = call.get("tool_name"), call.path("cwd") or "."
    command = str(given.get("command", "")) if tool == "Bash" else ""
    name = given.get("file_path") or given.get("notebook_path")
    paths = [Path(os.path.realpath(os.path.join(cwd, as_path(str(name)))))] if name else []
    edited, read = (paths, []) if tool in _EDITORS else ([], paths)
    if command:
        edited, read = triggers.files_in(as_path(command), os.path.realpath(cwd))
    if "recall" in command:
        from recall_md.hooks import permissions

        call.decision = permissions.decide(call, command)
    if curated := next((path for path in edited if _is_curated(call, path)), None):
        new = prose.clip(command or str(given.get("new_string") or given.get("content") or ""), 600)
        call.decision = (
            "ask",
            f"This changes memory by hand, past review: {call.project.show(curated)}\n{new}",
        )
    with call.attempt("reminders"):
        if found := triggers.matching(call.catalog, command, edited, read):
            _remind(call, found)


def _is_curated(call: Call, path: Path) -> bool:
    project = call.project
    if path.name == MARKER and path.parent in (project.user.local.parent, project.root / ".recall"):
        return True
    for memory in project.memories:
        if root := layout.root_of(memory, str(path)):
            is_aside = path.relative_to(root).parts[0] in ("state", "README.md")
            return not is_aside and layout.place(root, str(path)).form != "note"
    return False


def _remind(call: Call, found: list[tuple[Entry, bool]]) -> None:
    from recall_md.context import lines

    def key(entry: Entry, stops: bool) -> str:  # a subagent has a context of its own
        return f"{call.get('agent_id')}:{entry.id}:{'guard' if stops else 'reminder'}"

    def told(entries: list[Entry]) -> str:
        return "\n".join(
            lines.line(e, call.project, clip=1200, sourced=True) for e in entries[:_MOST]
        )

    before = set(call.record.get("reminded", []))
    guards = [entry for entry, stops in found if stops]
    reminders = [entry for entry, stops in found if not stops and key(entry, False) not in before]
    if guards and call.attended and all(key(entry, True) in before for entry in guards):
        call.decision = (
            "ask",
            f"This was stopped once, and is being tried again. Memory says:\n{told(guards)}",
        )
    elif guards:
        call.decision = (
            "deny",
            f"Stopped by memory (recall-md). Do it the way this says:\n{told(guards)}",
        )
    if reminders:
        call.context.append(f"From memory, about this call (recall-md):\n{told(reminders)}")
    shown = [(entry, True) for entry in guards] + [(entry, False) for entry in reminders[:_MOST]]
    if shown:
        with live.editing(call.session) as record:
            record["reminded"] = sorted(
                {*record.get("reminded", []), *(key(*pair) for pair in shown)}
            )
            reasons = {
                e.id: f"{'guards against' if stops else 'is about'} a {call.get('tool_name')} call"
                for e, stops in shown
            }
            live.note_injected(record, "tool", reasons)
        usage.record(call.project, "tool", list(reasons), len(told(guards + reminders)))
