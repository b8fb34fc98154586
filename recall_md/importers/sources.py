"""The tools that can be imported from, and the two steps of an import: preview, then carry out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.importers import apply, claude, episodic, plan, recall_echo, takeover, total_recall
from recall_md.importers.record import Reading
from recall_md.memory.catalog import Catalog
from recall_md.store import git
from recall_md.store.project import Project
from recall_md.text import clock

TITLES = {
    total_recall.NAME: "Total Recall",
    claude.NAME: "Claude Code",
    recall_echo.NAME: "recall-echo",
    episodic.NAME: "episodic",
}
_MODULES = {module.NAME: module for module in (total_recall, claude, recall_echo, episodic)}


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


def preview(catalog: Catalog, source: str, path: Path | None = None) -> Import:
    """What an import would do. It changes nothing."""
    project = catalog.project
    if source not in TITLES:
        raise RecallError(
            f"There is no source {source!r}. Use transcripts, backup, {', '.join(TITLES)}."
        )
    if path and not path.is_dir():
        raise RecallError(f"{path} is not a folder. Give the project, or its memory folder.")
    path = Path(os.path.realpath(path)) if path else None
    own = source == total_recall.NAME and path in (None, project.root, project.root / "memory")
    takes_over = own and takeover.is_due(project)
    if takes_over:
        reading = takeover.read(project)
    elif own and _has_only_working_memory(project):
        reading = total_recall.read_working_memory(project.root / "memory")
    else:
        reading = _MODULES[source].read(_find(project, source, path))
    return Import(project, reading, plan.make(catalog, reading.records), takes_over)


def carry_out(previewed: Import) -> Import:
    """Do it. The plan is made again under the lock, as the person may have taken a while."""
    done = previewed._replace(applied=True)
    if previewed.takes_over:
        project, planned, backup = takeover.carry_out(previewed.project)
        done = done._replace(project=project, plan=planned, backup=backup)
    elif previewed.plan.new:
        done = done._replace(plan=apply.store(previewed.project, previewed.reading))
    return done._replace(advice=_advice(done))


def _advice(done: Import) -> list[str]:
    lines = _after_takeover(done.project, done.backup) if done.backup else []
    if any(record.origin == "CLAUDE.local.md" for record in done.plan.new):
        lines.append(
            "CLAUDE.local.md is now in working memory. It was not changed; you can remove it."
        )
    if any(note.status == "active" for note in done.plan.notes):
        lines.append("The notes are searched from now on. To promote the best: recall review")
    return lines


def _after_takeover(project: Project, copy: Path) -> list[str]:
    folder = project.folder
    lines = [
        f"The old files are in {project.show(copy)}, unredacted.",
        "Uninstall Total Recall's plugin, or its hooks, rules and commands in .claude/.",
    ]
    if git.run(project.root, "check-ignore", f"{folder}/recall.yaml"):
        lines.append(f"Git ignores {folder}/. To share entries, take it out of .gitignore.")
    elif project.checkout:
        lines.append("Nothing was staged. Look at `git status`, then commit.")
    if any(log.exists() or log.stem >= clock.day() for log in apply.tracked_logs(project)):
        lines.append(
            f"Git still tracks logs that recall writes to: git rm -r --cached {folder}/daily"
        )
    return lines


def _has_only_working_memory(project: Project) -> bool:
    """After a takeover, this person's own or one that a teammate committed."""
    if total_recall.find(project.root):
        return False
    has_page = (project.root / total_recall.WORKING).is_file()
    return takeover.backups(project).is_dir() or (has_page and bool(project.folder))


def _find(project: Project, source: str, path: Path | None) -> Path:
    path = path or project.root
    if path != project.root:
        folder = _MODULES[source].find(path)
    elif source == claude.NAME:  # a MEMORY.md in the project is not the host's
        folder = claude.kept_for(project)
    else:
        usual = recall_echo.usual_place() if source == recall_echo.NAME else project.main
        folder = _MODULES[source].find(path) or _MODULES[source].find(usual)
    if not folder:
        raise NoSuchStore(
            f"Found no {TITLES[source]} memory for {path}. "
            f"Name its folder: recall import --from {source} PATH"
        )
    return Path(folder)
