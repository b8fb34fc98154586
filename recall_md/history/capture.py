"""Capture: a transcript's new bytes become messages at the end of the session's history file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from recall_md.history import authors, cursor, skim, summing, transcript
from recall_md.history.amendments import Amendment, NoAnswer, Rewound, mark_of
from recall_md.history.cursor import Cursor, Recent
from recall_md.history.document import Document
from recall_md.history.forks import Ancestry, Elsewhere
from recall_md.history.reader import READING, STRANGE, Reader, ReaderFor, clean
from recall_md.history.state import State
from recall_md.model.message import EARLY, Message, MessageKind
from recall_md.store import files, historyfile, inventory
from recall_md.store.files import Json
from recall_md.store.historyfile import SessionHeader
from recall_md.store.project import Project
from recall_md.text import ids
from recall_md.text.prose import ERASED

STEP_BYTES = 2 * 1024 * 1024
# Up to this size a history file is written anew each time; beyond it, it is added to in place.
_REWRITE_BYTES = 256 * 1024
_API_ERROR = "API Error"
_ANSWERS_KEPT = 3
_FITS_NO_FILE = "?"  # as a stamp
# Looking up an enum's member is slow, and these are needed for every message.
_USER = MessageKind.USER
_ASSISTANT = MessageKind.ASSISTANT
_ONCE_PASSED_OVER = (
    MessageKind.PLAN,
    MessageKind.QUESTION,
    MessageKind.TEAMMATE,
    MessageKind.TITLE,
)


def history_path(project: Project, session: str) -> Path:
    return project.history / f"{session}.md"


def purged(project: Project) -> set[str]:
    """The sessions and messages that were erased for good, and must not be read in again."""
    return set(files.read(inventory.PURGED_IDS.of(project)).split())


def state_of(project: Project, session: str, path: Path | None = None) -> State:
    """A session's state, from its cursor if that still fits its history file."""
    path = path or history_path(project, session)
    saved = cursor.load(project, session)
    if saved.state and saved.stamp == files.stamp(path):
        return saved.state
    return skim.state(path)


@contextmanager
def capturing(
    project: Project, session: str, elsewhere: Elsewhere, reader_for: ReaderFor
) -> Iterator[Capture]:
    """Hold a session's history."""
    with files.locked(project.history):
        yield Capture(project, session, elsewhere, reader_for)


class Capture:
    def __init__(
        self,
        project: Project,
        session: str,
        elsewhere: Elsewhere,
        reader_for: ReaderFor,
    ) -> None:
        self.project = project
        self.session = session
        self.path = history_path(project, session)
        self.cursor = cursor.load(project, session)
        self.added: list[str] = []  # the ids of the messages saved
        self.has_changed = False  # by those, or by an amendment
        self.faults: list[str] = []
        self.unreadable = 0  # lines that are not JSON, as a crash of the host leaves

        self._ancestry = Ancestry(project, elsewhere, reader_for)
        self._reader_for = reader_for
        self._unsaved: list[Message] = []
        self._inherited: list[Message] = []
        self._ids: set[str] | None = None  # of all messages, once they have been needed
        self._document: Document | None = None  # the file, once an amendment has needed it
        self._amended = False
        if self.cursor.stamp != files.stamp(self.path):
            self._resynchronise()
        if not self.path.exists():
            self.cursor.before = {"reading": READING}
        self._has_read = False
        self._large = self._size() > _REWRITE_BYTES

    @cached_property
    def state(self) -> State:
        return self.cursor.state or skim.state(self.path)

    def read(self, source: Path, seconds: float = 0, *, retry: bool = False) -> bool:
        """Read a step, then more for up to `seconds`. Returns whether the end was reached.

        With `retry`, a transcript that could be read only in part is read from its start.
        """
        deadline = time.monotonic() + seconds
        if retry and self.cursor.faulty:
            self._start_over()
        while True:
            with transcript.opened(source, self.cursor.place) as lines:
                if lines.replaced:
                    self._start_over()
                self._step(lines, source)
            if lines.finished or time.monotonic() > deadline:
                return lines.finished
            self.save()

    def answer(self, text: str) -> None:
        """Keep a turn's last answer, which the transcript may not have yet when the turn ends."""
        text = clean(text)
        mark = mark_of(text)
        last_paragraph = text.rpartition("\n\n")[2]  # it may have been a message of its own
        if not text or text.startswith(_API_ERROR):
            return
        if mark in self.cursor.turn or mark_of(last_paragraph) in self.cursor.turn:
            return
        id = ids.derive(self.session, self.state.last_id, text, length=10)
        self._keep(Message(id, _ASSISTANT, time.time(), text, EARLY + mark))
        self._note_answer(mark)
        self.cursor.early.append(mark)

    def misread(self, fault: str) -> None:
        """Report a fault that a later release may not have, so that `import` tries again."""
        self.cursor.faulty = True
        self.faults.append(fault)

    def check_both_sides(self, source: Path) -> None:
        """Of a transcript that has been read to its end."""
        for side in self.cursor.memo.unread_sides():
            self.misread(f"{source}: none of the {side}'s messages in it could be read")

    def save(self, *, final: bool = False, live: bool = True) -> None:
        """Write what was read. With `final`, even a large file's frontmatter is made current.

        The state is kept in the cursor only for a `live` or large session. It is most of a
        cursor's size.
        """
        if self._document and self._amended:
            self._write_amended(self._document)
        else:
            self._write(final=final)
        self.has_changed = self.has_changed or self._amended or bool(self._unsaved)
        self.added += [message.id for message in self._unsaved]
        self._unsaved = []
        self._document = None
        self._amended = False
        if not live and self._has_read and ERASED in files.read(self.path):
            # It may have picked up what was purged, as the name of a branch or of a task.
            cursor.path_of(self.project, self.session).unlink(missing_ok=True)
        else:
            self._save_cursor(with_state=live or self._size() > _REWRITE_BYTES)

    # Reading

    def _step(self, lines: transcript.Transcript, source: Path) -> None:
        reader: Reader | None = None
        strange = 0
        for record in lines.records(STEP_BYTES):
            if reader is None:
                reader = self._begin_reading(record, source)
            try:
                readings = list(reader.read(record))
            except STRANGE:
                strange += 1
                continue
            for reading in readings:
                if not isinstance(reading, Message):
                    self._amend(reading)
                elif reading.time:
                    self._consider(reading)
                else:
                    self._consider(reading._replace(time=source.stat().st_mtime))

        if reader:
            reader.pause()
            self._has_read = True
        self.cursor.place = lines.place()
        self.cursor.transcript = str(source)
        self.unreadable += lines.unreadable
        if lines.too_long:
            self.faults.append(f"{source}: skipped a line over the limit of 64 MB")
        if strange:
            self.misread(f"{source}: {strange} record(s) have a shape that recall does not know")

    def _begin_reading(self, first_record: Json, source: Path) -> Reader:
        reader_class = self._reader_for(self.cursor.host, first_record)
        self.cursor.host = reader_class.HOST
        return reader_class(self.cursor.memo, source)

    def _consider(self, whole: Message) -> None:
        parts = authors.split(whole)
        if not parts:
            return
        message = parts[0]  # it has the id of the whole
        if not self.cursor.own:
            if not self._is_stored(message) and self._ancestry.has(message, self.cursor):
                self._inherit(parts)
                return
            self._begin_own_messages()

        mark = ""
        if whole.kind == _USER:
            self.cursor.turn = []
        elif whole.kind == _ASSISTANT:
            mark = mark_of(message.text)
            self._note_answer(mark)

        if self._is_stored(message):
            return
        if mark in self.cursor.early:  # `answer` has stored it, under another id
            self.cursor.early.remove(mark)
        elif not self._is_left_to_import(message):
            for part in parts:
                self._keep(part)

    def _is_left_to_import(self, message: Message) -> bool:
        """What an older release has passed over may hold purged text, and belongs further up."""
        if self.cursor.past and message.time >= self.cursor.past:
            is_from_a_dialog = message.kind == _USER and not message.is_a_prompt
            if message.kind not in _ONCE_PASSED_OVER and not is_from_a_dialog:
                self.cursor.past = 0
        return bool(self.cursor.past)

    def _amend(self, amendment: Amendment) -> None:
        if isinstance(amendment, NoAnswer):
            self._note_answer(amendment.mark)
            if amendment.mark not in self.cursor.early:
                return
            self.cursor.early.remove(amendment.mark)

        if self._document is None:
            self._document = Document.load(self.path)
            self._document.messages.extend(self._unsaved)
        if self.cursor.forked and isinstance(amendment, Rewound):
            own = self._document.messages
            if all(message.id != amendment.prompts[0] for message in own):
                self._disinherit(amendment, own)
        amended = amendment.applied_to(self._document.messages)
        if amended != self._document.messages:
            self._document = self._document._replace(messages=amended)
            self._amended = True

    def _note_answer(self, mark: str) -> None:
        self.cursor.turn = [*self.cursor.turn[-_ANSWERS_KEPT:], mark]

    def _keep(self, message: Message) -> None:
        self._unsaved.append(message)
        if self._document:
            self._document.messages.append(message)
        if self._large:
            self._recent().ids[message.id] = message.time
        if self._ids is not None:
            self._ids.add(message.id)
        self.state.add(message)

    # Forks

    def _inherit(self, parts: list[Message]) -> None:
        """The fork carries on the same work, unless that has been purged."""
        self.cursor.forked = True
        if not self.cursor.orphaned and not self.path.exists():
            inherited = [part for part in parts if part.kind != MessageKind.TITLE]
            self._inherited += inherited
            self.state.add_all(inherited)

    def _disinherit(self, rewound: Rewound, own: list[Message]) -> None:
        """The fork goes back to before it began. What an earlier capture inherited is lost."""
        self._inherited = rewound.applied_to(self._inherited)
        self.state = State.of(self._inherited)
        if own or self.cursor.own:
            self._note_inheritance()
            self.state.add_all(own)

    def _note_inheritance(self) -> None:
        self.state.count = 0
        self.state.started = 0.0
        self.cursor.inherited = self.state.copy()

    def _begin_own_messages(self) -> None:
        self.cursor.own = True
        if self.cursor.forked:  # what has been counted so far is the parent's
            self.cursor.memo.tools = []
            self.cursor.memo.tokens = {}
            if not self.path.exists():
                self._note_inheritance()

    # What the history file has

    def _is_stored(self, message: Message) -> bool:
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
            self._start_over()

    def _start_over(self) -> None:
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

    def _write(self, *, final: bool) -> None:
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
        header.host = header.host or self._reader_for("", {}).HOST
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
