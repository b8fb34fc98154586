"""Codex: our hooks in `$CODEX_HOME/hooks.json`, which serves all of the user's projects."""

from __future__ import annotations

import json
from pathlib import Path

from recall_md.hosts import wiring
from recall_md.store.files import Json
from recall_md.store.home import codex_home, home
from recall_md.store.project import Project

NAME = "Codex"
_INJECTING = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse")


def settings_path(project: Project, *, user: bool) -> Path:
    """The hooks name this machine's Python, and Codex has no project file that is not shared."""
    return codex_home() / "hooks.json"


def install(project: Project, *, user: bool) -> list[Path]:
    """Wire the hooks. Running it again updates them."""
    path = settings_path(project, user=user)
    wiring.wire(path, _hooks())
    return [path]


def uninstall(project: Project, *, user: bool) -> list[Path]:
    """Remove our hooks, and return the path if it had any. Memory is not touched."""
    path = settings_path(project, user=user)
    return [path] if wiring.unwire(path) else []


def _hooks() -> Json:
    """The plugin's hooks, in the form that Codex takes."""
    hooks = wiring.template()
    del hooks["UserPromptExpansion"]  # Codex has no such event
    for group in hooks["PreToolUse"]:
        group["matcher"] = "Bash|apply_patch"
    for event, groups in hooks.items():
        for hook in (hook for group in groups for hook in group["hooks"]):
            hook["command"] += " --host codex"
            if event in _INJECTING:
                # We keep to our own budget. Codex's 10,000 bytes would cut a page of Japanese.
                hook["additionalContextLimit"] = 0
            if hook.pop("async", False):  # Codex waits for SessionEnd whatever we say
                hook["timeout"] = 3
    return hooks


def advice() -> str:
    """Trust and the sandbox are the person's to grant, so we change neither."""
    return (
        "These hooks serve all your projects. Codex runs them only once you trust them: start "
        "`codex`, and it asks.\n"
        f"To let it write notes from its sandbox, add to {codex_home() / 'config.toml'}:\n"
        "  [sandbox_workspace_write]\n"
        f"  writable_roots = [{json.dumps(str(home()), ensure_ascii=False)}]"
    )
