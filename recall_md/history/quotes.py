"""A note loses its proof when the person takes back the turn that it quotes."""

from __future__ import annotations

from recall_md.history import receipts
from recall_md.history.purge_sessions import log_without_quotes
from recall_md.model.entry import Entry
from recall_md.model.log import LogEvent
from recall_md.model.message import Message, MessageKind
from recall_md.store import files, inventory
from recall_md.store.project import Project


def withdraw(project: Project, session: str, undone: list[Message]) -> None:
    """The notes stay, as the agent's."""
    typed = [message for message in undone if message.kind == MessageKind.USER]
    ids = {message.id for message in typed}

    def rests_on_them(logged: Entry | LogEvent) -> bool:
        if logged.message or logged.session != session:
            return logged.message in ids
        # It was noted before the transcript had the message.
        return any(receipts.is_in(logged.quote, message.text) for message in typed)

    for memory in project.memories:
        for path in (memory.local / inventory.DAILY_LOGS.name).glob("*.md"):
            is_later = files.modified(path) >= undone[0].time
            if is_later and any(name in files.read(path) for name in (session, *ids)):
                with files.locked(memory.local):
                    files.update(path, lambda text: log_without_quotes(text, rests_on_them))
