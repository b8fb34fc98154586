"""What both indexes share: a SQLite file that follows the markdown, and is never depended on.

A damaged file is deleted and built again. A locked or read-only one is copied into memory, as far
as it can be read, and brought up to date there.
"""

from __future__ import annotations

import json
import math
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files
from recall_md.typed import Any, NamedTuple

Scores = dict[int, float]  # by row

_BUSY_SECONDS = 0.25
_COMMIT_SECONDS = 1.0
# Values of SQLite's user_version, which is 0 in a new file.
_CREATED = 1  # it has its tables
_COMPLETE = 2  # some refresh has looked at every file
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")

# These follow from the way that FTS5 computes BM25.
_LEAST_RARITY = 1e-6  # its weight for a word that half of the texts have, or more
_MAX_STRENGTH = 2.2  # k1 + 1, which a word approaches as it is repeated


class Among(NamedTuple):
    """Some of the rows."""

    condition: str  # on `rowid`
    share: float  # of all rows


ALL = Among("TRUE", 1.0)


class Index:
    """Subclasses define a table `files` with `path` and `stamp`, and an FTS5 table `fts`."""

    SCHEMA: str
    BM25 = "bm25(fts)"

    def __init__(self, path: Path, seconds: float | None = None) -> None:
        """Open the index. A refresh stops after `seconds`, and what is ready answers."""
        self.path = path
        self.seconds = seconds
        self.on_disk = True  # False once we have had to move into memory
        self.behind = 0  # how many files the last refresh did not reach
        self.repairs = 0
        self._trust_file = True  # whether an index in memory may start as a copy of the file
        self._only: list[str] | None = None  # the files that the last refresh was limited to
        self._db: sqlite3.Connection | None = None

    def sources(self) -> Iterable[str]:
        """Every file that belongs in the index."""
        raise NotImplementedError

    def watched(self) -> Iterable[str]:
        """The files whose changes are noticed."""
        return self.sources()

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        """Bring one file up to date. An empty `stamp` means that it is gone.

        One that is left unfinished for lack of time is counted in `behind`.
        """
        raise NotImplementedError

    def texts(self, rows: list[int]) -> dict[int, str]:
        """The text of these rows."""
        raise NotImplementedError

    def contents(self) -> dict[int, str]:
        """For each row worth embedding, a key that stays the same while its text does."""
        raise NotImplementedError

    def in_order(self, changed: dict[str, str]) -> list[str]:
        """The changed files that are worth reading, the most urgent first."""
        return sorted(changed)

    def refresh(self, only: list[str] | None = None) -> None:
        """Notice every edit since last time, in all files or `only` in these."""
        self._only = only
        try:
            self._catch_up()
        except (sqlite3.Error, OSError, RecallError, UnicodeDecodeError) as error:
            self._recover(error)

    def rows(
        self, sql: str, *parameters: object, decode: Callable[[list[Any]], list[Any]] = list
    ) -> list[Any]:
        """Run a query. A list among the parameters arrives as JSON, for `json_each`.

        SQLite does not notice damage inside a value, so rows that `decode` fails on count as that.
        """
        values = [json.dumps(p) if isinstance(p, list) else p for p in parameters]
        try:
            return decode(self._connection().execute(sql, values).fetchall())
        except (sqlite3.DatabaseError, OSError, RecallError, TypeError, ValueError) as error:
            self._recover(error)
            return decode(self._connection().execute(sql, values).fetchall())

    def was_complete(self) -> bool:
        """Whether some refresh has looked at every file."""
        return bool(self.rows("PRAGMA user_version")[0][0] == _COMPLETE)

    def size(self) -> int:
        """How many texts FTS5 holds."""
        return int(self.rows("SELECT count(*) FROM fts_docsize")[0][0])

    def count(self, match: str) -> int:
        """How many rows match."""
        return int(self.rows("SELECT count(*) FROM fts WHERE fts MATCH ?", match)[0][0])

    def matching(self, match: str, limit: int = -1, among: Among = ALL) -> list[int]:
        """The rows that match, the last added first."""
        sql = f"""SELECT rowid AS row FROM fts WHERE fts MATCH ? AND {among.condition}
            ORDER BY rowid DESC LIMIT ?"""
        # One JSON array is quicker to fetch than thousands of rows.
        [(found,)] = self.rows(f"SELECT json_group_array(row) FROM ({sql})", match, limit)
        return list(json.loads(found))

    def best(self, match: str, limit: int) -> list[int]:
        """The rows that match, by FTS5's own ranking."""
        sql = f"SELECT rowid FROM fts WHERE fts MATCH ? ORDER BY {self.BM25} LIMIT ?"
        return [row for (row,) in self.rows(sql, match, limit)]

    def strengths(self, phrase: str, count: int, size: int, among: Among = ALL) -> Scores:
        """BM25's measure of how much each row is about `phrase`: 1 for once in an average text.

        FTS5's own weight for rarity is divided out. It knows one index only, and is next to zero
        for any word in a memory of two notes. It follows from the `count` of rows with the phrase.
        """
        sql = f"SELECT rowid, {self.BM25} FROM fts WHERE fts MATCH ? AND {among.condition}"
        found = self.rows(sql, phrase)
        rarity = math.log((max(size - count, 0) + 0.5) / (count + 0.5))
        if rarity <= 0:
            rarity = _LEAST_RARITY
        scale = -1 / rarity  # FTS5's scores are negative, so that the best sorts first
        return {row: min(score * scale, _MAX_STRENGTH) for row, score in found}

    def discard(self) -> None:
        """Delete the index, so that the next refresh builds it anew."""
        self.close()
        for path in (self.path, Path(f"{self.path}-journal")):
            files.destroy(path)

    def close(self) -> None:
        """Let go of the file. The next query opens it again."""
        if self._db:
            self._db.close()
        self._db = None

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = self._connect()  # kept at once, so that `close` finds it if the rest fails
            self._set_up(self._db)
        return self._db

    def _connect(self) -> sqlite3.Connection:
        target: Path | str = ":memory:"
        if self.on_disk:
            files.prepare(self.path)
            target = self.path
        return sqlite3.connect(target, timeout=_BUSY_SECONDS, isolation_level=None)

    def _set_up(self, db: sqlite3.Connection) -> None:
        db.execute("PRAGMA synchronous = OFF")  # after a power cut we can build it again
        if not self.on_disk and self._trust_file:
            self._copy_into(db)
        if not _user_version(db):
            db.executescript(
                f"BEGIN IMMEDIATE; {self.SCHEMA} PRAGMA user_version = {_CREATED}; COMMIT"
            )

    def _copy_into(self, db: sqlite3.Connection) -> None:
        uri = f"{self.path.as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, timeout=0, uri=True)) as source:
            source.execute("BEGIN")  # backup would wait for ever on a lock; a read fails at once
            source.execute("SELECT count(*) FROM files").fetchall()
            source.backup(db)

    def _recover(self, error: Exception) -> None:
        """Get a working index after `error`: a new file if that may help, or else one in memory."""
        self.repairs += 1
        self.close()
        if _is_damage(error):
            if self.on_disk and self._rebuild_file():
                return
            self._trust_file = False
        self._move_into_memory()

    def _rebuild_file(self) -> bool:
        """Delete the file and build it again, and say whether that worked."""
        try:
            self.discard()
            self._catch_up()
        except (sqlite3.Error, OSError, RecallError):
            return False
        return True

    def _move_into_memory(self) -> None:
        self.on_disk = False
        try:
            self.close()
            self._catch_up()
        except (sqlite3.DatabaseError, UnicodeDecodeError):  # the copy brought damage with it
            self._trust_file = False
            self.close()
            self._catch_up()

    def _catch_up(self) -> None:
        """Compare the files' stamps with those in the index, and take in what differs."""
        db = self._connection()
        stored = self._stored_stamps(db)
        current = self._current_stamps()
        changed = {path: stamp for path, stamp in current.items() if stamp != stored.get(path, "")}
        gone = stored.keys() - current.keys()
        self.behind = 0
        if changed or gone:
            self._add_all(db, [*gone, *self.in_order(changed)], changed)
        saw_every_file = self._only is None and not self.behind
        if saw_every_file and _user_version(db) != _COMPLETE:
            db.execute(f"PRAGMA user_version = {_COMPLETE}")

    def _current_stamps(self) -> files.Stamps:
        paths = self.watched() if self._only is None else self._only
        return {path: files.stamp(path) for path in paths}

    def _stored_stamps(self, db: sqlite3.Connection) -> dict[str, str]:
        if self._only is None:
            return dict(db.execute("SELECT path, stamp FROM files"))
        sql = "SELECT path, stamp FROM files WHERE path IN (SELECT value FROM json_each(?))"
        return dict(db.execute(sql, [json.dumps(self._only)]))

    def _add_all(self, db: sqlite3.Connection, queue: list[str], stamps: dict[str, str]) -> None:
        """Add the files of `queue` until time runs out. One that has no stamp is gone."""
        started = committed = time.monotonic()
        db.execute("BEGIN IMMEDIATE")
        for done, path in enumerate(queue, 1):
            self.add(db, path, stamps.get(path, ""))
            if self.seconds is not None and time.monotonic() - started > self.seconds:
                self.behind += len(queue) - done
                break
            if time.monotonic() - committed > _COMMIT_SECONDS:  # bank the progress
                db.execute("COMMIT")
                db.execute("BEGIN IMMEDIATE")
                committed = time.monotonic()
        db.execute("COMMIT")


def _user_version(db: sqlite3.Connection) -> int:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return int(version)


def _is_damage(error: Exception) -> bool:
    """Whether the file's content is at fault, rather than a lock or the disk."""
    if isinstance(error, OSError | RecallError | UnicodeEncodeError):
        return False
    name: str = getattr(error, "sqlite_errorname", "")  # none if a value would not decode
    return not name or name.startswith(_DAMAGED)
