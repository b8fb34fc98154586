"""Commands that settle notes."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, Ids, Limit, at_a_terminal, back_up, changed, project_for
from recall_md.cli.output import bright, dim, entry_line, print_json, say
from recall_md.errors import RecallError
from recall_md.memory import lifecycle
from recall_md.memory import promote as promotion
from recall_md.memory.catalog import Catalog
from recall_md.memory.review import BATCH, Candidate, queue
from recall_md.model.entry import REGISTERS, Entry
from recall_md.store.project import Project
from recall_md.text import clock, prose

_KEYS = "[y] promote  [p] promote and pin  [m] promote privately  [d] dismiss  [s] skip  [q] quit"


def review(limit: Limit = BATCH, as_json: AsJson = False) -> None:
    """List the notes most worth promoting. On a terminal, settle each with one key.

    Example: recall review
    """
    project = project_for("review")
    candidates, pending = queue(Catalog.open(project), limit)
    if as_json:
        return print_json({"candidates": [c.as_json() for c in candidates], "pending": pending})
    if not candidates:
        return say("No notes await review.")
    say(f"{prose.count(pending, 'note awaits', 'notes await')} review.")
    for candidate in candidates:
        say(_card(candidate))
        if at_a_terminal() and not _settle(project, candidate):
            break
    if at_a_terminal():
        left = Catalog.open(project).count_pending()
        say(f"\n{prose.count(left, 'note')} left." if left else "\nAll settled.")
    else:
        say("\nNext: recall promote ID... [--pin] [--to REGISTER], or recall dismiss ID...")


def promote(
    ids: Ids,
    to: Annotated[
        str,
        typer.Option(
            metavar="REGISTER",
            help="The register; by default the one that review suggests.",
            autocompletion=lambda: list(REGISTERS),
        ),
    ] = "",
    pin: Annotated[bool, typer.Option("--pin", help="Inject it at every start.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep it out of git.")] = False,
    user: Annotated[
        bool, typer.Option("--user", help="Keep it for you, in every project.")
    ] = False,
    command: Annotated[
        list[str] | None,
        typer.Option(help="Show it when this shell command is run; can be repeated."),
    ] = None,
    path: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Show it when such a file is touched; can be repeated."),
    ] = None,
    guard: Annotated[
        bool, typer.Option("--guard", help="Stop a matching call, rather than just remind.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Move notes into registers. Promoting a private entry again shares it.

    Example: recall promote k7m2 --pin --command "npm install" --guard
    """
    project = project_for("promote")
    options = promotion.Options(
        to, pin, private, user, tuple(command or ()), tuple(path or ()), guard
    )
    entries = promotion.promote(project, ids, options)
    back_up(project)
    if as_json:
        return print_json({"promoted": [entry.as_json() for entry in entries]})
    say(*(_promoted(project, entry) for entry in entries))


def dismiss(
    ids: Ids,
    duration: Annotated[
        str, typer.Option("--for", metavar="TIME", help="Only for a while: 30d, 2w.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Take notes out of review. Search still finds them.

    Example: recall dismiss k7m2 --for 30d
    """
    project = project_for("dismiss")
    changed(project, lifecycle.dismiss(project, ids, duration), "Dismissed", as_json)


def _card(candidate: Candidate) -> str:
    note = candidate.note
    facts = ", ".join([note.kind, clock.age(note.time), *candidate.reasons])
    lines = [
        f"\n{bright(note.id)}  {dim(facts)} → {candidate.register}",
        prose.clip(note.text, 400),
    ]
    lines += [
        f"{key}: {prose.clip(note.fields[key], 200)}"
        for key in ("why", "quote")
        if note.fields.get(key)
    ]
    lines += [f"also noted as {entry_line(twin)}" for twin in candidate.duplicates[:3]]
    verb = "would replace" if note.fields.get("replaces") else "may conflict with"
    return "\n  ".join(lines + [f"{verb} {entry_line(other)}" for other in candidate.conflicts])


def _settle(project: Project, candidate: Candidate) -> bool:
    """Ask for one key and act on it. Returns whether to go on."""
    say(dim(f"  {_KEYS}"))
    while (key := typer.getchar().lower()) not in ("y", "p", "m", "d", "s", "q", " ", "\r"):
        pass
    try:
        if key in "ypm":
            options = promotion.Options(pin=key == "p", private=key == "m")
            [entry] = promotion.promote(project, [candidate.note.id], options)
            say(f"  {_promoted(project, entry)}")
        elif key == "d":
            lifecycle.dismiss(project, [candidate.note.id])
            say("  Dismissed")
        elif key != "q":
            say("  Skipped")
    except RecallError as error:
        say(f"  {error}")
    back_up(project)
    return key != "q"


def _promoted(project: Project, entry: Entry) -> str:
    reach = "for git to share" if entry.shared else "private"
    if entry.scope == "user":
        reach = "yours in every project"
    if entry.pinned:
        reach = f"pinned, {reach}"
    return f"Promoted {bright(entry.id)} to {project.show(entry.path)} ({reach})"
