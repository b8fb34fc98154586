"""A tally of our own use, for `stats` and for ranking the review. It holds ids, never text."""

from __future__ import annotations

import json
import time
from contextlib import suppress

from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.project import Project


def record(project: Project, event: str, ids: list[str] | None = None, characters: int = 0) -> None:
    """Count an event. This is cache: where it cannot be written, nothing else suffers."""
    line = {"time": int(time.time()), "event": event, "ids": ids or [], "characters": characters}
    with suppress(OSError), open(project.cache / "usage.jsonl", "a", encoding="utf-8") as log:
        log.write(json.dumps(line) + "\n")


def events(project: Project, since: float = 0) -> list[Json]:
    found = []
    for line in files.read(project.cache / "usage.jsonl").splitlines():
        with suppress(ValueError, KeyError, TypeError):
            if (event := json.loads(line))["time"] >= since:
                found.append(event)
    return found
