"""What both memory formats have to know about markdown and about git's conflict markers."""

from __future__ import annotations

import re

from recall_md.model.entry import Entry
from recall_md.model.log import LogEvent
from recall_md.model.problem import Fault, Problem
from recall_md.typed import NamedTuple

CONFLICT = r"(?:<{7}|>{7})(?: |$)"
_NOTHING = r"(?:none|nothing|empty|tbd|todo|n/a|placeholder)(?: here)?(?: yet)?|no \w+(?: \w+)? yet"
_IN_BRACKETS = r"\[[^\[\]\n]*\]"
_PLACEHOLDER = rf"(?i)[\W_]*+(?:{_NOTHING})?[\W_]*+|{_IN_BRACKETS}"


class Parsed(NamedTuple):
    """What a file holds."""

    entries: list[Entry]
    events: list[LogEvent]
    problems: list[Problem]

    def in_order(self) -> list[Entry | LogEvent]:
        lines: list[Entry | LogEvent] = [*self.entries, *self.events]
        return sorted(lines, key=lambda found: found.line)


def escape(line: str, pattern: str) -> str:
    """Put a backslash before a line of text that `pattern` would take for structure."""
    return "\\" + line if re.match(pattern, line.lstrip("\\")) else line


def unescape(line: str, pattern: str) -> str:
    """Undo `escape`."""
    return line[1:] if line.startswith("\\") and re.match(pattern, line.lstrip("\\")) else line


def conflicts(lines: list[str]) -> set[int]:
    """The indexes of the lines in an unresolved merge conflict, markers included."""
    found: set[int] = set()
    inside = False
    for number, line in enumerate(lines):
        if line.startswith(("<<<<<<<", ">>>>>>>")) and re.match(CONFLICT, line):
            found.add(number)
            inside = line.startswith("<")
        elif inside:
            found.add(number)
    return found


def conflict_problem(lines: set[int]) -> Problem:
    return Problem(Fault.CONFLICT, min(lines) + 1, "git left conflict markers here")


def comments(text: str) -> list[str]:
    return [text[start:end] for start, end in _comment_spans(text)]


def without_comments(text: str) -> str:
    kept = []
    position = 0
    for start, end in _comment_spans(text):
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]


def _comment_spans(text: str) -> list[tuple[int, int]]:
    """Where the HTML comments are. One that is never closed, or is shown as code, is text."""
    spans = []
    end = 0
    while (start := text.find("<!--", end)) >= 0 and (closing := text.find("-->", start)) >= 0:
        end = closing + len("-->")
        if text[start - 1 : start] != "`":
            spans.append((start, end))
    return spans


def is_placeholder(text: str) -> bool:
    """Whether `text` only holds a place: `[None yet]`, `TBD`, `...`."""
    return len(text) < 200 and bool(re.fullmatch(_PLACEHOLDER, text))
