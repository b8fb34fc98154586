"""Codex's hooks, which differ a little from the form that they follow."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from recall_md.hosts import payload as common
from recall_md.hosts import shim
from recall_md.hosts.codex import patches
from recall_md.model.hook import Answer, Event, HookCall, Start, ToolCall, Verdict
from recall_md.store import live
from recall_md.store.files import Json
from recall_md.text import encoding

AFTER_TOOL = "PostToolUse"  # Codex has no event for failures alone

_OF_A_SUBAGENT = (Event.SUBAGENT_START, Event.BEFORE_TOOL, Event.TOOL_FAILED, Event.SUBAGENT_END)
_CANNOT_ASK = (
    "Codex cannot ask the user from here, so this did not run. Do not work around it: tell the "
    "user, who can do it in their own terminal."
)


def parse(payload: Json) -> HookCall | None:
    is_after_a_tool = payload.get("hook_event_name") == AFTER_TOOL
    call = _failure(payload) if is_after_a_tool else common.parse(payload)
    if not call:
        return None
    call = call._replace(process=str(os.getppid()), installation=sys.prefix)
    if call.subagent:
        # A subagent has its parent's session id, but its prompts are not the person's.
        if call.event not in _OF_A_SUBAGENT:
            return None
        call = _with_both_rollouts(call)
    if call.event is Event.BEFORE_TOOL:
        call = call._replace(tool=_with_its_patches(call, payload))
    if call.event in (Event.SESSION_START, Event.BEFORE_TOOL):
        meta = _session_meta(call.transcript)
        call = call._replace(attended=not is_scripted(meta))
        if call.start is Start.FORK:
            call = call._replace(forked_from=live.safe_name(str(meta.get("forked_from_id"))))
    return call


def reply(call: HookCall, answer: Answer) -> str:
    if call.event in (Event.TURN_END, Event.SUBAGENT_END):
        return _at_an_end(answer)
    new_input = None
    if answer.verdict is Verdict.ASK:  # which Codex would take for a yes
        answer.decide(Verdict.DENY, f"{answer.reason}\n{_CANNOT_ASK}")
    elif answer.verdict is Verdict.ALLOW:
        # Codex takes `allow` only with new input, and still runs the call in its sandbox.
        new_input = _with_full_path(call.tool.command)
        if not new_input:
            answer.verdict = None
    event = AFTER_TOOL if call.event is Event.TOOL_FAILED else call.event
    return common.reply(event, answer, new_input)


def is_scripted(meta: Json) -> bool:
    """Whether a program started the session that has this `session_meta`."""
    return meta.get("source") in ("exec", "mcp")


def _with_both_rollouts(call: HookCall) -> HookCall:
    """Only as a subagent ends is its hook told of the session's rollout, beside its own."""
    if call.event is Event.SUBAGENT_END:
        return call
    if call.event is not Event.BEFORE_TOOL or not call.transcript:
        return call._replace(transcript="", subagent_transcript=call.transcript)
    from recall_md.hosts.codex import family

    main = family.main(Path(call.transcript), call.session)
    return call._replace(transcript=str(main or ""), subagent_transcript=call.transcript)


def _with_its_patches(call: HookCall, payload: Json) -> ToolCall:
    if call.tool.tool == "apply_patch":
        return patches.call(str(common.tool_input(payload).get("command", "")))
    found = patches.in_a_line(call.tool.command, call.cwd)
    if not found:
        return call.tool
    # Codex calls the hook again for a line that is just a patch, but not for one that does more.
    return call.tool._replace(edited=found.edit.edited, rewrites=found.edit.rewrites)


def _at_an_end(answer: Answer) -> str:
    """Codex takes no context here. It goes on only if the end is blocked, with a reason."""
    found = json.loads(common.reply("", answer) or "{}")
    if specific := found.pop("hookSpecificOutput", None):
        found |= {"decision": "block", "reason": specific["additionalContext"]}
    return json.dumps(found, ensure_ascii=False) if found else ""


def _failure(payload: Json) -> HookCall | None:
    """Where the outcome is not known, only output that was an error before will count as one."""
    from recall_md.hosts.codex import outcomes

    call = common.parse(payload | {"hook_event_name": Event.TOOL_FAILED})
    if not call or not outcomes.may_have_failed(
        call.transcript, common.text(payload, "tool_use_id")
    ):
        return None
    return call._replace(error=encoding.mend(common.text(payload, "tool_response")))


def _session_meta(path: str) -> Json:
    """What the first record of a rollout says of its session."""
    from recall_md.history import transcript

    with suppress(OSError, LookupError, TypeError, ValueError):
        return dict(transcript.opening(Path(path))[0]["payload"])
    return {}


def _with_full_path(command: str) -> Json | None:
    name, space, rest = command.strip().partition(" ")
    if name != "recall" or sys.platform == "win32":
        return None
    return {"command": shim.quoted(shim.refresh()) + space + rest}
