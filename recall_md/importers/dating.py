"""When something was written, going by what it says or by its file."""

from __future__ import annotations

import re
from datetime import date
from pathlib import Path

from recall_md.store import files
from recall_md.text import clock

ISO_DAY = r"\d{4}-\d\d-\d\d"


def day_in(text: str) -> date | None:
    """The first ISO date in `text`."""
    for day in re.findall(ISO_DAY, text):
        if clock.parse(day):
            return date.fromisoformat(day)
    return None


def time_of(path: Path, minute: str = "") -> float:
    """When something in a file was written: by the file's name, or else by its last change."""
    if day := day_in(path.stem):
        return clock.parse(f"{day}T{minute:0>5}") or clock.parse(day)
    return files.modified(path)
