"""The command that carries memory between machines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.api.recall import Recall
from recall_md.cli.common import AsJson
from recall_md.cli.declare import Argument, Option
from recall_md.cli.opening import memory_here
from recall_md.cli.output import print_json, say
from recall_md.errors import RecallError
from recall_md.text import prose
from recall_md.wire import transfers as wire

if TYPE_CHECKING:
    from recall_md.sync.run import Report


def sync(
    remote: Annotated[
        str | None,
        Argument(help="A private git repository. It is remembered.", show_default=False),
    ] = None,
    named: Annotated[
        str | None, Option("--remote", metavar="REMOTE", help="The same, as an option.")
    ] = None,
    history: Annotated[
        bool | None,
        Option(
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
    if remote and named and remote != named:
        raise typer.BadParameter("give one remote")
    memory = memory_here()
    report = memory.sync(remote or named or "", history=history)
    if as_json:
        print_json(wire.synced(report))
    else:
        say(*_lines(memory, report, is_new=bool(remote or named)))
    if report.problems:
        raise RecallError(" ".join(report.problems))


def _lines(memory: Recall, report: Report, *, is_new: bool) -> Iterator[str]:
    moved = "nothing new"
    if report.sent or report.received:
        moved = f"sent {prose.count(len(report.sent), 'file')}, received {len(report.received)}"
    yield f"Synced with {report.remote}: {moved}."
    if is_new and not report.history:
        yield "History stays on this machine; --history carries it too."
    for path in sorted(report.conflicts):
        yield f"Conflict: both versions are kept; see {memory.short_path(path)}"
    if report.conflicts:
        yield "Drop the one that you do not want with `recall forget ID`."
    for name in report.waiting:
        yield f"{name} is waiting: run `recall sync` in its clone."
    for name in report.separate:
        yield f"{name} has no commit or remote yet, so other machines cannot recognise it."
    for fork in report.forks:
        yield (
            f"{fork.project} is kept apart from {fork.other}, which has the same first commit. If "
            f"they are one project, join them and sync again: {fork.command}"
        )
