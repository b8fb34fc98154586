"""Our hooks in `$CODEX_HOME/hooks.json`, which serves all of the user's projects."""

from __future__ import annotations

import json
from pathlib import Path

from recall_md.hosts import codex, shim, wiring
from recall_md.hosts.codex.hooks import AFTER_TOOL
from recall_md.model.hook import Event
from recall_md.store.files import Json
from recall_md.store.home import home
from recall_md.store.project import Project

_INJECTING = (Event.SESSION_START, Event.SUBAGENT_START, Event.PROMPT, Event.BEFORE_TOOL)


def settings_path(project: Project, *, user: bool) -> Path:
    """The hooks name this machine's Python, and Codex has no project file that is not shared."""
    return codex.home() / "hooks.json"


def hooks() -> Json:
    """The plugin's hooks, in the form that Codex takes."""
    found = wiring.template()
    del found[Event.SLASH_COMMAND]  # Codex has no such event
    found[AFTER_TOOL] = found.pop(Event.TOOL_FAILED)
    for group in found[AFTER_TOOL]:
        group["matcher"] = "Bash"
    for group in found[Event.BEFORE_TOOL]:
        group["matcher"] = "Bash|apply_patch"
    for event, hook in wiring.each_hook(found):
        hook["command"] = " ".join([shim.for_any_shell(hook["command"]), *hook.pop("args")])
        hook["command"] += " --host codex"
        if event in _INJECTING:
            # We keep to our own budget. Codex's 10,000 bytes would cut a page of Japanese.
            hook["additionalContextLimit"] = 0
        if hook.pop("async", False):  # Codex waits for SessionEnd whatever we say
            hook["timeout"] = 3
    return found


def install(project: Project, *, user: bool) -> list[Path]:
    path = settings_path(project, user=user)
    wiring.wire(path, hooks())
    return [path]


def uninstall(project: Project, *, user: bool) -> list[Path]:
    path = settings_path(project, user=user)
    return [path] if wiring.unwire(path) else []


def advice() -> str:
    """Trust and the sandbox are the person's to grant, so we change neither."""
    return (
        "These hooks serve all your projects. Codex runs them only once you trust them: start "
        "`codex`, and it asks.\n"
        f"To let it write notes from its sandbox, add to {codex.home() / 'config.toml'}:\n"
        "  [sandbox_workspace_write]\n"
        f"  writable_roots = [{json.dumps(str(home()), ensure_ascii=False)}]"
    )


def has_plugin(project: Project) -> bool:
    return False
