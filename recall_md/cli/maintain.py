"""`maintain`: upkeep."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from recall_md.cli.common import AsJson
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import bright, dim, entry_line, print_json, say
from recall_md.text import prose
from recall_md.wire import memory as wire

if TYPE_CHECKING:
    from recall_md.memory.finding import Finding

Apply = Annotated[
    bool,
    Option("--apply", help="Archive old logs, and done, expired and superseded entries."),
]
Stale = Annotated[
    bool, Option("--stale", help="With --apply, also archive stale unpinned entries.")
]
_SHOWN = 8


def maintain(apply: Apply = False, stale: Stale = False, as_json: AsJson = False) -> None:
    """Find what is stale, duplicated, conflicting or over budget, and rules that are not heeded.

    Example: recall maintain --apply
    """
    upkeep = memory_for("maintain").maintain(apply=apply, stale=stale)
    if as_json:
        return print_json(wire.upkeep(upkeep))
    if apply:
        entries = sum(finding.entry is not None for finding in upkeep.applied)
        logs = prose.count(len(upkeep.applied) - entries, "daily log")
        say(f"Archived {prose.count(entries, 'entry', 'entries')} and {logs}.")
    by_kind: dict[str, list[Finding]] = {}
    for finding in upkeep.findings:
        by_kind.setdefault(finding.kind, []).append(finding)
    for alike in by_kind.values():
        _list(alike)
    if not by_kind:
        say("Nothing needs attention.")


def _list(alike: list[Finding]) -> None:
    say(f"\n{alike[0].kind} ({len(alike)})")
    most = _SHOWN if alike[0].entry else 1  # one old log stands for them all
    for finding in alike[:most]:
        say(f"  {entry_line(finding.entry) if finding.entry else bright(finding.id)}")
        say(f"    {finding.message} → {finding.remedy}")
    if len(alike) > most:
        say(dim(f"  and {len(alike) - most} more: --json lists all"))
