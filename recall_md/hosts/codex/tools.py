"""Codex's tools: how a rollout spells a call, and what the model is told of its end."""

from __future__ import annotations

import json
import re
import shlex

from recall_md.model.message import Outcome
from recall_md.store.files import Json
from recall_md.typed import Any, NamedTuple

MADE = ("function_call", "custom_tool_call", "local_shell_call")
ANSWERED = ("function_call_output", "custom_tool_call_output")

SHELLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
PATCH = "apply_patch"
PATCHED = "Success. Updated the following files:\n"
KILLED = -1  # as an exit code: the host has ended it, as it does when a session closes

_OUTCOMES = {"completed": Outcome.OK, "declined": Outcome.REFUSED}
_EXIT_CODE = r'(?:exited with code|Exit code:|"exit_code":) ?(-?\d+)'
_STILL_RUNNING = r"Process running(?: with session ID (\w+))?"
_ABORTED = r"(?m)^aborted(?: by user.*)?$"


class Result(NamedTuple):
    """What the model is told of a command."""

    outcome: Outcome
    output: str
    process: str = ""  # by which the model asks after one that is still running


def named_in(call: Json) -> tuple[str, Json]:
    """The tool of one of the model's calls, and its arguments."""
    if call["type"] == "local_shell_call":
        return "local_shell", call["action"]
    return str(call["name"]), as_object(call.get("arguments"))


def command_in(tool: str, given: Json) -> str:
    """Empty if the tool is no shell."""
    command = given.get("cmd") or given.get("command")
    return as_line(command) if tool in SHELLS and command else ""


def outcome_of(item: Json) -> Outcome:
    """Of a command or a patch, by the event for its end."""
    return _OUTCOMES.get(item["status"], Outcome.FAILED)


def result(text: str) -> Result:
    wrapped = as_object(text)
    if isinstance(metadata := wrapped.get("metadata"), dict):  # as early versions have it
        outcome = Outcome.OK if metadata.get("exit_code") == 0 else Outcome.FAILED
        return Result(outcome, str(wrapped.get("output", "")))

    head, _, output = text.partition("\nOutput:\n")
    if running := re.search(_STILL_RUNNING, head):
        return Result(Outcome.UNFINISHED, output, running[1] or "")
    if code := re.search(_EXIT_CODE, head):
        return Result(Outcome.OK if code[1] == "0" else Outcome.FAILED, output or text)
    if re.search(_ABORTED, head):
        return Result(Outcome.INTERRUPTED, "")
    if PATCHED in text:  # the host has applied it, with no process to give an exit code
        return Result(Outcome.OK, text)
    return Result(Outcome.REFUSED, text)


def as_object(text: object) -> Json:
    """Empty if the text is no JSON object. What the model has written need not be."""
    if not isinstance(text, str) or not text.lstrip().startswith("{"):
        return {}
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def as_line(command: Any) -> str:
    """A command as it was written, without the `bash -lc` that runs it."""
    if isinstance(command, str):
        return command
    if len(command) > 2 and command[-2] in ("-lc", "-c", "-Command"):
        return str(command[-1])
    return shlex.join(command)
