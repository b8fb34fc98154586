"""Folders outside any project: ours, and the files that we ship."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path


def home() -> Path:
    """`$RECALL_HOME`: the user's settings and memory, history, and the cache."""
    return configured_folder("RECALL_HOME", "~/.recall-md")


def cache_home() -> Path:
    """Whatever can be deleted at any time."""
    return _resolved(str(home() / "cache"))


def asset(name: str) -> Path:
    """A rule, skill or template: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    packaged = package / "assets"
    return (packaged if packaged.is_dir() else package.parent) / name


def configured_folder(variable: str, default: str) -> Path:
    """The folder that an environment variable names, with its links resolved."""
    return _resolved(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


@cache
def _resolved(path: str) -> Path:
    return Path(os.path.realpath(path))
