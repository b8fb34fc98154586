"""What is left for the person to do after an import."""

from __future__ import annotations

from pathlib import Path

from recall_md.importers import apply
from recall_md.importers.plan import Plan
from recall_md.importers.total_recall_blocks import WORKING
from recall_md.store import git
from recall_md.store.project import Project
from recall_md.text import clock


def after_import(plan: Plan) -> list[str]:
    lines = []
    if any(record.origin == WORKING for record in plan.new):
        lines.append(f"{WORKING} is now in working memory. It was not changed; you can remove it.")
    if any(note.active for note in plan.notes):
        lines.append("The notes are searched from now on. To promote the best: recall review")
    return lines


def after_takeover(project: Project, backup: Path) -> list[str]:
    folder = project.folder
    lines = [
        f"The old files are in {project.show(backup)}, unredacted.",
        "Uninstall Total Recall's plugin, or its hooks, rules and commands in .claude/.",
    ]
    if git.run(project.root, "check-ignore", f"{folder}/recall.yaml"):
        lines.append(f"Git ignores {folder}/. To share entries, take it out of .gitignore.")
    elif project.checkout:
        lines.append("Nothing was staged. Look at `git status`, then commit.")
    if any(_may_be_written_to(log) for log in apply.tracked_logs(project)):
        lines.append(
            f"Git still tracks logs that recall writes to: git rm -r --cached {folder}/daily"
        )
    return lines


def _may_be_written_to(log: Path) -> bool:
    return log.exists() or log.stem >= clock.day()
