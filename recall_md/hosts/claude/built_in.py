"""Claude Code's own memory, which saves notes that pass no gate."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.hosts import wiring
from recall_md.hosts.claude import installer, places
from recall_md.store import files
from recall_md.store.project import Project

_SETTING = "autoMemoryEnabled"


def is_on(project: Project) -> bool:
    if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "") not in ("", "0"):
        return False
    values = installer.setting(project, _SETTING)
    return not values or values[-1] is not False


def has_notes(project: Project) -> bool:
    return any(files.walk(places.built_in_memory(project)))


def require_switch(project: Project) -> None:
    """Refuse now if `switch_off` would."""
    wiring.read(installer.settings_path(project, user=False))


def switch_off(project: Project) -> Path:
    """For this project only. Returns the settings file."""
    path = installer.settings_path(project, user=False)
    wiring.edit(path, lambda settings: settings | {_SETTING: False})
    if project.checkout:
        project.checkout.exclude(".claude", [installer.LOCAL_SETTINGS], "settings")
    return path
