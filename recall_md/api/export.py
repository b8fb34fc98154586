"""Memory and history as one document, a session at a time so that its size is no limit."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import groupby

from recall_md.history import browse
from recall_md.index.history import HistoryIndex, Session
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.retrieval.hit import Scope
from recall_md.store import historyfile
from recall_md.store.project import Project
from recall_md.text import clock, prose


def as_json(scope: Scope) -> Iterator[str]:
    entries = json.dumps([entry.as_json() for entry in _entries(scope)], ensure_ascii=False)
    yield f'{{"entries": {entries}, "sessions": ['
    for number, (session, project) in enumerate(_sessions(scope)):
        messages = [said.as_json() for said in browse.said_in(session)]
        found = browse.describe(session, project) | {"messages": messages}
        yield "," * bool(number) + "\n" + json.dumps(found, ensure_ascii=False)
    yield "]}\n"


def as_markdown(scope: Scope) -> Iterator[str]:
    def group(entry: Entry) -> str:
        return "Daily log" if entry.form == "note" else entry.register or "Working memory"

    for title, entries in groupby(sorted(_entries(scope), key=group), group):
        yield f"# {title}\n\n"
        for entry in entries:
            yield (
                f"- {prose.indent(entry.full)} ({entry.status}, {clock.day(entry.time)}) "
                f"^{entry.id}\n"
            )
        yield "\n"
    for session, project in _sessions(scope):
        yield f"# Session {session.id} ({project.name}, {clock.minute(session.started)})\n"
        yield from map(historyfile.render, historyfile.messages(session.path))
        yield "\n"


def _entries(scope: Scope) -> list[Entry]:
    found = (
        e for project in scope.projects if scope.has_memory for e in Catalog.open(project).all()
    )
    return list({(e.path, e.line): e for e in found if scope.period.holds(e.time)}.values())


def _sessions(scope: Scope) -> Iterator[tuple[Session, Project]]:
    for project in scope.projects:
        for session in reversed(HistoryIndex.open(project).sessions(*scope.period)):
            if scope.session in ("", session.id):
                yield session, project
