"""The one command that deletes."""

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
from recall_md.search import dates
from recall_md.store import clock, ids, prose
from recall_md.store.home import home
from recall_md.store.project import all_projects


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
        wanted = read_text(text)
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
    say(
        "Erased. The host's own transcripts and git's history are not ours to change."
        if plans
        else "Nothing to purge."
    )
    if plans and (home() / "sync").exists():
        say("Run `recall sync` to purge your other machines. Its old commits still hold the text.")


def _preview(plan: purging.Plan) -> list[str]:
    lines = [
        f"session {ids.short(s.id)}  {clock.minute(s.started)}  "
        f"{' '.join(map(str, s.about.get('tags', [])[:5]))}"
        for s in plan.sessions
    ]
    lines += [plan.project.show(path) for path in plan.paths]
    what = (
        f"The text is in {prose.count(len(lines), 'file')}"
        if plan.text
        else prose.count(len(plan.sessions), "session")
    )
    rest = [f"  and {len(lines) - 15} more"] * (len(lines) > 15)
    return (
        [f"{what} of {plan.project.name}:", *(f"  {line}" for line in lines[:15]), *rest]
        if lines
        else []
    )
