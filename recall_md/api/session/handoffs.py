"""A handoff is given to each new session, until one that got it has done real work."""

from __future__ import annotations

from recall_md.store import live
from recall_md.store.project import Project


def note_given(project: Project, session: str, handoffs: list[str]) -> None:
    if handoffs:
        done_before = _work_of(project, session) or 0  # it may have been resumed
        with live.editing(session) as record:
            record.handoffs = dict.fromkeys(handoffs, done_before) | record.handoffs


def settle(project: Project, session: str, *, has_answered: bool = False) -> None:
    """Log as delivered those that the session has worked after. Call it after a capture."""
    waiting = live.load(session).handoffs
    if not waiting:
        return
    from recall_md.model.log import LogEvent, Mark
    from recall_md.store import journal

    work = _work_of(project, session)
    for id, done_before in waiting.items():
        # Of a session that we do not capture, we know only that it has answered.
        has_worked = has_answered if work is None else work > done_before
        if has_worked:
            journal.mark(project, LogEvent(id, Mark.DELIVERED, session=session))
            with live.editing(session) as record:
                record.handoffs = {key: n for key, n in record.handoffs.items() if key != id}


def _work_of(project: Project, session: str) -> int | None:
    """None if it has no history."""
    from recall_md.history import capture

    if not project.history_of(session).exists():
        return None
    return capture.state_of(project, session).work
