"""Codex's hooks, which differ a little from Claude Code's."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from recall_md.hooks.call import Call
from recall_md.hosts import shim
from recall_md.store import live
from recall_md.store.files import Json

_CANNOT_ASK = (
    "Codex cannot ask the user from here, so this did not run. Do not work around it: tell the "
    "user, who can do it in their own terminal."
)
_DIFFERENCES = (
    "Codex has no /recall commands: the user promotes with `recall review` in their own terminal. "
    "If the shell does not find `recall`, it is {}."
)


class CodexCall(Call):
    """A call from Codex, translated to and from the Claude Code that the handlers expect."""

    def __init__(self, payload: Json, part: str, host: str) -> None:
        super().__init__(payload, part, host)
        # A Codex that Claude Code has started inherits the variables of that other session.
        for name in ("CLAUDE_CODE_SESSION_ID", "CLAUDE_ENV_FILE", "CLAUDE_PLUGIN_ROOT"):
            os.environ.pop(name, None)
        os.environ["CLAUDE_PID"] = str(os.getppid())  # by which others see that this session lives

    @cached_property
    def meta(self) -> Json:
        """What the first record of the rollout says of the session."""
        from recall_md.history import transcript

        with suppress(OSError, LookupError, TypeError, ValueError):
            return dict(transcript.opening(Path(self.path("transcript_path")))[0]["payload"])
        return {}

    @property
    def attended(self) -> bool:
        from recall_md.history import codex

        return not codex.is_scripted(self.meta)

    def run(self, handler: Callable[[Call], None]) -> None:
        if self.get("agent_id"):
            # A subagent has its parent's session id, but its prompts are not the person's.
            self.payload["transcript_path"] = ""
            if self.event not in ("SubagentStart", "PreToolUse"):
                return
        if self.get("source") == "fork":
            # This is how the handler finds a fork's parent, which Claude Code does not name.
            parent = live.load(live.safe_name(str(self.meta.get("forked_from_id"))))
            self.payload["seconds_since_last_response"] = time.time() - parent.get("answered", 0)
        given = self.payload.get("tool_input")
        command = str(given.get("command", "")) if isinstance(given, dict) else ""
        if self.get("tool_name") == "apply_patch":
            for path in _patched(command):
                edit = {"file_path": path, "new_string": command}
                self.payload |= {"tool_name": "Edit", "tool_input": edit}
                handler(self)
            self.context = list(dict.fromkeys(self.context))
        else:
            handler(self)
        if self.decision and self.decision[0] == "allow":
            self._run_our_own(command)
        if self.event == "SessionStart" and "# Memory protocol" in "".join(self.context):
            self.context.append(_DIFFERENCES.format(shim.quoted(shim.refresh())))

    def answer(self) -> str:
        if self.decision and self.decision[0] == "ask":  # which Codex would take for a yes
            self.decision = ("deny", f"{self.decision[1]}\n{_CANNOT_ASK}")
        self.notices = [
            notice.replace("/recall-promote", "`recall review`").replace("ask Claude to ", "")
            for notice in self.notices
        ]
        return super().answer()

    def _run_our_own(self, command: str) -> None:
        """No hook can set Codex's `PATH`, so a plain `recall` call is given the full path.

        Codex takes `allow` only with new input, and still runs the call in its sandbox.
        """
        name, space, rest = command.strip().partition(" ")
        allowed, self.decision = self.decision, None
        if name == "recall" and sys.platform != "win32":
            self.new_input = {"command": shim.quoted(shim.refresh()) + space + rest}
            self.decision = allowed


def _patched(patch: str) -> list[str]:
    """The files that a patch adds, changes, moves or deletes."""
    verbs = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")
    lines = (line.strip().partition(": ") for line in patch.split("\n"))
    return list(dict.fromkeys(path.strip() for verb, _, path in lines if verb in verbs))
