"""What Claude Code says to a hook, in its payload and in the environment."""

from __future__ import annotations

import os
import sys

from recall_md.hosts import payload as common
from recall_md.hosts.claude import tools
from recall_md.model.hook import Event, HookCall
from recall_md.store.files import Json
from recall_md.text import encoding

_LONGEST_IDLE = 1e10


def parse(payload: Json) -> HookCall | None:
    call = common.parse(payload)
    if not call:
        return None
    if call.event is Event.SUBAGENT_END and not payload.get("agent_type"):
        return None  # the host's own summariser, at a compaction
    call = call._replace(
        launched_in=os.environ.get("CLAUDE_PROJECT_DIR") or call.launched_in,
        attended=os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0",
        process=os.environ.get("CLAUDE_PID", ""),
        installation=os.environ.get("CLAUDE_PLUGIN_ROOT") or sys.prefix,
        idle_seconds=_idle_seconds(payload),
        typed_by_person=not call.prompt.startswith("<task-notification>"),
        tool=tools.call(call.tool.tool, common.tool_input(payload)),
        unrecorded_call=common.text(payload, "tool_use_id"),
        in_background=str(payload.get("background_tasks") or ""),
        error="" if payload.get("is_interrupt") else encoding.mend(common.text(payload, "error")),
    )
    return _with_slash_command(call, payload) if call.event is Event.SLASH_COMMAND else call


def _idle_seconds(payload: Json) -> float:
    seconds = payload.get("seconds_since_last_response")
    return seconds if isinstance(seconds, int | float) and abs(seconds) < _LONGEST_IDLE else 0


def _with_slash_command(call: HookCall, payload: Json) -> HookCall:
    """This is the only place to get its exact text. A skill's `$ARGUMENTS` is not byte-exact."""
    plugin, _, name = common.text(payload, "command_name").lstrip("/").rpartition(":")
    is_ours = plugin in ("", "recall") and name.startswith("recall-")
    text = encoding.mend(common.text(payload, "command_args")).replace("\r\n", "\n").strip()
    return call._replace(slash_command=name if is_ours else "", prompt=text)
