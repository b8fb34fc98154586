"""Storing records: what a person curated as entries, and the rest as notes to review."""

from __future__ import annotations

import time
from collections import defaultdict
from datetime import date
from pathlib import Path

from recall_md.importers import plan
from recall_md.importers.reading import Reading
from recall_md.importers.record import Record
from recall_md.memory import change
from recall_md.memory.catalog import Catalog
from recall_md.memory.registers import Destination
from recall_md.model.entry import Audience, Entry, Form, Source, Status
from recall_md.store import entryfile, files, inventory, listwriter, logs
from recall_md.store.project import Project
from recall_md.text import clock

_NOTES_PER_WRITE = 200
# An import fills no log, so that there is room for the notes of the day.
_ROOM = files.MAX_BYTES // 2


def store(project: Project, reading: Reading) -> plan.Plan:
    """Write what is new. Each write is whole, so a run that was killed can simply be repeated."""
    with change.begin(Catalog(project)) as changing:
        planned = plan.make(changing.catalog, reading.records)
        for record in planned.entries:
            _write_entry(project, record, reading.source)
        _write_notes(project, planned.notes, reading.source)
    return planned


def tracked_logs(project: Project) -> set[Path]:
    """The daily logs that git follows, although this project keeps its logs local."""
    if project.settings.track_daily or not project.folder:
        return set()
    followed = logs.followed_by_git(project.memory.local)
    return {log for log in followed if log.parent == inventory.DAILY_LOGS.of(project)}


def _as_entry(record: Record, tool: str) -> Entry:
    extra = {}
    if record.snoozed_until:
        extra["snoozed_until"] = record.snoozed_until.isoformat()
    return Entry(
        record.id,
        record.full,
        gate=record.gate,
        status=record.status,
        origin=f"{tool}:{record.origin}#{record.fingerprint}",
        pinned=record.is_pinned,
        title=record.title,
        tags=record.tags,
        confidence=record.confidence,
        evidence=record.evidence,
        last_verified=record.last_verified,
        due=record.due,
        retired=record.retired,
        superseded_by=record.superseded_by,
        extra=extra,
    )


def _as_note(record: Record, tool: str) -> Entry:
    entry = _as_entry(record, tool)
    return entry._replace(form=Form.NOTE, source=Source.AGENT, register=record.suggested_register)


def _write_entry(project: Project, record: Record, tool: str) -> None:
    entry = _as_entry(record, tool)._replace(created=date.fromtimestamp(record.time))
    path = _folder_for(project, record) / entryfile.file_name(entry.text, entry.id)
    files.write(path, entryfile.render(entry))


def _folder_for(project: Project, record: Record) -> Path:
    """Where it stays: a move after the write would be a step that a repeat skips."""
    audience = Audience.SHARED if record.shared else Audience.PRIVATE
    folder = Destination(record.register, audience).folder(project)
    if record.status in (Status.ACTIVE, Status.DONE):
        return folder
    root = project.memory.shared if record.shared else folder.parent
    return root / "archive" / record.register


def _write_notes(project: Project, notes: list[Record], tool: str) -> None:
    """Add each note to the log of the day on which it was first written."""
    if not notes:
        return
    by_day: dict[str, list[str]] = defaultdict(list)
    for note in sorted(notes, key=lambda note: note.time):
        day, minute = clock.minute(min(note.time, time.time())).split()
        by_day[day].append(listwriter.note(minute, _as_note(note, tool)))
    tracked = tracked_logs(project)
    # They were written before anybody chose to track them.
    suffix = logs.UNSHARED if project.has_logs_in_git() else ".md"
    for day, written in by_day.items():
        for start in range(0, len(written), _NOTES_PER_WRITE):
            text = "".join(written[start : start + _NOTES_PER_WRITE])
            path = _log_for(project.memory.local / "daily", day, suffix, text, tracked)
            files.append(path, text, heading=f"# {day}\n\n")


def _log_for(folder: Path, day: str, suffix: str, text: str, tracked: set[Path]) -> Path:
    """The day's log, or one beside it if that is full or would show the notes to git."""
    path = folder / f"{day}{suffix}"
    number = 0
    while path in tracked or not _has_room(path, text):
        number += 1
        path = folder / f"{day}-imported-{number}{suffix}"
    return path


def _has_room(log: Path, text: str) -> bool:
    return not log.exists() or log.stat().st_size + len(text.encode()) <= _ROOM
