"""The tools that can be imported from, and the two steps of an import: preview, then carry out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.importers import (
    advice,
    apply,
    claude,
    episodic,
    plan,
    recall_echo,
    takeover,
    total_recall,
)
from recall_md.importers.reading import Reading, Source
from recall_md.memory.catalog import Catalog
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

SOURCES = (total_recall.SOURCE, claude.SOURCE, recall_echo.SOURCE, episodic.SOURCE)


class Import(NamedTuple):
    project: Project
    reading: Reading
    plan: plan.Plan
    takes_over: bool = False
    applied: bool = False
    backup: Path | None = None
    advice: Sequence[str] = ()  # what is left for the person to do

    @property
    def has_work(self) -> bool:
        return bool(self.plan.new or self.takes_over)


class NoSuchStore(RecallError):
    """The tool has no memory where we looked."""


def preview(catalog: Catalog, name: str, path: Path | None = None) -> Import:
    """What an import would do. It changes nothing."""
    project = catalog.project
    source = _named(name)
    path = _checked(path) if path else project.root
    is_this_project = path in (project.root, project.root / takeover.FOLDER)
    may_take_over = source is total_recall.SOURCE and is_this_project
    takes_over = may_take_over and takeover.is_due(project)
    if takes_over:
        reading = takeover.read(project)
    elif may_take_over and takeover.is_done(project):
        reading = total_recall.read_working_memory(project.root / takeover.FOLDER)
    else:
        reading = source.read(_find(source, project, path))
    return Import(project, reading, plan.make(catalog, reading.records), takes_over)


def carry_out(previewed: Import) -> Import:
    """Do it. The plan is made again under the lock, as the person may have taken a while."""
    done = previewed._replace(applied=True)
    if previewed.takes_over:
        project, planned, backup = takeover.carry_out(previewed.project)
        lines = advice.after_takeover(project, backup) + advice.after_import(planned)
        return done._replace(project=project, plan=planned, backup=backup, advice=lines)
    if previewed.plan.new:
        planned = apply.store(previewed.project, previewed.reading)
        return done._replace(plan=planned, advice=advice.after_import(planned))
    return done


def _named(name: str) -> Source:
    for source in SOURCES:
        if source.name == name:
            return source
    names = ", ".join(source.name for source in SOURCES)
    raise RecallError(f"There is no source {name!r}. Use transcripts, backup, {names}.")


def _checked(path: Path) -> Path:
    if not path.is_dir():
        raise RecallError(f"{path} is not a folder. Give the project, or its memory folder.")
    return Path(os.path.realpath(path))


def _find(source: Source, project: Project, path: Path) -> Path:
    folder = source.kept_for(project) if path == project.root else source.find(path)
    if not folder:
        raise NoSuchStore(
            f"Found no {source.title} memory for {path}. "
            f"Name its folder: recall import --from {source.name} PATH"
        )
    return folder
