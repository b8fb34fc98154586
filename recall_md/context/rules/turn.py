"""The turn that an agent is about to end."""

from __future__ import annotations

from collections.abc import Callable

from recall_md.context.rules.act import Deed
from recall_md.context.rules.past import Past
from recall_md.model.step import StepKind
from recall_md.typed import NamedTuple


class Turn(NamedTuple):
    id: str  # of the step that began it
    deeds: list[Deed]  # the latest first


def last(past: Past, agent: str, still_works: Callable[[str], bool]) -> Turn:
    """What `agent` answers for; nothing if the person has interrupted it.

    A subagent answers for its own work. The main agent, whose id is empty, also does for that of
    its subagents, once they are through.
    """
    found: list[Deed] = []
    for step, act in past.steps():
        if step.agent == agent and step.kind in (StepKind.PROMPT, StepKind.INTERRUPTION):
            return Turn(step.id, found)
        if step.agent == agent or not (agent or still_works(step.agent)):
            found += [done.deed for done in past.deeds_of(step, act)]
    return Turn("", found)
