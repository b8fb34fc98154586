"""What a briefing says of an earlier session. It is kept, as it takes reading all of that."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from recall_md import __version__
from recall_md.errors import RecallError
from recall_md.index.history import SessionFile
from recall_md.store import files, inventory
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

_MOST_KEPT = 50


class Recap(NamedTuple):
    has_substance: bool
    is_more_than_a_question: bool
    summary: str
    headline: str


def of(project: Project, file: SessionFile) -> Recap:
    cache = inventory.RECAPS.of(project)
    saved = files.load(cache)
    key = f"{file.id} {files.stamp(file.path)} {__version__}"
    with suppress(KeyError, TypeError):
        return Recap(*saved[key])
    recap = _worked_out(project, file)
    with suppress(OSError, RecallError):
        files.save(cache, dict([*saved.items(), (key, recap)][-_MOST_KEPT:]))
    return recap


def _worked_out(project: Project, file: SessionFile) -> Recap:
    from recall_md.history import capture, digest

    state = capture.state_of(project, file.id, Path(file.path))
    return Recap(
        has_substance=bool(state.has_substance()),
        is_more_than_a_question=bool(state.work or not state.is_answered),
        summary=digest.describe(state, file.header.cwd),
        headline=digest.headline(state),
    )
