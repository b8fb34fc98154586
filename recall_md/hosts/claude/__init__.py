"""Claude Code."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.history.reader import Reader
    from recall_md.history.steps import StepReader
    from recall_md.hosts.base import Installer, Instructions
    from recall_md.model.hook import Answer, HookCall


class ClaudeCode:
    name = "claude"
    title = "Claude Code"
    review_command = "/recall-promote"
    to_learn = "type /recall-learn"
    to_run = "ask Claude to run"

    def is_our_caller(self) -> bool:
        return bool(os.environ.get("CLAUDECODE"))

    def calling_session(self) -> str:
        return os.environ.get("CLAUDE_CODE_SESSION_ID", "")

    def parse(self, payload: Json) -> HookCall | None:
        from recall_md.hosts.claude import hooks

        return hooks.parse(payload)

    def reply(self, call: HookCall, answer: Answer) -> str:
        from recall_md.hosts import payload

        return payload.reply(call.event, answer)

    def put_recall_on_path(self) -> None:
        if env_file := os.environ.get("CLAUDE_ENV_FILE"):
            from recall_md.hosts import shim

            shim.export_path(Path(env_file))

    def shell_advice(self, after: HookCall | None = None) -> str:
        from recall_md.hosts.claude import powershell

        return powershell.after_a_failure(after) if after else powershell.at_a_start()

    def is_in_the_cloud(self) -> bool:
        return os.environ.get("CLAUDE_CODE_REMOTE", "").lower() in ("true", "1")

    def protocol(self, project: Project, rules: str) -> str:
        """It loads the rules that `recall install` has copied, but not those of a plugin."""
        installed = any((folder / places.OUR_RULES).is_file() for folder in places.folders(project))
        return "" if installed else rules

    def wrote(self, first_record: Json) -> bool:
        return "sessionId" in first_record

    def reader(self) -> type[Reader]:
        from recall_md.hosts.claude.reader import ClaudeReader

        return ClaudeReader

    def steps(self) -> StepReader:
        from recall_md.hosts.claude import steps

        return steps

    def installer(self) -> Installer:
        from recall_md.hosts.claude import installer

        return installer

    def instructions(self) -> Instructions:
        from recall_md.hosts.claude import instructions

        return instructions

    def sandbox_advice(self, folder: Path) -> str:
        return (
            f'If Claude Code\'s sandbox is on, add "{folder}" to '
            "sandbox.filesystem.allowWrite in its settings."
        )
