"""`replay`: how rules would have behaved."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from recall_md.cli import triggers
from recall_md.cli.common import AsJson
from recall_md.cli.declare import Argument
from recall_md.cli.opening import memory_for
from recall_md.cli.output import bright, dim, entry_line, print_json, say
from recall_md.text import clock, ids, prose
from recall_md.wire import rules as wire

if TYPE_CHECKING:
    from recall_md.api.replay import Replayed

Which = Annotated[
    list[str] | None,
    Argument(metavar="[ID]...", help="Rules, or notes; by default all that have a trigger."),
]


def replay(
    which: Which = None,
    command: triggers.Commands = None,
    path: triggers.Paths = None,
    branch: triggers.Branches = None,
    contains: triggers.Contains = None,
    at: triggers.Moment = None,
    unless_ran: triggers.UnlessRan = None,
    unless_edited: triggers.UnlessEdited = None,
    guard: triggers.Guard = False,
    as_json: AsJson = False,
) -> None:
    """Count the past sessions in which a rule would have fired. It changes nothing.

    Give a trigger to try it out, alone or as a change to the rules named.

    Example: recall replay --command "git commit" --branch main
    """
    found = memory_for("replay").replay(
        which or (),
        commands=command,
        paths=path,
        branches=branch,
        contains=contains,
        at=at,
        unless_ran=unless_ran,
        unless_edited=unless_edited,
        guard=guard,
    )
    if as_json:
        return print_json({"rules": [wire.replayed(each) for each in found]})
    if not found:
        return say('No entry has a trigger. Try one out: recall replay --command "git push"')
    say("\n\n".join("\n  ".join(_report(each)) for each in found))
    if not found[0].tally.sessions:
        say("\nHistory is empty. To read in past sessions: recall import")
    elif any(example.message for each in found for example in each.examples):
        say(dim("\nOpen an example: recall show ID"))


def _report(found: Replayed) -> list[str]:
    lines = [entry_line(found.entry)] if found.entry else []
    if found.trigger.names_a_call:
        lines += [found.trigger.sentence, *found.tally.sentences]
    else:
        lines.append("It has no trigger. To try one, add --command, --path or --contains.")
    if found.said_again:
        lines.append(
            f"Said again in {prose.count(found.said_again, 'session')} since it was written."
        )
    elif found.entry:
        lines.append("Not noted as said again since it was written.")
    for example in found.examples:
        id = example.message or ids.short(example.session)
        lines.append(f"  {bright(id)}  {dim(clock.day(example.time))}  {example.text}")
    return lines
