"""Folders outside any project: ours, the hosts', and the files that we ship."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path


def home() -> Path:
    """`$RECALL_HOME`: the user's settings and memory, history, and the cache."""
    return _folder("RECALL_HOME", "~/.recall-md")


def cache_home() -> Path:
    """Whatever can be deleted at any time."""
    return _resolved(str(home() / "cache"))


def claude_home() -> Path:
    """Claude Code's configuration folder."""
    return _folder("CLAUDE_CONFIG_DIR", "~/.claude")


def claude_project_folder(root: Path) -> Path:
    """Where Claude Code keeps the transcripts and its own memory of the project at `root`."""
    name = re.sub(r"[^A-Za-z0-9]", lambda m: "-" * (1 + (m[0] > "\uffff")), str(root))
    projects = claude_home() / "projects"
    hashed = projects.glob(name[:200] + "*") if len(name) > 200 else iter([])
    return next(hashed, projects / name[:200])


def codex_home() -> Path:
    """Codex's configuration folder."""
    return _folder("CODEX_HOME", "~/.codex")


def asset(name: str) -> Path:
    """A rule, skill or template: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    packaged = package / "assets"
    return (packaged if packaged.is_dir() else package.parent) / name


def _folder(variable: str, default: str) -> Path:
    return _resolved(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


@cache
def _resolved(path: str) -> Path:
    return Path(os.path.realpath(path))
