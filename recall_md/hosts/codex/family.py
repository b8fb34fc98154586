"""The rollouts of a session and of its subagents. Each is filed under the day that it began."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from recall_md.history import transcript
from recall_md.typed import NamedTuple

_PREFIX = "rollout-"  # then the time, so names sort by it
_DAY = 24 * 60 * 60
_UNREADABLE = (OSError, IndexError, transcript.Unreadable, *transcript.STRANGE)


class _Thread(NamedTuple):
    id: str
    parent: str  # the thread that has started it; empty for a session


def subagents(main: Path) -> dict[str, Path]:
    """By their ids, with those that they have started in turn."""
    found: dict[str, Path] = {}
    with suppress(*_UNREADABLE):
        session = _thread(str(main)).id
        for path in _begun_during(main):
            with suppress(*_UNREADABLE):
                thread = _thread(path)
                if thread.parent == session or thread.parent in found:
                    found[thread.id] = transcript.preferred(Path(path))
    return found


def main(of_a_subagent: Path, session: str) -> Path | None:
    """The session's rollout; its latest, if the person has gone back to an earlier turn."""
    for folder in _folders_back_from(of_a_subagent.parent):
        if names := [name for name in _rollouts_in(folder) if session in name]:
            return transcript.preferred(folder / names[-1])
    return None


@lru_cache(maxsize=4096)  # a replay asks about the same neighbours for each session of a day
def _thread(path: str) -> _Thread:
    meta = transcript.opening(Path(path))[0]["payload"]
    parent = ""
    with suppress(KeyError, TypeError):  # the host's own helpers, such as its reviewer, have none
        parent = meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"]
    return _Thread(str(meta["id"]), str(parent))


def _begun_during(main: Path) -> Iterator[str]:
    """In order, and with some that began up to a day later."""
    folders = [main.parent]
    if _is_of_a_day(main.parent):
        root = main.parents[3]
        last = root / time.strftime("%Y/%m/%d", time.localtime(main.stat().st_mtime + _DAY))
        for folder in _folders_back_from(last):
            if folder <= main.parent:
                break
            folders.insert(1, folder)
    for folder in folders:
        for name in _rollouts_in(folder):
            if name > main.name:
                yield f"{folder}{os.sep}{name}"


def _folders_back_from(last: Path) -> Iterator[Path]:
    yield last
    if not _is_of_a_day(last):  # as the archive is not
        return
    for month in sorted(last.parents[2].glob("*/*"), reverse=True):
        if month <= last.parent:
            yield from (day for day in sorted(month.glob("*"), reverse=True) if day < last)


def _is_of_a_day(folder: Path) -> bool:
    return len(folder.parts) > 3 and all(part.isdigit() for part in folder.parts[-3:])


def _rollouts_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder) if name.startswith(_PREFIX))
    return []
