"""Which messages `learn` has offered, and which of those batches have been read.

A batch is recorded with its ids when it is offered. So whatever is said or imported before it is
marked as read is not taken for read with it.
"""

from __future__ import annotations

from recall_md.errors import RecallError
from recall_md.store import files, inventory, journal
from recall_md.store.project import Project
from recall_md.text import ids

_OFFERED = "offered"  # then the mark and the ids
_READ = "read"  # then the mark


def read_ids(project: Project) -> set[str]:
    batches = _lines(project, _OFFERED)
    found: set[str] = set()
    for mark in _lines(project, _READ):
        found.update(batches.get(mark, ()))
    return found


def offer(project: Project, messages: list[str]) -> str:
    """Record a batch, and return its mark."""
    mark = ids.derive(*sorted(messages))
    if mark not in _lines(project, _OFFERED):
        _append(project, _OFFERED, mark, *messages)
    return mark


def mark_read(project: Project, mark: str) -> None:
    mark = mark.strip().lower()
    if mark not in _lines(project, _OFFERED):
        raise RecallError(
            f"No batch has the mark {mark!r}. Use the one on the last line of `recall learn`."
        )
    _append(project, _READ, mark)


def start_again(project: Project) -> None:
    if inventory.BATCHES.of(project).exists():
        with journal.writing(project):
            files.write(inventory.BATCHES.of(project), "")


def _lines(project: Project, kind: str) -> dict[str, list[str]]:
    """What follows the mark on each line of this kind, by the mark."""
    found = {}
    for line in files.read(inventory.BATCHES.of(project)).splitlines():
        words = line.split()
        if len(words) > 1 and words[0] == kind:
            found[words[1]] = words[2:]
    return found


def _append(project: Project, *words: str) -> None:
    with journal.writing(project):
        files.append(inventory.BATCHES.of(project), " ".join(words) + "\n")
