"""The command that carries memory between machines."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson
from recall_md.cli.output import print_json, say
from recall_md.errors import RecallError
from recall_md.store.project import locate
from recall_md.text import prose


def sync(
    remote: Annotated[
        str | None,
        typer.Argument(help="A private git repository. It is remembered.", show_default=False),
    ] = None,
    named: Annotated[
        str | None, typer.Option("--remote", metavar="REMOTE", help="The same, as an option.")
    ] = None,
    history: Annotated[
        bool | None,
        typer.Option(
            "--history/--no-history",
            help="Carry conversations too. It is remembered.",
            show_default=False,
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Exchange your memory with your other machines, through a git repository of your own.

    Example: recall sync git@example.com:you/memory.git
    """
    from recall_md.sync import run

    if remote and named and remote != named:
        raise typer.BadParameter("give one remote")
    project = locate()
    report = run.sync(project, remote or named or "", history)
    if as_json:
        print_json(report.as_json())
    else:
        sent, received = prose.count(len(report.sent), "file"), len(report.received)
        what = f"sent {sent}, received {received}" if report.sent or received else "nothing new"
        mention_history = bool(remote or named) and not report.history
        say(
            f"Synced with {report.remote}: {what}.",
            "History stays on this machine; --history carries it too." * mention_history,
            *(
                f"Conflict: both versions are kept; see {project.show(path)}"
                for path in sorted(report.conflicts)
            ),
            "Drop the one that you do not want with `recall forget ID`." * bool(report.conflicts),
            *(f"{name} is waiting: run `recall sync` in its clone." for name in report.waiting),
            *(
                f"{name} has no commit or remote yet, so other machines cannot recognise it."
                for name in report.separate
            ),
        )
    if report.problems:
        raise RecallError(" ".join(report.problems))
