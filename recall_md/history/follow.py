"""Keeping up with running sessions, and finishing those that ended without telling us."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.hook import Start
from recall_md.store import files, inventory, live
from recall_md.store.project import Project
from recall_md.text import clock
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.history.forks import Elsewhere
    from recall_md.history.reader import ReaderFor
    from recall_md.history.writer import Writer
    from recall_md.index.history import HistoryIndex

_INDEX_SECONDS = 0.05


class Misread(RecallError):
    """A transcript that could be read only in part."""


class Marker(NamedTuple):
    """What is kept of a session until it ends. It is how the next learns that one was killed."""

    transcript: str
    process: str  # the id of its host's

    def is_alive(self) -> bool:
        """Whether its host still runs. Ids are reused, so a day's silence ends it too."""
        if not self.process.isdigit():
            return False
        quiet = time.time() - files.modified(self.transcript)
        if quiet > clock.DAY and os.path.exists(self.transcript):
            return False
        if sys.platform == "win32":  # where signal 0 would interrupt it
            return quiet < clock.HOUR
        try:
            os.kill(int(self.process), 0)
        except (ProcessLookupError, OverflowError):
            return False
        except PermissionError:
            pass  # it runs, as another user
        return True


def catch_up(
    project: Project,
    session: str,
    marker: Marker,
    reader_for: ReaderFor,
    *,
    seconds: float = 0,
    answer: str = "",
    final: bool = False,
) -> bool:
    """Capture what is new in a running session, and say whether that was all of it."""
    from recall_md.history import capture

    source = Path(marker.transcript).expanduser()
    purged = capture.purged(project)
    if not project.settings.capture or session in purged:
        return True
    if not source.is_file():  # not yet; or never, as the person keeps the session off the disk
        if final:
            live.scrub_one(session)
        return True
    note_running(project, session, marker._replace(transcript=str(source)))
    record = live.load(session)
    elsewhere = _elsewhere(project, session, record, purged)

    with capture.capturing(project, session, elsewhere, reader_for) as captured:
        finished = captured.read(source, seconds)
        if final and finished:
            if record.prompts and not captured.cursor.memo.time:
                captured.misread(f"{source}: no message in it could be read")
            captured.check_both_sides(source)
        if answer and finished:
            captured.answer(answer)
        if record.attended is not None and not captured.cursor.attended:  # once is enough
            captured.cursor.attended = record.attended
        captured.save(final=final and finished)
        if captured.writer.has_changed or (final and not state_path(project, session).exists()):
            write_state(captured.writer)
    if captured.faults:
        raise Misread(f"{captured.faults[0]}. Upgrade recall-md, then run `recall import`.")
    return finished


def catch_up_with_all(project: Project, reader_for: ReaderFor) -> None:
    """Before a purge, or the next hook would bring back what is purged."""
    for session, marker in running(project).items():
        with suppress(RecallError):
            catch_up(project, session, marker, reader_for, seconds=60)


def catch_up_if_running(project: Project, session: str, reader_for: ReaderFor) -> None:
    """Between its hooks. An agent's shell may not be allowed to write, and then those must do."""
    if marker := _load_marker(_marker_path(project, session)):
        with suppress(RecallError, OSError):
            catch_up(project, session, marker, reader_for)


def state_path(project: Project, session: str) -> Path:
    return inventory.WORKING_STATE.of(project) / f"{session}.md"


def note_running(project: Project, session: str, marker: Marker, *, restart: bool = False) -> None:
    path = _marker_path(project, session)
    noted = _load_marker(path)
    if restart or not noted or noted.transcript != marker.transcript:
        project.register()
        files.save(path, {"transcript": marker.transcript, "pid": marker.process})


def note_ended(project: Project, session: str) -> None:
    files.remove(_marker_path(project, session))


def running(project: Project) -> dict[str, Marker]:
    """The sessions that have not reported their end, the latest first."""
    paths = inventory.RUNNING_SESSIONS.of(project).glob("*.json")
    found = {}
    for path in sorted(paths, key=files.modified, reverse=True):
        if marker := _load_marker(path):
            found[path.stem] = marker
    return found


def index(project: Project, sessions: list[str], seconds: float = _INDEX_SECONDS) -> HistoryIndex:
    """The history index after a bounded step, which puts these sessions first.

    Looking at every file would cost more as history grows, so hooks do that only until the index
    has once been complete. Commands always do.
    """
    from recall_md.index.history import HistoryIndex

    found = HistoryIndex(project, seconds)
    found.refresh([str(project.history_of(session)) for session in sessions])
    if not found.was_complete():
        found.refresh()
    return found


def _marker_path(project: Project, session: str) -> Path:
    return inventory.RUNNING_SESSIONS.of(project) / f"{session}.json"


def _load_marker(path: Path) -> Marker | None:
    saved = files.load(path)
    if not saved:
        return None
    return Marker(str(saved.get("transcript", "")), str(saved.get("pid", "")))


def _elsewhere(
    project: Project, session: str, record: live.LiveSession, purged: set[str]
) -> Elsewhere:
    # Only a fork, or a session whose start we missed, can hold another session's messages.
    if record.source in (Start.STARTUP, Start.CLEAR):
        return lambda id: ""

    from recall_md.history.forks import other_than

    @cache
    def fresh_index() -> HistoryIndex:
        others = [other for other in running(project) if other != session]
        return index(project, others[:10], seconds=0.3)

    return other_than(session, purged, lambda id: fresh_index().session_of(id))


def write_state(writer: Writer) -> None:
    from recall_md.history import summing

    if not writer.state.count:
        return
    project = writer.project
    header = summing.header(writer.session, writer.cursor, writer.state)
    text = writer.state.render(header.branch or project.branch(), header.cwd)
    project.prepare()
    # The history lock, which we hold, covers this folder too.
    with files.replacing(state_path(project, writer.session), durable=False) as file:
        file.write(f"# Working state of session {writer.session}\n\n{text}\n".encode())
