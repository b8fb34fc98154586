"""Where Claude Code keeps things."""

from __future__ import annotations

import os
import re
from pathlib import Path

from recall_md.store.home import configured_folder
from recall_md.store.project import Project

OUR_RULES = Path("rules/recall.md")
LOCAL_SETTINGS = "settings.local.json"
_LONGEST_NAME = 200


def home() -> Path:
    return configured_folder("CLAUDE_CONFIG_DIR", "~/.claude")


def folders(project: Project) -> tuple[Path, Path]:
    """Its settings, rules and skills for a project: the project's own, and the user's."""
    return project.root / ".claude", home()


def project_folder(root: Path) -> Path:
    """Where it keeps the transcripts and its own memory of the project at `root`."""
    name = re.sub(r"[^A-Za-z0-9]", _dashes, str(root))
    projects = home() / "projects"
    if len(name) <= _LONGEST_NAME:
        return projects / name
    cut = name[:_LONGEST_NAME]  # and it adds a hash
    return next(projects.glob(f"{cut}*"), projects / cut)


def state_file() -> Path:
    """Where it notes, among much else, which folders the person trusts."""
    folder = home() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()
    return folder / ".claude.json"


def _dashes(character: re.Match[str]) -> str:
    """It counts characters as JavaScript does, in UTF-16."""
    return "--" if character[0] > "\uffff" else "-"
