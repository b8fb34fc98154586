"""A fork starts with copies of its parent's messages. They are stored once, as the parent's."""

from __future__ import annotations

from collections.abc import Callable

from recall_md.history.cursor import Cursor
from recall_md.model.message import Message, MessageKind
from recall_md.store.project import Project


class Ancestry:
    def __init__(self, project: Project, elsewhere: Callable[[str], bool]) -> None:
        """`elsewhere` says whether another session has a message, or had until it was purged."""
        self._project = project
        self._elsewhere = elsewhere

    def has(self, message: Message, cursor: Cursor) -> bool:
        """Whether a message is inherited. A fork is its own from its first new prompt.

        The parent may lack what lies between two prompts, if an older release has read it.
        """
        if self._elsewhere(message.id):
            return True
        return cursor.forked and not message.is_a_prompt and message.kind != MessageKind.SUMMARY
