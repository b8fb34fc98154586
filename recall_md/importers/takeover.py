"""Taking over the Total Recall `memory/` of this project.

The order makes it safe to kill: copy everything out, record that a takeover is under way, remove
the originals, import from the copy, drop the record. While the record exists, a repeat carries on
from the copy.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.importers import apply, total_recall, total_recall_metadata
from recall_md.importers.plan import Plan
from recall_md.importers.reading import Reading
from recall_md.importers.total_recall_blocks import WORKING
from recall_md.memory import scaffold
from recall_md.store import files, inventory
from recall_md.store.project import Project, inside
from recall_md.typed import NamedTuple

FOLDER = "memory"


class TakenOver(NamedTuple):
    project: Project  # as it is afterwards
    plan: Plan
    backup: Path


class _UnderWay(NamedTuple):
    """The record of a takeover. These names are its keys on disk."""

    copy: str  # the name of its backup
    files: list[str]  # those that were copied, and so may go
    tracked: list[str]  # those that git followed, and so may be shared


def is_due(project: Project) -> bool:
    """Whether there is a store to take over, or a takeover to finish."""
    if _unfinished(project):
        return True
    folder = project.root / FOLDER
    if not inside(project.root, FOLDER) or not total_recall.holds_one(folder):
        return False
    # On a branch older than `init`, our own logs are there without their marker.
    return project.folder != FOLDER or any(folder.glob("registers/*.md"))


def is_done(project: Project) -> bool:
    """Whether there has been a takeover: this person's own, or one that a teammate committed."""
    if total_recall.find(project.root):
        return False
    if _backups(project).is_dir():
        return True
    return bool(project.folder) and (project.root / WORKING).is_file()


def read(project: Project) -> Reading:
    """What a takeover would bring in."""
    if under_way := _unfinished(project):
        return _read_copy(project, under_way)
    folder = project.root / FOLDER
    if project.checkout and project.checkout.main not in (None, project.root):
        raise RecallError(
            f"This is a linked worktree, without the untracked files. Run this in {project.main}."
        )
    for name in ("daily", "registers", "archive", "private"):
        if (folder / name).is_symlink():
            raise RecallError(
                f"{folder / name} is a symbolic link, which recall does not follow. "
                "Put the folder itself there; nothing was changed."
            )
    return total_recall.read(folder, set(total_recall.tracked_in(folder)))


def carry_out(project: Project) -> TakenOver:
    project.register()
    with files.locked(_backups(project)):
        under_way = _unfinished(project) or _back_up(project)
        backup = _backups(project) / under_way.copy
        _remove_originals(project.root / FOLDER, backup / FOLDER, under_way.files)
        project = Project(project.root, project.data)  # looks afresh at what is there
        project = scaffold.init(project, project.folder or FOLDER, occupied=True).project
        planned = apply.store(project, _read_copy(project, under_way))
        files.remove(_record(project))
    return TakenOver(project, planned, backup)


def _backups(project: Project) -> Path:
    return inventory.TAKEOVER_BACKUP.of(project)


def _record(project: Project) -> Path:
    return _backups(project) / "unfinished.json"


def _unfinished(project: Project) -> _UnderWay | None:
    saved = files.load(_record(project))
    if not saved:
        return None
    return _UnderWay(saved["copy"], saved["files"], saved["tracked"])


def _read_copy(project: Project, under_way: _UnderWay) -> Reading:
    copy = _backups(project) / under_way.copy / FOLDER
    return total_recall.read(copy, set(under_way.tracked))


def _back_up(project: Project) -> _UnderWay:
    """Copy each file that will go. One that could not be read is neither copied nor removed."""
    folder = project.root / FOLDER
    reading = read(project)
    names = _files_that_go(reading)
    backup = _unused_backup(project)
    for name in names:
        _copy(folder / name, backup / FOLDER / name)
    if (project.root / WORKING).is_file() and WORKING not in reading.skipped:
        _copy(project.root / WORKING, backup / WORKING)
    under_way = _UnderWay(backup.name, names, total_recall.tracked_in(folder))
    files.write(_record(project), json.dumps(under_way._asdict()))
    return under_way


def _files_that_go(reading: Reading) -> list[str]:
    found = [reading.name(path) for path in reading.walk(reading.folder)]
    names = [name for name in found if name not in reading.skipped and name != "README.md"]
    if os.path.isfile(reading.folder / total_recall_metadata.FILE):
        names.append(total_recall_metadata.FILE)
    return names


def _unused_backup(project: Project) -> Path:
    number = 1
    while (_backups(project) / str(number)).exists():
        number += 1
    return _backups(project) / str(number)


def _copy(source: Path, target: Path) -> None:
    files.write(target, source.read_bytes())
    modified = files.modified(source)  # the only date that some entries have
    os.utime(target, (modified, modified))


def _remove_originals(folder: Path, copy: Path, names: list[str]) -> None:
    """A file that differs from its copy has been written since, perhaps by us, and so stays."""
    for name in names:
        path = folder / name
        with suppress(FileNotFoundError):
            if inside(folder, name) and path.read_bytes() == (copy / name).read_bytes():
                files.remove(path)
        _remove_empty_folders(path.parent, up_to=folder)


def _remove_empty_folders(folder: Path, up_to: Path) -> None:
    with suppress(OSError):  # stops at the first that holds something
        while folder.is_relative_to(up_to):
            folder.rmdir()
            folder = folder.parent
