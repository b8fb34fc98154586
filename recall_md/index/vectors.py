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

_BATCH = 32  # texts that are embedded together
_SAVED_EVERY = 16 * _BATCH
_DURING_A_SEARCH = 128  # texts; beyond that, `recall reindex` has a progress bar
_NEAREST = 200
_BLOCK = 20_000  # vectors that are widened to floats at a time, which bounds the memory


class Vectors:
    """The vectors of one index."""

    def __init__(self, index: Index, folder: Path) -> None:
        self.index = index
        self.encoder = model.encoder(folder)
        self.path = index.path.with_name(f"{index.path.stem}-vectors-{ids.derive(folder)}.db")
        self.keys = index.contents()  # by row
        self.known: dict[str, bytes] = {}  # by key
        try:
            with closing(self._connect()) as db:
                self.known = dict(db.execute("SELECT key, vector FROM vectors"))
        except (sqlite3.OperationalError, OSError, RecallError):
            pass  # locked or read-only
        except sqlite3.DatabaseError:  # damaged
            with suppress(OSError):
                files.destroy(self.path)

    def missing(self) -> list[int]:
        """The rows that have no vector yet, the newest first."""
        rows = [row for row, key in self.keys.items() if key not in self.known]
        return sorted(rows, reverse=True)

    def build(self, rows: list[int], advance: Callable[[int], None] = lambda done: None) -> None:
        """Embed these rows, banking the work as it goes."""
        for start in range(0, len(rows), _SAVED_EVERY):
            made = self._embed(rows[start : start + _SAVED_EVERY], advance)
            self.known |= made
            with suppress(sqlite3.Error, OSError, RecallError), closing(self._connect()) as db, db:
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", made.items())

    def similarities(self, question: str, also: Scores) -> Scores:
        """The cosine to `question` of the nearest rows, and of the rows in `also`."""
        self.build(self.missing()[:_DURING_A_SEARCH])
        rows = [row for row, key in self.keys.items() if key in self.known]
        if not rows:
            return {}
        cosines, least = self._cosines(question, rows)
        found = {}
        for row, cosine in zip(rows, cosines, strict=True):
            if cosine >= least or row in also:
                found[row] = cosine
        return found

    def _embed(self, rows: list[int], advance: Callable[[int], None]) -> dict[str, bytes]:
        texts = self.index.texts(rows)
        # A batch is padded to its longest text, so texts of like length go together.
        shortest_first = sorted(texts, key=lambda row: len(texts[row]))
        made = {}
        for start in range(0, len(shortest_first), _BATCH):
            batch = shortest_first[start : start + _BATCH]
            vectors = self.encoder.encode([texts[row] for row in batch])
            # A byte a dimension is a quarter of the size, and ranks alike.
            largest = abs(vectors).max(axis=1, keepdims=True)
            packed = (vectors * 127 / largest).round().astype("int8")
            for row, vector in zip(batch, packed, strict=True):
                made[self.keys[row]] = vector.tobytes()
            advance(len(batch))
        return made

    def _cosines(self, question: str, rows: list[int]) -> tuple[list[float], float]:
        """The cosine of each row, and the least that is among the nearest."""
        import numpy as np

        packed = b"".join(self.known[self.keys[row]] for row in rows)
        matrix = np.frombuffer(packed, dtype=np.int8).reshape(len(rows), -1)
        [wanted] = self.encoder.encode([question])
        parts = []
        for block in np.array_split(matrix, len(rows) // _BLOCK + 1):
            floats = block.astype(np.float32)
            parts.append(floats @ wanted / np.linalg.norm(floats, axis=1))
        cosines = np.concatenate(parts)
        nearest = np.sort(cosines)[-_NEAREST:]
        return cosines.tolist(), float(nearest[0])

    def _connect(self) -> sqlite3.Connection:
        files.prepare(self.path)
        db = sqlite3.connect(self.path, timeout=0.25)
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
        return db
