"""One call of a hook: what the host said, and what we will answer."""

from __future__ import annotations

import json
import os
import sys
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
    from recall_md.memory.catalog import Catalog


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
        from recall_md.memory.catalog import Catalog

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
