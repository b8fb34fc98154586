"""The one command that deletes."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from recall_md.cli.common import (
    AsJson,
    Global,
    SessionId,
    Yes,
    confirm,
    project_for,
    read_text,
    session_id,
)
from recall_md.cli.output import print_json, say
from recall_md.history import browse
from recall_md.memory import purge as purging
from recall_md.store.home import home
from recall_md.store.project import all_projects
from recall_md.text import clock, dates, ids, prose

_SHOWN = 15


def purge(
    session: SessionId = None,
    before: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Every session that ended before this time.")
    ] = None,
    whole: Annotated[
        bool,
        typer.Option("--project", help="All that is kept of this project outside its repository."),
    ] = False,
    text: Annotated[
        str | None, typer.Option(help="Every occurrence of this text; - for standard input.")
    ] = None,
    everywhere: Global = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase for good, from history, the index and the backup. It shows what would go, and asks.

    Example: recall purge --before "6 months ago"
    """
    if (session is not None) + (before is not None) + whole + (text is not None) != 1:
        raise typer.BadParameter("give one of --session, --before, --project and --text")
    project = project_for("purge")
    projects = all_projects(project) if everywhere else [project]
    for each in projects:
        purging.catch_up(each)
    if session is not None:
        found, owner = browse.find_session(projects, session_id(projects, session))
        plans = [purging.Plan(owner, [found])]
    elif text is not None:
        typing = text == "-" and sys.stdin.isatty()
        wanted = (
            typer.prompt("Text to erase (not shown)", hide_input=True)
            if typing
            else read_text(text)
        )
        plans = [purging.of_text(each, wanted) for each in projects]
    else:
        moment = dates.parse(before).start if before is not None else 0
        plans = [purging.of_sessions(each, moment, whole=whole) for each in projects]
    if not as_json:
        say(*(line for plan in plans for line in _preview(plan)))
    if plans := [plan for plan in plans if plan]:
        if as_json and not yes:
            print_json({"purged": False, "projects": [plan.as_json() for plan in plans]})
        confirm("Erase this for good?", yes)
    for plan in plans:
        purging.carry_out(plan)
    if as_json:
        return print_json({"purged": bool(plans), "projects": [plan.as_json() for plan in plans]})
    if not plans:
        return say("Nothing to purge.")
    say("Erased. The host's own transcripts and git's history are not ours to change.")
    if (home() / "sync").exists():
        say("Run `recall sync` to purge your other machines. Its old commits still hold the text.")


def _preview(plan: purging.Plan) -> Iterator[str]:
    lines = [plan.project.show(path) for path in plan.paths]
    for session in plan.sessions:
        tags = " ".join(map(str, session.about.get("tags", [])[:5]))
        lines.append(f"session {ids.short(session.id)}  {clock.minute(session.started)}  {tags}")
    if lines:
        verb = "Would erase the text from" if plan.text else "Would delete"
        yield f"{verb} {prose.count(len(lines), 'file')} of {plan.project.name}:"
    yield from (f"  {line}" for line in lines[:_SHOWN])
    if len(lines) > _SHOWN:
        yield f"  and {len(lines) - _SHOWN} more"
