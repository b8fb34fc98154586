"""A note loses its proof when the person takes back the turn that it quotes."""

from __future__ import annotations

from recall_md.history.purge_sessions import log_without
from recall_md.model.message import Message, MessageKind
from recall_md.store import files, inventory
from recall_md.store.project import Project


def withdraw(project: Project, undone: list[Message]) -> None:
    """The notes stay, as the agent's."""
    typed = {message.id for message in undone if message.kind == MessageKind.USER}
    for memory in project.memories:
        for path in (memory.local / inventory.DAILY_LOGS.name).glob("*.md"):
            is_later = files.modified(path) >= undone[0].time
            if is_later and any(id in files.read(path) for id in typed):
                with files.locked(memory.local):
                    files.update(path, lambda text: log_without(text, typed))
