"""Bringing earlier conversation back to a running session, unasked."""

from __future__ import annotations

import time
from functools import partial

from recall_md.api.session.running import Running
from recall_md.context import ledger
from recall_md.history import authors, cursor, follow
from recall_md.history.prompts import Intent, Prompt
from recall_md.model.hook import Start
from recall_md.model.message import MessageKind
from recall_md.store import live, usage
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.past import Told
    from recall_md.index.history import HistoryIndex
    from recall_md.retrieval.past.held import Held

_MOST_RUNNING = 10  # sessions, whose files are looked at
_FORK_MATCHES_WITHIN = 30  # seconds


def with_prompt(running: Running, room: int) -> None:
    """In at most `room` characters."""
    text = _subject(running.call.prompt)
    if not text or not _is_wanted(running):
        return
    from recall_md.context import past

    if room >= past.LEAST_ROOM:
        running.shelf.use_history(_index(running))
        told = ledger.Ledger(running.record)
        found = past.for_prompt(text, running.shelf, told, partial(_held, running), room)
        _tell(running, found, usage.HISTORY)


def command_failed(running: Running) -> None:
    call = running.call
    if advice := running.host.shell_advice(after=call):
        running.answer.context.append(advice)
        return
    if not call.tool.command or not call.error or not _is_wanted(running):
        return
    from recall_md.context import failure
    from recall_md.retrieval.past import failures

    now = failures.Failure.of(call.tool.command, call.error)
    if not now:
        return
    index = _index(running)
    earlier = failures.like(now, index, _held(running, index))
    told = ledger.Ledger(running.record)
    if earlier and not any(told.was_retold(each.id, call.subagent) for each in earlier):
        found = failure.compose(now, earlier, index, running.shelf)
        _tell(running, found, usage.FAILURE)


def context_began(running: Running) -> None:
    """Note what a compaction has taken out of the context, or what a fork has brought into it."""
    if running.call.start is Start.COMPACT:
        with live.editing(running.id) as record:
            record.compacted = time.time()
        return
    parents = _parents(running)
    records = list(map(live.load, parents))
    with live.editing(running.id) as record:
        record.ancestors = parents + [each for parent in records for each in parent.ancestors]
        for parent in records:
            ledger.Ledger(record).carry_retold(ledger.Ledger(parent))


def _is_wanted(running: Running) -> bool:
    project = running.project
    settings = project.settings
    return settings.prompt_recall and settings.prompt_history and project.history.is_dir()


def _subject(text: str) -> str:
    """What the person has typed or pasted, if it asks for anything.

    A plan is left out. It has come of an earlier exchange, and holds what was settled there.
    """
    kinds = (MessageKind.USER, MessageKind.PASTE)
    text = "\n\n".join(part.text for part in authors.parts(text) if part.kind in kinds)
    asked = Prompt(text)
    if asked.intent() is not Intent.REQUEST:
        return ""
    return "".join(text.split(maxsplit=1)[1:]) if asked.slash_command else text


def _index(running: Running) -> HistoryIndex:
    others = [other for other in follow.running(running.project) if other != running.id]
    return follow.index(running.project, [running.id, *others[:_MOST_RUNNING]])


def _held(running: Running, index: HistoryIndex) -> Held:
    from recall_md.retrieval.past.held import Held

    if running.call.subagent:  # it has been told its task, and none of the conversation
        return Held()
    record = running.record
    ancestors = record.ancestors
    if record.source not in (Start.STARTUP, Start.CLEAR):
        ancestors = [*ancestors, *cursor.load(running.project, running.id).copied_from]
    return Held.of(index, running.id, ancestors, record.compacted)


def _parents(running: Running) -> list[str]:
    """A host that does not name a fork's parent says when that last answered."""
    call = running.call
    if call.forked_from:
        return [call.forked_from]
    if not running.project.history.is_dir():
        return []
    answered = time.time() - call.idle_seconds
    near = _index(running).sessions(
        answered - _FORK_MATCHES_WITHIN, answered + _FORK_MATCHES_WITHIN
    )
    return [file.id for file in near if file.id != running.id]


def _tell(running: Running, told: Told, occasion: str) -> None:
    if not told.text:
        return
    with ledger.editing(running.id) as held:
        held.add_retold(told.exchanges, running.call.subagent)
    running.answer.context.append(told.text)
    usage.record(running.project, occasion, characters=len(told.text))
