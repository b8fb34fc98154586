"""Which notes this person has logged. A log that git follows may hold a teammate's too."""

from __future__ import annotations

from functools import cached_property

from recall_md.model.entry import Entry
from recall_md.store import files, inventory, logs
from recall_md.store.project import Project


def record(project: Project, id: str) -> None:
    """Of a note that goes into a log for git. The caller holds the memory's lock."""
    files.append(inventory.OWN_NOTES.of(project), f"{id}\n")


class Authorship:
    def __init__(self, project: Project) -> None:
        self._project = project

    def is_own(self, note: Entry) -> bool:
        is_in_git = note.path.endswith(logs.SHARED) or note.path in self._followed_by_git
        return not is_in_git or note.id in self._recorded

    @cached_property
    def _recorded(self) -> set[str]:
        return set(files.read(inventory.OWN_NOTES.of(self._project)).split())

    @cached_property
    def _followed_by_git(self) -> set[str]:
        root = self._project.memory.local
        if not any(self._project.git_follows(root / folder) for folder in logs.FOLDERS):
            return set()  # as is usual, and then git is not run
        return set(map(str, logs.followed_by_git(root)))
