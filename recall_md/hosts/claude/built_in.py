"""Claude Code's own memory, which saves notes that pass no gate."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.hosts import wiring
from recall_md.hosts.claude import installer, places
from recall_md.store import files
from recall_md.store.project import Project

_SETTING = "autoMemoryEnabled"
_FOLDER_SETTING = "autoMemoryDirectory"


def folder(project: Project) -> Path:
    """Where it is kept. By default, all worktrees of a project share one folder."""
    return _chosen_folder(project) or places.project_folder(project.main) / "memory"


def is_on(project: Project) -> bool:
    if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "") not in ("", "0"):
        return False
    values = installer.setting(project, _SETTING)
    return not values or values[-1] is not False


def has_notes(project: Project) -> bool:
    return any(files.walk(folder(project)))


def require_switch(project: Project) -> None:
    """Refuse now if `switch_off` would."""
    wiring.read(installer.settings_path(project, user=False))


def switch_off(project: Project) -> Path:
    """For this project only. Returns the settings file."""
    path = installer.settings_path(project, user=False)
    wiring.edit(path, lambda settings: settings | {_SETTING: False})
    if project.checkout:
        project.checkout.exclude(".claude", [places.LOCAL_SETTINGS], "settings")
    return path


def _chosen_folder(project: Project) -> Path | None:
    """The one that the settings name, if the host would accept it."""
    values = installer.setting(project, _FOLDER_SETTING)
    if values and not _is_trusted(project):  # a stranger's repository could name any folder
        values = []
        with suppress(RecallError, KeyError):
            values.append(wiring.read(installer.settings_path(project, user=True))[_FOLDER_SETTING])
    if not values or not isinstance(values[-1], str) or "\0" in values[-1]:
        return None

    chosen = Path(values[-1])
    if values[-1].startswith(("~/", "~\\")):
        chosen = Path.home() / values[-1][2:]
    if not chosen.is_absolute():
        return None
    chosen = Path(os.path.normpath(chosen))
    holds_everything = Path.home().is_relative_to(chosen)
    return None if holds_everything else chosen


def _is_trusted(project: Project) -> bool:
    """Whether the person has accepted the host's trust dialog, here or in a folder above."""
    known = files.load(places.state_file()).get("projects")
    if not isinstance(known, dict):
        return False
    for path, about in known.items():
        is_above = project.root.is_relative_to(path) or project.main.is_relative_to(path)
        if is_above and isinstance(about, dict) and about.get("hasTrustDialogAccepted") is True:
            return True
    return False
