"""When each hook last worked, and why any did not. A hook may not complain at the time."""

from __future__ import annotations

import time
from contextlib import suppress

from recall_md.errors import RecallError
from recall_md.store import files, inventory
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

_UNINSTALL = "uninstall"


class Failure(NamedTuple):
    what: str
    reason: str
    time: float
    occurrences: int
    told: bool  # whether the user has heard of it
    traceback: list[str]  # if it is a bug of ours


def succeeded(project: Project, event: str) -> None:
    path = inventory.HOOK_SUCCESSES.of(project) / event
    with suppress(OSError, RecallError):
        files.prepare(path)
        path.touch()


def last_success(project: Project, event: str) -> float:
    return files.modified(inventory.HOOK_SUCCESSES.of(project) / event)


def uninstalled(project: Project) -> None:
    """A hook that worked before this is no sign that one will run again."""
    succeeded(project, _UNINSTALL)


def last_uninstall(project: Project) -> float:
    return last_success(project, _UNINSTALL)


def failed(what: str, error: Exception) -> Failure:
    import traceback

    from recall_md.text import prose
    from recall_md.text.redact import redact

    if isinstance(error, OSError | RecallError):
        reason, frames = str(error), []
    else:
        reason, frames = repr(error), traceback.format_tb(error.__traceback__)
    known = {failure.what: failure for failure in _load()}
    occurrences = known[what].occurrences + 1 if what in known else 1
    known[what] = Failure(
        what, prose.clip(redact(reason), 300), time.time(), occurrences, False, frames
    )
    _save(list(known.values()))
    return known[what]


def failures() -> list[Failure]:
    """The failures of the past day, and any that the user has not been told of."""
    from recall_md.text import clock

    recent = time.time() - clock.DAY
    return [failure for failure in _load() if failure.time > recent or not failure.told]


def untold() -> list[Failure]:
    """What the user has not yet been told. Each failure is told once."""
    known = failures()
    news = [failure for failure in known if not failure.told]
    if news:
        _save([failure._replace(told=True) for failure in known])
    return news


def _load() -> list[Failure]:
    found = []
    for what, saved in files.load(inventory.HOOK_FAILURES.path).items():
        reason, moment, told = saved["reason"], saved["time"], saved["told"]
        found.append(Failure(what, reason, moment, saved["count"], told, saved["traceback"]))
    return found


def _save(known: list[Failure]) -> None:
    saved = {}
    for failure in known:
        saved[failure.what] = {
            "reason": failure.reason,
            "time": failure.time,
            "count": failure.occurrences,
            "told": failure.told,
            "traceback": failure.traceback,
        }
    with suppress(OSError, RecallError):
        files.save(inventory.HOOK_FAILURES.path, saved)
