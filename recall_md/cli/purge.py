"""The one command that deletes."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.cli.common import AsJson, Global, SessionId, Yes, confirm, read_text
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import print_json, say
from recall_md.text import clock, ids, prose
from recall_md.wire import transfers as wire

if TYPE_CHECKING:
    from recall_md.history.purge import Plan

_SHOWN = 15


def purge(
    session: SessionId = None,
    before: Annotated[
        str | None, Option(metavar="WHEN", help="Every session that ended before this time.")
    ] = None,
    whole: Annotated[
        bool,
        Option("--project", help="All that is kept of this project outside its repository."),
    ] = False,
    text: Annotated[
        str | None, Option(help="Every occurrence of this text; - for standard input.")
    ] = None,
    everywhere: Global = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase for good, from history, the index and the backup. It shows what would go, and asks.

    Example: recall purge --before "6 months ago"
    """
    if [session is not None, before is not None, whole, text is not None].count(True) != 1:
        raise typer.BadParameter("give one of --session, --before, --project and --text")
    memory = memory_for("purge")
    plans = memory.plan_purge(
        session=session, before=before, whole=whole, text=_to_erase(text), everywhere=everywhere
    )
    if not as_json:
        for plan in plans:
            say(*_preview(plan))
    if plans:
        if as_json and not yes:
            print_json(wire.purged(plans, done=False))
        confirm("Erase this for good?", yes)
        memory.purge(plans)
    if as_json:
        return print_json(wire.purged(plans, done=bool(plans)))
    if not plans:
        return say("Nothing to purge.")
    say("Erased. The host's own transcripts and git's history are not ours to change.")
    if memory.has_synced:
        say("Run `recall sync` to purge your other machines. Its old commits still hold the text.")


def _to_erase(given: str | None) -> str | None:
    if given == "-" and sys.stdin.isatty():
        return str(typer.prompt("Text to erase (not shown)", hide_input=True))
    return None if given is None else read_text(given)


def _preview(plan: Plan) -> Iterator[str]:
    lines = [plan.project.show(path) for path in plan.paths]
    for session in plan.sessions:
        tags = " ".join(map(str, session.header.tags[:5]))
        lines.append(f"session {ids.short(session.id)}  {clock.minute(session.started)}  {tags}")
    if lines:
        verb = "Would erase the text from" if plan.text else "Would delete"
        yield f"{verb} {prose.count(len(lines), 'file')} of {plan.project.name}:"
    yield from (f"  {line}" for line in lines[:_SHOWN])
    if len(lines) > _SHOWN:
        yield f"  and {len(lines) - _SHOWN} more"
    if plan.kept_ids:
        yield f"It would stay in these ids, which never change: {', '.join(plan.kept_ids)}"
