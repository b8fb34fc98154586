"""`import`: transcripts, the backup, and other tools' memory."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from recall_md.cli.common import AsJson, Global, Yes, print_json, project_for, say
from recall_md.errors import RecallError
from recall_md.history import backfill
from recall_md.memory import backup
from recall_md.store import prose
from recall_md.store.project import Project


def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders to read into this project.")
    ] = None,
    source: Annotated[
        str, typer.Option("--from", metavar="SOURCE", help="transcripts or backup.")
    ] = "transcripts",
    everywhere: Global = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Read in this project's past transcripts, or another tool's memory. It is safe to repeat.

    Example: recall import
    """
    project = project_for("import")
    if source == "transcripts":
        _transcripts(project, paths or [], everywhere, as_json)
    elif source == "backup":
        names = backup.restore(project)
        if as_json:
            return print_json({"restored": names})
        say(
            *(f"Restored {project.folder}/{name}" for name in names),
            "Nothing is missing." * (not names),
        )
    else:
        raise RecallError(f"There is no source {source!r}.")


def _transcripts(project: Project, paths: list[Path], everywhere: bool, as_json: bool) -> None:
    plan = (
        backfill.plan_paths(project, paths)
        if paths
        else backfill.plan_hosts(project, everywhere=everywhere)
    )
    total = sum(source.size for sources in plan.values() for source in sources)
    with typer.progressbar(
        length=total, label="Importing", file=sys.stderr, hidden=not (total and sys.stderr.isatty())
    ) as bar:
        report = backfill.run(plan, bar.update)
    if as_json:
        return print_json(report.as_json())
    added = (
        f"{prose.count(report.messages, 'new message')} in "
        f"{prose.count(report.sessions, 'session')}"
    )
    say(
        f"Read {prose.count(report.transcripts, 'transcript')}: {added}."
        if report.transcripts
        else "No earlier transcripts to import."
    )
    say(*(f"Skipped: {problem}" for problem in report.problems[:10]))
