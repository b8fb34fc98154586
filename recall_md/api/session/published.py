"""The published copies in a running session: which of them the host gives it, so that we do not."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.api.session.running import Running
from recall_md.context import ledger
from recall_md.context.ledger import FromTheHost, Recalled


def at_a_start(running: Running) -> FromTheHost:
    with running.attempt("reading what is published"):
        from recall_md.context import published

        host, project = running.host.instructions(), running.project
        if there := published.copies(project, host.TARGETS):
            loaded = host.loads(running.call, project, there)
            found = published.compared(running.shelf.catalog, there, loaded)
            return _as_its_parent(running, found) if running.call.subagent else found
    return FromTheHost({}, {}, {})


def _as_its_parent(running: Running, now: FromTheHost) -> FromTheHost:
    """A subagent may be given the files as they were when the session's context began."""
    then = ledger.Ledger(running.record).from_the_host("")
    in_both = {id: version for id, version in now.loaded.items() if then.loaded.get(id) == version}
    changed = {id: version for id, version in then.loaded.items() if id not in in_both}
    return now._replace(loaded=in_both, out_of_date=then.out_of_date | changed | now.out_of_date)


def note(running: Running, given: FromTheHost, earlier: ledger.Ledger) -> None:
    """At a session's start. The host does not send again what the `earlier` context has."""
    transcript = running.call.transcript
    size = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    with ledger.editing(running.id) as held:
        held.set_from_the_host(given, "")
        held.presume([id for id in given.loaded if not earlier.holds_for_certain(id)], size)


def confirm(running: Running) -> bool:
    """Once the transcript tells, forget what the host has not sent after all. Says if any was."""
    record, transcript = running.record, running.call.transcript
    if not record.unconfirmed or not transcript:
        return False
    sent = running.host.instructions().has_sent(Path(transcript), record.unconfirmed_from)
    if sent is None:
        return False
    words = set(sent.split())
    lacking = [id for id in record.unconfirmed if f"^{id}" not in words]
    with ledger.editing(running.id) as held:
        held.confirm(lacking)
    return bool(lacking)


def comes_with_the_file(running: Running, item: Recalled) -> bool:
    """Whether the host is about to load this rule, as the call reads a file that it is about."""
    given = ledger.Ledger(running.record).from_the_host(running.call.subagent)
    is_current = given.with_their_files.get(item.entry.id) == ledger.version(item.entry)
    return is_current and any(map(os.path.isfile, running.call.tool.read))
