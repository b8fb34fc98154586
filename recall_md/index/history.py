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
from typing import Any, BinaryIO, NamedTuple, Self

from recall_md.index.base import Index, Scores
from recall_md.model.entry import Tier
from recall_md.model.hit import Hit
from recall_md.store import files, historyfile, inventory
from recall_md.store.files import Json
from recall_md.store.historyfile import Stored
from recall_md.store.project import Project
from recall_md.text import clock, words

# A row number is a file's number, then the piece's place in it, so neighbours differ by one.
FILE_SHIFT = 22
PIECE_BYTES = 1500
_LEAST_BYTES = 256 * 1024  # of a file, that a bounded step indexes however late it is
_IN = "IN (SELECT value FROM json_each(?))"


class SessionFile(NamedTuple):
    number: int
    id: str
    path: str
    started: float
    ended: float
    about: Json


class Piece(NamedTuple):
    """A message, or part of a long one."""

    row: int
    id: str  # the message's, with `-2` and so on for later pieces
    kind: str
    time: float
    start: int
    length: int
    line: int

    def as_hit(self, text: str, path: str, line: int, session: str) -> Hit:
        text = text.strip("\n")
        return Hit(self.id, Tier.HISTORY, text, path, line, self.time, self.kind, session=session)


class Extent(NamedTuple):
    """The size and the period of a session."""

    pieces: int
    started: float
    ended: float


class HistoryIndex(Index):
    SCHEMA = f"""
        CREATE TABLE IF NOT EXISTS files (
            number INTEGER PRIMARY KEY AUTOINCREMENT, path, stamp, session, started, ended,
            pieces, bytes, lines, checksum, about
        );
        CREATE UNIQUE INDEX IF NOT EXISTS by_path ON files (path, stamp);
        CREATE INDEX IF NOT EXISTS by_end ON files (ended, started, pieces);
        CREATE INDEX IF NOT EXISTS by_session ON files (session);
        CREATE TABLE IF NOT EXISTS pieces (
            row INTEGER PRIMARY KEY, id, kind, time, start, length, line
        );
        CREATE INDEX IF NOT EXISTS by_id ON pieces (id);
        CREATE TABLE IF NOT EXISTS dropped (pieces);
        CREATE VIRTUAL TABLE IF NOT EXISTS fts
            USING fts5(text, content = '', tokenize = '{words.TOKENIZER}');
    """

    def __init__(self, project: Project, seconds: float | None = None) -> None:
        super().__init__(inventory.HISTORY_INDEXES.of(project).with_name("history-1.db"), seconds)
        self.project = project
        # Picks the files that matter to a query, for when the work cannot be kept.
        self.narrow: Callable[[list[str]], list[str]] | None = None

    @classmethod
    def open(cls, project: Project) -> Self:
        """The index, up to date with the files."""
        index = cls(project)
        index.refresh()
        return index

    def sessions(self, since: float = 0, until: float = 1e12, limit: int = -1) -> list[SessionFile]:
        """The sessions that overlap a period, the latest first."""
        where = "ended >= ? AND started <= ? ORDER BY ended DESC, session LIMIT ?"
        return self._sessions(where, since, until, limit)

    def last_attended(self) -> list[SessionFile]:
        """The latest session that a person sat through, however many scripts have run since."""
        return self._sessions("json_extract(about, '$.attended') ORDER BY ended DESC LIMIT 2")

    def named(self, prefix: str) -> list[SessionFile]:
        """The sessions whose id is, or starts with, `prefix`."""
        exact = self._sessions("session = ?", prefix)
        return exact or self._sessions("session > ? AND session < ?", prefix, prefix + "\uffff")

    def numbered(self, numbers: Iterable[int]) -> dict[int, SessionFile]:
        return {s.number: s for s in self._sessions(f"number {_IN}", list(numbers))}

    def extents(
        self, session: str = "", since: float = 0, until: float = 1e12
    ) -> dict[int, Extent]:
        """The sessions that overlap a period, or just one of them, by their numbers."""
        sql = """SELECT number, pieces, started, ended FROM files INDEXED BY by_end
            WHERE ended >= ? AND started <= ?"""
        found = {row[0]: Extent._make(row[1:]) for row in self.rows(sql, since, until)}
        if not session:
            return found
        return {f.number: found[f.number] for f in self.named(session) if f.number in found}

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

    def read(self, rows: list[int]) -> Iterator[tuple[Piece, SessionFile, str, int]]:
        """Each of these pieces with its session, its text, and its line in the file."""
        sessions = self.numbered({row >> FILE_SHIFT for row in rows})
        for number, pieces in groupby(sorted(self.pieces(rows)), lambda p: p.row >> FILE_SHIFT):
            # The file may have been deleted since the refresh.
            with (
                suppress(OSError, KeyError),
                historyfile.opened(sessions[number].path) as (head, body),
            ):
                for piece in pieces:
                    body.seek(len(head) + piece.start)
                    text = historyfile.text_of(body.read(piece.length))
                    yield piece, sessions[number], text, head.count(b"\n") + piece.line

    def pieces_named(self, prefix: str) -> list[Piece]:
        sql = "SELECT * FROM pieces WHERE id >= ? AND id < ? ORDER BY id LIMIT 50"
        return [Piece(*row) for row in self.rows(sql, prefix, prefix + "\uffff")]

    def messages_of(self, session: SessionFile) -> list[str]:
        first = session.number << FILE_SHIFT
        found = self.rows(
            "SELECT id FROM pieces WHERE row >= ? AND row < ?", first, first + (1 << FILE_SHIFT)
        )
        return [id for (id,) in found]

    def session_of(self, message: str) -> str:
        """The session that has a message; empty if none does."""
        sql = f"SELECT session FROM pieces JOIN files ON number = row >> {FILE_SHIFT} WHERE id = ?"
        return next((session for (session,) in self.rows(sql, message)), "")

    def sources(self) -> Iterable[str]:
        return files.walk(self.project.history)

    def texts(self, rows: list[int]) -> dict[int, str]:
        return {piece.row: text for piece, _, text, _ in self.read(rows)}

    def contents(self) -> dict[int, str]:
        prose = "kind IN ('user', 'assistant', 'summary', 'subagent')"
        return dict(self.rows(f"SELECT row, id || length FROM pieces WHERE {prose}"))

    def in_order(self, changed: dict[str, str]) -> list[str]:
        paths = list(changed)
        if self.narrow and not self.on_disk and len(paths) > 50:
            paths = self.narrow(paths)
        # Oldest first, so that row numbers follow time; but a bounded step wants the newest.
        modified = {path: int((changed[path] or "0:0").split(":")[1]) for path in paths}
        return sorted(paths, key=modified.__getitem__, reverse=self.seconds is not None)

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        sql = "SELECT number, pieces, bytes, lines, checksum FROM files WHERE path = ?"
        old = db.execute(sql, [path]).fetchone()
        db.execute("DELETE FROM files WHERE path = ?", [path])
        kept = False
        # Without a stamp it is not ours, though it may exist: this home may be a copy.
        with suppress(OSError), historyfile.opened(path if stamp else "") as (head, body):
            origin = body.tell()
            kept = bool(old) and _sum_up(body, old[2]) == old[2:] and _at_a_heading(body)
            number, count, size, lines, checksum = old if kept else (None, 0, 0, 1, 0)
            about = historyfile.parse_header(head)
            session = about.get("session") or Path(path).stem
            times = [
                clock.parse(about.get(key)) or os.path.getmtime(path)
                for key in ("started", "ended")
            ]
            values = [number, path, stamp, session, *times, json.dumps(about)]
            inserted = db.execute("INSERT INTO files VALUES (?,?,?,?,?,?,0,0,0,0,?)", values)
            number = inserted.lastrowid or 0
            body.seek(origin + size)
            for stored in self._in_time(body, size, lines):
                for piece, text in split(stored):
                    row = (number << FILE_SHIFT) + count
                    db.execute("INSERT INTO pieces VALUES (?,?,?,?,?,?,?)", [row, *piece[1:]])
                    db.execute(
                        "INSERT INTO fts (rowid, text) VALUES (?, ?)", [row, words.prepare(text)]
                    )
                    count += 1
            end = body.tell() - origin
            body.seek(origin + size)
            sql = "UPDATE files SET pieces = ?, bytes = ?, lines = ?, checksum = ? WHERE number = ?"
            db.execute(sql, [count, *_sum_up(body, end - size, size, lines, checksum), number])
            if body.read(1):  # the next refresh sees a changed file, and carries on from here
                db.execute("UPDATE files SET stamp = 'unfinished' WHERE number = ?", [number])
                self.behind += 1
        if old and not kept:
            # FTS5 cannot delete a text that it no longer has. Its rows stay, under a number
            # that no file has, until the index is next built.
            first = old[0] << FILE_SHIFT
            db.execute("DELETE FROM pieces WHERE row BETWEEN ? AND ?", [first, first + old[1]])
            db.execute("INSERT INTO dropped VALUES (?)", [old[1]])

    def _in_time(self, body: BinaryIO, size: int, lines: int) -> Iterator[Stored]:
        """The messages from here on that there is time for. `body` is left after the last."""
        origin, started = body.tell() - size, time.monotonic()
        for stored in historyfile.parse(body, size, lines):
            yield stored
            end = stored.start + len(stored.raw) + 1
            late = self.seconds is not None and time.monotonic() - started > self.seconds
            if late and end - size > _LEAST_BYTES:
                ahead = body.tell()
                body.seek(origin + end)
                can_stop = _at_a_heading(body)
                body.seek(origin + end if can_stop else ahead)
                if can_stop:
                    return

    def _sessions(self, where: str, *parameters: object) -> list[SessionFile]:
        sql = f"SELECT number, session, path, started, ended, about FROM files WHERE {where}"
        return self.rows(sql, *parameters, decode=_as_sessions)


def _as_sessions(found: list[Any]) -> list[SessionFile]:
    return [SessionFile._make([*row[:5], json.loads(row[5])]) for row in found]


def split(stored: Stored) -> Iterator[tuple[Piece, str]]:
    """A message in pieces that are short enough to be a hit, cut between lines or words."""
    message, raw, start, line, count = stored.message, stored.raw, 0, stored.line, 1
    while start < len(raw):
        end = len(raw)
        if end - start > PIECE_BYTES * 1.3:
            low, high = start + PIECE_BYTES // 2, start + PIECE_BYTES
            cuts = (raw.rfind(gap, low, high) + 1 for gap in (b"\n\n", b"\n", b" "))
            end = next((cut for cut in cuts if cut), high)
            while 0x80 <= raw[end] < 0xC0 and end > low:  # not inside a character
                end -= 1
        id = message.id if count == 1 else f"{message.id}-{count}"
        piece = Piece(
            0, id, message.kind, int(message.time), stored.start + start, end - start, line
        )
        yield (
            piece,
            message.text if end - start == len(raw) else historyfile.text_of(raw[start:end]),
        )
        start, line, count = end, line + raw.count(b"\n", start, end), count + 1


def _sum_up(
    body: BinaryIO, length: int, size: int = 0, lines: int = 1, checksum: int = 0
) -> tuple[int, int, int]:
    """Add the next `length` bytes to a count of bytes and lines, and to a checksum."""
    while length > 0 and (chunk := body.read(min(length, 1 << 20))):
        length, size = length - len(chunk), size + len(chunk)
        lines, checksum = lines + chunk.count(b"\n"), zlib.crc32(chunk, checksum)
    return size, lines, checksum


def _at_a_heading(body: BinaryIO) -> bool:
    """Whether what follows is new messages, rather than more of the last one."""
    return body.read(4) in (b"", b"\n## ")
