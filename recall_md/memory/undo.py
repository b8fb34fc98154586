"""`undo`: put back the files that the last change touched, and void the lines that it logged."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.index.entries import Line
from recall_md.memory.change import Change
from recall_md.model.entry import Entry, Form
from recall_md.model.log import LogEvent, Mark
from recall_md.store import files, layout, undolog
from recall_md.store.undolog import Logged, Record, Touched

# These say nothing that an undo could contradict.
_HARMLESS = (Mark.REPEATED, Mark.DELIVERED)


class Undone(NamedTuple):
    action: str  # the name of the command, or `unpin`
    ids: list[str]
    entries: Sequence[Entry] = ()  # as they now stand; an undone correction is no more


def undo(change: Change) -> Undone:
    """Take back the last change, or refuse. Stopped half-way, it can be run again."""
    record = _latest(change)
    contents = {file.path: _content_before(change, record, file) for file in record.touched}
    lines = [line for line in record.logged if _still_stands(change, record, line)]

    # Write before removing, so that a moved entry is never in no place.
    for path in sorted(contents, key=lambda path: contents[path] is None):
        if contents[path] != files.content(path):
            change.put(path, contents[path])
    for line in reversed(lines):
        change.mark(LogEvent(line.id, Mark.UNDONE, undoes=line.tag))
    undolog.pop(change.project)
    change.catalog.refresh()
    return Undone(record.action, record.ids, change.catalog.by_ids(record.ids))


def skip(change: Change) -> Undone:
    """Let the last change stand, so that the one before it can be undone."""
    record = _latest(change)
    undolog.pop(change.project)
    return Undone(record.action, record.ids, change.catalog.by_ids(record.ids))


def _latest(change: Change) -> Record:
    record = undolog.latest(change.project)
    if not record:
        raise RecallError("There is nothing to undo. To take back a note: recall forget ID")
    return record


def _content_before(change: Change, record: Record, file: Touched) -> bytes | None:
    holder = layout.holder(change.project.memories, str(file.path))
    if not holder:
        raise RecallError(
            f"The last change was to {file.path}, in another checkout. Run `recall undo` there, "
            "or pass over it with `recall undo --skip`."
        )
    now = files.content(file.path)
    if now == file.before or undolog.fingerprint(now) == file.after:
        return file.before
    is_a_log = layout.place(holder[1], str(file.path)).form is Form.NOTE
    if is_a_log and now and undolog.fingerprint(now[: file.size]) == file.after:
        return (file.before or b"") + now[file.size :]  # it has only grown since
    raise _changed_since(change, record, file.path)


def _still_stands(change: Change, record: Record, logged: Logged) -> bool:
    """Whether a line is still in force. It is refused if a later one has built on it."""
    ours = {(line.id, line.tag, line.time) for line in record.logged}
    later: Line | None = None
    for line in reversed(change.catalog.log_lines(logged.id)):
        if (line.tag, line.time) == (logged.tag, logged.time):
            if later:
                raise _changed_since(change, record, Path(later.path))
            return True
        if line.tag not in _HARMLESS and (line.id, line.tag, line.time) not in ours:
            later = line
    return False


def _changed_since(change: Change, record: Record, path: Path) -> RecallError:
    return RecallError(
        f"{change.project.show(path)} has changed since the last {record.action}, and undoing "
        "that would lose the change. Edit the file by hand, or pass over this step with "
        "`recall undo --skip`."
    )
