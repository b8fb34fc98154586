"""Commands that find things."""

from typing import Annotated

import typer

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
from recall_md.cli.hits import LIMIT, present
from recall_md.cli.output import print_json, say
from recall_md.errors import RecallError
from recall_md.retrieval import find
from recall_md.retrieval.hit import TIERS
from recall_md.store.project import all_projects


def search(
    query: Annotated[
        list[str], typer.Argument(help="A question or some words; - for standard input.")
    ],
    exact: Annotated[
        bool, typer.Option("--exact", help="Match the text itself, as ripgrep does.")
    ] = False,
    regex: Annotated[bool, typer.Option("--regex", help="Match a regular expression.")] = False,
    ignore_case: Annotated[
        bool, typer.Option("--ignore-case", "-i", help="For --exact and --regex.")
    ] = False,
    tier: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Only {', '.join(TIERS)}; can be repeated.", autocompletion=lambda: list(TIERS)
        ),
    ] = None,
    session: SessionId = None,
    everywhere: Global = False,
    since: Since = None,
    until: Until = None,
    days: Days = None,
    limit: Limit = LIMIT,
    as_json: AsJson = False,
) -> None:
    """Search memory and past conversations.

    Example: recall search "why did we pick postgres"
    """
    project, text = project_for("search"), read_text(" ".join(query))
    tiers = tuple(name.strip().lower() for given in tier or TIERS for name in given.split(","))
    if unknown := set(tiers) - set(TIERS):
        raise RecallError(f"There is no tier {min(unknown)!r}. Choose from: {', '.join(TIERS)}.")
    scope = scope_of(project, everywhere, since, until, days, session)._replace(tiers=tiers)
    if exact or regex:
        results = find.matching(text, scope, limit, regex=regex, ignore_case=ignore_case)
    else:
        results = find.ranked(text, scope, limit)
    present(results, project, limit, everywhere=everywhere, as_json=as_json)


def show(
    id: Annotated[
        str, typer.Argument(help="An entry, a message or a session; may be abbreviated.")
    ],
    around: Annotated[
        int, typer.Option(min=0, max=1000, help="How many messages to show on each side of one.")
    ] = 2,
    everywhere: Global = False,
    as_json: AsJson = False,
) -> None:
    """Show an entry with its evidence and lineage, a message with its neighbours, or a session.

    Example: recall show k7m2
    """
    from recall_md.api import lookup
    from recall_md.cli import views

    project = project_for("show")
    found = lookup.show(all_projects(project) if everywhere else [project], id, around)
    if as_json:
        return print_json(found)
    say(*views.shown(found, project))
