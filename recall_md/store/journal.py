"""Adding to today's log."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.entry import Entry
from recall_md.store import files, layout, listfile
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, ids

# Of these lines, the last about an entry is the one that counts.
_ORDERED = ("correction", "restored", "forgotten", "archived", "done", "dismissed")


@contextmanager
def writing(project: Project) -> Iterator[None]:
    """Hold the project's memory, from reading what is there to the last write."""
    project.prepare()
    with files.locked(project.memory.local):
        yield


def note(
    project: Project, tag: str, text: str, fields: Json, id: str = "", when: float = 0
) -> Entry:
    """Append a note to the log of `when`, by default now, and return it as it reads back."""
    id, when = id or ids.fresh(), when or time.time()
    day, minute = clock.minute(when).split()
    path = project.memory.local / "daily" / f"{day}.md"
    lines = listfile.render(minute, tag, text, id, fields)
    with writing(project):
        if tag in _ORDERED:
            path = _last_log(path, [id, *(fields.get("supersedes") or [])])
        if path.exists() and path.stat().st_size + len(lines.encode()) > files.MAX_BYTES:
            raise RecallError(f"{path} is at the limit of 16 MB. Move part of it to another file.")
        files.append(path, lines, heading=f"# {day}\n\n")
        [entry], _ = layout.parse(project.memory, str(path), lines)
    return entry


def mark(project: Project, tag: str, id: str, **fields: object) -> None:
    """Record what became of the entry `id`."""
    note(project, tag, "", fields, id)


def _last_log(today: Path, about: list[str]) -> Path:
    """Today's log, or a later one that speaks of these ids, as happens when a clock is set back."""
    later = (log for log in today.parent.glob("????-??-??.md") if log.name > today.name)
    for log in sorted(later, reverse=True):
        if log.stat().st_size < files.MAX_BYTES and any(map(files.read(log).__contains__, about)):
            return log
    return today
