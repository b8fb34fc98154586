"""What other tools write into a line of markdown: ids, times, labels and placeholders."""

from __future__ import annotations

import re

from recall_md.typed import NamedTuple

ID = re.compile(r"(?im)(?:^|[ \t])\^(tr-?[0-9a-z][0-9a-z-]{3,40})(?=[ \t]|$)")
SUPERSEDED = re.compile(r"(?i)\[superseded\b([^\]\n]{0,200})\]")
TIME = re.compile(r"\[?\b([01]?\d|2[0-3]):([0-5]\d)\b(?::\d\d)?\]?(?: [—–-])?(?:[ \t]+|$)")
BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+")
UNFILLED = re.compile(r"(?i)\[(?:no|not|none|nothing|empty|tbd|fresh)\b[^\[\]]*\]")
_LABEL = re.compile(r"(?:[-*+] +)?\*\*([^*\n]{1,40}?)(?::\*\*|\*\*:)[ \t]*")


class Field(NamedTuple):
    """`**Label**: value`, with or without a bullet."""

    label: str  # in lower case
    value: str


class Timed(NamedTuple):
    """`[09:05] text`."""

    minute: str
    text: str
    is_bare: bool  # whether no bracket or dash sets the time apart


def field(text: str) -> Field | None:
    label = _LABEL.match(text)
    return Field(label[1].lower(), text[label.end() :]) if label else None


def label(text: str) -> str:
    """The label that `text` starts with, or nothing."""
    found = field(text)
    return found.label if found else ""


def is_unfilled_field(line: str) -> bool:
    """Whether `line` is as a template left it: `**Blockers**: [none]`."""
    found = field(line)
    return bool(found and UNFILLED.fullmatch(found.value))


def timed(text: str) -> Timed | None:
    time = TIME.match(text)
    if not time:
        return None
    is_bare = time[0].strip()[-1].isdigit()
    return Timed(f"{time[1]}:{time[2]}", text[time.end() :], is_bare)
