"""PreToolUse: the gate on our own commands and files, then reminders and guards."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.context import triggers
from recall_md.hooks.call import Call, as_path
from recall_md.model.entry import Entry
from recall_md.store import layout, live, usage
from recall_md.store.project import MARKER
from recall_md.text import prose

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
    def key(entry: Entry, role: str) -> str:  # a subagent has a context of its own
        return f"{call.get('agent_id')}:{entry.id}:{role}"

    before = set(call.record.get("reminded", []))
    guards = [entry for entry, stops in found if stops][:_MOST]
    reminders = [e for e, stops in found if not stops and key(e, "reminder") not in before][:_MOST]
    if not guards and not reminders:
        return
    # The host shows the person only the first line of a reason, so the entry is on it.
    rules, advice = _told(call, guards).removeprefix("- "), _told(call, reminders)
    if guards and call.attended and all(key(entry, "guard") in before for entry in guards):
        call.decision = "ask", f"Stopped once already by memory: {rules}"
    elif guards:
        call.decision = "deny", f"Stopped by memory: {rules}\nDo it the way that says."
    if reminders:
        call.context.append(f"From memory, about this call (recall-md):\n{advice}")
    keys = [key(e, "guard") for e in guards] + [key(e, "reminder") for e in reminders]
    tool = call.get("tool_name")
    reasons = {entry.id: f"guards against this {tool} call" for entry in guards}
    reasons |= {entry.id: f"is about this {tool} call" for entry in reminders}
    with live.editing(call.session) as record:
        record["reminded"] = sorted({*record.get("reminded", []), *keys})
        live.note_injected(record, "tool", reasons)
    usage.record(call.project, "tool", list(reasons), len(rules + advice))


def _told(call: Call, entries: list[Entry]) -> str:
    from recall_md.context import lines

    return "\n".join(lines.line(e, call.project, clip=1200, sourced=True) for e in entries)
