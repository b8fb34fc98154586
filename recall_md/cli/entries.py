"""Commands that keep entries true."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, Ids, Text, Typed, back_up, changed, project_for, read_text
from recall_md.cli.output import dim, entry_line, print_json, say
from recall_md.memory import correct as correction
from recall_md.memory import lifecycle
from recall_md.memory.gate import Writer
from recall_md.text import prose

Reason = Annotated[
    str, typer.Option("--reason", "--why", help="Why, for whoever reads the file later.")
]


def correct(
    text: Text = None,
    replaces: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="An entry or note that is wrong; can be repeated."),
    ] = None,
    was: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD", help="The wrong wording, to sweep for everywhere."),
    ] = None,
    quote: Annotated[str, typer.Option(help="A whole clause of what the user just said.")] = "",
    why: Annotated[str, typer.Option(help="Why it changed.")] = "",
    typed: Typed = False,
    as_json: AsJson = False,
) -> None:
    """Make a claim current, and retire the old one everywhere.

    Example: recall correct "The database port is 6543" --replaces k7m2 --was 5432
    """
    project = project_for("correct")
    done = correction.correct(
        project,
        Writer.here(),
        read_text(text, typed),
        replaces or [],
        was or [],
        quote=read_text(quote),
        why=read_text(why),
    )
    back_up(project)
    if as_json:
        return print_json(done.as_json())
    say(f"Now current: {entry_line(done.entry)}", dim(f"  {project.show(done.entry.path)}"))
    say(*(f"Retired: {entry_line(old)}" for old in done.superseded))
    if triggers := done.entry.fields.get("commands", []) + done.entry.fields.get("paths", []):
        verb = "guards against" if done.entry.fields.get("guard") else "is shown for"
        say(
            f"Like the old entry it {verb}: {', '.join(triggers)}. "
            "If that no longer fits, edit the file."
        )
    if done.outdated:
        say(f"Labelled as outdated: {prose.count(done.outdated, 'passage')} of history")
    if done.also_found:
        say("The old wording also stands here, and was left as it is:")
    for found in done.also_found[:20]:
        place = found.get("id") or f"{project.show(found['path'])}:{found['line']}"
        say(f"  {place}  {prose.clip(found['text'], 100)}")


def pin(
    ids: Ids,
    off: Annotated[bool, typer.Option("--off", help="Unpin.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put entries in working memory, which every session starts with.

    Example: recall pin k7m2
    """
    project = project_for("pin")
    changed(
        project, lifecycle.pin(project, ids, on=not off), "Unpinned" if off else "Pinned", as_json
    )


def verify(ids: Ids, as_json: AsJson = False) -> None:
    """Record that entries still hold today.

    Example: recall verify k7m2 p4w9
    """
    project = project_for("verify")
    changed(project, lifecycle.verify(project, ids), "Verified", as_json)


def done(ids: Ids, as_json: AsJson = False) -> None:
    """Close open loops.

    Example: recall done p4w9
    """
    project = project_for("done")
    changed(project, lifecycle.retire(project, ids, "done"), "Done", as_json)


def forget(ids: Ids, reason: Reason = "", as_json: AsJson = False) -> None:
    """Retire entries that are wrong or unwanted, and refuse them from now on. Nothing is deleted.

    Example: recall forget k7m2 --reason "we dropped that service"
    """
    project = project_for("forget")
    changed(project, lifecycle.retire(project, ids, "forgotten", reason), "Forgotten", as_json)


def archive(ids: Ids, reason: Reason = "", as_json: AsJson = False) -> None:
    """Put away entries that no longer matter. Search still finds them.

    Example: recall archive k7m2
    """
    project = project_for("archive")
    changed(project, lifecycle.retire(project, ids, "archived", reason), "Archived", as_json)


def restore(ids: Ids, as_json: AsJson = False) -> None:
    """Undo forget, archive, done or dismiss; or a correction, which is then retired in its turn.

    Example: recall restore k7m2
    """
    project = project_for("restore")
    changed(project, lifecycle.restore(project, ids), "Restored", as_json)
