"""What both memory formats have to know about markdown and about git's conflict markers."""

from __future__ import annotations

import re

from recall_md.model.entry import Problem

CONFLICT = r"(?:<{7}|>{7})(?: |$)"
_PLACEHOLDER = (
    r"(?i)[\W_]*+(?:(?:none|nothing|empty|tbd|todo|n/a|placeholder)(?: here)?(?: yet)?"
    r"|no \w+(?: \w+)? yet)?[\W_]*+|\[[^\[\]\n]*\]"
)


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
        marker = line.startswith(("<<<<<<<", ">>>>>>>")) and re.match(CONFLICT, line)
        if marker or inside:
            found.add(number)
        if marker:
            inside = line[0] == "<"
    return found


def conflict_problem(lines: set[int]) -> Problem:
    return Problem("conflict", min(lines) + 1, "git left conflict markers here")


def without_comments(text: str) -> str:
    """`text` less its HTML comments. One that is never closed, or is shown as code, is text."""
    kept, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start)) >= 0:
        quoted = text[start - 1 : start] == "`"
        kept.append(text[position : end + 3 if quoted else start])
        position = end + 3
    return "".join(kept) + text[position:]


def is_placeholder(text: str) -> bool:
    """Whether `text` only holds a place: `[None yet]`, `TBD`, `...`."""
    return len(text) < 200 and bool(re.fullmatch(_PLACEHOLDER, text))
