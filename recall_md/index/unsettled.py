"""Where this checkout's files do not fit the logs, so that git has to be asked."""

from __future__ import annotations

import sqlite3

from recall_md.index import codec
from recall_md.index.codec import Line
from recall_md.model.entry import Entry
from recall_md.model.log import LogEvent
from recall_md.store import branches

# The rows that git has told us of have no path.
_PROMOTED_WITH_NO_FILE = """
    SELECT id, min(time) FROM entries this
    WHERE tag IN ('promoted', 'correction', 'undone') AND NOT EXISTS (
        SELECT 1 FROM entries WHERE id = this.id AND form IN ('file', 'item') AND path != ''
    )
    GROUP BY id HAVING 0 < sum(CASE WHEN tag != 'undone' THEN 1
        ELSE -(json_extract(line, '$.undoes') IN ('promoted', 'correction')) END)
"""
_RETIRED_ONLY_IN_A_LOG = """
    SELECT file.id, file.path, max(coalesce(json_extract(event.line, '$.logged'), event.time))
    FROM entries event CROSS JOIN entries file ON file.id = event.id
    WHERE event.tag IN ('forgotten', 'archived', 'done') AND event.form = 'event'
        AND file.form IN ('file', 'item') AND file.path != ''
        AND json_extract(file.line, '$.shared') AND json_extract(file.line, '$.status') IS NULL
        AND NOT EXISTS (
            SELECT 1 FROM entries
            WHERE id = event.id AND tag IN ('restored', 'undone') AND time > event.time
        )
    GROUP BY file.id
"""


def questions(db: sqlite3.Connection) -> branches.Questions:
    retirements = [branches.Retirement(*row) for row in db.execute(_RETIRED_ONLY_IN_A_LOG)]
    return branches.Questions(dict(db.execute(_PROMOTED_WITH_NO_FILE)), retirements)


def as_purged(db: sqlite3.Connection, line: Line) -> Line:
    """A purge cannot reach another branch's file, so then the words of its note are used."""
    if isinstance(line, LogEvent) or line.was_purged:
        return line
    sql = "SELECT row, line FROM entries WHERE id = ? AND form = 'note'"
    for _, note in codec.decode(db.execute(sql, [line.id]).fetchall()):
        if isinstance(note, Entry) and note.was_purged:
            return line._replace(text=note.text, why=note.why, was=note.was)
    return line
