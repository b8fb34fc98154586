"""One call of a hook: what the host said, and what we will answer."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from recall_md.errors import RecallError
from recall_md.store import files, hooklog, live
from recall_md.store.files import Json
from recall_md.store.project import Project, locate

if TYPE_CHECKING:
    from recall_md.search.catalog import Catalog

_CANNOT_ASK = (
    "Codex cannot ask the user from here, so this did not run. Do not work around it: tell the "
    "user, who can do it in their own terminal."
)
_DIFFERENCES = (
    "Codex has no /recall commands: the user promotes with `recall review` in their own terminal. "
    "If the shell does not find `recall`, it is {}."
)


def as_path(text: str) -> str:
    """`text` without what the system refuses in a path: a NUL, or half of a character."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        text = os.fsdecode(text.encode(errors="replace"))
    return text.replace("\0", "?")


class Call:
    def __init__(self, payload: Json, part: str, host: str) -> None:
        self.payload, self.part, self.host = payload, part, host
        self.event: str = payload["hook_event_name"]
        self.session = live.safe_name(self.get("session_id") or "unknown")
        self.context: list[str] = []  # for the model
        self.notices: list[str] = []  # for the person
        self.decision: tuple[str, str] | None = None
        self.new_input: Json = {}  # in place of the tool call's own
        self.plain = ""
        self.failures: list[str] = []

    def get(self, key: str) -> str:
        """A text field of the payload; empty if it is missing or is something else."""
        value = self.payload.get(key)
        return value if isinstance(value, str) else ""

    def path(self, key: str) -> str:
        """A field that names a file or folder."""
        return as_path(self.get(key))

    def run(self, handler: Callable[[Call], None]) -> None:
        handler(self)

    @property
    def attended(self) -> bool:
        return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"

    @cached_property
    def project(self) -> Project:
        """The project that the session was started in, even if the model has left its folder."""
        named = os.environ.get("CLAUDE_PROJECT_DIR") if self.host == "claude" else None
        launched = named or self.path("workspace_cwd")
        here = locate(self.path("cwd") or launched)
        if not launched or Path(launched) == here.root:
            return here
        started = locate(launched)
        return here if here.main == started.main else started

    @cached_property
    def catalog(self) -> Catalog:
        """Memory after a bounded refresh. Only a start may wait for more than a moment."""
        from recall_md.search.catalog import Catalog

        return Catalog.open(self.project, seconds=1.5 if self.event.endswith("Start") else 0.2)

    @cached_property
    def record(self) -> Json:
        """What earlier hooks noted about this session."""
        return live.load(self.session)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """A step whose failure is recorded, and stops neither the others nor the host."""
        try:
            yield
        except files.Busy:
            pass  # the next hook picks the work up
        except Exception as error:
            self.failures.append(f"{what} failed: {hooklog.failed(what, error)}")

    def is_ours(self) -> bool:
        """With both the plugin and `recall install`, a session belongs to the first to claim it."""
        me = [os.environ.get("CLAUDE_PID", ""), os.environ.get("CLAUDE_PLUGIN_ROOT") or sys.prefix]
        owner = self.record.get("owner")
        if self.event == "SessionStart" and (not owner or owner[0] != me[0]):
            with suppress(OSError, RecallError), live.editing(self.session) as record:
                if record.get("owner", [None])[0] != me[0]:
                    record["owner"] = me
                owner = record["owner"]
        return bool(not owner or owner[0] != me[0] or owner == me)

    def capture(self, seconds: float = 0, *, answer: str = "", final: bool = False) -> bool:
        """Capture what is new in this session, and say whether that was all."""
        with self.attempt("capture"):
            if not self.project.settings.capture or not self.get("transcript_path"):
                return True
            from recall_md.history import follow

            source = Path(self.path("transcript_path")).expanduser()
            return follow.catch_up(
                self.project, self.session, source, seconds=seconds, answer=answer, final=final
            )
        return False

    def answer(self) -> str:
        specific: Json = {"additionalContext": "\n\n".join(filter(None, self.context))}
        specific["updatedInput"] = self.new_input
        if self.decision:
            specific["permissionDecision"], specific["permissionDecisionReason"] = self.decision
        found: Json = {"systemMessage": "\n".join(f"recall: {n}" for n in self.notices)}
        if specific := {key: value for key, value in specific.items() if value}:
            found["hookSpecificOutput"] = {"hookEventName": self.event} | specific
        found = {key: value for key, value in found.items() if value}
        return json.dumps(found, ensure_ascii=False) if found else self.plain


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
                edit = {
                    "file_path": path,
                    "new_string": command,
                }
                self.payload |= {"tool_name": "Edit", "tool_input": edit}
                handler(self)
            self.context = list(dict.fromkeys(self.context))
        else:
            handler(self)
        if self.decision and self.decision[0] == "allow":
            self._run_our_own(command)
        if self.event == "SessionStart" and "# Memory protocol" in "".join(self.context):
            from recall_md.hosts import shim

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
        from recall_md.hosts import shim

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
