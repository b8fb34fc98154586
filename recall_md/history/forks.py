"""A fork starts with copies of its parent's messages. They are stored once, as the parent's.

Most copies have the ids of their originals. Where they have not, the reader names the fork's
ancestors, and the copies are known by their words: they repeat the ancestors' prompts, in order.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from recall_md.history import authors, transcript
from recall_md.history.cursor import Cursor
from recall_md.history.reader import SECONDS_TO_COPY, Memo, Reader, ReaderFor
from recall_md.model.message import Message, MessageKind
from recall_md.store import files, historyfile, inventory
from recall_md.store.project import Project
from recall_md.text.prose import ERASED
from recall_md.typed import NamedTuple

# Gives the other session that has a message, by its id; `_PURGED` if one had it; or else nothing.
Elsewhere = Callable[[str], str]
_PURGED = "(purged)"


def other_than(session: str, purged: set[str], owner_of: Callable[[str], str]) -> Elsewhere:
    def elsewhere(id: str) -> str:
        owner = _PURGED if id in purged else owner_of(id)
        return "" if owner == session else owner

    return elsewhere


class Ancestry:
    def __init__(self, project: Project, elsewhere: Elsewhere, reader_for: ReaderFor) -> None:
        self._project = project
        self._elsewhere = elsewhere
        self._reader_for = reader_for
        self._lineage: _Lineage | None = None  # once it has been needed
        self._known: set[str] = set()  # the sessions that have been found to be ancestors

    def has(self, message: Message, cursor: Cursor) -> bool:
        """Whether a message is inherited. A fork is its own from its first new prompt.

        The parent may lack what lies between two prompts, if an older release has read it.
        """
        if cursor.memo.ancestors and self._is_a_copy(message, cursor):
            return True
        if session := self._elsewhere(message.id):
            if session not in self._known and self._has_lost_anything(session):
                cursor.orphaned = True
            self._known.add(session)
            if session not in cursor.copied_from:
                cursor.copied_from.append(session)
            return True
        return cursor.forked and not message.is_a_prompt and message.kind != MessageKind.SUMMARY

    def _has_lost_anything(self, session: str) -> bool:
        """To a purge. The fork's copies would still have it."""
        return session == _PURGED or ERASED in files.read(self._project.history / f"{session}.md")

    def _is_a_copy(self, message: Message, cursor: Cursor) -> bool:
        """It notes in the cursor how far the copies have come, and whether they are still valid."""
        memo = cursor.memo
        if self._lineage is None:
            self._lineage = _Lineage(self._project, memo, self._reader_for(cursor.host, {}))
        lineage = self._lineage
        if lineage.has_purged:
            cursor.orphaned = True

        if message.is_a_prompt:
            place = lineage.place_of(message, memo.copied)
            if place is not None:
                memo.copied = place + 1
                # The fork does not carry on from a turn that was taken back, either.
                cursor.orphaned = lineage.has_purged or lineage.prompts[place].message.undone
                return True
        elif message.kind == MessageKind.SUMMARY:
            if any(_repeats(message, summary) for summary in lineage.summaries):
                return True
        elif lineage.prompts:
            return True
        return lineage.has_a_gap and message.time - memo.forked_at < SECONDS_TO_COPY


class _Prompt(NamedTuple):
    message: Message
    opens_a_session: bool


class _Lineage:
    """What a fork's ancestors had said when it began, the oldest first."""

    def __init__(self, project: Project, memo: Memo, reader: type[Reader]) -> None:
        self.prompts: list[_Prompt] = []
        self.summaries: list[Message] = []
        self.has_purged = False  # a session, or some text in one
        self.has_a_gap = False  # nothing is left of a purged ancestor, not even its transcript
        self._forked_at = memo.forked_at

        sessions = list(dict.fromkeys(memo.ancestors))
        for session in sessions:  # it grows, as each names its own parent
            path = project.history / f"{session}.md"
            if not path.exists():
                if self._add_unstored(project, session, reader):
                    break
                continue
            self._add(list(historyfile.messages(path)))
            header = historyfile.header_of(path)
            if not header.forked:  # so any copies that it had are stored as its own
                break
            if header.parent and header.parent not in sessions:
                sessions.append(header.parent)

    def place_of(self, prompt: Message, start: int) -> int | None:
        """That of its original: the next one, or the first of a later ancestor.

        A fork may leave out what was taken back, and its parent may have left its own parent early.
        """
        is_next = True
        for place, original in enumerate(self.prompts[start:], start):
            is_next = is_next or original.opens_a_session
            if is_next and _repeats(prompt, original.message):
                return place
            is_next = is_next and original.message.undone
        return None

    def _add(self, messages: list[Message]) -> None:
        """An ancestor that is older than those so far."""
        if any(ERASED in message.text for message in messages):
            self.has_purged = True
        # A fork has nothing that was said after it began. If that is all, a clock was wrong.
        earlier = [message for message in messages if message.time <= self._forked_at]
        prompts: list[_Prompt] = []
        for whole in earlier or messages:
            for message in authors.split(whole)[:1]:  # release 0.1 stored prompts whole
                if message.is_a_prompt:
                    prompts.append(_Prompt(message, opens_a_session=not prompts))
                elif message.kind == MessageKind.SUMMARY:
                    self.summaries.append(message)
        self.prompts = prompts + self.prompts

    def _add_unstored(self, project: Project, session: str, reader: type[Reader]) -> bool:
        """One that is purged, or yet to be imported. Its transcript has its own ancestors' too."""
        from recall_md.history.purge_sessions import horizon  # which imports capture

        purged = files.read(inventory.PURGED_IDS.of(project)).split()
        messages = _transcribed(session, reader)
        self._add(messages)
        if session in purged or (messages and messages[0].time < horizon(purged)):
            self.has_purged = True
            self.has_a_gap = not messages
            return True
        return bool(messages)


def _repeats(copy: Message, original: Message) -> bool:
    """The original may have had some of its text purged."""
    if ERASED not in original.text:
        return (copy.kind, copy.text) == (original.kind, original.text)
    first, *_, last = original.text.split(ERASED)
    return copy.text.startswith(first) and copy.text.endswith(last)


def _transcribed(session: str, reader: type[Reader]) -> list[Message]:
    """The messages in a session's transcript; none if the host no longer has that."""
    for path in reader.transcripts():
        if session in path.name:
            with suppress(OSError, transcript.Unreadable):
                readings = reader(Memo({}), path).read_all()
                return [each for each in readings if isinstance(each, Message)]
    return []
