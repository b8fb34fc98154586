"""`maintain`: upkeep."""

from typing import Annotated

import typer

from recall_md.cli.common import AsJson, back_up, project_for
from recall_md.cli.output import bright, dim, entry_line, print_json, say
from recall_md.errors import RecallError
from recall_md.memory import maintain as upkeep
from recall_md.memory.catalog import Catalog
from recall_md.text import prose

Apply = Annotated[
    bool,
    typer.Option("--apply", help="Archive old logs, and done, expired and superseded entries."),
]
Stale = Annotated[
    bool, typer.Option("--stale", help="With --apply, also archive stale unpinned entries.")
]
_SHOWN = 8


def maintain(apply: Apply = False, stale: Stale = False, as_json: AsJson = False) -> None:
    """Find what is stale, duplicated, conflicting or over budget.

    Example: recall maintain --apply
    """
    project = project_for("maintain")
    if stale and not apply:
        raise RecallError("--stale goes with --apply. Without either, stale entries are listed.")
    if apply:
        applied, found = upkeep.apply(project, stale=stale)
        back_up(project)
    else:
        applied, found = [], upkeep.findings(Catalog.open(project))
    if as_json:
        lists = {"findings": found, "applied": applied}
        return print_json({name: [f.as_json() for f in lists[name]] for name in lists})
    if apply:
        logs = sum(finding.kind == "old-log" for finding in applied)
        entries = prose.count(len(applied) - logs, "entry", "entries")
        say(f"Archived {entries} and {prose.count(logs, 'daily log')}.")
    for kind in dict.fromkeys(finding.kind for finding in found):
        _list([finding for finding in found if finding.kind == kind])
    if not found:
        say("Nothing needs attention.")


def _list(alike: list[upkeep.Finding]) -> None:
    say(f"\n{alike[0].kind} ({len(alike)})")
    most = _SHOWN if alike[0].entry else 1  # one old log stands for them all
    for finding in alike[:most]:
        say(f"  {entry_line(finding.entry) if finding.entry else bright(finding.id)}")
        say(f"    {finding.message} → {finding.remedy}")
    if len(alike) > most:
        say(dim(f"  and {len(alike) - most} more: --json lists all"))
