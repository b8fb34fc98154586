"""The ends of things: a turn, a context, a session."""

from __future__ import annotations

import time

from recall_md.api.session import handoffs
from recall_md.api.session.running import Running
from recall_md.model.trigger import At
from recall_md.store import live

_PRESERVE = (
    "Preserve, word for word, the user's task and every constraint, preference and correction that "
    "they stated. Keep decisions with their reasons, open tasks, the files being changed, and "
    "commands that worked or still fail. Leave out recall-md's working memory and briefing: they "
    "are injected again."
)


def turn(running: Running) -> None:
    running.capture(answer=running.call.last_answer)
    with running.attempt("the rules"):
        _hold_to_the_rules(running)
    with live.editing(running.id) as record:
        record.answered = time.time()
    handoffs.settle(running.project, running.id, has_answered=True)


def subagent(running: Running) -> None:
    if running.call.subagent:
        _hold_to_the_rules(running)


def _hold_to_the_rules(running: Running) -> None:
    if as_written := running.triggers(At.FINISH):
        from recall_md.api.session import finish

        finish.send_back(running, as_written)


def before_compaction(running: Running) -> None:
    from recall_md.api.session import digests
    from recall_md.model.entry import Entry, Kind
    from recall_md.store import journal

    running.answer.for_summariser = _PRESERVE
    running.capture(0.4)
    with running.attempt("the checkpoint"):
        if not digests.log(running.project, running.id, Kind.CHECKPOINT):
            how = "by hand" if running.call.compacted_by_hand else "automatically"
            bare = Entry("", f"Context compacted {how}.", kind=Kind.CHECKPOINT, session=running.id)
            journal.note(running.project, bare)


def after_compaction(running: Running) -> None:
    running.capture()


def session(running: Running) -> None:
    from recall_md.api.session import digests
    from recall_md.history import follow
    from recall_md.model.entry import Kind
    from recall_md.store import backup

    project = running.project
    # Whatever is left over is the next session's to finish.
    if running.capture(0.7, final=True):
        with running.attempt("the digest"):
            if project.history.is_dir():
                follow.index(project, [running.id], 0.2)
                digests.log(project, running.id, Kind.DIGEST)
            follow.note_ended(project, running.id)
    with running.attempt("the handoffs"):
        handoffs.settle(project, running.id)
    with running.attempt("backup"):
        backup.save(project)
        project.register(ask_git=True)
