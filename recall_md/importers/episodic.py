"""The `recall` plugin by flight505: a log of episodes for each day, and pages of facts."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.importers import dating, marks, pages
from recall_md.importers.reading import Reading, Source
from recall_md.importers.record import Record
from recall_md.model.entry import Gate
from recall_md.store.project import Project

_FOLDERS = ("episodic", "semantic")


def find(path: Path) -> Path | None:
    """The store that `path` is or is part of, or else the one kept for that project."""
    key = hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    candidates = [
        path.parent if path.name in _FOLDERS else path,
        path / "memory",
        *sorted(places.home().glob(f"plugins/data/*/projects/{key}")),
        Path.home() / ".recall" / "projects" / key,
    ]
    for folder in candidates:
        if _holds_one(folder):
            return folder
    return None


def kept_for(project: Project) -> Path | None:
    return find(project.root) or find(project.main)


def read(folder: Path) -> Reading:
    reading = Reading(SOURCE.name, folder)
    for path in reading.walk(folder / "semantic"):
        _read_facts(reading, path)
    for path in reading.walk(folder / "episodic"):
        _read_episodes(reading, path)
    _read_episodes(reading, folder / "working-state.md")
    return reading


SOURCE = Source("episodic", "episodic", find, kept_for, read)


def _holds_one(folder: Path) -> bool:
    for name in _FOLDERS:
        if any(folder.glob(f"{name}/*.md")):
            return True
    return False


def _read_facts(reading: Reading, path: Path) -> None:
    name, time = reading.name(path), dating.time_of(path)
    for block in pages.blocks(reading.text(path)):
        reading.records.append(Record(block.text, name, time, block.subject, gate=Gate.FACT))


def _read_episodes(reading: Reading, path: Path) -> None:
    for block in pages.blocks(reading.text(path), whole_sections=True):
        text, minute = block.text, ""
        if timed := marks.timed(text):
            text, minute = timed.text.strip(), timed.minute
        time = dating.time_of(path, minute)
        reading.records.append(Record(text, reading.name(path), time, block.subject))
