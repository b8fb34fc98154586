"""The form of hook that Claude Code brought in, and that other hosts follow."""

from __future__ import annotations

import json

from recall_md.model.hook import Answer, Event, HookCall, Start, ToolCall
from recall_md.store import live
from recall_md.store.files import Json
from recall_md.text import encoding


def text(payload: Json, key: str) -> str:
    """A text field; empty if it is missing or is something else."""
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def path(payload: Json, key: str) -> str:
    return encoding.as_path(text(payload, key))


def tool_input(payload: Json) -> Json:
    given = payload.get("tool_input")
    return given if isinstance(given, dict) else {}


def parse(payload: Json) -> HookCall | None:
    """The fields that such hosts have in common; None for an event that is not ours."""
    event, source = text(payload, "hook_event_name"), text(payload, "source")
    if event not in list(Event):
        return None
    tool = text(payload, "tool_name")
    command = str(tool_input(payload).get("command", "")) if tool == "Bash" else ""
    return HookCall(
        Event(event),
        session=live.safe_name(text(payload, "session_id") or "unknown"),
        cwd=path(payload, "cwd"),
        launched_in=path(payload, "workspace_cwd"),
        transcript=path(payload, "transcript_path"),
        subagent=text(payload, "agent_id"),
        subagent_kind=text(payload, "agent_type"),
        start=Start(source) if source in list(Start) else None,
        prompt=encoding.mend(text(payload, "prompt")).strip(),
        prompt_id=text(payload, "prompt_id"),
        tool=ToolCall(tool, command),
        last_answer=text(payload, "last_assistant_message"),
        was_sent_back=bool(payload.get("stop_hook_active")),
        subagent_transcript=path(payload, "agent_transcript_path"),
        compacted_by_hand=text(payload, "trigger") == "manual",
    )


def reply(event: str, answer: Answer, new_input: Json | None = None) -> str:
    """`answer` as JSON. `new_input` takes the place of a tool call's own."""
    specific: Json = {}
    if context := "\n\n".join(part for part in answer.context if part):
        specific["additionalContext"] = context
    if new_input:
        specific["updatedInput"] = new_input
    if answer.verdict:
        specific["permissionDecision"] = answer.verdict.value
        specific["permissionDecisionReason"] = answer.reason

    found: Json = {}
    if answer.notices:
        found["systemMessage"] = "\n".join(f"recall: {notice}" for notice in answer.notices)
    if specific:
        found["hookSpecificOutput"] = {"hookEventName": str(event)} | specific
    return json.dumps(found, ensure_ascii=False) if found else answer.for_summariser
