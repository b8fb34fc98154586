"""`list`: what is remembered."""

from itertools import groupby
from typing import Annotated

from recall_md.cli.common import AsJson, register_option
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import dim, entry_line, entry_remarks, print_json, rule_line, say
from recall_md.model.entry import Entry, Tier
from recall_md.wire import memory as wire


def list_(
    to: Annotated[str, register_option("Only this register.")] = "",
    pinned: Annotated[bool, Option("--pinned", help="Only what is pinned.")] = False,
    unreviewed: Annotated[
        bool, Option("--unreviewed", help="Only the notes that await review.")
    ] = False,
    rules: Annotated[bool, Option("--rules", help="Only the rules that have a trigger.")] = False,
    retired_too: Annotated[
        bool, Option("--all", help="Also what is retired, expired or dismissed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List what is remembered, by register, and then the notes that await review.

    Example: recall list --pinned
    """
    entries = memory_for("list").entries(
        to=to, pinned=pinned, unreviewed=unreviewed, rules=rules, all=retired_too
    )
    if as_json:
        return print_json({"entries": [wire.labelled_entry(entry) for entry in entries]})
    for heading, group in groupby(entries, lambda entry: _heading(entry, retired_too)):
        say(heading)
        for entry in group:
            say(f"  {entry_line(entry)}{_remarks(entry)}", rule_line(entry, "    "))
    if entries:
        say(dim("\nOpen one: recall show ID. Change one: recall edit ID"))
    elif to or pinned or unreviewed or rules:
        say("Nothing matches. `recall list` shows all that is current.")
    else:
        say('Nothing is remembered yet. Start with: recall write "..."')


def _heading(entry: Entry, with_retired: bool) -> str:
    if entry.unreviewed:
        return "notes" if with_retired else "unreviewed notes"
    return "WORKING.md" if entry.tier is Tier.WORKING else entry.register


def _remarks(entry: Entry) -> str:
    remarks = entry_remarks(entry)
    return "  " + dim(f"({', '.join(remarks)})") if remarks else ""
