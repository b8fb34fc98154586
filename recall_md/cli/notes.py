"""Commands that add to the daily log."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, Text, Typed, back_up, project_for, read_text
from recall_md.cli.output import bright, entry_line, print_json, say
from recall_md.memory import gate as gatekeeper
from recall_md.memory.gate import Writer
from recall_md.model.entry import GATES


def write(
    text: Text = None,
    gate: Annotated[
        str,
        typer.Option(
            metavar="CHECK",
            help=f"The check it passes: {', '.join(GATES)}. An agent must name one.",
            autocompletion=lambda: list(GATES),
        ),
    ] = "",
    why: Annotated[str, typer.Option(help="The reason. A decision needs one.")] = "",
    quote: Annotated[str, typer.Option(help="The user's own words, exactly as typed.")] = "",
    due: Annotated[
        str, typer.Option(metavar="WHEN", help='For a commitment: 2026-03-02, "friday".')
    ] = "",
    expires: Annotated[
        str, typer.Option(metavar="WHEN", help="The last day on which it holds.")
    ] = "",
    confidence: Annotated[str, typer.Option(metavar="LEVEL", help="high, medium or low.")] = "",
    typed: Typed = False,
    as_json: AsJson = False,
) -> None:
    """Put a note through the gate into today's log.

    Example: recall write "Use Postgres" --gate decision --why "we need concurrent writers"
    """
    project = project_for("write")
    why, quote = read_text(why), read_text(quote)
    written = gatekeeper.write(
        project,
        Writer.here(),
        read_text(text, typed),
        gate,
        why=why,
        quote=quote,
        due=due,
        expires=expires,
        confidence=confidence,
    )
    back_up(project)
    if as_json:
        return print_json(written.as_json())
    entry = written.entry
    verb = "Already known as" if written.duplicate else "Noted"
    say(
        f"{verb} {bright(entry.id)} in {project.show(entry.path)} (source: "
        f"{written.as_json()['source']})"
    )
    if written.duplicate and entry.form != "note" and (why or due or expires):
        say("The entry is unchanged. To add a reason or a date to it, edit that file.")
    if entry.fields.get("dismissed"):
        say(f"It was dismissed. To review it again: recall restore {entry.id}")
    elif written.related:
        say("Related. If the note contradicts one: recall correct TEXT --replaces ID")
        say(*(f"  {entry_line(other)}" for other in written.related))
    elif entry.form == "note" and not Writer.here().agent:
        say(f"To keep it: recall promote {entry.id} [--pin]")


def log(text: Text = None, typed: Typed = False, as_json: AsJson = False) -> None:
    """Add a line to today's log, with no gate.

    Example: recall log "Tried the streaming parser; no faster"
    """
    _log("log", "note", read_text(text, typed), "Logged {} in {}", as_json)


def handoff(text: Text = None, typed: Typed = False, as_json: AsJson = False) -> None:
    """Leave a note that the next session on this branch is given once.

    Example: recall handoff "The filter works; next, add the tests in tests/test_mail.py"
    """
    _log(
        "handoff",
        "handoff",
        read_text(text, typed),
        "Left handoff {} in {}, for the next session",
        as_json,
    )


def _log(command: str, tag: str, text: str, report: str, as_json: bool) -> None:
    project = project_for(command)
    entry = gatekeeper.log(project, Writer.here(), text, tag)
    back_up(project)
    if as_json:
        return print_json({"id": entry.id, "path": entry.path})
    say(report.format(bright(entry.id), project.show(entry.path)))
