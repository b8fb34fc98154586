"""Indexing during an import. For a large one it runs in a second process, beside the capture."""

from __future__ import annotations

import json
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Self

from recall_md.index.history import HistoryIndex
from recall_md.store.project import Project

_BATCH = 100


class Indexer:
    def __init__(self, project: Project, *, apart: bool) -> None:
        self.index = HistoryIndex.open(project)
        # Who has each message. The index itself lags behind, and the other process has it locked.
        self._owners = sqlite3.connect("")  # a temporary file
        self._owners.execute("CREATE TABLE owners (id PRIMARY KEY, session) WITHOUT ROWID")
        for session in self.index.sessions():
            self._own(session.id, self.index.messages_of(session))
        self._helper = None
        if apart and self.index.on_disk:
            self._helper = _start_serving(project)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._owners.close()
        if self._helper:
            self._helper.communicate()
        with closing(self.index):
            if not error:
                self.index.refresh()  # whatever the helper did not do

    def session_of(self, message: str) -> str:
        """The session that has a message; empty if none does."""
        sql = "SELECT session FROM owners WHERE id = ?"
        found = self._owners.execute(sql, [message]).fetchone()
        return str(found[0]) if found else ""

    def add(self, session: str, messages: list[str]) -> None:
        self._own(session, messages)
        if messages and self._helper and self._helper.stdin:
            with suppress(OSError):  # it has died, and its work is done at the end
                self._helper.stdin.write(f"{session}\n".encode())

    def _own(self, session: str, messages: list[str]) -> None:
        sql = "INSERT OR IGNORE INTO owners SELECT value, ? FROM json_each(?)"
        self._owners.execute(sql, [session, json.dumps(messages)])


def _start_serving(project: Project) -> subprocess.Popen[bytes]:
    # With -P, nothing is imported from the current folder, which is the person's project.
    command = [sys.executable, "-P", "-m", __name__, str(project.root), str(project.data)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)


def _serve(project: Project) -> None:
    """Index the sessions named on standard input. That closes when the import ends, or dies."""
    index = HistoryIndex(project)
    while sessions := list(islice(sys.stdin, _BATCH)):
        index.refresh([str(project.history_of(name.strip())) for name in sessions])


if __name__ == "__main__":
    _serve(Project(Path(sys.argv[1]), Path(sys.argv[2])))
