"""What the commands share: options, and the way they read and print."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.cli.output import entry_line, print_json, say
from recall_md.errors import RecallError
from recall_md.model.entry import Entry
from recall_md.store import live, usage
from recall_md.store.project import Project, all_projects, locate
from recall_md.text import encoding, prose

if TYPE_CHECKING:
    from recall_md.retrieval.hit import Scope


def _complete_id(incomplete: str) -> list[tuple[str, str]]:
    from recall_md.memory.catalog import Catalog

    entries = Catalog.open(locate()).all()
    return [(e.id, prose.clip(e.text, 60)) for e in entries if e.id.startswith(incomplete)][-50:]


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
Typed = Annotated[
    bool, typer.Option("--typed", help="Use the exact text typed after the slash command.")
]
Text = Annotated[
    str | None, typer.Argument(help="The text, or - for standard input.", show_default=False)
]
Ids = Annotated[
    list[str], typer.Argument(help="Ids, which may be abbreviated.", autocompletion=_complete_id)
]
Global = Annotated[bool, typer.Option("--global", help="All projects, not just this one.")]
Since = Annotated[
    str | None,
    typer.Option(metavar="WHEN", help='From this time: 2026-03-02, "monday", "3 days ago".'),
]
Until = Annotated[str | None, typer.Option(metavar="WHEN", help="Up to the end of this time.")]
Days = Annotated[int | None, typer.Option(min=0, max=100_000, help="Only the past so many days.")]
Limit = Annotated[int, typer.Option(min=0, max=10**9, help="At most this many; 0 for all.")]
SessionId = Annotated[
    str | None,
    typer.Option(
        "--session", metavar="ID", help='Only this session; "current" for the running one.'
    ),
]


def project_for(command: str) -> Project:
    """This project, with the command counted for `stats`."""
    project = locate()
    usage.record(project, f"recall {command}")
    return project


def scope_of(
    project: Project,
    everywhere: bool,
    since: str | None,
    until: str | None,
    days: int | None,
    session: str | None = None,
) -> Scope:
    from recall_md.retrieval.hit import Scope
    from recall_md.text import dates

    projects = all_projects(project) if everywhere else [project]
    scope = Scope(projects, period=dates.between(since, until, days))
    return scope._replace(session=session_id(projects, session)) if session is not None else scope


def session_id(projects: list[Project], given: str) -> str:
    """The whole id of a session that was named in short, or as `current`."""
    from recall_md.history import browse

    given = encoding.mend(given)
    if given in ("current", "this"):
        if not (current := live.current_session()):
            raise RecallError(
                "No session is running in this terminal. Give an id from `recall sessions`."
            )
        return current
    return (
        given
        if given and given == live.current_session()
        else browse.find_session(projects, given)[0].id
    )


def read_text(given: str | None, typed: bool = False) -> str:
    """An argument, standard input for `-` or for none, or what was typed after a slash command."""
    if typed:
        from recall_md.memory import gate

        return gate.typed_text(gate.Writer.here())
    if given == "-" or (given is None and sys.stdin and not sys.stdin.isatty()):
        return encoding.decode(sys.stdin.buffer.read(1 << 20))
    return encoding.mend(given or "")


def at_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and not live.by_agent())


def confirm(question: str, yes: bool) -> None:
    """Go on only if the person agrees, now or beforehand."""
    if not yes and not at_a_terminal():
        raise RecallError("That was a preview; nothing was changed. Add --yes to go ahead.")
    if not yes and not typer.confirm(question):
        raise RecallError("Nothing was changed.")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A progress bar, on a terminal. Gives the function that advances it."""
    hidden = not (total and sys.stderr.isatty())
    with typer.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


def changed(project: Project, entries: list[Entry], verb: str, as_json: bool) -> None:
    """Report the entries that a command has changed."""
    back_up(project)
    if as_json:
        print_json({verb.lower(): [entry.as_json() for entry in entries]})
    else:
        say(*(f"{verb} {entry_line(entry)}" for entry in entries))


def back_up(project: Project) -> None:
    """Copy local files out of reach of `git clean`. Under a sandbox the next hook does it."""
    from recall_md.memory import backup

    with suppress(OSError, RecallError):
        backup.save(project)
