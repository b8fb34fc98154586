"""The hosts that `recall install --host` knows."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

from recall_md.errors import RecallError
from recall_md.hosts import claude, codex
from recall_md.store.project import Project


class Host(Protocol):
    """An installer is a module with these names."""

    NAME: str

    def settings_path(self, project: Project, *, user: bool) -> Path: ...
    def install(self, project: Project, *, user: bool) -> list[Path]: ...
    def advice(self) -> str: ...
    def uninstall(self, project: Project, *, user: bool) -> list[Path]: ...


HOSTS: dict[str, Host] = {"claude": claude, "codex": codex}


def named(name: str) -> Host:
    if name.lower() not in HOSTS:
        raise RecallError(f"There is no host {name!r}. Choose from: {', '.join(HOSTS)}.")
    return HOSTS[name.lower()]
