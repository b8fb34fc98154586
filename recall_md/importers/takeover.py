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
from recall_md.importers import apply, total_recall
from recall_md.importers.plan import Plan
from recall_md.importers.record import Reading
from recall_md.memory import scaffold
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project, inside

_FOLDER = "memory"


def backups(project: Project) -> Path:
    return inventory.TAKEOVER_BACKUP.of(project)


def is_due(project: Project) -> bool:
    """Whether there is a store to take over, or a takeover to finish."""
    there = inside(project.root, _FOLDER) and total_recall.holds_one(project.root / _FOLDER)
    # On a branch older than `init`, our own logs are there without their marker.
    pages = any((project.root / _FOLDER).glob("registers/*.md"))
    return bool(_unfinished(project)) or (there and (pages or project.folder != _FOLDER))


def read(project: Project) -> Reading:
    """What a takeover would bring in."""
    if under_way := _unfinished(project):
        return _read_copy(project, under_way)
    folder = project.root / _FOLDER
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


def carry_out(project: Project) -> tuple[Project, Plan, Path]:
    """Returns the project as it then is, what came in, and where the old files are."""
    project.register()
    with files.locked(backups(project)):
        under_way = _unfinished(project) or _back_up(project)
        copy = backups(project) / under_way["copy"]
        _remove_originals(project.root / _FOLDER, copy / _FOLDER, under_way["files"])
        project = Project(project.root, project.data)
        project = scaffold.init(project, project.folder or _FOLDER, occupied=True).project
        planned = apply.store(project, _read_copy(project, under_way))
        _record(project).unlink()
    return project, planned, copy


def _record(project: Project) -> Path:
    return backups(project) / "unfinished.json"


def _unfinished(project: Project) -> Json:
    return files.load(_record(project))


def _read_copy(project: Project, under_way: Json) -> Reading:
    copy = backups(project) / under_way["copy"] / _FOLDER
    return total_recall.read(copy, set(under_way["tracked"]))


def _back_up(project: Project) -> Json:
    """Copy each file that will go. One that could not be read is neither copied nor removed."""
    folder, reading = project.root / _FOLDER, read(project)
    found = [reading.name(path) for path in reading.walk(folder)]
    names = [name for name in found if name not in reading.skipped and name != "README.md"]
    names += [total_recall.METADATA] * os.path.isfile(folder / total_recall.METADATA)
    number = 1
    while (copy := backups(project) / str(number)).exists():  # never over an earlier backup
        number += 1
    for name in names:
        _copy(folder / name, copy / _FOLDER / name)
    working = project.root / total_recall.WORKING
    if working.is_file() and working.name not in reading.skipped:
        _copy(working, copy / working.name)
    under_way = {"copy": copy.name, "files": names, "tracked": total_recall.tracked_in(folder)}
    files.write(_record(project), json.dumps(under_way))
    return under_way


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
                path.unlink()
        with suppress(OSError):  # stops at the first folder that holds something else
            for parent in (p for p in path.parents if p.is_relative_to(folder)):
                parent.rmdir()
