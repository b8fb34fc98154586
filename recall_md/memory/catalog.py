"""The index of memory: every entry of a project and its user, as it stands now."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable
from typing import Any, Self

from recall_md import __version__
from recall_md.errors import NotFound, RecallError
from recall_md.index.base import Index
from recall_md.memory import duplicates, standing
from recall_md.model.entry import GATES, Entry, Problem
from recall_md.store import layout
from recall_md.store.project import Project
from recall_md.text import encoding, ids, words

_IN = "IN (SELECT value FROM json_each(?))"
_UNPROMOTED = (
    "form = 'note' AND NOT EXISTS (SELECT 1 FROM entries WHERE id = n.id AND form != 'note')"
)
_CANDIDATE = f"kind IN {(*GATES, 'correction', 'note')}"


class Catalog(Index):
    SCHEMA = f"""
        CREATE TABLE IF NOT EXISTS files (path PRIMARY KEY, stamp, problems) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS entries (
            row INTEGER PRIMARY KEY AUTOINCREMENT, id, path, form, kind, time, claim, uses, entry
        );
        CREATE INDEX IF NOT EXISTS by_id ON entries (id);
        CREATE INDEX IF NOT EXISTS by_path ON entries (path);
        CREATE INDEX IF NOT EXISTS by_claim ON entries (claim);
        CREATE INDEX IF NOT EXISTS by_kind ON entries (kind, time);
        CREATE INDEX IF NOT EXISTS by_use ON entries (uses) WHERE uses != '';
        CREATE TABLE IF NOT EXISTS links (old, row, PRIMARY KEY (old, row)) WITHOUT ROWID;
        CREATE VIRTUAL TABLE IF NOT EXISTS fts
            USING fts5(text, about, why, tokenize = '{words.TOKENIZER}');
    """
    BM25 = "bm25(fts, 1.0, 0.8, 0.6)"

    def __init__(self, project: Project, seconds: float | None = None) -> None:
        # Each worktree has registers of its own, and each release may read files differently.
        name = ids.derive(project.root, project.folder, __version__)
        super().__init__(project.cache / f"memory-{name}.db", seconds)
        self.project = project

    @classmethod
    def open(cls, project: Project, seconds: float | None = None) -> Self:
        """The catalog, up to date with the files."""
        catalog = cls(project, seconds)
        catalog.refresh()
        return catalog

    def all(self) -> list[Entry]:
        return self._select("claim != ''")

    def curated(self) -> list[Entry]:
        """Everything outside the logs."""
        return self._select("form != 'note'")

    def notes(self, kinds: Iterable[str], since: float = 0, limit: int = -1) -> list[Entry]:
        """Unpromoted notes of these kinds, the newest first."""
        newest = f"""SELECT row FROM entries n WHERE kind {_IN} AND time >= ? AND {_UNPROMOTED}
            ORDER BY time DESC, path DESC, row DESC LIMIT ?"""
        found = self._select(f"row IN ({newest})", list(kinds), since, limit)
        return sorted(found, key=standing.position, reverse=True)

    def pending(self) -> list[Entry]:
        """The notes that await review, the newest first. Archiving a log does not settle them."""
        found = self._select(f"{_UNPROMOTED} AND {_CANDIDATE}")
        return sorted((n for n in found if n.current), key=standing.position, reverse=True)

    def count_pending(self) -> int:
        """`len(pending())`, without loading the notes that nothing has happened to."""
        where = f"{_UNPROMOTED} AND {_CANDIDATE}"
        simple = """uses = '' AND NOT EXISTS (SELECT 1 FROM links WHERE old = n.id)
            AND NOT EXISTS (SELECT 1 FROM entries WHERE id = n.id AND row != n.row)
            AND entry NOT LIKE '%"expires"%' AND json_extract(entry, '$[4]') = 'active'"""
        [(count,)] = self.rows(f"SELECT count(*) FROM entries n WHERE {where} AND {simple}")
        return int(count) + sum(n.current for n in self._select(f"{where} AND NOT ({simple})"))

    def written_since(self, kinds: Iterable[str], since: float) -> list[Entry]:
        """What was logged with these kinds, whether or not it has been promoted since."""
        sql = f"SELECT id FROM entries WHERE kind {_IN} AND time >= ? AND form = 'note'"
        return self.by_ids([id for (id,) in self.rows(sql, list(kinds), since)])

    def used_for(self, use: str) -> list[Entry]:
        """The entries that are `working` memory, have a `trigger`, or make a `correction`."""
        return self._select("uses != '' AND instr(uses, ?)", use)

    def saying(self, text: str) -> list[Entry]:
        """The entries that make the same claim as `text`."""
        return self._select("claim = ?", ids.derive(duplicates.claim(text), length=12))

    def in_file(self, path: str) -> list[Entry]:
        """The entries of one file. A promoted note is among them, with its entry's status."""
        written = [entry for _, entry in self._load("path = ? AND claim != ''", path)]
        now = {entry.id: entry for entry in self.by_ids([entry.id for entry in written])}
        return [standing.as_written(entry, now.get(entry.id, entry)) for entry in written]

    def by_ids(self, wanted: list[str]) -> list[Entry]:
        return self._select(f"id {_IN} AND claim != ''", wanted)

    def by_rows(self, rows: list[int]) -> dict[int, Entry]:
        return self._resolved(f"row {_IN}", rows)

    def log_lines(self, id: str) -> list[Entry]:
        """What the logs say of `id`, oldest first: the note itself, and its marks."""
        found = (entry for _, entry in self._load("id = ? AND form = 'note'", id))
        return sorted(found, key=standing.position)

    def get(self, id: str) -> Entry:
        """The entry whose id is, or starts with, `id`."""
        wanted = encoding.mend(id).strip().lstrip("^").lower()
        found = self.by_ids([wanted])
        if not found and wanted:
            found = self._select("id > ? AND id < ? AND claim != ''", wanted, wanted + "\uffff")
        if not found:
            raise NotFound(f"No entry has the id {id!r}. Find it with `recall search`.")
        if len({entry.id for entry in found}) > 1:
            choices = ", ".join(sorted({entry.id for entry in found})[:6])
            raise RecallError(f"The id {id!r} is ambiguous: {choices}. Type more of it.")
        if len(found) > 1:
            places = " and ".join(f"{self.project.show(e.path)}:{e.line}" for e in found[:3])
            raise RecallError(f"The id {wanted} is used in {places}. Remove it from one of them.")
        return found[0]

    def sharing_an_id(self) -> list[Entry]:
        """The entries whose id another has too. A note and the entry made from it are one."""
        twice = "SELECT id FROM entries WHERE form != 'note' GROUP BY id HAVING count(*) > 1"
        found = self._load(f"form != 'note' AND id IN ({twice}) ORDER BY path")
        return [entry for _, entry in found]

    def problems(self) -> list[tuple[str, Problem]]:
        sql = "SELECT path, problems FROM files WHERE problems != '[]' ORDER BY path"
        return self.rows(sql, decode=_problems)

    def sources(self) -> Iterable[str]:
        skipped = {path for path, problem in self.problems() if problem.kind == "too-large"}
        return (path for path in self.watched() if path not in skipped)

    def watched(self) -> Iterable[str]:
        return (path for memory in self.project.memories for path in layout.scan(memory))

    def texts(self, rows: list[int]) -> dict[int, str]:
        return {row: entry.full for row, entry in self._load(f"row {_IN}", rows)}

    def contents(self) -> dict[int, str]:
        why = "coalesce(length(json_extract(entry, '$[2].why')), 0)"
        return dict(self.rows(f"SELECT row, claim || {why} FROM entries WHERE claim != ''"))

    def in_order(self, changed: dict[str, str]) -> list[str]:
        # If time runs out, it is the oldest logs and the archive that wait.
        def urgency(path: str) -> tuple[bool, bool, str]:
            return (
                f"{os.sep}archive{os.sep}" not in path,
                path.endswith("WORKING.md") or f"{os.sep}daily{os.sep}" not in path,
                path,
            )

        return sorted(changed, key=urgency, reverse=True)

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        memory = next((m for m in self.project.memories if layout.root_of(m, path)), None)
        entries, problems = layout.read(memory, path) if memory and stamp else ([], [])
        # Most of a log is as it was, so rows that have not changed are kept.
        old = dict(db.execute("SELECT entry, row FROM entries WHERE path = ?", [path]))
        for entry in entries:
            if old.pop(encoded := json.dumps(entry), None) is None:
                self._insert(db, entry, encoded)
        for table, key in (("entries", "row"), ("links", "row"), ("fts", "rowid")) if old else ():
            db.execute(f"DELETE FROM {table} WHERE {key} {_IN}", [json.dumps([*old.values()])])
        db.execute("DELETE FROM files WHERE path = ?", [path])
        if stamp:
            db.execute("INSERT INTO files VALUES (?, ?, ?)", [path, stamp, json.dumps(problems)])

    def _insert(self, db: sqlite3.Connection, entry: Entry, encoded: str) -> None:
        field = entry.fields.get
        uses = {
            "working": entry.pinned or entry.is_loop,
            "trigger": field("commands") or field("paths"),
            "correction": field("was") or field("supersedes"),
        }
        claim = entry.text and ids.derive(duplicates.claim(entry.text), length=12)
        values = [entry.id, entry.path, entry.form, entry.kind, entry.time, claim]
        values += [" ".join(use for use, used in uses.items() if used and claim), encoded]
        row = db.execute("INSERT INTO entries VALUES (NULL,?,?,?,?,?,?,?,?)", values).lastrowid
        links = [(old, row) for old in field("supersedes", [])]
        db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?)", links)
        if claim:
            about = [field("title", ""), field("section", ""), field("unparsed", "")]
            about += [text for key in ("commands", "paths", "tags") for text in field(key, [])]
            texts = map(words.prepare, (entry.text, " ".join(about), field("why", "")))
            db.execute("INSERT INTO fts (rowid, text, about, why) VALUES (?,?,?,?)", [row, *texts])

    def _load(self, where: str, *parameters: object) -> list[tuple[int, Entry]]:
        sql = f"SELECT row, entry FROM entries n WHERE {where}"
        return self.rows(sql, *parameters, decode=_entries)

    def _resolved(self, where: str, *parameters: object) -> dict[int, Entry]:
        """The entries that match, once each, with all that happened to them applied."""
        chosen = self._load(where, *parameters)
        if not chosen:
            return {}
        wanted, rows = [entry.id for _, entry in chosen], [row for row, _ in chosen]
        others = self._load(f"id {_IN} AND row NOT {_IN}", wanted, rows)
        successors = self._load(f"row IN (SELECT row FROM links WHERE old {_IN})", wanted)
        facts = standing.Facts((e for _, e in chosen + others), (e for _, e in successors))
        return {row: facts.apply(entry) for row, entry in chosen if facts.stands_for_its_id(entry)}

    def _select(self, where: str, *parameters: object) -> list[Entry]:
        found = self._resolved(where, *parameters).values()
        return sorted(found, key=lambda entry: (entry.path, entry.line))


def _entries(found: list[Any]) -> list[tuple[int, Entry]]:
    decoded = json.loads(f"[{','.join(text for _, text in found)}]")
    return [(row, Entry(*values)) for (row, _), values in zip(found, decoded, strict=True)]


def _problems(found: list[Any]) -> list[tuple[str, Problem]]:
    return [(path, Problem(*problem)) for path, text in found for problem in json.loads(text)]
