"""What is kept of each change so that it can be taken back: one small file to a change."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from recall_md.errors import RecallError
from recall_md.store import files, inventory
from recall_md.store.home import home
from recall_md.store.project import Project
from recall_md.text import ids
from recall_md.typed import NamedTuple

KEPT = 100


class Touched(NamedTuple):
    """A file that a change wrote, moved or made."""

    path: Path
    before: bytes | None  # None if there was no such file
    after: str  # its fingerprint; empty if there was no such file
    size: int  # afterwards


class Logged(NamedTuple):
    """A line that a change added to a log."""

    id: str
    tag: str
    time: float


class Record(NamedTuple):
    action: str
    ids: list[str]
    touched: list[Touched]
    logged: list[Logged]
    branch: str
    id: str = ""


class OldFile(NamedTuple):
    """What a record keeps of a file."""

    record: Path
    name: PurePosixPath  # the end of its path, or all of it
    content: bytes  # empty if the change made the file


def fingerprint(content: bytes | None) -> str:
    return "" if content is None else ids.digest(content)


def push(project: Project, record: Record) -> None:
    """Keep `record` as the latest. The caller holds the project's memory."""
    touched = []
    for file in record.touched:
        before = None if file.before is None else file.before.decode(errors="surrogateescape")
        base, name = _portable(project, file.path)
        touched.append(
            {"base": base, "name": name, "before": before, "after": file.after, "size": file.size}
        )
    saved = record._asdict() | {"touched": touched}
    earlier = _paths(project)
    number = int(earlier[-1].stem) + 1 if earlier else 1
    project.register()
    files.write(inventory.UNDO_RECORDS.of(project) / f"{number:09}.json", json.dumps(saved))
    for path in earlier[: -(KEPT - 1)]:
        files.remove(path)


def latest(project: Project) -> Record | None:
    return next(latest_first(project), None)


def latest_first(project: Project) -> Iterator[Record]:
    for path in reversed(_paths(project)):
        yield _read(project, path)


def _read(project: Project, source: Path) -> Record:
    saved, bases = files.load(source), _bases(project)
    try:
        touched = []
        for file in saved["touched"]:
            path = bases[file["base"]] / file["name"] if file["base"] else Path(file["name"])
            touched.append(Touched(path, _bytes(file["before"]), file["after"], file["size"]))
        logged = [Logged(*line) for line in saved["logged"]]
        id = saved.get("id", "")
        return Record(saved["action"], saved["ids"], touched, logged, saved["branch"], id)
    except (KeyError, TypeError, ValueError):
        raise RecallError(f"{source} is damaged. Delete it to undo earlier changes.") from None


def pop(project: Project, skipping: int = 0) -> None:
    """Drop the latest record, or the one before so many."""
    files.remove(_paths(project)[-1 - skipping])


def clear(project: Project) -> None:
    files.destroy(inventory.UNDO_RECORDS.of(project))


def old_files() -> Iterator[OldFile]:
    """Those in the records of every project."""
    for folder in inventory.UNDO_RECORDS.in_every_project():
        for path in folder.glob("*.json"):
            for file in files.load(path).get("touched", []):
                name = PurePosixPath(Path(file["name"]).as_posix())
                yield OldFile(path, name, _bytes(file["before"]) or b"")


def _bytes(saved: str | None) -> bytes | None:
    return None if saved is None else saved.encode(errors="surrogateescape")


def _paths(project: Project) -> list[Path]:
    found = inventory.UNDO_RECORDS.of(project).glob("*.json")
    return sorted(path for path in found if path.stem.isdecimal())


def _bases(project: Project) -> dict[str, Path]:
    return {"home": home(), "project": project.main}


def _portable(project: Project, path: Path) -> tuple[str, str]:
    """`path` as a base and a name, which still hold after the project's folder is renamed."""
    for base, folder in _bases(project).items():
        if path.is_relative_to(folder):
            return base, path.relative_to(folder).as_posix()
    return "", str(path)
