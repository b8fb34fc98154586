"""Putting a session's digest in the daily log."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from recall_md.history import capture, digest
from recall_md.history.reader import clean
from recall_md.history.state import State
from recall_md.memory import change
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Gate, Kind
from recall_md.retrieval.shelf import Shelf
from recall_md.store import historyfile, listwriter
from recall_md.store.project import Project
from recall_md.text import ids

_SECONDS_TO_INDEX = 0.5
_LONGEST = 2000
_ALL_UNDONE = "The turns up to here were taken back."


def log(project: Project, session: str, kind: Kind, *, use_model: bool = True) -> bool:
    """Log a digest or a checkpoint, once. Returns False for an empty session."""
    path = project.history_of(session)
    state = capture.state_of(project, session)
    if not path.exists():
        return False
    if state.has_undone:
        _take_back(project, session, path)
    if not state.has_substance():
        return False
    id = _id_of(session, kind, state.last_id)
    catalog = Shelf(project, _SECONDS_TO_INDEX).catalog
    if catalog.by_ids([id]):
        return True

    header = historyfile.header_of(path)
    notes = _own_notes(catalog, session, state.started)
    text = digest.describe(state, header.cwd, notes)
    if use_model and project.settings.summarize:
        text = _by_model(path, text) or text
    with change.begin(catalog) as writing:
        if not catalog.by_ids([id]):
            writing.note(Entry(id, text, kind=kind, session=session, branch=header.branch))
    return True


def _take_back(project: Project, session: str, path: Path) -> None:
    """Reword what was logged during turns that have since been undone, to tell only of the rest."""
    catalog = Shelf(project, _SECONDS_TO_INDEX).catalog
    messages = list(historyfile.messages(path))
    places = {}
    for place, message in enumerate(messages):
        if message.undone:
            for kind in (Kind.DIGEST, Kind.CHECKPOINT):
                places[_id_of(session, kind, message.id)] = place

    for logged in catalog.by_ids(places):
        state = State.of(messages[: places[logged.id] + 1])
        notes = _own_notes(catalog, session, state.started)
        earlier = [note for note in notes if note.time <= logged.time]
        text = digest.describe(state, historyfile.header_of(path).cwd, earlier) or _ALL_UNDONE
        if text != logged.text:
            with change.begin(catalog) as writing:
                writing.rewrite(logged, partial(listwriter.reword, wording=text))


def _id_of(session: str, kind: Kind, last_message: str) -> str:
    return ids.derive(session, kind.value, last_message)


def _own_notes(catalog: Catalog, session: str, started: float) -> list[Entry]:
    """The decisions and commitments that a session has noted. Logs round to the minute."""
    written = catalog.written_since([Gate.DECISION, Gate.COMMITMENT], started - 60)
    return [entry for entry in written if entry.active and catalog.session_of(entry) == session]


def _by_model(path: Path, plain: str) -> str:
    from recall_md.hosts.claude import model

    return clean(model.ask(digest.prompt_for_a_model(path, plain)))[:_LONGEST].strip()
