"""The `recall` plugin by flight505: a log of episodes for each day, and pages of facts."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.importers import pages
from recall_md.importers.record import Reading, Record, time_of

NAME = "episodic"
_FOLDERS = ("episodic", "semantic")


def find(path: Path) -> Path | None:
    """The store that `path` is or is part of, or else the one kept for that project."""
    key = hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    folders = [path.parent if path.name in _FOLDERS else path, path / "memory"]
    folders += sorted(places.home().glob(f"plugins/data/*/projects/{key}"))
    folders.append(Path.home() / ".recall" / "projects" / key)
    return next((f for f in folders if any(any(f.glob(f"{n}/*.md")) for n in _FOLDERS)), None)


def read(folder: Path) -> Reading:
    reading = Reading(NAME, folder)
    for path in reading.walk(folder / "semantic"):
        blocks = pages.blocks(reading.text(path))
        name, time = reading.name(path), time_of(path)
        reading.records += [Record(b.text, name, time, {}, b.subject, kind="fact") for b in blocks]
    for path in [*reading.walk(folder / "episodic"), folder / "working-state.md"]:
        for block in pages.blocks(reading.text(path), whole_sections=True):
            text, minute = block.text, ""
            if clock := pages.TIME.match(text):
                text, minute = text[clock.end() :].strip(), f"{clock[1]}:{clock[2]}"
            time = time_of(path, minute)
            reading.records.append(Record(text, reading.name(path), time, {}, block.subject))
    return reading
