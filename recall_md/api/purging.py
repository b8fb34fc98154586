"""Planning a purge. Nothing is erased until the plans are carried out."""

from __future__ import annotations

from recall_md.api import find
from recall_md.api.workspace import Workspace
from recall_md.errors import RecallError
from recall_md.history import follow, purge
from recall_md.hosts import registry
from recall_md.text import dates


def plans(
    space: Workspace, session: str | None, before: str | None, whole: bool, text: str | None
) -> list[purge.Plan]:
    """One for each project that has something to erase."""
    if [session is not None, before is not None, whole, text is not None].count(True) != 1:
        raise RecallError("Name one thing to purge: a session, a time, the project or a text.")
    projects = [shelf.project for shelf in space.shelves]
    for project in projects:
        follow.catch_up_with_all(project, registry.reader_for)

    if session is not None:
        named = find.session_named(space, find.session_id(space, session))
        return [purge.Plan(named.shelf.project, [named.file])]
    if text is not None:
        found = [purge.of_text(project, text) for project in projects]
    else:
        moment = dates.parse(before).start if before is not None else 0
        found = [purge.of_sessions(project, moment, whole=whole) for project in projects]
    return [plan for plan in found if plan]
