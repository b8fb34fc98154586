"""The protocol and our refusals, reworded for a model that has tools and no shell."""

from __future__ import annotations

import re
import shlex

from recall_md.api.preview import protocol

_OPENING = "These tools are a memory that outlasts this session. Call `context` first. "
_FIRST_ARGUMENT = {"search": "query", "show": "id", "write": "text", "correct": "text"}
_TOOLS = "|".join([*_FIRST_ARGUMENT, "sessions", "context", "learn"])
_OPTIONS = "gate|why|quote|said|cues|guard|due|expires|confidence|replaces|was|since|until"
# Those of a trigger, which the tool names as an entry's keys do.
_RENAMED = {"command": "commands", "path": "paths", "branch": "branches"}
_RENAMED |= {"unless-ran": "unless_ran", "unless-edited": "unless_edited"}
_OPTIONS += "|contains|at|" + "|".join(_RENAMED)
_LISTS = ("replaces", "was")
_TABLE_ROW = r"(?m)^\|.*\n"
_QUOTED = r'(".*")'


def instructions() -> str:
    """The protocol. Claude Code keeps 2,048 characters, so the table is left to `write`."""
    text = re.sub(r"(?s)You have a memory.*?(?=`\^id`)", _OPENING, protocol(), count=1)
    text = re.sub(_TABLE_ROW, "", text).replace("\n\n\n", "\n\n")
    text = text.replace("with /recall-promote", "with `recall review`")
    text = text.replace("run `recall done", "have them run `recall done")
    return _as_calls(text)


def checks() -> str:
    """The protocol's table of what to write and what to skip."""
    return _as_calls("".join(re.findall(_TABLE_ROW, protocol()))).strip()


def refusal(message: str) -> str:
    """A message that was written for the command line. What it quotes stays as it is."""
    message = message.replace("; for another project add --global", "")
    message = re.sub(r"recall (correct TEXT --replaces \S+)$", r"`recall \1`", message)
    message = re.sub(r": (recall (?:restore|verify) \S+)$", r", the user can run `\1`.", message)
    reworded = ""
    for part in re.split(_QUOTED, message):
        reworded += part if re.fullmatch(_QUOTED, part) else _as_calls(part)
    return reworded


def _as_calls(text: str) -> str:
    before_a_tool = rf"(?=\s+`recall (?:{_TOOLS})\b)"
    text = re.sub(rf"\bRun{before_a_tool}", "Call", text)
    text = re.sub(rf"\brun{before_a_tool}", "call", text)
    text = re.sub(rf"`recall ({_TOOLS})\b([^`]*)`", _call, text)
    return re.sub(rf"(`?)--({_OPTIONS})\b( ?)", _argument, text)


def _call(found: re.Match[str]) -> str:
    """`recall write 'x' --gate G` becomes `write(text='x', gate=G)`."""
    tool = found[1]
    words = shlex.split(found[2], posix=False)
    if not words or tool not in _FIRST_ARGUMENT:
        return f"`{tool}`"
    arguments = [f"{_FIRST_ARGUMENT[tool]}={words[0]}"]
    for option, value in zip(words[1::2], words[2::2], strict=False):
        name = option.lstrip("-")
        if name in _LISTS:
            value = f"[{value}]"
        arguments.append(f"{name}={value}")
    return f"`{tool}({', '.join(arguments)})`"


def _argument(found: re.Match[str]) -> str:
    """An option on its own, in a sentence or at the start of a code span."""
    in_code, name, space = found.groups()
    name = _RENAMED.get(name, name)
    if not in_code:
        return f"`{name}`{space}"
    return f"`{name}=" if space else f"`{name}"
