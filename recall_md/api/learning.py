"""`learn`: what the person has said, for an agent to draw rules from."""

from __future__ import annotations

from collections import Counter

from recall_md.api import instructions
from recall_md.api.workspace import Workspace
from recall_md.history import follow
from recall_md.history.learning import batch
from recall_md.hosts import registry
from recall_md.model.instruction import Instruction
from recall_md.store import files, learned
from recall_md.store.home import asset
from recall_md.text import prose

_PART_FOR_INSTRUCTIONS = 8  # an eighth of a batch
_FRAME = 25


def next_batch(space: Workspace, done: str, again: bool, room: int) -> batch.Batch:
    project = space.project
    if done:  # even with `again`, or whoever repeats that option would never reach the end
        learned.mark_read(project, done)
    elif again:
        learned.start_again(project)
    follow.catch_up_if_running(project, space.actor.session, registry.reader_for)
    room = room or batch.ROOM
    for_instructions = room // _PART_FOR_INSTRUCTIONS if space.shelf.instructions else 0
    found = batch.next_batch(project, room - for_instructions)
    labelled = []
    for heard in found.messages:
        newer = space.shelf.labels.outdating(heard.text, heard.time)
        labelled.append(heard._replace(corrected_by=newer.id) if newer else heard)
    return found._replace(messages=_with_instructions(space, labelled, for_instructions))


def _with_instructions(
    space: Workspace, messages: list[batch.Heard], room: int
) -> list[batch.Heard]:
    """As many as fit. Those that are met in the most sessions come first."""
    firsts: dict[str, Instruction] = {}  # by id, as each message may bring out another part
    closest: dict[str, Instruction] = {}  # by message
    sessions: Counter[Instruction] = Counter()
    for heard in messages:
        for found in instructions.related(space.shelf, heard.text, is_a_message=True)[:1]:
            closest[heard.id] = firsts.setdefault(found.id, found)
            sessions[closest[heard.id]] += heard.sessions
    for instruction, _ in sessions.most_common():
        ids = [id for id, its in closest.items() if its == instruction]
        line = ", ".join([space.project.show(instruction.path), instruction.brief, *ids])
        room -= prose.units(line) + _FRAME
        for id in ids if room < 0 else ():
            del closest[id]
    return [heard._replace(instruction=closest.get(heard.id)) for heard in messages]


def has_unread(space: Workspace) -> bool:
    """The agent has no need to be told what was said in its own session."""
    return batch.has_unread(space.project, besides=space.actor.session)


def guide() -> str:
    """The skill's text, for an agent whose host has no /recall-learn."""
    _, _, body = files.read(asset("skills/recall-learn/SKILL.md")).split("---\n", 2)
    return body.strip()
