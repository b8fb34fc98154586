"""Commands that look through past sessions."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from recall_md.api import export as exporting
from recall_md.api import lookup
from recall_md.cli import views
from recall_md.cli.common import (
    AsJson,
    Days,
    Global,
    Limit,
    SessionId,
    Since,
    Until,
    project_for,
    read_text,
    scope_of,
)
from recall_md.cli.output import dim, footer, print_json, say
from recall_md.errors import RecallError
from recall_md.history import browse
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.store import files, historyfile
from recall_md.text import dates, ids


def history(
    last: Annotated[
        int | None,
        typer.Option(
            "--last", "--limit", min=0, help="How many messages; 0 for all.", show_default="40"
        ),
    ] = None,
    around: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help='Nearest to this time: "last Tuesday afternoon".'),
    ] = None,
    since: Since = None,
    until: Until = None,
    session: SessionId = None,
    role: Annotated[
        list[str] | None,
        typer.Option(help="Only user, assistant, command, commit, summary or subagent."),
    ] = None,
    everywhere: Global = False,
    as_json: AsJson = False,
) -> None:
    """Read what was said and run, word for word.

    Example: recall history --around "yesterday 2pm" --role command
    """
    project = project_for("history")
    if unknown := set(role or ()) - {"tool", *historyfile.ROLES}:
        raise RecallError(
            f"There is no role {min(unknown)!r}. Choose from: {', '.join(historyfile.ROLES)}."
        )
    scope = scope_of(project, everywhere, since, until, None, session)
    near = scope.period.start if since and last is None else 1e12
    if around:
        period = _about(dates.parse(around))
        near = (period.start + period.end) / 2
        start, end = max(period.start, scope.period.start), min(period.end, scope.period.end)
        scope = scope._replace(period=dates.Period(start, end))
    found, more = browse.messages(scope, 40 if last is None else last, near=near, roles=role)
    corrections = Corrections(Catalog.open(project))
    messages = [lookup.labelled(said, corrections) for said in found]
    if as_json:
        return print_json({"messages": messages, "more": more})
    length = 0 if last == 0 else max(views.PAGE // max(len(messages), 1) - 120, 300)
    for id, run in groupby(messages, lambda message: message["session"]):
        say(dim(f"\nsession {ids.short(id)}"), *(views.message(said, length) for said in run))
    if not messages:
        say("No messages then. `recall sessions` shows when there were some.")
    elif more and near == scope.period.start:
        say(
            dim(
                f"\nThere are more: --since {messages[-1]['time']}, or --role user for the outline."
            )
        )
    elif more:
        say(dim(f"\nThere are more: --last {3 * len(found)}, or --role user for the outline."))


def _about(period: dates.Period) -> dates.Period:
    """A moment is remembered give or take two hours, and "3 days ago" as that day."""
    slack = 7200 if period.end - period.start < 3600 else 0
    return dates.Period(period.start - slack, period.end + slack)


def sessions(
    query: Annotated[
        list[str] | None,
        typer.Argument(help="Rank by these words; by default the latest come first."),
    ] = None,
    days: Days = None,
    since: Since = None,
    until: Until = None,
    tools: Annotated[
        list[str] | None, typer.Option(help="Only those that used one of these: Edit,Bash.")
    ] = None,
    file_pattern: Annotated[
        str, typer.Option(help="Only those that touched such a file: part of a path, or a glob.")
    ] = "",
    everywhere: Global = False,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """List sessions, each with its goal and outcome.

    Example: recall sessions "email filter" --days 14
    """
    project = project_for("sessions")
    scope = scope_of(project, everywhere, since, until, days)
    found, more = browse.sessions(
        scope, read_text(" ".join(query or [])), tools=tools, file_pattern=file_pattern, limit=limit
    )
    corrections = Corrections(Catalog.open(project))
    found = [lookup.described(session, corrections) for session in found]
    if as_json:
        return print_json({"sessions": found, "more": more})
    say(*(views.session(session) + "\n" for session in found))
    if found:
        say(footer(more, limit))
    elif any(files.walk(project.history)):
        say("No session matches. Try other words or dates.")
    else:
        say("No sessions yet. `recall import` reads earlier ones.")


def stats(days: Days = None, everywhere: Global = False, as_json: AsJson = False) -> None:
    """Count sessions, tokens per model, and what recall has injected.

    Example: recall stats --days 7
    """
    found = browse.stats(scope_of(project_for("stats"), everywhere, None, None, days))
    if as_json:
        return print_json(found)
    say(*views.stats(found))


def export(
    session: SessionId = None,
    since: Since = None,
    until: Until = None,
    everywhere: Global = False,
    output: Annotated[
        Path | None, typer.Option(help="Write to this new file, not to standard output.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write out memory and history, as one markdown or JSON document.

    Example: recall export --session 7acd37a8 --output session.md
    """
    scope = scope_of(project_for("export"), everywhere, since, until, None, session)
    pieces = exporting.as_json(scope) if as_json else exporting.as_markdown(scope)
    if not output:
        sys.stdout.writelines(pieces)
        return
    if output.exists():
        raise RecallError(f"{output} exists, and was left alone. Name a new file.")
    with open(output, "x", encoding="utf-8") as file:
        file.writelines(pieces)
    say(f"Wrote {output}")
