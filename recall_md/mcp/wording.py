"""The protocol and our refusals, reworded for a model that has tools and no shell."""

from __future__ import annotations

import re
import shlex

from recall_md.api.preview import protocol

_OPENING = "These tools are a memory that outlasts this session. Call `context` first. "
_FIRST_ARGUMENT = {"search": "query", "show": "id", "write": "text", "correct": "text"}
_OPTIONS = "gate|why|quote|due|expires|confidence|replaces|was|since|until"
_LISTS = ("replaces", "was")
_TABLE_ROW = r"(?m)^\|.*\n"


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
    parts = re.split(r'(".*")', message)
    return "".join(part if n % 2 else _as_calls(part) for n, part in enumerate(parts))


def _as_calls(text: str) -> str:
    tools = "|".join([*_FIRST_ARGUMENT, "sessions", "context"])
    text = re.sub(rf"\b([Rr])un(?=\s+`recall (?:{tools})\b)", _call_for_run, text)
    text = re.sub(rf"`recall ({tools})\b([^`]*)`", _call, text)
    return re.sub(rf"(`?)--({_OPTIONS})\b( ?)", _argument, text)


def _call_for_run(found: re.Match[str]) -> str:
    return "Call" if found[1] == "R" else "call"


def _call(found: re.Match[str]) -> str:
    """`recall write 'x' --gate G` becomes `write(text='x', gate=G)`."""
    tool, words = found[1], shlex.split(found[2], posix=False)
    if not words or tool not in _FIRST_ARGUMENT:
        return f"`{tool}`"
    names = [_FIRST_ARGUMENT[tool], *(option.lstrip("-") for option in words[1::2])]
    given = (
        f"{name}=[{value}]" if name in _LISTS else f"{name}={value}"
        for name, value in zip(names, words[::2], strict=False)
    )
    return f"`{tool}({', '.join(given)})`"


def _argument(found: re.Match[str]) -> str:
    tick, name, space = found.groups()
    return f"`{name}{'=' * bool(space)}" if tick else f"`{name}`{space}"
