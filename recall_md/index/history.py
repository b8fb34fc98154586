"""The index of a project's history. It holds no text, only where in the markdown each piece is."""

from __future__ import annotations

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from recall_md.index import outline
from recall_md.index.base import Among, Index, Scores
from recall_md.index.pieces import Piece, split
from recall_md.model.message import MessageKind
from recall_md.store import files, historyfile, inventory
from recall_md.store.historyfile import MESSAGE_START, SessionHeader, Stored
from recall_md.store.project import Project
from recall_md.text import clock, words
from recall_md.typed import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from typing import BinaryIO, Self

# A row number is a file's number, then the piece's place in it, so neighbours differ by one.
FILE_SHIFT = 22
PLACE_MASK = (1 << FILE_SHIFT) - 1
_LEAST_BYTES = 256 * 1024  # of a file, that a bounded step indexes however late it is
_WORTH_NARROWING = 50  # files
_FOREVER = 1e12
_PROSE = (
    *(MessageKind.USER, MessageKind.PASTE, MessageKind.TITLE, MessageKind.SUMMARY),
    *(MessageKind.ASSISTANT, MessageKind.PLAN, MessageKind.QUESTION),
    *(MessageKind.SUBAGENT, MessageKind.TEAMMATE),
)
_NAME = "history-2"
_EARLIER_NAME = "history-1"
_IN = "IN (SELECT value FROM json_each(?))"


class SessionFile(NamedTuple):
    number: int
    id: str
    path: str
    started: float
    ended: float
    header: SessionHeader


class Extent(NamedTuple):
    """What ranking needs to know of a session."""

    outline: str
    started: float
    ended: float
    attended: bool


class _Progress:
    """How much of a file's body is in the index."""

    def __init__(self, pieces: int = 0, size: int = 0, line: int = 1, checksum: int = 0) -> None:
        self.pieces = pieces
        self.size = size
        self.line = line  # the next one
        self.checksum = checksum

    def read_on(self, body: BinaryIO, end: int) -> None:
        """Take in the bytes up to `end`, from a `body` that stands where this has got to."""
        while self.size < end and (chunk := body.read(min(end - self.size, 1 << 20))):
            self.size += len(chunk)
            self.line += chunk.count(b"\n")
            self.checksum = zlib.crc32(chunk, self.checksum)

    def still_holds(self, body: BinaryIO) -> bool:
        """Whether `body` is what was indexed, with at most new messages after it."""
        now = _Progress(self.pieces)
        now.read_on(body, self.size)
        return vars(now) == vars(self) and _at_a_heading(body)


class HistoryIndex(Index):
    SCHEMA = f"""
        CREATE TABLE IF NOT EXISTS files (
            number INTEGER PRIMARY KEY AUTOINCREMENT, path, stamp, session, started, ended,
            pieces, bytes, lines, checksum, outline, attended, about
        );
        CREATE UNIQUE INDEX IF NOT EXISTS by_path ON files (path, stamp);
        CREATE INDEX IF NOT EXISTS by_end ON files (ended, started, pieces, attended, outline);
        CREATE INDEX IF NOT EXISTS by_session ON files (session);
        CREATE TABLE IF NOT EXISTS pieces (
            row INTEGER PRIMARY KEY, id, kind, time, start, length, line, detail, undone
        );
        CREATE INDEX IF NOT EXISTS by_id ON pieces (id);
        CREATE TABLE IF NOT EXISTS dropped (pieces);
        CREATE VIRTUAL TABLE IF NOT EXISTS fts
            USING fts5(text, content = '', tokenize = '{words.TOKENIZER}');
    """

    def __init__(self, project: Project, seconds: float | None = None) -> None:
        super().__init__(inventory.HISTORY_INDEXES.of(project).with_name(f"{_NAME}.db"), seconds)
        self.project = project
        self._numbered: dict[int, SessionFile] = {}  # since the last refresh
        # Picks the files that matter to a query, for when the work cannot be kept.
        self.narrow: Callable[[list[str]], list[str]] | None = None

    @classmethod
    def open(cls, project: Project) -> Self:
        """The index, up to date with the files."""
        index = cls(project)
        index.refresh()
        return index

    def sessions(
        self, since: float = 0, until: float = _FOREVER, limit: int = -1
    ) -> list[SessionFile]:
        """The sessions that overlap a period, the latest first."""
        where = "ended >= ? AND started <= ? ORDER BY ended DESC, session LIMIT ?"
        return self._sessions(where, since, until, limit)

    def last_attended(self) -> list[SessionFile]:
        """The latest session that a person sat through, however many scripts have run since."""
        return self._sessions("json_extract(about, '$.attended') ORDER BY ended DESC LIMIT 2")

    def last_attended_on(self, branch: str, limit: int) -> list[SessionFile]:
        where = "json_extract(about, '$.attended') AND json_extract(about, '$.branch') = ?"
        return self._sessions(f"{where} ORDER BY ended DESC LIMIT ?", branch, limit)

    def named(self, prefix: str) -> list[SessionFile]:
        """The sessions whose id is, or starts with, `prefix`."""
        exact = self._sessions("session = ?", prefix)
        return exact or self._sessions("session > ? AND session < ?", prefix, prefix + "\uffff")

    def numbered(self, numbers: Iterable[int]) -> dict[int, SessionFile]:
        wanted = list(numbers)
        if unread := [number for number in wanted if number not in self._numbered]:
            found = self._sessions(f"number {_IN}", unread)
            self._numbered |= {file.number: file for file in found}
        return {number: self._numbered[number] for number in wanted if number in self._numbered}

    def extents(
        self, session: str = "", since: float = 0, until: float = _FOREVER
    ) -> dict[int, Extent]:
        """The sessions that overlap a period, or just one of them, by their numbers."""
        sql = """SELECT number, outline, started, ended, attended FROM files INDEXED BY by_end
            WHERE ended >= ? AND started <= ?"""
        found = {row[0]: Extent._make(row[1:]) for row in self.rows(sql, since, until)}
        if not session:
            return found
        numbers = [file.number for file in self.named(session)]
        return {number: found[number] for number in numbers if number in found}

    def rows_of(self, sessions: dict[int, Extent]) -> Among:
        """Of one session at least."""
        first, last = min(sessions), max(sessions)
        others = set(range(first, last + 1)) - sessions.keys()
        test, numbers = ("NOT IN", others) if len(others) < len(sessions) else ("IN", set(sessions))
        condition = f"""rowid >= {_first_row(first)} AND rowid < {_first_row(last + 1)}
            AND rowid >> {FILE_SHIFT} {test} ({",".join(map(str, numbers))})"""
        pieces = sum(len(session.outline) for session in sessions.values())
        return Among(condition, min((pieces + 1) / (self.size() + 1), 1))

    def session_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM files")[0][0])

    def titled(self, match: str) -> list[int]:
        """The numbers of the sessions whose present title matches."""
        sql = f"""SELECT number FROM fts JOIN files ON number = fts.rowid >> {FILE_SHIFT}
            WHERE fts MATCH ? AND substr(outline, (fts.rowid & {PLACE_MASK}) + 1, 1) = ?"""
        return [number for (number,) in self.rows(sql, match, outline.Part.TITLE)]

    def outline_of(self, number: int) -> str:
        found = self.rows("SELECT outline FROM files WHERE number = ?", number)
        return str(found[0][0]) if found else ""

    def outlines_of(self, rows: Iterable[int]) -> dict[int, str]:
        """Those of the sessions of `rows`, by their numbers."""
        numbers = list({row >> FILE_SHIFT for row in rows})
        return dict(self.rows(f"SELECT number, outline FROM files WHERE number {_IN}", numbers))

    def best_by_session(self, scores: Scores) -> Scores:
        """The best of each session's scores, by its number."""
        best: Scores = {}
        for row, score in scores.items():
            number = row >> FILE_SHIFT
            if score > best.get(number, -1):
                best[number] = score
        return best

    def size(self) -> int:
        live = "(SELECT total(pieces) FROM files INDEXED BY by_end)"
        return int(self.rows(f"SELECT {live} + (SELECT total(pieces) FROM dropped)")[0][0])

    def pieces(self, rows: list[int]) -> list[Piece]:
        return [Piece(*row) for row in self.rows(f"SELECT * FROM pieces WHERE row {_IN}", rows)]

    def commands(self, match: str, outcome: str, limit: int) -> list[Piece]:
        """The pieces that match of commands that ended so, and still stand. The latest first."""
        sql = """SELECT pieces.* FROM fts CROSS JOIN pieces ON row = fts.rowid
            WHERE fts MATCH ? AND kind = ? AND detail = ? AND NOT undone
            ORDER BY time DESC, row DESC LIMIT ?"""
        return [Piece(*row) for row in self.rows(sql, match, MessageKind.COMMAND, outcome, limit)]

    def count_before(self, session: SessionFile, moment: float) -> int:
        """How many of a session's pieces are earlier than `moment`."""
        sql = "SELECT count(*) FROM pieces WHERE row >= ? AND row < ? AND time < ?"
        bounds = _first_row(session.number), _first_row(session.number + 1)
        return int(self.rows(sql, *bounds, int(moment))[0][0])

    def catch_up_with(self, numbers: Iterable[int]) -> bool:
        """Refresh the files of these sessions, and say whether any had changed."""
        stored = self.rows(f"SELECT path, stamp FROM files WHERE number {_IN}", list(numbers))
        changed = [path for path, stamp in stored if stamp != files.stamp(path)]
        if changed:
            self.refresh(changed)
        return bool(changed)

    def read(self, rows: list[int]) -> Iterator[tuple[Piece, SessionFile, str, int]]:
        """Each of these pieces with its session, its text, and its line in the file."""
        sessions = self.numbered({row >> FILE_SHIFT for row in rows})
        in_order = sorted(self.pieces(rows))
        for number, pieces in groupby(in_order, lambda piece: piece.row >> FILE_SHIFT):
            # The file may have been deleted since the refresh.
            with (
                suppress(OSError, KeyError),
                historyfile.opened(sessions[number].path) as (head, body),
            ):
                for piece in pieces:
                    body.seek(len(head) + piece.start)
                    text = historyfile.text_of(body.read(piece.length))
                    yield piece, sessions[number], text, head.count(b"\n") + piece.line

    def whole(self, piece: Piece) -> str:
        """The text of the message that `piece` is from."""
        sql = "SELECT row FROM pieces WHERE id >= ? AND id < ? AND row >> ? = ?"
        bounds = piece.message, piece.message + "."  # which sorts just after its "-"
        rows = self.rows(sql, *bounds, FILE_SHIFT, piece.row >> FILE_SHIFT)
        return "".join(text for _, _, text, _ in self.read([row for (row,) in rows]))

    def pieces_named(self, prefix: str) -> list[Piece]:
        sql = "SELECT * FROM pieces WHERE id >= ? AND id < ? ORDER BY id LIMIT 50"
        return [Piece(*row) for row in self.rows(sql, prefix, prefix + "\uffff")]

    def messages_of(self, session: SessionFile) -> list[str]:
        sql = "SELECT id FROM pieces WHERE row >= ? AND row < ?"
        found = self.rows(sql, _first_row(session.number), _first_row(session.number + 1))
        return [id for (id,) in found]

    def session_of(self, message: str) -> str:
        """The session that has a message; empty if none does."""
        sql = f"SELECT session FROM pieces JOIN files ON number = row >> {FILE_SHIFT} WHERE id = ?"
        found = self.rows(sql, message)
        return str(found[0][0]) if found else ""

    def sources(self) -> Iterable[str]:
        return files.walk(self.project.history)

    def texts(self, rows: list[int]) -> dict[int, str]:
        return {piece.row: text for piece, _, text, _ in self.read(rows)}

    def contents(self) -> dict[int, str]:
        sql = f"SELECT row, id || length FROM pieces WHERE kind {_IN}"
        return dict(self.rows(sql, list(_PROSE)))

    def in_order(self, changed: dict[str, str]) -> list[str]:
        paths = list(changed)
        if self.narrow and not self.on_disk and len(paths) > _WORTH_NARROWING:
            paths = self.narrow(paths)
        # Oldest first, so that row numbers follow time; but a bounded step wants the newest.
        is_bounded = self.seconds is not None
        return sorted(paths, key=lambda path: _modified(changed[path]), reverse=is_bounded)

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        """Index a file: only its new messages, if it has just been added to."""
        sql = "SELECT number, outline, pieces, bytes, lines, checksum FROM files WHERE path = ?"
        row = db.execute(sql, [path]).fetchone()
        old = _Progress(*row[2:]) if row else None
        db.execute("DELETE FROM files WHERE path = ?", [path])

        carries_on = False
        if stamp:  # without one it is not ours, though it may exist: this home may be a copy
            with suppress(OSError), historyfile.opened(path) as (head, body):
                origin = body.tell()
                if old and old.still_holds(body):
                    carries_on = True
                    number = _insert_file(db, row[0], path, stamp, head)
                    self._add_messages(db, number, body, origin, old, outline.Writer(row[1]))
                else:
                    number = _insert_file(db, None, path, stamp, head)
                    self._add_messages(db, number, body, origin, _Progress(), outline.Writer())
        if old and not carries_on:
            _drop_pieces(db, row[0], old.pieces)

    def _catch_up(self) -> None:
        self._numbered = {}
        super()._catch_up()

    def _connect(self) -> sqlite3.Connection:
        if self.on_disk and not self.path.exists():
            _retire_earlier_index(self.path.parent)
        return super()._connect()

    def _add_messages(
        self,
        db: sqlite3.Connection,
        number: int,
        body: BinaryIO,
        origin: int,
        done: _Progress,
        shape: outline.Writer,
    ) -> None:
        """Index what follows `done` in a `body` that begins at `origin` of its stream."""
        first_row = _first_row(number)
        body.seek(origin + done.size)
        for stored in self._in_time(body, origin, done):
            pieces = list(split(stored))
            shape.add(stored.message, len(pieces))
            for piece, text in pieces:
                row = first_row + done.pieces
                db.execute("INSERT INTO pieces VALUES (?,?,?,?,?,?,?,?,?)", [row, *piece[1:]])
                db.execute(
                    "INSERT INTO fts (rowid, text) VALUES (?, ?)", [row, words.prepare(text)]
                )
                done.pieces += 1

        end = body.tell() - origin
        body.seek(origin + done.size)
        done.read_on(body, end)
        sql = """UPDATE files SET pieces = ?, bytes = ?, lines = ?, checksum = ?, outline = ?
            WHERE number = ?"""
        db.execute(sql, [done.pieces, done.size, done.line, done.checksum, str(shape), number])
        if body.read(1):  # the next refresh sees a changed file, and carries on from here
            db.execute("UPDATE files SET stamp = 'unfinished' WHERE number = ?", [number])
            self.behind += 1

    def _in_time(self, body: BinaryIO, origin: int, done: _Progress) -> Iterator[Stored]:
        """The messages from here on that there is time for. `body` is left after the last."""
        started = time.monotonic()
        for stored in historyfile.parse(body, done.size, done.line):
            yield stored
            if self.seconds is None or time.monotonic() - started <= self.seconds:
                continue
            end = stored.start + len(stored.raw) + 1  # with its line break
            if end - done.size > _LEAST_BYTES and _stop_at(body, origin + end):
                return

    def _sessions(self, where: str, *parameters: object) -> list[SessionFile]:
        sql = f"SELECT number, session, path, started, ended, about FROM files WHERE {where}"
        return self.rows(sql, *parameters, decode=_as_sessions)


def _as_sessions(rows: list[Any]) -> list[SessionFile]:
    sessions = []
    for number, id, path, started, ended, frontmatter in rows:
        header = SessionHeader(json.loads(frontmatter))
        sessions.append(SessionFile(number, id, path, started, ended, header))
    return sessions


def _insert_file(
    db: sqlite3.Connection, number: int | None, path: str, stamp: str, head: bytes
) -> int:
    """Returns the file's number, which is a new one unless it is given."""
    frontmatter = historyfile.parse_header(head)
    header = SessionHeader(frontmatter)
    session = header.session or Path(path).stem
    started = clock.parse(header.started) or os.path.getmtime(path)
    ended = clock.parse(header.ended) or os.path.getmtime(path)
    values = [
        number,
        path,
        stamp,
        session,
        started,
        ended,
        header.attended,
        json.dumps(frontmatter),
    ]
    return (
        db.execute("INSERT INTO files VALUES (?,?,?,?,?,?,0,0,0,0,'',?,?)", values).lastrowid or 0
    )


def _drop_pieces(db: sqlite3.Connection, number: int, count: int) -> None:
    # FTS5 cannot delete a text that it no longer has. Its rows stay, under a number that no
    # file has, until the index is next built.
    first = _first_row(number)
    db.execute("DELETE FROM pieces WHERE row BETWEEN ? AND ?", [first, first + count])
    db.execute("INSERT INTO dropped VALUES (?)", [count])


def _retire_earlier_index(folder: Path) -> None:
    """Its vectors are kept by content, so they still serve."""
    for path in list(folder.glob(f"{_EARLIER_NAME}[.-]*")):
        with suppress(OSError):
            if "-vectors-" in path.name:
                path.replace(path.with_name(path.name.replace(_EARLIER_NAME, _NAME)))
            else:
                files.destroy(path)


def _first_row(number: int) -> int:
    return number << FILE_SHIFT


def _modified(stamp: str) -> int:
    """The time in a stamp of `files.stamp`; 0 for a file that is gone."""
    return int(stamp.split(":")[1]) if stamp else 0


def _stop_at(body: BinaryIO, position: int) -> bool:
    """Move `body` back to `position`, if a later step could carry on from there."""
    ahead = body.tell()
    body.seek(position)
    can_stop = _at_a_heading(body)
    body.seek(position if can_stop else ahead)
    return can_stop


def _at_a_heading(body: BinaryIO) -> bool:
    """Whether what follows is new messages, rather than more of the last one."""
    return body.read(len(MESSAGE_START)) in (b"", MESSAGE_START)
