"""When each hook last worked, and why any did not. A hook may not complain at the time."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files
from recall_md.store.files import Json
from recall_md.store.home import cache_home
from recall_md.store.project import Project
from recall_md.text import prose


def succeeded(project: Project, event: str) -> None:
    with suppress(OSError, RecallError):
        files.prepare(project.cache / "hooks" / event)
        (project.cache / "hooks" / event).touch()


def last_success(project: Project, event: str) -> float:
    return files.modified(project.cache / "hooks" / event)


def failed(what: str, error: Exception) -> str:
    """Record a failure, with its traceback if it is a bug of ours. Returns the reason."""
    import traceback

    from recall_md.text.redact import redact

    expected = isinstance(error, OSError | RecallError)
    reason = prose.clip(redact(str(error) if expected else repr(error)), 300)
    with suppress(OSError, RecallError):
        record = files.load(path())
        count = record.get(what, {}).get("count", 0) + 1
        record[what] = {"reason": reason, "time": time.time(), "count": count, "told": False}
        record[what]["traceback"] = [] if expected else traceback.format_tb(error.__traceback__)
        files.save(path(), record)
    return reason


def failures() -> Json:
    """The failures of the past day, and any that the user has not been told of."""
    recent = time.time() - 86400
    return {k: f for k, f in files.load(path()).items() if f["time"] > recent or not f["told"]}


def untold() -> list[str]:
    """What the user has not yet been told. Each failure is told once."""
    record = failures()
    news = [f"{what} failed: {f['reason']}" for what, f in record.items() if not f["told"]]
    if news:
        with suppress(OSError, RecallError):
            files.save(path(), {what: failure | {"told": True} for what, failure in record.items()})
    return news


def path() -> Path:
    return cache_home() / "hooks" / "failures.json"
