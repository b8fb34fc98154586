"""Capture: a transcript's new bytes become messages at the end of the session's history file.

A cursor in the cache says how far we have read. It only saves time: message ids come from the
transcript, so reading anything twice adds nothing.
"""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from recall_md.history import skim, transcript
from recall_md.history.reader import Reader, ReaderFor, clean
from recall_md.history.state import State
from recall_md.model.message import Message
from recall_md.store import files, historyfile, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock, ids

STEP_BYTES = 2 * 1024 * 1024
# Up to this size a history file is written anew each time; beyond it, it is added to in place.
_REWRITE_BYTES = 256 * 1024
_EARLY = "at stop "
_RECENT = 200  # how many ids the cursor of a large file holds


def history_path(project: Project, session: str) -> Path:
    return project.history / f"{session}.md"


def cursor_path(project: Project, session: str) -> Path:
    return inventory.CURSORS.of(project) / f"{session}.json"


def purged(project: Project) -> set[str]:
    """The sessions and messages that were erased for good, and must not be read in again."""
    return set(files.read(inventory.PURGED_IDS.of(project)).split())


def state_of(project: Project, session: str, path: Path | None = None) -> State:
    """A session's state, from its cursor if that still fits its history file."""
    path = path or history_path(project, session)
    cursor = files.load(cursor_path(project, session))
    if "state" in cursor and cursor["stamp"] == files.stamp(path):
        return State(cursor["state"])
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
        self.reader_for = reader_for
        self.project, self.session, self.elsewhere = project, session, elsewhere
        self.path = history_path(project, session)
        self.cursor = files.load(cursor_path(project, session))
        self.added: list[str] = []  # the ids of the messages saved
        self.faults: list[str] = []
        self.unreadable = 0  # lines that are not JSON, as a crash of the host leaves
        self._new: list[Message] = []
        if self.cursor.get("stamp") != files.stamp(self.path):
            self._resynchronise()
        self._large = self.path.exists() and self.path.stat().st_size > _REWRITE_BYTES

    @cached_property
    def state(self) -> State:
        return State(self.cursor["state"]) if "state" in self.cursor else skim.state(self.path)

    def read(self, source: Path, seconds: float = 0, *, retry: bool = False) -> bool:
        """Read a step, then more for up to `seconds`. Returns whether the end was reached."""
        deadline = time.monotonic() + seconds
        if retry and self.cursor.pop("faulty", False):
            self._start_over()
        while True:
            with transcript.opened(source, self.cursor.get("place", {})) as lines:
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
        if text and not {mark, _mark(text.rpartition("\n\n")[2])} & set(
            self.cursor.get("turn", [])
        ):
            id = ids.derive(self.session, self.state.last_id, text, length=10)
            self._keep(Message(id, "assistant", time.time(), text, _EARLY + mark))
            self._note_turn("assistant", mark)
            self.cursor["early"] = [*self.cursor.get("early", []), mark]

    def save(self, *, final: bool = False, live: bool = True) -> None:
        """Write what was read. With `final`, even a large file's frontmatter is made current.

        The state is kept in the cursor only for a `live` or large session. It is most of a
        cursor's size.
        """
        size = self.path.stat().st_size if self.path.exists() else 0
        text = "".join(map(historyfile.render, self._new)).encode()
        if text or size:
            head = historyfile.render_header(self._about()).encode()
            changed = ids.derive(head) != self.cursor.get("head")
            if (text or changed) and (size < _REWRITE_BYTES or (final and changed)):
                self._rewrite(head, text)
            elif text:
                self._save_cursor(self._saved | {"torn_after": size, "stamp": "?"})
                files.append(self.path, text.decode())
        self.added, self._new = self.added + [message.id for message in self._new], []
        self.cursor.pop("state", None)
        self._trim_recent()
        kept = {"state": vars(self.state)} if live or size + len(text) > _REWRITE_BYTES else {}
        self._save_cursor(self.cursor | kept | {"stamp": files.stamp(self.path)})

    def _step(self, lines: transcript.Transcript, source: Path) -> None:
        reader: Reader | None = None
        strange = 0
        for record in lines.records(STEP_BYTES):
            if reader is None:
                kind = self.reader_for(self.cursor.get("host", ""), record)
                self.cursor["host"] = kind.HOST
                reader = kind(self.cursor.setdefault("memo", {}))
            try:
                found = list(reader.read(record))
            except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
                strange += 1
                continue
            for message in found:
                self._consider(
                    message if message.time else message._replace(time=source.stat().st_mtime),
                    reader,
                )
        self.cursor |= {"place": lines.place(), "transcript": str(source)}
        self.unreadable += lines.unreadable
        if lines.too_long:
            self.faults.append(f"{source}: skipped a line over the limit of 64 MB")
        if strange:
            self.cursor["faulty"] = True
            self.faults.append(
                f"{source}: {strange} record(s) have a shape that recall does not know"
            )

    def _consider(self, message: Message, reader: Reader) -> None:
        if not self.cursor.get("own") and self._is_copied(message, reader):
            return
        mark = _mark(message.text) if message.kind == "assistant" else ""
        self._note_turn(message.kind, mark)
        if self._is_known(message):
            return
        if mark in self.cursor.get("early", []):
            self.cursor["early"].remove(mark)
        else:
            self._keep(message)

    def _is_copied(self, message: Message, reader: Reader) -> bool:
        """A fork starts with its parent's messages, and is its own from its first new prompt."""
        opens_a_turn = message.kind in ("user", "summary")
        if self._is_known(message) or not (
            self.elsewhere(message.id) or (self.cursor.get("forked") and not opens_a_turn)
        ):
            if self.cursor.get("forked"):
                reader.about |= {"tools": [], "tokens": {}}
                self.state.count, self.state.started = 0, 0.0
            self.cursor["own"] = True
            return False
        self.cursor["forked"] = True
        if message.id not in self._purged and not self.path.exists():
            self.state.add(message)  # the fork carries on the same work
        return True

    def _is_known(self, message: Message) -> bool:
        # Reading all ids of a large file is slow, and a new message needs only the recent ones.
        if self._large and message.time > self._recent["after"]:
            return message.id in self._recent["ids"]
        return message.id in self._ids

    @property
    def _recent(self) -> Json:
        """The `ids`, with their times, of all stored messages that are later than `after`."""
        if "recent" not in self.cursor:  # the file's times are in whole seconds
            self.cursor["recent"] = {"after": self.state.ended + 1, "ids": {}}
        recent: Json = self.cursor["recent"]
        return recent

    def _trim_recent(self) -> None:
        recent = self.cursor.get("recent", {"ids": {}})
        for id in sorted(recent["ids"], key=recent["ids"].get)[:-_RECENT]:
            recent["after"] = max(recent["after"], recent["ids"].pop(id))

    def _keep(self, message: Message) -> None:
        self._new.append(message)
        if self._large:
            self._recent["ids"][message.id] = message.time
        if "_ids" in vars(self):
            self._ids.add(message.id)
        self.state.add(message)

    def _note_turn(self, kind: str, mark: str) -> None:
        """Keep the marks of this turn's last answers, by which `answer` knows them."""
        if kind == "user":
            self.cursor["turn"] = []
        elif mark:
            self.cursor["turn"] = [*self.cursor.get("turn", [])[-3:], mark]

    @cached_property
    def _ids(self) -> set[str]:
        found = {id.decode() for _, _, id in skim.headings(self.path)}
        found.update(message.id for message in self._new)
        return found

    @cached_property
    def _purged(self) -> set[str]:
        return purged(self.project)

    @property
    def _saved(self) -> Json:
        return files.load(cursor_path(self.project, self.session))

    def _save_cursor(self, cursor: Json) -> None:
        files.save(cursor_path(self.project, self.session), cursor)

    def _resynchronise(self) -> None:
        """The history file is not as we left it: edited, deleted, or written without the cursor."""
        if not self.path.exists():
            self.cursor = {}
            return
        if size := self.cursor.pop("torn_after", 0):  # we were killed while adding to it
            _cut_at_a_heading(self.path, size)
            self._save_cursor(self.cursor)  # `size` means nothing once the file is written again
        self.cursor.pop("state", None)
        self.cursor.pop("recent", None)
        self.cursor |= {"stamp": files.stamp(self.path), "head": ""}
        if "place" not in self.cursor:
            self._start_over()

    def _start_over(self) -> None:
        """Read the transcript from its start, keeping what the history already has."""
        details = (d.decode(errors="replace") for _, d, _ in skim.headings(self.path) if d)
        early = [detail.removeprefix(_EARLY) for detail in details if detail.startswith(_EARLY)]
        before = historyfile.about(self.path) if self.path.exists() else {}
        self.cursor = {"stamp": files.stamp(self.path), "early": early, "before": before}

    def _about(self) -> Json:
        before, read = self.cursor.get("before", {}), self.cursor.get("memo", {}).get("about", {})
        tokens = dict(before.get("tokens", {}))
        for model, counts in read.get("tokens", {}).items():
            old = historyfile.token_counts(tokens.get(model))
            tokens[model] = {kind: max(count, old.get(kind, 0)) for kind, count in counts.items()}
        return {
            "session": self.session,
            "host": self.cursor.get("host") or before.get("host", "claude"),
            "started": clock.iso(self.state.started),
            "ended": clock.iso(self.state.ended),
            "branch": clean(read.get("branch") or before.get("branch", "")),
            "cwd": clean(read.get("cwd") or before.get("cwd", "")),
            "attended": self.cursor.get(
                "attended", read.get("attended", before.get("attended", True))
            ),
            "forked": self.cursor.get("forked", before.get("forked", False)),
            "messages": self.state.count,
            "tools": list(dict.fromkeys(map(str, before.get("tools", []) + read.get("tools", [])))),
            "files": sorted(self.state.files()),
            "models": list(tokens),
            "tokens": tokens,
            "tags": self.state.tags(),
            "transcript": self.cursor.get("transcript") or before.get("transcript", ""),
        }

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
        self.cursor["head"] = ids.derive(head)


def _cut_at_a_heading(path: Path, size: int) -> None:
    """Take back an unfinished addition, unless an edit has since moved the place where it began."""
    with open(path, "r+b") as file:
        file.seek(size)
        if (start := file.read(4)) and b"\n## ".startswith(start):
            file.truncate(size)


def _mark(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
