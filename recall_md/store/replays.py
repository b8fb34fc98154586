"""A cache of how a trigger has fared in each session. It holds no text of either."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from recall_md import __version__
from recall_md.model.trigger import Trigger
from recall_md.store import files, inventory
from recall_md.store.project import Project
from recall_md.text import clock, ids

Verdicts = dict[str, str]  # by a stamp of the session's files

_DAYS_KEPT = 30


def load(project: Project, trigger: Trigger) -> Verdicts:
    return files.load(_path(project, trigger))


def save(project: Project, trigger: Trigger, verdicts: Verdicts) -> None:
    with suppress(OSError):
        files.save(_path(project, trigger), verdicts)
        for path in inventory.REPLAYS.of(project).iterdir():
            if files.modified(path) < time.time() - _DAYS_KEPT * clock.DAY:
                files.remove(path)


def _path(project: Project, trigger: Trigger) -> Path:
    return inventory.REPLAYS.of(project) / f"{ids.derive(__version__, repr(trigger))}.json"
