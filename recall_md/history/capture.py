"""Capture: a transcript's new bytes become messages at the end of the session's history file."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.history import authors, cursor, skim, transcript
from recall_md.history.amendments import Amendment, NoAnswer, Rewound, mark_of
from recall_md.history.cursor import Cursor
from recall_md.history.forks import Ancestry, Elsewhere
from recall_md.history.reader import Reader, ReaderFor, clean
from recall_md.history.state import State
from recall_md.history.transcript import STRANGE
from recall_md.history.writer import Writer
from recall_md.model.message import EARLY, Message, MessageKind
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import ids
from recall_md.text.prose import ERASED

STEP_BYTES = 2 * 1024 * 1024
_API_ERROR = "API Error"
_ANSWERS_KEPT = 3
# Looking up an enum's member is slow, and these are needed for every message.
_USER = MessageKind.USER
_ASSISTANT = MessageKind.ASSISTANT
_ONCE_PASSED_OVER = (
    MessageKind.PLAN,
    MessageKind.QUESTION,
    MessageKind.TEAMMATE,
    MessageKind.TITLE,
)


def purged(project: Project) -> set[str]:
    """The sessions and messages that were erased for good, and must not be read in again."""
    return set(files.read(inventory.PURGED_IDS.of(project)).split())


def state_of(project: Project, session: str, path: Path | None = None) -> State:
    """A session's state, from its cursor if that still fits its history file."""
    path = path or project.history_of(session)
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
        captured = Capture(project, session, elsewhere, reader_for)
        yield captured
    if captured.writer.undone:
        from recall_md.history import quotes

        quotes.withdraw(project, session, captured.writer.undone)


class Capture:
    def __init__(
        self,
        project: Project,
        session: str,
        elsewhere: Elsewhere,
        reader_for: ReaderFor,
    ) -> None:
        self.writer = Writer(project, project.history_of(session), reader_for("", {}).HOST)
        self.faults: list[str] = []
        self.unreadable = 0  # lines that are not JSON, as a crash of the host leaves

        self._ancestry = Ancestry(project, elsewhere, reader_for)
        self._reader_for = reader_for
        self._inherited: list[Message] = []
        self._has_read = False

    @property
    def cursor(self) -> Cursor:
        return self.writer.cursor

    def read(self, source: Path, seconds: float = 0, *, retry: bool = False) -> bool:
        """Read a step, then more for up to `seconds`. Returns whether the end was reached.

        With `retry`, a transcript that could be read only in part is read from its start.
        """
        deadline = time.monotonic() + seconds
        if retry and self.cursor.faulty:
            self.writer.start_over()
        while True:
            with transcript.opened(source, self.cursor.place) as lines:
                if lines.replaced:
                    self.writer.start_over()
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
        id = ids.derive(self.writer.session, self.writer.state.last_id, text, length=10)
        self.writer.add(Message(id, _ASSISTANT, time.time(), text, EARLY + mark))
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
        writer = self.writer
        writer.save(final=final, live=live)
        if not live and self._has_read and ERASED in files.read(writer.path):
            # The reader may remember what was purged, as the name of a branch or of a task.
            files.remove(cursor.path_of(writer.project, writer.session))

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
            if not self.writer.has(message) and self._ancestry.has(message, self.cursor):
                self._inherit(parts)
                return
            self._begin_own_messages()

        mark = ""
        if whole.kind == _USER:
            self.cursor.turn = []
        elif whole.kind == _ASSISTANT:
            mark = mark_of(message.text)
            self._note_answer(mark)

        if self.writer.has(message):
            return
        if mark in self.cursor.early:  # `answer` has stored it, under another id
            self.cursor.early.remove(mark)
        elif not self._is_left_to_import(message):
            for part in parts:
                self.writer.add(part)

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

        if self.cursor.forked and isinstance(amendment, Rewound):
            own = self.writer.document().messages
            if all(message.id != amendment.prompts[0] for message in own):
                self._disinherit(amendment, own)
        self.writer.amend(amendment)

    def _note_answer(self, mark: str) -> None:
        self.cursor.turn = [*self.cursor.turn[-_ANSWERS_KEPT:], mark]

    # Forks

    def _inherit(self, parts: list[Message]) -> None:
        """The fork carries on the same work, unless that has been purged."""
        self.cursor.forked = True
        if not self.cursor.orphaned and not self.writer.path.exists():
            inherited = [part for part in parts if part.kind != MessageKind.TITLE]
            self._inherited += inherited
            self.writer.state.add_all(inherited)

    def _disinherit(self, rewound: Rewound, own: list[Message]) -> None:
        """The fork goes back to before it began. What an earlier capture inherited is lost."""
        self._inherited = rewound.applied_to(self._inherited)
        self.writer.state = State.of(self._inherited)
        if own or self.cursor.own:
            self._note_inheritance()
            self.writer.state.add_all(own)

    def _note_inheritance(self) -> None:
        self.writer.state.count = 0
        self.writer.state.started = 0.0
        self.cursor.inherited = self.writer.state.copy()

    def _begin_own_messages(self) -> None:
        self.cursor.own = True
        if self.cursor.forked:  # what has been counted so far is the parent's
            self.cursor.memo.tools = []
            self.cursor.memo.tokens = {}
            if not self.writer.path.exists():
                self._note_inheritance()
