"""`undo`: put back the files that the last change touched, and void the lines that it logged."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from recall_md.errors import NotFound, OutOfDate, RecallError
from recall_md.index.codec import Line
from recall_md.memory.change import Change
from recall_md.model.entry import Entry, Form
from recall_md.model.log import LogEvent, Mark
from recall_md.store import files, layout, undolog
from recall_md.store.undolog import Logged, Record, Touched
from recall_md.typed import NamedTuple

# These say nothing that an undo could contradict.
_HARMLESS = (Mark.REPEATED, Mark.DELIVERED)


class Undone(NamedTuple):
    action: str  # the name of the command, or `unpin`
    ids: list[str]
    entries: Sequence[Entry] = ()  # as they now stand
    gone: Sequence[Entry] = ()  # as they were: an undone correction is no more


def undo(change: Change, id: str = "") -> Undone:
    """Take back the last change or the one with that `id`, or refuse.

    Stopped half-way, it can be run again.
    """
    record, later = _named(change, id) if id else (_latest(change), [])
    contents = {file.path: _content_before(change, record, file) for file in record.touched}
    lines = _lines_to_void(change, record)
    were = change.catalog.by_ids(record.ids)
    change.ids += record.ids

    # Write before removing, so that a moved entry is never in no place.
    to_write = [path for path, content in contents.items() if content is not None]
    to_remove = [path for path, content in contents.items() if content is None]
    for path in to_write + to_remove:
        if contents[path] != files.content(path):
            change.put(path, contents[path])
    for line in reversed(lines):
        change.mark(LogEvent(line.id, Mark.UNDONE, undoes=line.tag))
    undolog.pop(change.project, skipping=len(later))
    change.catalog.refresh()
    entries = change.catalog.by_ids(record.ids)
    still_there = {entry.id for entry in entries}
    gone = [entry for entry in were if entry.id not in still_there]
    return Undone(record.action, record.ids, entries, gone)


def skip(change: Change) -> Undone:
    """Let the last change stand, so that the one before it can be undone."""
    record = _latest(change)
    undolog.pop(change.project)
    return Undone(record.action, record.ids, change.catalog.by_ids(record.ids))


def _latest(change: Change) -> Record:
    record = undolog.latest(change.project)
    if not record:
        raise RecallError(
            "There is nothing to undo. To take back a note: recall forget ID",
            plain="There is nothing to undo.",
        )
    return record


def _named(change: Change, id: str) -> tuple[Record, list[Record]]:
    """With the changes that came after it, none of which is about the same entry."""
    later: list[Record] = []
    for record in undolog.latest_first(change.project):
        if record.id != id:
            later.append(record)
            continue
        for other in later:
            if set(other.ids) & set(record.ids):
                raise OutOfDate(
                    f"A later change ({other.action}) is about the same entry. Undo that first."
                )
        return record, later
    raise NotFound("That change has been undone already, or is no longer kept.")


def _content_before(change: Change, record: Record, file: Touched) -> bytes | None:
    holder = layout.holder(change.project.memories, str(file.path))
    if not holder:
        raise RecallError(
            f"The last change was to {file.path}, in another checkout. Run `recall undo` there, "
            "or pass over it with `recall undo --skip`.",
            plain=f"That change was to {file.path}, in another checkout. Undo it there.",
        )
    _, root = holder
    place, now = layout.place(root, str(file.path)), files.content(file.path)
    if undolog.fingerprint(now) == file.after:
        return file.before
    if now == file.before:
        if not place.local and record.branch not in ("", change.project.branch()):
            raise RecallError(
                f"The last change was to {change.project.show(file.path)}, on the branch "
                f"{record.branch}. Run `recall undo` there, or pass over it with "
                "`recall undo --skip`.",
                plain=f"That change was made on the branch {record.branch}. Switch to it first.",
            )
        return file.before
    if place.form is Form.NOTE and now and undolog.fingerprint(now[: file.size]) == file.after:
        return (file.before or b"") + now[file.size :]  # it has only grown since
    raise _changed_since(change, record, file.path)


def _lines_to_void(change: Change, record: Record) -> list[Logged]:
    """Those of the record that are still in force; refused if a later line has built on one."""
    found = []
    for logged in record.logged:
        lines = change.catalog.log_lines(logged.id)
        places = [n for n, line in enumerate(lines) if _as_logged(line) == logged]
        if not places:
            continue
        for later in lines[places[-1] + 1 :]:
            if later.tag not in _HARMLESS and _as_logged(later) not in record.logged:
                raise _changed_since(change, record, Path(later.path))
        found.append(logged)
    return found


def _as_logged(line: Line) -> Logged:
    return Logged(line.id, line.tag, line.time)


def _changed_since(change: Change, record: Record, path: Path) -> RecallError:
    return RecallError(
        f"{change.project.show(path)} has changed since the last {record.action}, and undoing "
        "that would lose the change. Edit the file by hand, or pass over this step with "
        "`recall undo --skip`.",
        plain=f"{change.project.show(path)} has changed since, and undoing would lose that. "
        "Undo the later change first, or edit the entry.",
    )
