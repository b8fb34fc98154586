"""Adding to today's log."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Form, Kind
from recall_md.model.log import LogEvent, Mark
from recall_md.store import files, inventory, layout, listwriter
from recall_md.store.markdown import Parsed
from recall_md.store.project import Project
from recall_md.text import clock, ids


@contextmanager
def writing(project: Project) -> Iterator[None]:
    """Hold the project's memory, from reading what is there to the last write."""
    project.prepare()
    with files.locked(project.memory.local):
        yield


def note(project: Project, entry: Entry) -> Entry:
    """Append a note, with a new id unless it has one. Returns it as it reads back."""
    entry = entry._replace(id=entry.id or ids.fresh(), form=Form.NOTE)
    day, minute = clock.minute(time.time()).split()
    follows = [entry.id, *entry.supersedes] if entry.kind is Kind.CORRECTION else []
    [written] = _append(project, day, entry, listwriter.note(minute, entry), follows).entries
    return written


def mark(project: Project, event: LogEvent) -> LogEvent:
    """Append what became of an entry. Returns it as it reads back."""
    day, minute = clock.minute(time.time()).split()
    is_ordered = event.mark.decides or event.mark is Mark.UNDONE
    follows = [event.id, *event.supersedes] if is_ordered else []
    written = _append(project, day, event, listwriter.event(minute, event), follows).events
    return written[0] if written else event  # no log can name an id such as `a_b`


def _append(
    project: Project, day: str, line: Entry | LogEvent, lines: str, follows: list[str]
) -> Parsed:
    with writing(project):
        path = _last_log(inventory.DAILY_LOGS.of(project) / f"{day}.md", follows)
        if project.has_logs_in_git() or project.git_follows(path):
            from recall_md.store import logs, own_notes, sharing

            path = sharing.log_for(project, path, line)
            if isinstance(line, Entry) and not path.name.endswith(logs.UNSHARED):
                own_notes.record(project, line.id)
        if path.exists() and path.stat().st_size + len(lines.encode()) > files.MAX_BYTES:
            raise RecallError(f"{path} is at the limit of 16 MB. Move part of it to another file.")
        files.append(path, lines, heading=f"# {day}\n\n")
        return layout.parse(project.memory, str(path), lines)


def _last_log(today: Path, about: list[str]) -> Path:
    """Today's log, or a later one that speaks of these ids, as happens when a clock is set back."""
    if not about:
        return today
    later = []
    for log in today.parent.glob("????-??-??.*"):
        if log.name > today.name and log.suffix == today.suffix:
            later.append(log)
    for log in sorted(later, reverse=True):
        if log.stat().st_size < files.MAX_BYTES:
            text = files.read(log)
            if any(id in text for id in about):
                return log
    return today
