"""The index of memory files: a row for each entry and each log event, as it is written."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Iterable

from recall_md import __version__
from recall_md.index import codec, triggers, unsettled
from recall_md.index.base import Index
from recall_md.index.codec import Line
from recall_md.model.entry import Entry
from recall_md.model.log import Mark
from recall_md.model.problem import Fault, Problem
from recall_md.store import branches, files, inventory, layout
from recall_md.store.project import Project
from recall_md.text import ids, words
from recall_md.typed import Any

Rows = dict[int, Entry]

_IN = "IN (SELECT value FROM json_each(?))"
_IS_ENTRY = "form != 'event'"
_ONLY_IN_A_LOG = """form = 'note' AND NOT EXISTS (
    SELECT 1 FROM entries WHERE id = this.id AND form IN ('file', 'item')
)"""
_UNTOUCHED = """plain AND NOT EXISTS (SELECT 1 FROM links WHERE old = this.id)
    AND NOT EXISTS (SELECT 1 FROM entries WHERE id = this.id AND row != this.row)"""
_HAS_A_COPY = "EXISTS (SELECT 1 FROM entries WHERE claim = this.claim AND id != this.id)"
_IS_NO_RECORD = "tag NOT IN ('digest', 'checkpoint', 'handoff')"


class EntryIndex(Index):
    NAME = "memory"
    SCHEMA = f"""
        CREATE TABLE IF NOT EXISTS files (
            path PRIMARY KEY, stamp, problems, bookmark
        ) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS entries (
            row INTEGER PRIMARY KEY AUTOINCREMENT, id, path, form, tag, time, claim, plain,
            pinned_or_loop, has_triggers, corrects, start, line
        );
        CREATE INDEX IF NOT EXISTS by_id ON entries (id);
        CREATE INDEX IF NOT EXISTS by_path ON entries (path, start);
        CREATE INDEX IF NOT EXISTS by_claim ON entries (claim);
        CREATE INDEX IF NOT EXISTS by_tag ON entries (tag, time);
        CREATE INDEX IF NOT EXISTS working ON entries (row) WHERE pinned_or_loop;
        CREATE INDEX IF NOT EXISTS triggers ON entries (row) WHERE has_triggers;
        CREATE INDEX IF NOT EXISTS corrections ON entries (row) WHERE corrects;
        CREATE TABLE IF NOT EXISTS asked_git (stamp);
        CREATE TABLE IF NOT EXISTS links (old, row, PRIMARY KEY (old, row)) WITHOUT ROWID;
        CREATE VIRTUAL TABLE IF NOT EXISTS fts
            USING fts5(text, about, why, cues, tokenize = '{words.TOKENIZER}');
    """
    BM25 = "bm25(fts, 1.0, 0.8, 0.6, 0.4)"  # the weights of text, about, why and cues

    def __init__(
        self, project: Project, claim_key: Callable[[str], str], seconds: float | None = None
    ) -> None:
        """`claim_key` gives the same value for texts that are to be found by one another."""
        # Each worktree has registers of its own, and each release may read files differently.
        name = ids.derive(project.root, project.folder, __version__, self.SCHEMA)
        super().__init__(
            inventory.MEMORY_INDEXES.of(project).with_name(f"{self.NAME}-{name}.db"), seconds
        )
        self.project = project
        self.claim_key = claim_key
        self.asked_git = branches.Questions({}, []), ""  # and the stamp of its answers
        self._taken: files.Stamps | None = None

    def refresh_to(self, stamps: files.Stamps) -> None:
        """Refresh, for a caller that has just looked at every file itself."""
        self._taken = stamps
        try:
            self.refresh()
        finally:
            self._taken = None

    def every(self) -> Rows:
        return self._entries("TRUE")

    def other_than_records(self) -> Rows:
        return self._entries(_IS_NO_RECORD)

    def outside_logs(self) -> Rows:
        return self._entries("form != 'note'")

    def numbered(self, rows: list[int]) -> Rows:
        return self._entries(f"row {_IN}", rows)

    def with_ids(self, wanted: list[str]) -> Rows:
        return self._entries(f"id {_IN}", wanted)

    def with_id_starting(self, start: str) -> Rows:
        return self._entries("id > ? AND id < ?", start, start + "\uffff")

    def with_claim(self, text: str) -> Rows:
        return self._entries("claim = ?", self.claim_key(text))

    def in_file(self, path: str) -> Rows:
        return self._entries("path = ?", path)

    def pinned_or_loops(self) -> Rows:
        return self._entries("pinned_or_loop")

    def with_triggers(self) -> Rows:
        return self._entries("has_triggers")

    def correcting(self) -> Rows:
        return self._entries("id IN (SELECT id FROM entries WHERE corrects)")

    def superseded_twice(self) -> Rows:
        links = "links JOIN entries USING (row)"
        return self._entries(
            f"id IN (SELECT old FROM {links} GROUP BY old HAVING min(id) < max(id))"
        )

    def copies_of(self, rows: list[int]) -> Rows:
        """Others with the claim of one of these rows, less the notes that nothing has befallen."""
        claims = f"SELECT claim FROM entries this WHERE row {_IN} AND {_IS_NO_RECORD}"
        claims += f" AND {_HAS_A_COPY}"
        return self._entries(f"claim IN ({claims}) AND NOT (form = 'note' AND {_UNTOUCHED})", rows)

    def steps_from(self, path: str, line: int) -> Rows:
        return self._entries("path = ? AND json_extract(line, '$.first_step') = ?", path, line)

    def sharing_an_id(self) -> Rows:
        """Those outside the logs whose id another has too."""
        curated = "form IN ('file', 'item')"
        twice = f"SELECT id FROM entries WHERE {curated} GROUP BY id HAVING count(*) > 1"
        return self._entries(f"{curated} AND id IN ({twice}) ORDER BY path")

    def only_in_logs(self, tags: list[str], since: float = 0, limit: int = -1) -> Rows:
        """The latest notes with these tags whose ids stand nowhere else."""
        latest = f"""SELECT row FROM entries this WHERE tag {_IN} AND time >= ? AND {_ONLY_IN_A_LOG}
            ORDER BY time DESC, path DESC, row DESC LIMIT ?"""
        return self._entries(f"row IN ({latest})", tags, since, limit)

    def only_in_logs_quickly(self, tags: list[str]) -> tuple[int, Rows]:
        """The same, but those of which nothing more is written are only counted."""
        where = f"tag {_IN} AND {_ONLY_IN_A_LOG}"
        alone = f"{_UNTOUCHED} AND NOT {_HAS_A_COPY}"
        [(count,)] = self.rows(f"SELECT count(*) FROM entries this WHERE {where} AND {alone}", tags)
        return count, self._entries(f"{where} AND NOT ({alone})", tags)

    def ids_logged(self, tags: list[str], since: float) -> list[str]:
        sql = f"SELECT id FROM entries WHERE tag {_IN} AND time >= ? AND form = 'note'"
        return [id for (id,) in self.rows(sql, tags, since)]

    def ids_repeated_as(self, gates: list[str]) -> list[str]:
        sql = f"SELECT id FROM entries WHERE tag = ? AND json_extract(line, '$.gate') {_IN}"
        return [id for (id,) in self.rows(sql, Mark.REPEATED, gates)]

    def ids_citing(self, messages: list[str]) -> list[str]:
        """Of the entries that have one of these messages as evidence."""
        sql = f"SELECT id FROM entries WHERE tag = ? AND json_extract(line, '$.message') {_IN}"
        return [id for (id,) in self.rows(sql, Mark.REPEATED, messages)]

    def about(self, wanted: list[str], besides: Iterable[int] = ()) -> list[Line]:
        """Every line that has one of these ids, or the id of something that supersedes one."""
        successors = f"SELECT id FROM links JOIN entries USING (row) WHERE old {_IN}"
        where = f"id IN (SELECT value FROM json_each(?) UNION {successors}) AND row NOT {_IN}"
        return [line for _, line in self._lines(where, wanted, wanted, list(besides))]

    def problems(self) -> list[tuple[str, Problem]]:
        """What is wrong in each file, with its path."""
        sql = "SELECT path, problems FROM files WHERE problems != '[]' ORDER BY path"
        return self.rows(sql, decode=_decode_problems)

    def texts_holding(self, part: str, limit: int) -> list[str]:
        """Texts, as prepared for the index, that hold some letters or digits."""
        sql = "SELECT c0 || ' ' || c2 FROM fts_content WHERE c0 || c2 LIKE ? LIMIT ?"
        return [text for (text,) in self.rows(sql, f"%{part}%", limit)]

    def sources(self) -> Iterable[str]:
        skipped = {path for path, problem in self.problems() if problem.fault is Fault.TOO_LARGE}
        return (path for path in self.watched() if path not in skipped)

    def watched(self) -> Iterable[str]:
        for memory in self.project.memories:
            yield from layout.scan(memory)

    def texts(self, rows: list[int]) -> dict[int, str]:
        return {row: entry.in_context(entry.full) for row, entry in self.numbered(rows).items()}

    def contents(self) -> dict[int, str]:
        why = "coalesce(length(json_extract(line, '$.why')), 0)"
        return dict(self.rows(f"SELECT row, claim || {why} FROM entries WHERE {_IS_ENTRY}"))

    def in_order(self, changed: dict[str, str]) -> list[str]:
        # If time runs out, it is the oldest logs and the archive that wait.
        def urgency(path: str) -> tuple[bool, bool, str]:
            archived = f"{os.sep}archive{os.sep}" in path
            is_log = f"{os.sep}daily{os.sep}" in path and not path.endswith("WORKING.md")
            return not archived, not is_log, path

        return sorted(changed, key=urgency, reverse=True)

    def add(self, db: sqlite3.Connection, path: str, stamp: str) -> None:
        from recall_md.store import reading

        holder = layout.holder(self.project.memories, path) if stamp else None
        row = db.execute("SELECT bookmark FROM files WHERE path = ?", [path]).fetchone()
        found = reading.read(holder[0], path, row[0] if row else "") if holder else reading.NOTHING
        self._replace_rows(db, path, found.parsed.in_order(), found.first_line)
        db.execute("DELETE FROM files WHERE path = ?", [path])
        if stamp:
            problems = json.dumps(found.parsed.problems)
            db.execute(
                "INSERT INTO files VALUES (?,?,?,?)", [path, stamp, problems, found.bookmark]
            )

    def discard(self) -> None:
        super().discard()
        triggers.discard(self.project)

    def _current_stamps(self) -> files.Stamps:
        return super()._current_stamps() if self._taken is None else self._taken

    def _catch_up(self) -> None:
        super()._catch_up()
        if not self.behind:  # else a file may only seem to be missing
            self._ask_git(self._connection())

    def _ask_git(self, db: sqlite3.Connection) -> None:
        """Take in what other branches know, wherever this one's files do not fit the logs."""
        questions = unsettled.questions(db)
        stamp = branches.stamp(self.project, questions)
        self.asked_git = questions, stamp
        if stamp == "".join(last for (last,) in db.execute("SELECT stamp FROM asked_git")):
            return
        answers = branches.answers(self.project, questions)
        answers = [unsettled.as_purged(db, line) for line in answers]
        db.execute("BEGIN IMMEDIATE")
        self._replace_rows(db, "", answers)
        db.execute("DELETE FROM asked_git")
        db.execute("INSERT INTO asked_git VALUES (?)", [stamp])
        db.execute("COMMIT")

    def _replace_rows(
        self, db: sqlite3.Connection, path: str, lines: list[Line], first_line: int = 0
    ) -> None:
        # Most of a file is as it was, so rows that have not changed are kept.
        sql = "SELECT line, row FROM entries WHERE path = ? AND start >= ?"
        leftover = dict(db.execute(sql, [path, first_line]))
        for line in lines:
            encoded = codec.encode(line)
            if leftover.pop(encoded, None) is None:
                self._insert(db, path, line, encoded)
        if leftover:
            rows = json.dumps(list(leftover.values()))
            db.execute(f"DELETE FROM entries WHERE row {_IN}", [rows])
            db.execute(f"DELETE FROM links WHERE row {_IN}", [rows])
            db.execute(f"DELETE FROM fts WHERE rowid {_IN}", [rows])

    def _insert(self, db: sqlite3.Connection, path: str, line: Line, encoded: str) -> None:
        if isinstance(line, Entry):
            row = self._insert_entry(db, path, line, encoded)
        else:
            sql = """INSERT INTO entries (form, id, path, tag, time, start, line)
                VALUES ('event',?,?,?,?,?,?)"""
            values = [line.id, path, line.tag, line.time, line.line, encoded]
            row = db.execute(sql, values).lastrowid
        for old in line.supersedes:
            db.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", [old, row])

    def _insert_entry(
        self, db: sqlite3.Connection, path: str, entry: Entry, encoded: str
    ) -> int | None:
        claim = self.claim_key(entry.text)
        plain = entry.active and not entry.expires and not entry.leads_in
        values = [entry.id, path, entry.form.value, entry.tag, entry.time, claim, plain]
        values += [entry.pinned or entry.is_loop, entry.has_triggers, entry.corrects]
        values += [entry.line, encoded]
        row = db.execute(
            "INSERT INTO entries VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?)", values
        ).lastrowid
        if entry.leads_in:  # it is found with the bullets that it leads in
            return row
        about = [entry.title, entry.context, entry.unparsed]
        about += entry.commands + entry.paths + entry.contains + entry.unless_ran + entry.tags
        texts = map(words.prepare, (entry.text, " ".join(about), entry.why, ", ".join(entry.cues)))
        sql = "INSERT INTO fts (rowid, text, about, why, cues) VALUES (?,?,?,?,?)"
        db.execute(sql, [row, *texts])
        return row

    def _entries(self, where: str, *parameters: object) -> Rows:
        sql = f"SELECT row, line FROM entries this WHERE {_IS_ENTRY} AND {where}"
        return dict(self.rows(sql, *parameters, decode=codec.decode))

    def _lines(self, where: str, *parameters: object) -> list[tuple[int, Line]]:
        sql = f"SELECT row, line FROM entries WHERE {where}"
        return self.rows(sql, *parameters, decode=codec.decode)


def _decode_problems(found: list[Any]) -> list[tuple[str, Problem]]:
    problems = []
    for path, text in found:
        for fault, line, message in json.loads(text):
            problems.append((path, Problem(Fault(fault), line, message)))
    return problems
