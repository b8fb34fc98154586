"""What is done in the course of a session, when its host calls a hook.

A hook pays for each import, so these use cases stand apart from `Recall`, and each is loaded alone.
"""

from __future__ import annotations

from importlib import import_module

from recall_md.api.session.running import Running
from recall_md.model.hook import Answer, Event, HookCall
from recall_md.store import files, hooklog
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.hosts.base import Host

# The module, and the function in it.
_USE_CASES = {
    Event.SESSION_START: ("start", "session"),
    Event.SUBAGENT_START: ("start", "subagent"),
    Event.PROMPT: ("prompt", "submitted"),
    Event.SLASH_COMMAND: ("prompt", "slash_command"),
    Event.BEFORE_TOOL: ("tool", "before"),
    Event.TOOL_FAILED: ("past", "command_failed"),
    Event.TURN_END: ("ends", "turn"),
    Event.SUBAGENT_END: ("ends", "subagent"),
    Event.BEFORE_COMPACTION: ("ends", "before_compaction"),
    Event.AFTER_COMPACTION: ("ends", "after_compaction"),
    Event.SESSION_END: ("ends", "session"),
}
_SECONDS_FOR_A_LOCK = 1.0


def answer(host: Host, call: HookCall, part: str = "") -> Answer:
    """Do what `call` is the occasion for. A failure is recorded, and never raised."""
    files.patience = _SECONDS_FOR_A_LOCK
    running = Running(host, call, part)
    with running.attempt(f"the {call.event} hook"):
        if running.is_ours():
            module, function = _USE_CASES[call.event]
            getattr(import_module(f"{__name__}.{module}"), function)(running)
            if not running.has_failed:
                hooklog.succeeded(running.project, call.event)
    return running.answer


def note_failure(what: str, error: Exception) -> None:
    """Keep a failure, for the next session's start to tell."""
    hooklog.failed(what, error)
