"""Reading a file of memory. Of a log that has grown, only the new part is read.

A line that we wrote means the same wherever it stands. Anything else in the new part, and any
change to the old, has the whole log read again.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from recall_md.model.place import Form
from recall_md.model.problem import Fault, Problem
from recall_md.store import blocks, entryfile, files, layout, listfile
from recall_md.store.markdown import Parsed
from recall_md.store.project import Memory
from recall_md.text import clock, ids
from recall_md.typed import NamedTuple


class Reading(NamedTuple):
    parsed: Parsed
    first_line: int = 0  # `parsed` lacks what stands above it, which is as it was
    bookmark: str = ""  # for the next reading


NOTHING = Reading(Parsed([], [], []))


def read(memory: Memory, path: str, bookmark: str = "") -> Reading:
    """What one file of `memory` holds, and what is wrong with it."""
    try:
        if os.lstat(path).st_size <= files.MAX_BYTES:
            return _read(memory, path, files.read(Path(path)), bookmark)
        problem = Problem(Fault.TOO_LARGE, 1, "the file is over the limit of 16 MB")
    except FileNotFoundError:
        return NOTHING
    except OSError as error:
        problem = Problem(Fault.UNREADABLE, 1, f"the file cannot be read ({error.strerror})")
    return Reading(Parsed([], [], [problem]))


def _read(memory: Memory, path: str, text: str, bookmark: str) -> Reading:
    line = _line_to_go_on_from(text, bookmark)
    parsed = _read_on(memory, path, text, line) if line else None
    if parsed is None:
        line, parsed = 0, layout.parse(memory, path, text)
    return Reading(parsed, line, _bookmark(memory, path, text, parsed))


def _bookmark(memory: Memory, path: str, text: str, parsed: Parsed) -> str:
    """The text's length and digest, and the line of its last note, which may yet gain a field."""
    found = parsed.in_order()
    is_a_log = layout.place(layout.root_of(memory, path) or memory.shared, path).form is Form.NOTE
    has_a_date = clock.spelled_day(Path(path).stem.lower())  # or its times follow the file's own
    if not found or not is_a_log or not has_a_date or parsed.problems or not text.endswith("\n"):
        return ""
    return f"{len(text)} {_digest(text)} {found[-1].line}"


def _line_to_go_on_from(text: str, bookmark: str) -> int:
    """0 unless `text` starts with the one that was read."""
    found = re.fullmatch(r"([0-9]+) (\w+) ([0-9]+)", str(bookmark))
    if not found or _digest(text[: int(found[1])]) != found[2]:
        return 0
    return int(found[3])


def _read_on(memory: Memory, path: str, text: str, line: int) -> Parsed | None:
    lines = text.split("\n")
    skipped = line - 1
    head = entryfile.read_header(lines)
    if head.end or head.problems or not _are_all_ours(lines[skipped:]):
        return None
    parsed = layout.parse(memory, path, "\n".join(lines[skipped:]))
    if parsed.problems:
        return None
    entries = [e._replace(line=e.line + skipped, end=e.end + skipped) for e in parsed.entries]
    events = [e._replace(line=e.line + skipped, end=e.end + skipped) for e in parsed.events]
    return Parsed(entries, events, [])


def _are_all_ours(lines: list[str]) -> bool:
    if not lines or not lines[0].startswith("- ") or any("-->" in line for line in lines):
        return False  # that may close a comment further up
    for block in blocks.split(lines, 0, log=True):
        if not block.is_bullet or not listfile.read_lead(block.lines[0], log=True).is_ours:
            return False
    return True


def _digest(text: str) -> str:
    return ids.digest(text.encode())
