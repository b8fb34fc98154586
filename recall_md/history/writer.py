"""Writing one session's history file, with a cursor that fits it whenever we are killed."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from recall_md.history import cursor, skim, summing
from recall_md.history.amendments import Amendment
from recall_md.history.cursor import Cursor, Recent
from recall_md.history.document import Document
from recall_md.history.state import State
from recall_md.model.message import EARLY, Message
from recall_md.store import files, historyfile
from recall_md.store.historyfile import READING, SessionHeader
from recall_md.store.project import Project
from recall_md.text import ids

# Up to this size a history file is written anew each time; beyond it, it is added to in place.
_REWRITE_BYTES = 256 * 1024
_FITS_NO_FILE = "?"  # as a stamp


class Writer:
    """Its user holds the history lock."""

    def __init__(self, project: Project, path: Path, usual_host: str) -> None:
        self.project = project
        self.session = path.stem
        self.path = path
        self.cursor = cursor.load(project, self.session)
        self.added: list[str] = []  # the ids of the messages saved
        self.has_changed = False  # by those, or by an amendment
        self.undone: list[Message] = []  # by an amendment

        self._usual_host = usual_host
        self._unsaved: list[Message] = []
        self._ids: set[str] | None = None  # of all messages, once they have been needed
        self._document: Document | None = None  # all of the file, once that has been needed
        self._amended = False
        if self.cursor.stamp != files.stamp(path):
            self._resynchronise()
        if not path.exists():
            self.cursor.before = {"reading": READING}
        self._large = self._size() > _REWRITE_BYTES

    @cached_property
    def state(self) -> State:
        return self.cursor.state or skim.state(self.path)

    def add(self, message: Message) -> None:
        self._unsaved.append(message)
        if self._document:
            self._document.messages.append(message)
        if self._large:
            self._recent().ids[message.id] = message.time
        if self._ids is not None:
            self._ids.add(message.id)
        self.state.add(message)

    def amend(self, amendment: Amendment) -> None:
        messages = self.document().messages
        amended = amendment.applied_to(messages)
        if amended != messages:
            standing = {message.id for message in messages if not message.undone}
            self.undone += [each for each in amended if each.undone and each.id in standing]
            messages[:] = amended
            self._amended = True

    def save(self, *, final: bool = False, live: bool = True) -> None:
        """With `final`, even a large file's frontmatter is made current.

        The state is kept in the cursor only for a `live` or large session. It is most of a
        cursor's size.
        """
        if self._amended:
            self._write_amended(self.document())
        else:
            self._write_added(final=final)
        self.has_changed = self.has_changed or self._amended or bool(self._unsaved)
        self.added += [message.id for message in self._unsaved]
        self._unsaved = []
        self._document = None
        self._amended = False
        self._save_cursor(with_state=live or self._size() > _REWRITE_BYTES)

    # What the history file has

    def document(self) -> Document:
        """With the messages that are not saved yet."""
        if self._document is None:
            self._document = Document.load(self.path)
            self._document.messages.extend(self._unsaved)
        return self._document

    def has(self, message: Message) -> bool:
        # Reading all ids of a large file is slow, and a new message needs only the recent ones.
        if self._large and message.time > self._recent().after:
            return message.id in self._recent().ids
        if self._ids is None:
            self._ids = skim.ids(self.path)
            self._ids.update(map(str, SessionHeader(self.cursor.before).read_as))
            self._ids.update(unsaved.id for unsaved in self._unsaved)
        return message.id in self._ids

    def _recent(self) -> Recent:
        if self.cursor.recent is None:  # the file's times are in whole seconds
            self.cursor.recent = Recent(after=self.state.ended + 1, ids={})
        return self.cursor.recent

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    # Recovery

    def _resynchronise(self) -> None:
        """The history file is not as we left it: edited, deleted, or written without the cursor."""
        if not self.path.exists():
            self.cursor = Cursor({})
            return
        if self.cursor.torn_after:  # we were killed while adding to it
            _cut_at_a_heading(self.path, self.cursor.torn_after)
            self.cursor.torn_after = 0  # it means nothing once the file is written again
            cursor.save(self.project, self.session, self.cursor)
        self.cursor.stamp = files.stamp(self.path)
        self.cursor.before = historyfile.frontmatter(self.path)
        self.cursor.head = ""
        self.cursor.recent = None
        self.cursor.state = None
        if self.cursor.place is None:
            self.start_over()

    def start_over(self) -> None:
        """Read the transcript from its start, keeping what the history already has."""
        fresh = Cursor({})
        fresh.stamp = files.stamp(self.path)
        for detail in skim.details(self.path):
            if detail.startswith(EARLY):
                fresh.early.append(detail.removeprefix(EARLY))
        fresh.before = {"reading": READING}
        if self.path.exists():
            fresh.before = historyfile.frontmatter(self.path)
        if SessionHeader(fresh.before).reading < READING:
            fresh.past = self.state.ended
        self.cursor = fresh

    # Writing

    def _write_added(self, *, final: bool) -> None:
        size = self._size()
        text = "".join(map(historyfile.render, self._unsaved)).encode()
        if not text and not size:
            return
        head = self._head()
        head_changed = ids.derive(head) != self.cursor.head
        if size < _REWRITE_BYTES:
            if text or head_changed:
                self._rewrite(head, text)
        elif final and head_changed:
            self._rewrite(head, text)
        elif text:
            self._append(text, size)

    def _write_amended(self, document: Document) -> None:
        self.state = self.cursor.inherited.copy() if self.cursor.inherited else State()
        self.state.add_all(document.messages)
        head = self._head()
        with files.replacing(self.path, durable=self.path.exists()) as new:
            new.write(head + document.body().encode())
        self.cursor.head = ids.derive(head)

    def _head(self) -> bytes:
        header = summing.header(self.session, self.cursor, self.state)
        header.host = header.host or self._usual_host
        return header.render(self.cursor.before).encode()

    def _rewrite(self, head: bytes, text: bytes) -> None:
        existed = self.path.exists()
        # A new file can be made again from its transcript, so an import need not wait for the disk.
        with files.replacing(self.path, durable=existed) as new:
            new.write(head)
            if existed:
                with historyfile.opened(self.path) as (_, body):
                    while chunk := body.read(1 << 20):
                        new.write(chunk)
            new.write(text)
        self.cursor.head = ids.derive(head)

    def _append(self, text: bytes, size: int) -> None:
        """If we are killed in this, the next capture cuts the file back and reads it all again."""
        last_saved = cursor.load(self.project, self.session)
        last_saved.torn_after = size
        last_saved.stamp = _FITS_NO_FILE
        cursor.save(self.project, self.session, last_saved)
        files.append(self.path, text.decode())

    def _save_cursor(self, *, with_state: bool) -> None:
        self.cursor.stamp = files.stamp(self.path)
        if self.cursor.recent:
            self.cursor.recent.trim()
        self.cursor.state = self.state if with_state else None
        if not with_state:
            self.cursor.inherited = None
        cursor.save(self.project, self.session, self.cursor)


def _cut_at_a_heading(path: Path, size: int) -> None:
    """Take back an unfinished addition, unless an edit has since moved the place where it began."""
    with open(path, "r+b") as file:
        file.seek(size)
        added = file.read(len(historyfile.MESSAGE_START))
        if added and historyfile.MESSAGE_START.startswith(added):
            file.truncate(size)
