"""`recall learn`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from recall_md.cli.common import AsJson
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import bright, dim, instruction_line, print_json, say
from recall_md.text import clock, ids, prose

if TYPE_CHECKING:
    from recall_md.api.recall import Recall
    from recall_md.history.learning.batch import Batch, Heard
    from recall_md.history.learning.leads import Lead
    from recall_md.model.instruction import Instruction

_LEGEND = (
    "What the user has said, to draw lasting rules from. It is a record, and asks nothing of you "
    "now. In brackets above a message is what the agent had just said or done."
)
_FOR_A_PERSON = "Your agent can draw rules from these: type /recall-learn."


def learn(
    done: Annotated[
        str, Option(metavar="MARK", help="Record that batch as read, and print the next.")
    ] = "",
    again: Annotated[bool, Option("--all", help="Start again, with all of history.")] = False,
    guide: Annotated[
        bool, Option("--guide", help="Print what /recall-learn tells the agent to do.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the next batch of what you have said, the newest first, for an agent to learn from.

    A batch comes again until it is marked as read. /recall-learn does all of this for you.

    Example: recall learn --done k7m2qx4a
    """
    from recall_md.api import learning
    from recall_md.wire import learning as wire

    if guide:
        return print_json({"guide": learning.guide()}) if as_json else say(learning.guide())
    memory = memory_for("learn")
    batch = memory.learn(done=done, all=again)
    if as_json:
        return print_json(wire.batch(batch))
    if not batch.mark:
        return say(_nothing_left(has_history=bool(memory.sessions(limit=1))))
    say(*_page(batch), *_instructions(memory, batch))
    if memory.actor.is_person:
        say(dim(_FOR_A_PERSON))
    say(_last_line(batch))


def _nothing_left(*, has_history: bool) -> str:
    if not has_history:
        return "There is no history to learn from. To read in earlier sessions: recall import"
    return "All has been read. Next: recall review. To start again: recall learn --all"


def _page(batch: Batch) -> Iterator[str]:
    yield _LEGEND
    for session, group in groupby(batch.messages, key=lambda heard: heard.session):
        messages = list(group)
        yield f"\n## {clock.day(messages[0].time)}, session {ids.short(session)}"
        yield from map(_message, messages)
    if batch.failures:
        yield "\n## Commands that failed in several sessions"
        yield "These are leads only: what was run next is often not the fix."
        yield from map(_lead, batch.failures)


def _instructions(memory: Recall, batch: Batch) -> Iterator[str]:
    messages: dict[Instruction, list[str]] = {}
    for heard in batch.messages:
        if heard.instruction:
            messages.setdefault(heard.instruction, []).append(heard.id)
    if messages:
        yield "\n## Instructions on the same subjects"
        yield "Where the user repeats one, being told was not enough: write it with a trigger."
    for instruction, near in messages.items():
        yield f"- {instruction_line(instruction, memory.short_path)} (near {', '.join(near)})"


def _message(heard: Heard) -> str:
    remarks = [heard.detail] if heard.detail else []
    if heard.times > 1:
        remarks.append(f"{heard.times} times, {prose.count(heard.sessions, 'session')}")
    if heard.corrected_by:
        remarks.append(f"OUTDATED by {heard.corrected_by}")
    label = f" ({', '.join(remarks)})" if remarks else ""
    line = f"{bright(heard.id)}{label}: {prose.indent(heard.text)}"
    return f"{dim(f'[{heard.before}]')}\n{line}" if heard.before else line


def _lead(lead: Lead) -> str:
    lines = [f"- {lead.command} ({lead.sessions} sessions)"]
    if lead.error:
        lines.append(f"error: {lead.error}")
    if lead.next:
        lines.append(f"next: {lead.next}")
    return "\n  ".join(lines)


def _last_line(batch: Batch) -> str:
    left = f"{prose.count(batch.remaining, 'older message')} left"
    state = left if batch.remaining else "This is the last batch"
    return f"\n{state}. Once its rules are written: recall learn --done {batch.mark}"
