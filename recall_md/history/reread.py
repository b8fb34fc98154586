"""Reading a transcript again, for what the release that stored its session did not get from it.

What is stored keeps its id and its text, which the person may have edited or purged.
"""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from recall_md.history import authors, cursor, pairing
from recall_md.history.cursor import Cursor
from recall_md.history.document import Document
from recall_md.history.forks import Ancestry
from recall_md.history.pairing import Fresh
from recall_md.history.purged_texts import PurgedTexts
from recall_md.model.message import EARLY, Message, MessageKind, Outcome
from recall_md.store import files, historyfile
from recall_md.store.historyfile import READING, SessionHeader
from recall_md.store.project import Project
from recall_md.text.prose import ERASED


def is_due(path: Path) -> bool:
    """Whether a history file was begun by a release that got less out of transcripts."""
    return path.exists() and historyfile.header_of(path).reading < READING


def bring_up_to_date(
    project: Project, session: str, fresh: Fresh, ancestry: Ancestry, purged: PurgedTexts
) -> list[str]:
    """Returns the new ids. The next capture reads from the start, and finds all of it stored."""
    path = project.history_of(session)
    with files.locked(project.history):
        if not is_due(path):
            return []
        old = Document.load(path)
        merge = _Merge(old.messages, fresh, purged)
        messages = merge.messages(ancestry)

        read_as = [*SessionHeader(old.frontmatter).read_as, *merge.read_as()]
        ours = {"reading": READING} | ({"read_as": read_as} if read_as else {})
        files.remove(cursor.path_of(project, session))
        files.write(path, Document(old.frontmatter | ours, old.preamble, messages).render())
    old_ids = {message.id for message in old.messages}
    return [message.id for message in messages if message.id not in old_ids]


class _Merge:
    def __init__(self, stored: list[Message], fresh: Fresh, purged: PurgedTexts) -> None:
        for no_answer in fresh.no_answers:
            stored = no_answer.applied_to(stored)
        self._stored = stored
        self._fresh = fresh
        self._purged = purged
        self._pairs = pairing.pair(fresh.messages, stored)

    def read_as(self) -> list[str]:
        """Capture knows an early answer by its mark, and any other message by its id."""
        found = []
        for id, stored in self._pairs.items():
            if id != stored.id and not stored.detail.startswith(EARLY):
                found.append(id)
        return found

    def messages(self, ancestry: Ancestry) -> list[Message]:
        """In the transcript's order. One that it lacks stays behind the one that it followed."""
        unpaired = self._unpaired()
        merged = unpaired[""]
        own = self._own(ancestry)
        for place, fresh in enumerate(self._fresh.messages):
            stored = self._pairs.get(fresh.id)
            if place >= own and stored:
                merged += _updated(stored, fresh)
            elif place >= own:
                merged += map(self._purged.erase, authors.split(fresh))
            if stored:
                for message in unpaired[stored.id]:
                    merged.append(message._replace(undone=message.undone or fresh.undone))
        return merged

    def _unpaired(self) -> dict[str, list[Message]]:
        """The stored messages that the transcript lacks, by the paired one before them."""
        paired = {message.id for message in self._pairs.values()}
        found: dict[str, list[Message]] = defaultdict(list)
        before = ""
        for message in self._stored:
            if message.id in paired:
                paired.remove(message.id)  # a hand edit may have copied it
                before = message.id
            else:
                found[before].append(message)
        return found

    def _own(self, ancestry: Ancestry) -> int:
        """Where the session's own messages begin, behind those that a fork has inherited."""
        reading = Cursor({})
        reading.host = self._fresh.host
        memo = reading.memo = self._fresh.memo
        if memo.parent and not memo.ancestors:  # the reader has let go of them, behind the copies
            memo.ancestors = [memo.parent]
        for place, whole in enumerate(self._fresh.messages):
            # Release 0.1 knew a copy only by its id, and stored those that have new ones.
            if whole.id in self._pairs and not memo.parent:
                return place
            for message in authors.split(whole)[:1]:
                if not ancestry.has(message, reading):
                    return place
                reading.forked = True
        return len(self._fresh.messages)


def _updated(stored: Message, fresh: Message) -> list[Message]:
    """A stored message, with what we now know of its authors and of how it ended."""
    stored = stored._replace(undone=fresh.undone)
    if stored.kind == MessageKind.COMMAND and fresh.detail in list(Outcome):
        return [stored._replace(detail=fresh.detail)]
    if stored.kind != MessageKind.USER or ERASED in stored.text:
        return [stored]
    only_signals = stored._replace(kind=MessageKind.CONTEXT)
    return authors.split(stored._replace(kind=fresh.kind)) or [only_signals]
