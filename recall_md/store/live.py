"""What hooks remember of a running session: what it was shown, and what the person typed."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import cache_home
from recall_md.text import ids


def current_session() -> str:
    """The session whose agent is running this command; empty at a person's terminal."""
    found = os.environ.get("CODEX_THREAD_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID")
    return safe_name(found) if found else ""


def by_agent() -> bool:
    return bool(os.environ.get("CLAUDECODE") or os.environ.get("CODEX_THREAD_ID"))


def safe_name(session: str) -> str:
    """A session id that can name a file."""
    return session if re.fullmatch(r"\w[\w.-]{0,99}", session, re.A) else ids.derive(session)


def folder() -> Path:
    return cache_home() / "sessions"


def load(session: str) -> Json:
    return files.load(folder() / f"{session}.json") if session else {}


@contextmanager
def editing(session: str) -> Iterator[Json]:
    """Change a session's record. Hooks for one event run in parallel, hence the lock."""
    with files.locked(folder()):
        record = load(session)
        before = repr(record)
        yield record
        if repr(record) != before:
            files.save(folder() / f"{session}.json", record)


def prune(days: int = 45) -> None:
    """Drop the records of sessions too old for the host to resume."""
    for path in folder().glob("*.json"):
        if files.modified(path) < time.time() - days * 86400:
            path.unlink(missing_ok=True)


def note_injected(record: Json, event: str, reasons: dict[str, str]) -> None:
    """Keep why each entry was put before the model, for `recall context`."""
    added = [
        {"id": id, "event": event, "why": why, "time": time.time()} for id, why in reasons.items()
    ]
    record["injected"] = [*record.get("injected", []), *added][-200:]


def of_project(project: str, prefix: str = "") -> list[Json]:
    """The records of a project's sessions whose ids start with `prefix`, the latest first."""
    paths = (path for path in folder().glob("*.json") if path.stem.startswith(prefix))
    records = map(files.load, sorted(paths, key=files.modified, reverse=True))
    return [record for record in records if record.get("project", project) == project]
