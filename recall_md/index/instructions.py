"""The index of the hosts' instruction files: a row for each passage."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from recall_md import __version__
from recall_md.index.base import Index
from recall_md.model.instruction import Instruction
from recall_md.store import inventory
from recall_md.store.project import Project
from recall_md.text import ids, words
from recall_md.typed import Any

Rows = dict[int, Instruction]


class InstructionIndex(Index):
    SCHEMA = f"""
        CREATE TABLE IF NOT EXISTS files (path PRIMARY KEY, stamp) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS passages (
            row INTEGER PRIMARY KEY AUTOINCREMENT, id, path, whole
        );
        CREATE VIRTUAL TABLE IF NOT EXISTS fts
            USING fts5(text, context, tokenize = '{words.TOKENIZER}');
    """
    BM25 = "bm25(fts, 1.0, 0.6)"  # the weights of text and context

    def __init__(self, project: Project, paths: list[Path]) -> None:
        name = ids.derive(project.root, __version__, self.SCHEMA)
        indexes = inventory.INSTRUCTION_INDEXES.of(project)
        super().__init__(indexes.with_name(f"instructions-{name}.db"))
        self._paths = paths

    def numbered(self, rows: list[int]) -> Rows:
        return self._where("row IN (SELECT value FROM json_each(?))", rows)

    def with_id_starting(self, start: str) -> Rows:
        return self._where("id >= ? AND id < ?", start, start + "\uffff")

    def in_file(self, path: str) -> Rows:
        return self._where("path = ?", path)

    def sources(self) -> Iterable[str]:
        return map(str, self._paths)

    def texts(self, rows: list[int]) -> dict[int, str]:
        return {row: instruction.whole for row, instruction in self.numbered(rows).items()}

    def contents(self) -> dict[int, str]:
        return dict(self.rows("SELECT row, id FROM passages"))

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        from recall_md.store import instructions

        db.execute("DELETE FROM fts WHERE rowid IN (SELECT row FROM passages WHERE path=?)", [path])
        db.execute("DELETE FROM passages WHERE path = ?", [path])
        db.execute("DELETE FROM files WHERE path = ?", [path])
        if not stamp:
            return
        db.execute("INSERT INTO files VALUES (?, ?)", [path, stamp])
        for found in instructions.read(Path(path)):
            values = [found.id, path, json.dumps(found)]
            row = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", values).lastrowid
            texts = map(words.prepare, (found.text, found.context))
            db.execute("INSERT INTO fts (rowid, text, context) VALUES (?, ?, ?)", [row, *texts])

    def _where(self, where: str, *parameters: object) -> Rows:
        sql = f"SELECT row, whole FROM passages WHERE {where}"
        return dict(self.rows(sql, *parameters, decode=_decode))


def _decode(found: list[Any]) -> list[tuple[int, Instruction]]:
    return [(row, Instruction(*json.loads(whole))) for row, whole in found]
