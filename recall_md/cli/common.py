"""What the commands share: options, and the way they read and ask."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from recall_md.api import actors
from recall_md.cli.declare import Argument, Option
from recall_md.cli.opening import memory_here
from recall_md.cli.output import entry_line, print_json, say
from recall_md.errors import RecallError
from recall_md.model.entry import REGISTERS, Entry
from recall_md.text import encoding, prose

_LONGEST_INPUT = 1 << 20


def _complete_id(incomplete: str) -> list[tuple[str, str]]:
    entries = [e for e in memory_here().entries(all=True) if e.id.startswith(incomplete)]
    return [(entry.id, prose.clip(entry.text, 60)) for entry in entries[-50:]]


def register_option(help: str) -> Option:
    return Option(metavar="REGISTER", help=help, autocompletion=lambda: list(REGISTERS))


AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]
Typed = Annotated[bool, Option("--typed", help="Use the exact text typed after the slash command.")]
Text = Annotated[
    str | None, Argument(help="The text, or - for standard input.", show_default=False)
]
Id = Annotated[str, Argument(help="An id, which may be abbreviated.", autocompletion=_complete_id)]
Ids = Annotated[
    list[str], Argument(help="Ids, which may be abbreviated.", autocompletion=_complete_id)
]
Global = Annotated[bool, Option("--global", help="All projects, not just this one.")]
Since = Annotated[
    str | None,
    Option(metavar="WHEN", help='From this time: 2026-03-02, "monday", "3 days ago".'),
]
Until = Annotated[str | None, Option(metavar="WHEN", help="Up to the end of this time.")]
Days = Annotated[int | None, Option(min=0, max=100_000, help="Only the past so many days.")]
Limit = Annotated[int, Option(min=0, max=10**9, help="At most this many; 0 for all.")]
SessionId = Annotated[
    str | None,
    Option("--session", metavar="ID", help='Only this session; "current" for the running one.'),
]


def read_text(given: str | None, typed: bool = False) -> str:
    """An argument, standard input for `-` or for none, or what was typed after a slash command."""
    if typed:
        return memory_here().typed_text()
    if given == "-" or (given is None and sys.stdin and not sys.stdin.isatty()):
        return encoding.decode(sys.stdin.buffer.read(_LONGEST_INPUT))
    return encoding.mend(given or "")


def at_a_terminal() -> bool:
    is_interactive = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    return bool(is_interactive) and actors.from_environment().is_person


def confirm(question: str, yes: bool) -> None:
    """Go on only if the person agrees, now or beforehand."""
    import typer

    if yes:
        return
    if not at_a_terminal():
        raise RecallError("That was a preview; nothing was changed. Add --yes to go ahead.")
    if not typer.confirm(question):
        raise RecallError("Nothing was changed.")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A progress bar, on a terminal. Gives the function that advances it."""
    import typer

    hidden = not (total and sys.stderr.isatty())
    with typer.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


def report(entries: list[Entry], verb: str, as_json: bool) -> None:
    """Tell of the entries that a command has changed."""
    from recall_md.wire import memory as wire

    if as_json:
        print_json({verb.lower(): [wire.entry(entry) for entry in entries]})
    else:
        say(*(f"{verb} {entry_line(entry)}" for entry in entries))
