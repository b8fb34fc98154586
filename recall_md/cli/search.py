"""Commands that find things."""

from typing import Annotated

from recall_md.cli.common import AsJson, Days, Global, Limit, SessionId, Since, Until, read_text
from recall_md.cli.declare import Argument, Option
from recall_md.cli.hits import present
from recall_md.cli.opening import memory_for
from recall_md.cli.output import print_json, say
from recall_md.model.entry import Tier


def search(
    query: Annotated[list[str], Argument(help="A question or some words; - for standard input.")],
    exact: Annotated[
        bool, Option("--exact", help="Match the text itself, as ripgrep does.")
    ] = False,
    regex: Annotated[bool, Option("--regex", help="Match a regular expression.")] = False,
    ignore_case: Annotated[
        bool, Option("--ignore-case", "-i", help="For --exact and --regex.")
    ] = False,
    tier: Annotated[
        list[str] | None,
        Option(help=f"Only {', '.join(Tier)}; can be repeated.", autocompletion=lambda: list(Tier)),
    ] = None,
    session: SessionId = None,
    everywhere: Global = False,
    since: Since = None,
    until: Until = None,
    days: Days = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Search memory, instruction files and past conversations.

    Example: recall search "why did we pick postgres"
    """
    memory = memory_for("search")
    hits = memory.search(
        read_text(" ".join(query)),
        exact=exact,
        regex=regex,
        ignore_case=ignore_case,
        tiers=tier or (),
        session=session,
        since=since,
        until=until,
        days=days,
        everywhere=everywhere,
        limit=limit,
    )
    present(memory, hits, limit, everywhere=everywhere, as_json=as_json)


def show(
    id: Annotated[str, Argument(help="An entry, a message or a session; may be abbreviated.")],
    around: Annotated[
        int, Option(min=0, max=1000, help="How many messages to show on each side of one.")
    ] = 2,
    everywhere: Global = False,
    as_json: AsJson = False,
) -> None:
    """Show an entry with its evidence and lineage, a message with its neighbours, or a session.

    Example: recall show k7m2
    """
    from recall_md.cli import views

    memory = memory_for("show")
    found = memory.show(id, around=around, everywhere=everywhere)
    if as_json:
        from recall_md.wire import history as wire

        return print_json(wire.shown(found))
    say(*views.shown(memory, found))
