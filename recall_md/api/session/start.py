"""The start of a session or a subagent.

One hook's output is capped, so several run side by side. The part `briefing` does the housekeeping
and gives the protocol and the briefing; the part `memory-N` gives a page of working memory.
"""

from __future__ import annotations

import time
from pathlib import Path

from recall_md.api import cloud
from recall_md.api.session import handoffs, published
from recall_md.api.session.running import Running
from recall_md.context import ledger, pages, start
from recall_md.context.ledger import Ledger
from recall_md.history import follow
from recall_md.hosts import registry
from recall_md.model.entry import Kind
from recall_md.model.hook import Start
from recall_md.store import live, usage

_PAGE = "memory-"
_SECONDS_FOR_OTHERS = 0.5
_SECONDS_FOR_ONE_OTHER = 0.2
_FORK_MATCHES_WITHIN = 30  # seconds


def session(running: Running) -> None:
    leads = not running.part.startswith(_PAGE)
    if leads:
        _keep_house(running)
    with running.attempt("injecting memory"):
        _inject(running, leads)
    if leads and running.call.start in (Start.COMPACT, Start.FORK):
        from recall_md.api.session import past

        with running.attempt("noting what the context holds"):
            past.context_began(running)
    if leads:
        from recall_md.api.session import notices

        with running.attempt("telling the user"):
            if running.call.attended:
                running.answer.notices += notices.due(running)
        running.answer.notices += notices.of_failures(running)


def subagent(running: Running) -> None:
    from_the_host = published.at_a_start(running)
    found = start.for_subagent(running.shelf, pages.PAGES if running.part else 1, from_the_host)
    part = running.part or f"{_PAGE}1"
    if any(from_the_host) and part == f"{_PAGE}1":
        with ledger.editing(running.id) as held:
            held.set_from_the_host(from_the_host, running.call.subagent)
    if text := _page(found, part):
        running.answer.context.append(text)
        # The first part counts the entries of all.
        given = [entry.id for entry in found.shown] if part == f"{_PAGE}1" else []
        usage.record(running.project, usage.SUBAGENT, given, len(text))


def _inject(running: Running, leads: bool) -> None:
    call, context = running.call, running.answer.context
    if leads and call.start is Start.RESUME:
        published.confirm(running)  # it may have ended before a second prompt could
    earlier_record = _earlier_record(running)
    earlier = Ledger(earlier_record)
    opening = start.Opening(
        running.shelf,
        running.id,
        compacted=call.start is Start.COMPACT,
        attended=call.attended,
        from_the_host=published.at_a_start(running),
    )
    given = []  # the part that leads counts the entries of all
    if not earlier.has_part(running.part):
        context.append(_part(running, opening))
        if leads:
            _begin_context(running, opening)
            given = [entry.id for entry in opening.shown()]
    elif leads:
        update = opening.update(earlier.told | _newly_out_of_date(opening, earlier))
        context.append(update.text)
        given = [id for id, told in update.told.items() if told and told != earlier.told.get(id)]
        with ledger.editing(running.id) as held:
            held.carry_on(update.told)
        handoffs.note_given(running.project, running.id, list(earlier_record.handoffs))
    if leads:
        _note_start(running)
        published.note(running, opening.from_the_host, earlier)
    with ledger.editing(running.id) as held:
        held.add_part(running.part)
    if characters := len("".join(context)):
        usage.record(running.project, usage.START, given, characters)


def _newly_out_of_date(opening: start.Opening, earlier: Ledger) -> ledger.Told:
    """The host adds a copy that has changed, after whatever the context was told of its entry."""
    known = earlier.from_the_host("").out_of_date
    return {id: old for id, old in opening.from_the_host.out_of_date.items() if id not in known}


def _part(running: Running, opening: start.Opening) -> str:
    if running.part.startswith(_PAGE):
        return _page(opening.pages, running.part)
    protocol = running.host.protocol(running.project, start.protocol())
    return opening.first_part(protocol) if running.part else opening.in_one_part(protocol)


def _page(found: pages.Pages, part: str) -> str:
    number = int(part.removeprefix(_PAGE))
    return found.texts[number - 1] if 0 < number <= len(found.texts) else ""


def _begin_context(running: Running, opening: start.Opening) -> None:
    if running.shelf.catalog.index.behind:
        running.answer.context.append("(Memory is still being indexed, so this may be incomplete.)")
    with running.attempt("putting recall on PATH"):
        running.answer.context.append(running.host.shell_advice())
    running.answer.context.append(cloud.warning(running.project))
    with ledger.editing(running.id) as held:
        held.begin_context(opening.overruling.told)
    given = [entry.id for entry in opening.briefed() if entry.kind is Kind.HANDOFF]
    handoffs.note_given(running.project, running.id, given)


def _note_start(running: Running) -> None:
    call, now = running.call, time.time()
    known = running.shelf.catalog.claimed_since(now)
    with live.editing(running.id) as record:
        record.project = running.project.data.name
        record.root = str(running.project.root)
        record.attended = call.attended
        if call.start is not Start.COMPACT:  # news that has not been delivered yet is still news
            record.source = call.start or ""
            Ledger(record).begin_news(now, known)


def _earlier_record(running: Running) -> live.LiveSession:
    """The record of the context that this one carries on; a blank one if there is none."""
    call = running.call
    if call.start is Start.RESUME:
        return live.load(running.id)
    if call.start is not Start.FORK:
        return live.LiveSession({})
    if call.forked_from:
        return live.load(call.forked_from)

    # The host does not name the parent, but it says when the parent last answered.
    def mismatch(record: live.LiveSession) -> float:
        return abs(time.time() - call.idle_seconds - record.answered)

    records = live.of_project(running.project.data.name)
    near = [record for record in records if mismatch(record) < _FORK_MATCHES_WITHIN]
    return min(near, key=mismatch, default=live.LiveSession({}))


def _keep_house(running: Running) -> None:
    from recall_md.store import backup

    project, call = running.project, running.call
    with running.attempt("putting recall on PATH"):
        running.host.put_recall_on_path()
    with running.attempt("preparing the store"):
        project.register()
        if project.settings.capture and call.transcript:
            marker = follow.Marker(str(Path(call.transcript)), call.process)
            follow.note_running(project, running.id, marker, restart=True)
    with running.attempt("backup"):
        backup.save(project)
    if call.start is Start.COMPACT:
        running.capture(0.3)
    else:
        with running.attempt("finishing earlier sessions"):
            _catch_up_with_others(running)


def _catch_up_with_others(running: Running) -> None:
    """Capture the sessions that never reported their end."""
    deadline = time.monotonic() + _SECONDS_FOR_OTHERS
    for other, marker in follow.running(running.project).items():
        if other != running.id and time.monotonic() < deadline:
            with running.attempt("capture"):
                _catch_up_with(running, other, marker)


def _catch_up_with(running: Running, other: str, marker: follow.Marker) -> None:
    project = running.project
    if marker.process and marker.process == running.call.process:
        # After /clear, the old session's own last hook is running beside us.
        dead = running.call.start is not Start.CLEAR
    else:
        dead = not marker.is_alive()
    seconds = _SECONDS_FOR_ONE_OTHER if dead else 0
    try:
        finished = follow.catch_up(
            project, other, marker, registry.reader_for, seconds=seconds, final=dead
        )
    except follow.Misread:
        follow.note_ended(project, other)  # told once; `import` tries again
        raise
    handoffs.settle(project, other)
    if dead and finished:
        from recall_md.api.session import digests

        digests.log(project, other, Kind.DIGEST, use_model=False)
        follow.index(project, [other])
        follow.note_ended(project, other)
