"""`learn`: what the person has said, for an agent to draw rules from."""

from __future__ import annotations

from recall_md.api.workspace import Workspace
from recall_md.history import follow
from recall_md.history.learning import batch
from recall_md.hosts import registry
from recall_md.store import files, learned
from recall_md.store.home import asset


def next_batch(space: Workspace, done: str, again: bool, room: int) -> batch.Batch:
    project = space.project
    if done:  # even with `again`, or whoever repeats that option would never reach the end
        learned.mark_read(project, done)
    elif again:
        learned.start_again(project)
    follow.catch_up_if_running(project, space.actor.session, registry.reader_for)
    found = batch.next_batch(project, room or batch.ROOM)
    labelled = []
    for heard in found.messages:
        newer = space.shelf.labels.outdating(heard.text, heard.time)
        labelled.append(heard._replace(corrected_by=newer.id) if newer else heard)
    return found._replace(messages=labelled)


def has_unread(space: Workspace) -> bool:
    """The agent has no need to be told what was said in its own session."""
    return batch.has_unread(space.project, besides=space.actor.session)


def guide() -> str:
    """The skill's text, for an agent whose host has no /recall-learn."""
    _, _, body = files.read(asset("skills/recall-learn/SKILL.md")).split("---\n", 2)
    return body.strip()
