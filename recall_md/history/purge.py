"""`purge`: erase for good. Only this deletes, so it is planned first and shown to the person."""

from __future__ import annotations

import time
from collections.abc import Iterable
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.history import purge_sessions, purge_text
from recall_md.history.purge_sessions import horizon as horizon
from recall_md.index.history import SessionFile
from recall_md.store import files, inventory, live
from recall_md.store.inventory import Purge
from recall_md.store.project import Project
from recall_md.text.phrase import SHORTEST, Phrase


class Plan:
    """What one purge would erase from one project: either sessions, or a text."""

    def __init__(self, project: Project, sessions: Iterable[SessionFile] = ()) -> None:
        self.project = project
        self.sessions = list(sessions)  # to delete, with their digests and state
        self.before = 0.0  # transcripts that start earlier are never imported again
        self.whole = False  # also the memory that we keep for the project outside its repository
        self.text = ""
        self.paths: list[str] = []  # the files that hold `text`, or that go with the `whole`
        self.kept_ids: list[str] = []  # these hold `text` too, but an id never changes

    def __bool__(self) -> bool:
        """Whether there is anything to erase."""
        if self.sessions or self.paths:
            return True
        return self.whole and self.project.data.exists()


def of_sessions(project: Project, before: float = 0, *, whole: bool = False) -> Plan:
    """Every session that ended before a moment; with `whole`, all that we hold of the project."""
    plan = Plan(project)
    sessions = purge_sessions.all_of(project)
    if whole:
        plan.whole = True
        plan.before = time.time()
        plan.sessions = sessions
        plan.paths = list(files.walk(project.early.local))
    else:
        plan.before = before
        plan.sessions = [session for session in sessions if session.ended < before]
    return plan


def of_text(project: Project, text: str) -> Plan:
    """Every occurrence of `text`, in files and in their names."""
    if len(text.strip()) < SHORTEST:
        raise RecallError(
            "That text is too short to purge: it would be found everywhere. Give more of it."
        )
    plan = Plan(project)
    plan.text = text
    plan.paths, plan.kept_ids = purge_text.find(project, Phrase(text))
    return plan


def carry_out(plan: Plan) -> None:
    project = plan.project
    project.register()
    with (
        files.locked(project.history),
        files.locked(project.memory.local),
        files.locked(project.user.local),
    ):
        # Should this fail, the text is still there to be found by a second run.
        _delete_the_cache(project)
        if plan.text:
            purge_text.erase(project, Phrase(plan.text))
        else:
            purge_sessions.erase(project, plan.sessions, plan.before)
        if plan.whole:
            _erase_project(project)
        forget_derived(project)


def forget_derived(project: Project) -> None:
    """Delete what may still hold erased text: the cache, and what killed writers left behind."""
    _delete_the_cache(project)
    live.scrub()
    for root in (project.data, project.memory.shared, project.memory.local, project.user.local):
        for leftover in root.rglob(f"*{files.TEMPORARY}"):
            files.remove(leftover)


def _delete_the_cache(project: Project) -> None:
    for kept in inventory.EVERYTHING:
        if kept.purge is Purge.DELETE:
            _delete(kept.of(project))
        elif kept.purge is Purge.DELETE_IN_EVERY_PROJECT:
            for path in kept.in_every_project():
                _delete(path)


def _erase_project(project: Project) -> None:
    for kept in inventory.EVERYTHING:
        if kept.goes_with_project:
            for path in list(kept.of(project).rglob("*")):
                if path.is_file() and not path.name.startswith("."):  # a lock, or sync's witness
                    files.remove(path)


def _delete(pattern: Path) -> None:
    for path in pattern.parent.glob(pattern.name):
        files.destroy(path)
