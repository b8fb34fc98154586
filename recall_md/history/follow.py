"""Keeping up with running sessions, and finishing those that ended without telling us."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from recall_md.errors import RecallError
from recall_md.history import capture
from recall_md.store import files, live
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock

if TYPE_CHECKING:
    from recall_md.index.history import HistoryIndex

_INDEX_SECONDS = 0.05


class Misread(RecallError):
    """A transcript that could be read only in part."""


def catch_up(
    project: Project,
    session: str,
    source: Path,
    *,
    seconds: float = 0,
    answer: str = "",
    final: bool = False,
) -> bool:
    """Capture what is new in a running session, and say whether that was all of it."""
    if not project.settings.capture or session in (purged := capture.purged(project)):
        return True
    if not (answer or source.is_file()):
        return True
    note_running(project, session, source)
    record = live.load(session)
    others = cache(lambda: _holder(project, session))
    # Only a fork, or a session whose start we missed, can hold another session's messages.
    fresh = record.get("source") in ("startup", "clear")
    with capture.capturing(
        project, session, lambda id: not fresh and (id in purged or others()(id))
    ) as captured:
        finished = not source.is_file() or captured.read(source, seconds)
        misread = (
            final
            and finished
            and record.get("prompts")
            and not captured.cursor.get("memo", {}).get("time")
        )
        if misread and source.is_file():
            captured.cursor["faulty"] = True
            captured.faults.append(f"{source}: no message in it could be read")
        if answer and finished:
            captured.answer(answer)
        if "attended" in record:
            captured.cursor["attended"] = record["attended"] or captured.cursor.get(
                "attended", False
            )
        captured.save(final=final and finished)
        if captured.added or (final and not state_path(project, session).exists()):
            _write_state(project, captured)
    if captured.faults:
        raise Misread(f"{captured.faults[0]}. Upgrade recall-md, then run `recall import`.")
    return finished


def state_path(project: Project, session: str) -> Path:
    return project.memory.local / "state" / f"{session}.md"


def note_running(project: Project, session: str, source: Path, *, restart: bool = False) -> None:
    """Leave a marker, which is how the next session learns that this one was killed."""
    marker = project.data / "running" / f"{session}.json"
    record = {"transcript": str(source), "pid": os.environ.get("CLAUDE_PID", "")}
    if restart or files.load(marker).get("transcript") != record["transcript"]:
        project.register()
        files.save(marker, record)


def note_ended(project: Project, session: str) -> None:
    (project.data / "running" / f"{session}.json").unlink(missing_ok=True)


def running(project: Project) -> dict[str, Json]:
    """The sessions that have not reported their end, the latest first."""
    markers = sorted((project.data / "running").glob("*.json"), key=files.modified, reverse=True)
    return {marker.stem: record for marker in markers if (record := files.load(marker))}


def is_alive(marker: Json) -> bool:
    """Whether a session's host still runs. Pids are reused, so a day's silence ends it too."""
    pid, quiet = str(marker.get("pid")), time.time() - files.modified(marker["transcript"])
    if not pid.isdigit() or (quiet > clock.DAY and os.path.exists(marker["transcript"])):
        return False
    if sys.platform == "win32":  # where signal 0 would interrupt it
        return quiet < 3600
    try:
        os.kill(int(pid), 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


def index(project: Project, sessions: list[str], seconds: float = _INDEX_SECONDS) -> HistoryIndex:
    """The history index after a bounded step, which puts these sessions first.

    Looking at every file would cost more as history grows, so hooks do that only until the index
    has once been complete. Commands always do.
    """
    from recall_md.index.history import HistoryIndex

    found = HistoryIndex(project, seconds)
    found.refresh([str(capture.history_path(project, session)) for session in sessions])
    if not found.was_complete():
        found.refresh()
    return found


def _holder(project: Project, session: str) -> Callable[[str], bool]:
    found = index(project, [other for other in running(project) if other != session][:10], 0.3)
    return lambda id: found.session_of(id) not in ("", session)


def _write_state(project: Project, captured: capture.Capture) -> None:
    about = captured.cursor.get("memo", {}).get("about", {})
    text = captured.state.render(about.get("branch") or project.branch(), about.get("cwd", ""))
    if captured.state.count:
        project.prepare()
        # The history lock, which we hold, covers this folder too.
        with files.replacing(state_path(project, captured.session), durable=False) as file:
            file.write(f"# Working state of session {captured.session}\n\n{text}\n".encode())
