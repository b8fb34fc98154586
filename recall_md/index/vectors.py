"""The vectors for search by meaning. They are cache, kept by content, and never made in a hook."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.index import model
from recall_md.index.base import Index, Scores
from recall_md.store import files
from recall_md.text import ids

_BATCH = 32
_DURING_A_SEARCH = 128  # texts; beyond that, `recall reindex` has a progress bar
_NEAREST = 200


class Vectors:
    """The vectors of one index."""

    def __init__(self, index: Index, folder: Path) -> None:
        self.index, self.encoder = index, model.encoder(folder)
        self.path = index.path.with_name(f"{index.path.stem}-vectors-{ids.derive(folder)}.db")
        self.keys = index.contents()
        self.known: dict[str, bytes] = {}
        try:
            with closing(self._connect()) as db:
                self.known = dict(db.execute("SELECT key, vector FROM vectors"))
        except (sqlite3.OperationalError, OSError, RecallError):
            pass  # locked or read-only
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self.path.unlink()

    def missing(self) -> list[int]:
        """The rows that have no vector yet, the newest first."""
        return sorted(
            (row for row, key in self.keys.items() if key not in self.known), reverse=True
        )

    def build(self, rows: list[int], advance: Callable[[int], None] = lambda done: None) -> None:
        """Embed these rows, banking the work as it goes."""
        for start in range(0, len(rows), 16 * _BATCH):
            texts = sorted(
                self.index.texts(rows[start : start + 16 * _BATCH]).items(),
                key=lambda pair: len(pair[1]),
            )
            made: dict[str, bytes] = {}
            for batch in (texts[n : n + _BATCH] for n in range(0, len(texts), _BATCH)):
                vectors = self.encoder.encode([text for _, text in batch])
                # A byte a dimension is a quarter of the size, and ranks alike.
                packed = (
                    (vectors * 127 / abs(vectors).max(axis=1, keepdims=True)).round().astype("int8")
                )
                made |= {
                    self.keys[row]: v.tobytes() for (row, _), v in zip(batch, packed, strict=True)
                }
                advance(len(batch))
            self.known |= made
            with suppress(sqlite3.Error, OSError, RecallError), closing(self._connect()) as db, db:
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", made.items())

    def similarities(self, question: str, also: Scores) -> Scores:
        """The cosine to `question` of the nearest rows, and of the rows in `also`."""
        import numpy as np

        self.build(self.missing()[:_DURING_A_SEARCH])
        rows = [row for row, key in self.keys.items() if key in self.known]
        if not rows:
            return {}
        packed = np.frombuffer(b"".join(self.known[self.keys[row]] for row in rows), dtype=np.int8)
        [wanted] = self.encoder.encode([question])
        blocks = (
            b.astype(np.float32)
            for b in np.array_split(packed.reshape(len(rows), -1), len(rows) // 20_000 + 1)
        )
        cosines = np.concatenate(
            [block @ wanted / np.linalg.norm(block, axis=1) for block in blocks]
        )
        least = np.sort(cosines)[-_NEAREST:][0]
        return {
            row: c
            for row, c in zip(rows, cosines.tolist(), strict=True)
            if c >= least or row in also
        }

    def _connect(self) -> sqlite3.Connection:
        files.prepare(self.path)
        db = sqlite3.connect(self.path, timeout=0.25)
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
        return db
