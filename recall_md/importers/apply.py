"""Storing records: what a person curated as entries, and the rest as notes to review."""

from __future__ import annotations

import time
from collections import defaultdict
from pathlib import Path

from recall_md.importers import plan
from recall_md.importers.record import Reading, Record
from recall_md.memory import change
from recall_md.memory.catalog import Catalog
from recall_md.memory.registers import Destination
from recall_md.model.entry import Audience, Entry, Form, Gate, Kind
from recall_md.store import entryfile, files, git, listwriter
from recall_md.store import fields as keys
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock

_BATCH = 200
# An import fills no log, so that there is room for the notes of the day.
_ROOM = files.MAX_BYTES // 2


def store(project: Project, reading: Reading) -> plan.Plan:
    """Write what is new. Each write is whole, so a run that was killed can simply be repeated."""
    with change.begin(Catalog(project)) as changing:
        planned = plan.make(changing.catalog, reading.records)
        for record in planned.entries:
            _write_entry(project, record, _fields(reading, record))
        _write_notes(project, reading, planned.notes)
    return planned


def tracked_logs(project: Project) -> set[Path]:
    """The daily logs that git follows, although this project keeps its logs local."""
    if project.settings.track_daily or not project.folder:
        return set()
    local = project.memory.local
    names = git.run(local, "ls-files", "-z", "--", "daily") or ""
    return {local / name for name in names.split("\0") if name}


def _fields(reading: Reading, record: Record) -> Json:
    found = record.fields | {"origin": f"{reading.source}:{record.fields['origin']}"}
    if record.status != "active":
        found |= {"status": record.status, "pinned": False}
    return found


def _entry(record: Record, fields: Json) -> Entry:
    given = {key: value for key, value in fields.items() if value}
    return keys.applied(Entry(record.id, record.full), given)


def _note(record: Record, fields: Json) -> Entry:
    note = _entry(record, fields)._replace(form=Form.NOTE)
    if record.kind in list(Kind):
        return note._replace(kind=Kind(record.kind))
    return note._replace(gate=Gate(record.kind) if record.kind in list(Gate) else None)


def _write_entry(project: Project, record: Record, fields: Json) -> None:
    """Write it where it stays: a move after the write would be a step that a repeat skips."""
    base = {"id": record.id, "gate": record.kind, "created": clock.day(record.time)}
    folder = Destination(
        record.register, Audience.SHARED if record.shared else Audience.PRIVATE
    ).folder(project)
    if record.status not in ("active", "done"):
        root = project.memory.shared if record.shared else folder.parent
        folder = root / "archive" / record.register
    path = folder / entryfile.file_name(record.full, record.id)
    files.write(path, entryfile.render(_entry(record, base | fields | base)))


def _write_notes(project: Project, reading: Reading, notes: list[Record]) -> None:
    """Add each note to the log of the day on which it was first written."""
    days: dict[str, list[str]] = defaultdict(list)
    for note in sorted(notes, key=lambda note: note.time):
        day, minute = clock.minute(min(note.time, time.time())).split()
        fields = {"source": "agent"} | _fields(reading, note) | {"pinned": False}
        days[day].append(listwriter.note(minute, _note(note, fields)))
    tracked = tracked_logs(project) if days else set()
    for day, lines in days.items():
        for start in range(0, len(lines), _BATCH):
            text = "".join(lines[start : start + _BATCH])
            path = _log_for(project.memory.local / "daily", day, len(text.encode()), tracked)
            files.append(path, text, heading=f"# {day}\n\n")


def _log_for(folder: Path, day: str, size: int, tracked: set[Path]) -> Path:
    """The day's log, or one beside it if that is full or would show the notes to git."""
    path, number = folder / f"{day}.md", 0
    while path in tracked or (path.exists() and path.stat().st_size + size > _ROOM):
        number += 1
        path = folder / f"{day}-imported-{number}.md"
    return path
