"""The index of just what every clone has: the shared entry files of this working tree."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable

from recall_md.index.entries import EntryIndex
from recall_md.store import layout, tree


class SharedIndex(EntryIndex):
    NAME = "memory-shared"

    def watched(self) -> Iterable[str]:
        project = self.project
        root = project.memory.shared
        ignored = set(map(str, tree.ignored(project.root, project.folder)))
        for path in layout.scan(project.memory._replace(local=root)):
            if not layout.place(root, path).local and path not in ignored:
                yield path

    def _ask_git(self, db: sqlite3.Connection) -> None:
        """Other branches have no say here."""
