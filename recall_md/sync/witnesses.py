"""Telling a deletion from an accident.

Sync leaves a hidden file in each folder. While that is there, what is missing was deleted on
purpose. `git clean` takes it with the rest, and then sync brings the files back.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from recall_md.store import files, inventory
from recall_md.store.inventory import Root
from recall_md.store.project import Project
from recall_md.sync.folders import Folder, Kind

_NAME = inventory.SYNC_WITNESS.name


def vouch_for(folder: Folder, name: str, *, exists: bool) -> bool:
    """Whether what is missing from a file, or the file itself, was removed on purpose."""
    # The witness of the working page lies in another folder, so it cannot say why the page is gone.
    if folder.kind is Kind.CHECKOUT and "/" not in name and not exists:
        return False
    return _path(folder, name).exists()


def are_gone(folder: Folder) -> bool:
    return not _general(folder).exists()


def leave(folder: Folder, names: Iterable[str]) -> None:
    """Vouch from now on for the folder, and for these files in it."""
    for path in {_general(folder), *(_path(folder, name) for name in names)}:
        if not path.exists():
            files.write(path, "")


def withdraw_from_tracked(folder: Folder) -> None:
    """Logs that are tracked now may not always be, and nothing is known of them meanwhile."""
    for name in folder.tracked:
        files.remove(_path(folder, name))


def withdraw_from_early(project: Project) -> None:
    files.remove(project.early.local / _NAME)


def _path(folder: Folder, name: str) -> Path:
    if folder.kind is Kind.CHECKOUT:
        for kept in inventory.below(Root.LOCAL):
            if kept.is_folder and name.startswith(kept.name):
                return folder.root / kept.name / _NAME
    return _general(folder)


def _general(folder: Folder) -> Path:
    if folder.kind is Kind.CHECKOUT:  # where git ignores it
        return folder.root / inventory.WORKING_STATE.name / _NAME
    return folder.root / _NAME
