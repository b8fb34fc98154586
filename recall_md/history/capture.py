"""Capture: a transcript's new bytes become messages at the end of the session's history file."""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from recall_md.history import cursor, skim, transcript
from recall_md.history.cursor import Cursor, Recent
from recall_md.history.reader import Reader, ReaderFor, clean
from recall_md.history.state import State
from recall_md.model.message import Message, MessageKind
from recall_md.store import files, historyfile, inventory
from recall_md.store.files import Json
from recall_md.store.historyfile import SessionHeader
from recall_md.store.project import Project
from recall_md.text import clock, ids

STEP_BYTES = 2 * 1024 * 1024
# Up to this size a history file is written anew each time; beyond it, it is added to in place.
_REWRITE_BYTES = 256 * 1024
# The detail of an answer that came from a hook, not from the transcript. Its mark follows.
_EARLY = "at stop "
_ANSWERS_KEPT = 3
_FITS_NO_FILE = "?"  # as a stamp
# What a reader raises on a record of a shape that it does not know.
_STRANGE = (AttributeError, KeyError, OverflowError, TypeError, ValueError)
# Looking up an enum's member is slow, and these are needed for every message.
_USER = MessageKind.USER
_ASSISTANT = MessageKind.ASSISTANT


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
    project: Project, session: str, elsewhere: Callable[[str], bool], reader_for: ReaderFor
) -> Iterator[Capture]:
    """Hold a session's history. `elsewhere` says whether another session has a message."""
    with files.locked(project.history):
        yield Capture(project, session, elsewhere, reader_for)


class Capture:
    def __init__(
        self,
        project: Project,
        session: str,
        elsewhere: Callable[[str], bool],
        reader_for: ReaderFor,
    ) -> None:
        self.project = project
        self.session = session
        self.path = history_path(project, session)
        self.cursor = cursor.load(project, session)
        self.added: list[str] = []  # the ids of the messages saved
        self.faults: list[str] = []
        self.unreadable = 0  # lines that are not JSON, as a crash of the host leaves

        self._elsewhere = elsewhere
        self._reader_for = reader_for
        self._unsaved: list[Message] = []
        self._ids: set[str] | None = None  # of all messages, once they have been needed
        if self.cursor.stamp != files.stamp(self.path):
            self._resynchronise()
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
        mark = _mark(text)
        last_paragraph = text.rpartition("\n\n")[2]  # it may have been a message of its own
        if not text or mark in self.cursor.turn or _mark(last_paragraph) in self.cursor.turn:
            return
        id = ids.derive(self.session, self.state.last_id, text, length=10)
        self._keep(Message(id, _ASSISTANT, time.time(), text, _EARLY + mark))
        self._note_answer(mark)
        self.cursor.early.append(mark)

    def misread(self, fault: str) -> None:
        """Report a fault that a later release may not have, so that `import` tries again."""
        self.cursor.faulty = True
        self.faults.append(fault)

    def save(self, *, final: bool = False, live: bool = True) -> None:
        """Write what was read. With `final`, even a large file's frontmatter is made current.

        The state is kept in the cursor only for a `live` or large session. It is most of a
        cursor's size.
        """
        size = self._size()
        text = "".join(map(historyfile.render, self._unsaved)).encode()
        if text or size:
            self._write(text, size, final=final)
        self.added += [message.id for message in self._unsaved]
        self._unsaved = []
        self._save_cursor(with_state=live or size + len(text) > _REWRITE_BYTES)

    # Reading

    def _step(self, lines: transcript.Transcript, source: Path) -> None:
        reader: Reader | None = None
        strange = 0
        for record in lines.records(STEP_BYTES):
            if reader is None:
                reader = self._begin_reading(record)
            try:
                messages = list(reader.read(record))
            except _STRANGE:
                strange += 1
                continue
            for message in messages:
                if not message.time:
                    message = message._replace(time=source.stat().st_mtime)
                self._consider(message)

        if reader:
            reader.pause()
        self.cursor.place = lines.place()
        self.cursor.transcript = str(source)
        self.unreadable += lines.unreadable
        if lines.too_long:
            self.faults.append(f"{source}: skipped a line over the limit of 64 MB")
        if strange:
            self.misread(f"{source}: {strange} record(s) have a shape that recall does not know")

    def _begin_reading(self, first_record: Json) -> Reader:
        reader_class = self._reader_for(self.cursor.host, first_record)
        self.cursor.host = reader_class.HOST
        return reader_class(self.cursor.memo)

    def _consider(self, message: Message) -> None:
        if not self.cursor.own:
            if self._is_inherited(message):
                self._inherit(message)
                return
            self._begin_own_messages()

        mark = ""
        if message.kind == _USER:
            self.cursor.turn = []
        elif message.kind == _ASSISTANT:
            mark = _mark(message.text)
            self._note_answer(mark)

        if self._is_stored(message):
            return
        if mark in self.cursor.early:  # `answer` has stored it, under another id
            self.cursor.early.remove(mark)
        else:
            self._keep(message)

    def _note_answer(self, mark: str) -> None:
        self.cursor.turn = [*self.cursor.turn[-_ANSWERS_KEPT:], mark]

    def _keep(self, message: Message) -> None:
        self._unsaved.append(message)
        if self._large:
            self._recent().ids[message.id] = message.time
        if self._ids is not None:
            self._ids.add(message.id)
        self.state.add(message)

    # Forks

    def _is_inherited(self, message: Message) -> bool:
        """A fork starts with its parent's messages, and is its own from its first new prompt."""
        if self._is_stored(message):
            return False
        if self._elsewhere(message.id):
            return True
        opens_a_turn = message.kind in (MessageKind.USER, MessageKind.SUMMARY)
        return self.cursor.forked and not opens_a_turn

    def _inherit(self, message: Message) -> None:
        self.cursor.forked = True
        if message.id not in self._purged and not self.path.exists():
            self.state.add(message)  # the fork carries on the same work

    def _begin_own_messages(self) -> None:
        self.cursor.own = True
        if self.cursor.forked:  # what has been counted so far is the parent's
            self.cursor.memo.tools = []
            self.cursor.memo.tokens = {}
            self.state.count = 0
            self.state.started = 0.0

    @cached_property
    def _purged(self) -> set[str]:
        return purged(self.project)

    # What the history file has

    def _is_stored(self, message: Message) -> bool:
        # Reading all ids of a large file is slow, and a new message needs only the recent ones.
        if self._large and message.time > self._recent().after:
            return message.id in self._recent().ids
        if self._ids is None:
            self._ids = skim.ids(self.path)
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
            if detail.startswith(_EARLY):
                fresh.early.append(detail.removeprefix(_EARLY))
        if self.path.exists():
            fresh.before = historyfile.frontmatter(self.path)
        self.cursor = fresh

    # Writing

    def _write(self, text: bytes, size: int, *, final: bool) -> None:
        head = self._header().render().encode()
        head_changed = ids.derive(head) != self.cursor.head
        if size < _REWRITE_BYTES:
            if text or head_changed:
                self._rewrite(head, text)
        elif final and head_changed:
            self._rewrite(head, text)
        elif text:
            self._append(text, size)

    def _header(self) -> SessionHeader:
        """What the file said before we started over, brought up to date with what we have read."""
        header = SessionHeader(self.cursor.before)
        memo, state = self.cursor.memo, self.state
        header.session = self.session
        header.host = self.cursor.host or header.host or self._reader_for("", {}).HOST
        header.transcript = self.cursor.transcript or header.transcript
        header.branch = clean(memo.branch or header.branch)
        header.cwd = clean(memo.cwd or header.cwd)
        if self.cursor.attended is not None:
            header.attended = self.cursor.attended
        elif memo.attended is not None:
            header.attended = memo.attended
        header.forked = self.cursor.forked or header.forked

        header.started = clock.iso(state.started)
        header.ended = clock.iso(state.ended)
        header.messages = state.count
        header.files = sorted(state.files())
        header.tags = state.tags()

        header.tools = list(dict.fromkeys(map(str, header.tools + memo.tools)))
        tokens = dict(header.tokens)
        for model, counts in memo.tokens.items():
            old = header.tokens_of(model)  # a transcript that was replaced may count fewer
            tokens[model] = {kind: max(count, old.get(kind, 0)) for kind, count in counts.items()}
        header.tokens = tokens
        header.models = list(tokens)
        return header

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
        cursor.save(self.project, self.session, self.cursor)


def _cut_at_a_heading(path: Path, size: int) -> None:
    """Take back an unfinished addition, unless an edit has since moved the place where it began."""
    with open(path, "r+b") as file:
        file.seek(size)
        added = file.read(len(historyfile.MESSAGE_START))
        if added and historyfile.MESSAGE_START.startswith(added):
            file.truncate(size)


def _mark(text: str) -> str:
    """What an answer is known by, whether it comes from a hook or from the transcript."""
    return f"{zlib.crc32(text.encode()):08x}"
