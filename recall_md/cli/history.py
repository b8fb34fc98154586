"""Commands that look through past sessions."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated

from recall_md.cli import views
from recall_md.cli.common import AsJson, Days, Global, Limit, SessionId, Since, Until, read_text
from recall_md.cli.declare import Argument, Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import dim, footer, print_json, say
from recall_md.errors import RecallError
from recall_md.text import clock, ids
from recall_md.wire import history as wire


def history(
    last: Annotated[
        int | None,
        Option("--last", "--limit", min=0, help="How many messages; 0 for all.", show_default="40"),
    ] = None,
    around: Annotated[
        str | None,
        Option(metavar="WHEN", help='Nearest to this time: "last Tuesday afternoon".'),
    ] = None,
    since: Since = None,
    until: Until = None,
    session: SessionId = None,
    role: Annotated[
        list[str] | None,
        Option(
            help="Only user (what the person typed), assistant, subagent, tool, summary, paste "
            "or host; or one kind, such as command, commit, plan or teammate."
        ),
    ] = None,
    everywhere: Global = False,
    as_json: AsJson = False,
) -> None:
    """Read what was said and run, word for word.

    Example: recall history --around "yesterday 2pm" --role command
    """
    messages = memory_for("history").history(
        last=last,
        around=around,
        since=since,
        until=until,
        session=session,
        roles=role or (),
        everywhere=everywhere,
    )
    if as_json:
        listed = [wire.said(said) for said in messages]
        return print_json({"messages": listed, "more": messages.more})
    if not messages:
        return say("No messages then. `recall sessions` shows when there were some.")
    length = 0 if last == 0 else max(views.PAGE // len(messages) - 120, 300)
    for id, run in groupby(messages, lambda said: said.session):
        say(dim(f"\nsession {ids.short(id)}"), *(views.message(said, length) for said in run))
    if messages.more:
        option = f"--last {3 * len(messages)}"
        if since and last is None and not around:  # it was read forwards
            option = f"--since {clock.iso(messages[-1].time)}"
        say(dim(f"\nThere are more: {option}, or --role user for the outline."))


def sessions(
    query: Annotated[
        list[str] | None,
        Argument(help="Rank by these words; by default the latest come first."),
    ] = None,
    days: Days = None,
    since: Since = None,
    until: Until = None,
    tools: Annotated[
        list[str] | None, Option(help="Only those that used one of these: Edit,Bash.")
    ] = None,
    file_pattern: Annotated[
        str, Option(help="Only those that touched such a file: part of a path, or a glob.")
    ] = "",
    everywhere: Global = False,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """List sessions, each with its goal and outcome.

    Example: recall sessions "email filter" --days 14
    """
    memory = memory_for("sessions")
    found = memory.sessions(
        read_text(" ".join(query or [])),
        since=since,
        until=until,
        days=days,
        tools=tools or (),
        file_pattern=file_pattern,
        everywhere=everywhere,
        limit=limit,
    )
    if as_json:
        listed = [wire.session(session) for session in found]
        return print_json({"sessions": listed, "more": found.more})
    say(*(views.session(session) + "\n" for session in found))
    if found:
        say(footer(found.more, limit))
    elif memory.sessions(limit=1):
        say("No session matches. Try other words or dates.")
    else:
        say("No sessions yet. `recall import` reads earlier ones.")


def stats(days: Days = None, everywhere: Global = False, as_json: AsJson = False) -> None:
    """Is this helping? Count rules delivered, calls stopped and things said again, and tokens.

    Example: recall stats --days 7
    """
    found = memory_for("stats").stats(days=days, everywhere=everywhere)
    if as_json:
        return print_json(wire.stats(found))
    say(*views.stats(found))


def export(
    session: SessionId = None,
    since: Since = None,
    until: Until = None,
    everywhere: Global = False,
    output: Annotated[
        Path | None, Option(help="Write to this new file, not to standard output.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write out memory and history, as one markdown or JSON document.

    Example: recall export --session 7acd37a8 --output session.md
    """
    memory = memory_for("export")
    found = memory.export(session=session, since=since, until=until, everywhere=everywhere)
    pieces = wire.export(found) if as_json else found.markdown()
    if not output:
        sys.stdout.writelines(pieces)
        return
    if output.exists():
        raise RecallError(f"{output} exists, and was left alone. Name a new file.")
    with open(output, "x", encoding="utf-8") as file:
        file.writelines(pieces)
    say(f"Wrote {output}")
