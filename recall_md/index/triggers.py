"""Every trigger as it is written, in a small file that is quick to read.

Most calls and turns set off no rule, and this tells so without SQLite or the catalog. It may hold a
trigger that is retired or only proposed, but lacks none that is in force. It is made from the
index, and used only while nothing that the index follows has changed.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from recall_md import __version__
from recall_md.errors import RecallError
from recall_md.model.trigger import At, Trigger
from recall_md.store import files, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import ids
from recall_md.typed import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recall_md.index.entries import EntryIndex

Written = list[tuple[str, Trigger]]  # each with the id of its entry


def as_written(
    project: Project, at: At, stamps: files.Stamps, index: Callable[[], EntryIndex]
) -> Written:
    """`stamps` are of all files of memory. `index` gives one that is refreshed to them."""
    memory = "\0".join([*stamps, *stamps.values()]).encode(errors="surrogatepass")
    saved = _load(project, memory)
    if not saved:
        saved = _from_the_index(index())
        _save(project, memory, saved)
    return [(id, _decode(values, at)) for id, values in saved[at]]


def rest_on_git(project: Project) -> bool:
    """Whether those last given include some from other branches, or if that is not known, may."""
    try:
        _, _, body = _path(project).read_bytes().partition(b"\n")
        return any(json.loads(body)["questions"])
    except (OSError, ValueError):
        return True


def discard(project: Project) -> None:
    files.remove(_path(project))


def _path(project: Project) -> Path:
    """As with the index, each worktree and each release has its own."""
    name = ids.derive(project.root, project.folder, __version__, Trigger._fields)
    return inventory.TRIGGERS.of(project).with_name(f"triggers-{name}")


def _seal(memory: bytes, body: bytes) -> bytes:
    """The file's first line. It no longer fits once memory has changed, or the rest is damaged."""
    return ids.digest(memory + body).encode()


def _load(project: Project, memory: bytes) -> Json | None:
    try:
        seal, _, body = _path(project).read_bytes().partition(b"\n")
    except OSError:
        return None
    if seal != _seal(memory, body):
        return None
    saved: Json = json.loads(body)
    return None if _git_may_answer_otherwise(project, saved) else saved


def _git_may_answer_otherwise(project: Project, saved: Json) -> bool:
    """About the entries whose files are on another branch, or in another worktree."""
    missing, retirements = saved["questions"]
    if not missing and not retirements:
        return False
    from recall_md.store import branches

    questions = branches.Questions(missing, [branches.Retirement(*each) for each in retirements])
    return bool(branches.stamp(project, questions) != saved["asked_git"])


def _save(project: Project, memory: bytes, saved: Json) -> None:
    body = json.dumps(saved).encode()
    with suppress(OSError, RecallError):
        files.save_bytes(_path(project), _seal(memory, body) + b"\n" + body)


def _from_the_index(index: EntryIndex) -> Json:
    questions, stamp = index.asked_git
    saved: Json = {"questions": questions, "asked_git": stamp} | {at: [] for at in At}
    for entry in index.with_triggers().values():
        saved[entry.at].append((entry.id, _encode(entry.trigger)))
    return saved


def _encode(trigger: Trigger) -> Json:
    return {name: value for name, value in trigger._asdict().items() if value and name != "at"}


def _decode(saved: Json, at: At) -> Trigger:
    values: dict[str, Any] = {"at": at}
    for name, value in saved.items():
        values[name] = tuple(value) if isinstance(value, list) else value
    return Trigger(**values)
