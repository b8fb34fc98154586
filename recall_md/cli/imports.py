"""`import`: transcripts, the backup, and other tools' memory."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.cli.common import AsJson, Global, Yes, at_a_terminal, back_up, progress, project_for
from recall_md.cli.output import print_json, say
from recall_md.errors import RecallError
from recall_md.importers import transcripts as backfill
from recall_md.memory import backup
from recall_md.store import git
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import prose

if TYPE_CHECKING:
    from recall_md.importers.record import Record
    from recall_md.importers.sources import Import

_SOURCES = "transcripts, backup, total-recall, claude, recall-echo or episodic"
_SHOWN = 8


def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders to read into this project.")
    ] = None,
    source: Annotated[
        str, typer.Option("--from", metavar="SOURCE", help=f"{_SOURCES}.")
    ] = "transcripts",
    everywhere: Global = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Read in this project's past transcripts, or another tool's memory. It is safe to repeat.

    Another tool's memory is previewed first.

    Example: recall import --from total-recall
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
        _other_tool(project, source, paths or [], everywhere, yes, as_json)


def _other_tool(
    project: Project, source: str, paths: list[Path], everywhere: bool, yes: bool, as_json: bool
) -> None:
    from recall_md.importers import sources

    if source not in sources.TITLES:
        raise RecallError(f"There is no source {source!r}. Use {_SOURCES}.")
    if everywhere or len(paths) > 1:
        raise RecallError(
            f"--from {source} reads one folder. Give one path at most, and no --global."
        )
    found = sources.preview(project, source, *paths)
    has_work = bool(found.plan.new or found.takes_over)
    if has_work and not yes and not as_json:
        say(*preview_lines(found))
        if not at_a_terminal():
            return say("That was a preview; nothing was changed. Add --yes to import.")
        if not (yes := typer.confirm("Import?")):
            return say("Nothing was changed.")
    if yes:
        found = sources.carry_out(found)
        back_up(found.project)
    if as_json:
        return print_json(import_json(found))
    say(*result_lines(found))


def import_json(found: "Import") -> Json:
    plan, reading = found.plan, found.reading
    return {
        "source": reading.source,
        "path": str(reading.folder),
        "applied": found.applied,
        "takeover": found.takes_over,
        "backup": found.backup and str(found.backup),
        "entries": [_record_json(record) for record in plan.entries],
        "notes": [_record_json(record) for record in plan.notes],
        "known": plan.known,
        "overtaken": [record.id for record in plan.overtaken],
        "redacted": [{"file": name, "kinds": kinds} for name, kinds in reading.redacted.items()],
        "skipped": [{"file": name, "reason": why} for name, why in reading.skipped.items()],
        "advice": _advice(found) if found.applied else [],
    }


def _record_json(record: "Record") -> Json:
    found: Json = {"id": record.id, "text": record.full, "file": record.origin}
    found |= {"status": record.status, "register": record.register, "shared": record.shared}
    return found | {"pinned": _is_pinned(record)}


def _is_pinned(record: "Record") -> bool:
    return bool(record.register and record.status == "active" and record.fields.get("pinned"))


def preview_lines(found: "Import") -> list[str]:
    project, new = found.project, found.plan.new
    lines = [f"Would import {_amounts(found)} from {project.show(found.reading.folder)}:"]
    lines += [f"  {r.register or 'note':<12} {prose.clip(r.full, 80)}" for r in new[:_SHOWN]]
    if len(new) > _SHOWN:
        lines.append(f"  and {len(new) - _SHOWN:,} more; --json lists them all")
    if found.takes_over:
        lines.append(
            f"Total Recall's files would move from memory/ to a backup, and what they say into "
            f"{project.folder or 'memory'}/. What git does not track stays private."
        )
    return lines + _remarks(found)


def result_lines(found: "Import") -> list[str]:
    if not (found.plan.new or found.takes_over):
        known = f": {found.plan.known:,} already here" if found.plan.known else ""
        return [f"Nothing new to import{known}.", *_skipped(found)]
    return [f"Imported {_amounts(found)}.", *_remarks(found), *_advice(found)]


def _amounts(found: "Import") -> str:
    entries, notes = found.plan.entries, found.plan.notes
    counts = {
        "shared": sum(record.shared for record in entries),
        "private": sum(not record.shared for record in entries),
        "pinned": sum(map(_is_pinned, entries)),
        "retired": sum(record.status != "active" for record in entries),
    }
    detail = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    parts = [f"{prose.count(len(entries), 'entry', 'entries')} ({detail})"] * bool(entries)
    parts += [prose.count(len(notes), "note")] * bool(notes)
    return " and ".join(parts) or "nothing new"


def _remarks(found: "Import") -> list[str]:
    """Whatever does not come in just as it was."""
    plan = found.plan
    lines = [f"Already here: {plan.known:,}."] * bool(plan.known)
    lines += [
        f"Not current, as it was {'forgotten' if r.status == 'forgotten' else 'corrected'} here: "
        f"{r.id}  {prose.clip(r.full, 60)}"
        for r in plan.overtaken
    ]
    redacted = found.reading.redacted.items()
    lines += [f"Redacted from {name}: {', '.join(kinds)}." for name, kinds in redacted]
    return lines + _skipped(found)


def _skipped(found: "Import") -> list[str]:
    return [f"Skipped {name}: {reason}." for name, reason in found.reading.skipped.items()]


def _advice(found: "Import") -> list[str]:
    """What is left for the person to do."""
    lines = _after_takeover(found.project, found.backup) if found.backup else []
    if any(record.origin == "CLAUDE.local.md" for record in found.plan.new):
        lines.append(
            "CLAUDE.local.md is now in working memory. It was not changed; you can remove it."
        )
    if any(note.status == "active" for note in found.plan.notes):
        lines.append("The notes are searched from now on. To promote the best: recall review")
    return lines


def _after_takeover(project: Project, copy: Path) -> list[str]:
    from recall_md.importers import apply
    from recall_md.text import clock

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


def _transcripts(project: Project, paths: list[Path], everywhere: bool, as_json: bool) -> None:
    plan = (
        backfill.plan_paths(project, paths)
        if paths
        else backfill.plan_hosts(project, everywhere=everywhere)
    )
    total = sum(source.size for sources in plan.values() for source in sources)
    with progress("Importing", total) as advance:
        report = backfill.run(plan, advance)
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
