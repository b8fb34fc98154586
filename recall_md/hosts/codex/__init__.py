"""Codex."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.store.files import Json
from recall_md.store.home import configured_folder
from recall_md.store.project import Project
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.history.reader import Reader
    from recall_md.history.steps import StepReader
    from recall_md.hosts.base import Installer, Instructions
    from recall_md.model.hook import Answer, HookCall

_DIFFERENCES = (
    "Codex has no /recall commands: the user promotes with `recall review` in their own terminal. "
    "If they ask you to learn from their history, run `recall learn --guide` and follow it. "
    "If the shell does not find `recall`, it is {}."
)


def home() -> Path:
    return configured_folder("CODEX_HOME", "~/.codex")


def is_a_bare_header(record: Json) -> bool:
    """Whether it begins one of the oldest rollouts, whose records have no envelope."""
    return "id" in record and "timestamp" in record and "type" not in record


class Codex:
    name = "codex"
    title = "Codex"
    review_command = "`recall review`"
    to_learn = "ask Codex to learn from your history"
    to_run = "run"

    def is_our_caller(self) -> bool:
        return bool(self.calling_session())

    def calling_session(self) -> str:
        return os.environ.get("CODEX_THREAD_ID", "")

    def parse(self, payload: Json) -> HookCall | None:
        from recall_md.hosts.codex import hooks

        return hooks.parse(payload)

    def reply(self, call: HookCall, answer: Answer) -> str:
        from recall_md.hosts.codex import hooks

        return hooks.reply(call, answer)

    def put_recall_on_path(self) -> None:
        """No hook can. The protocol names the full path, and `reply` puts it into plain calls."""

    def shell_advice(self, after: HookCall | None = None) -> str:
        return ""  # the protocol has it

    def is_in_the_cloud(self) -> bool:
        return False  # nothing that we know of tells

    def protocol(self, project: Project, rules: str) -> str:
        from recall_md.hosts import shim

        return f"{rules}\n\n{_DIFFERENCES.format(shim.as_typed())}"

    def wrote(self, first_record: Json) -> bool:
        return "payload" in first_record or is_a_bare_header(first_record)

    def reader(self) -> type[Reader]:
        from recall_md.hosts.codex.reader import CodexReader

        return CodexReader

    def steps(self) -> StepReader:
        from recall_md.hosts.codex import steps

        return steps

    def installer(self) -> Installer:
        from recall_md.hosts.codex import installer

        return installer

    def instructions(self) -> Instructions:
        from recall_md.hosts.codex import instructions

        return instructions

    def sandbox_advice(self, folder: Path) -> str:
        return f'Add "{folder}" to sandbox_workspace_write.writable_roots in config.toml.'
