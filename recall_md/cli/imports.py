"""`import`: transcripts, the backup, and other tools' memory."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.api.recall import Recall
from recall_md.cli.common import AsJson, Global, Yes, at_a_terminal, progress
from recall_md.cli.declare import Argument, Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import print_json, say
from recall_md.errors import RecallError
from recall_md.model.entry import Status
from recall_md.text import prose
from recall_md.wire import transfers as wire

if TYPE_CHECKING:
    from recall_md.importers.record import Record
    from recall_md.importers.sources import Import

_SOURCES = "transcripts, backup, total-recall, claude, recall-echo or episodic"
_RECORDS_SHOWN = 8
_PROBLEMS_SHOWN = 10


def import_(
    paths: Annotated[
        list[Path] | None, Argument(help="Files or folders to read into this project.")
    ] = None,
    source: Annotated[str, Option("--from", metavar="SOURCE", help=f"{_SOURCES}.")] = "transcripts",
    everywhere: Global = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Read in this project's past transcripts, or another tool's memory. It is safe to repeat.

    Another tool's memory is previewed first.

    Example: recall import --from total-recall
    """
    memory = memory_for("import")
    paths = paths or []
    if source == "transcripts":
        return _transcripts(memory, paths, everywhere, as_json)
    if source == "backup":
        return _backup(memory, as_json)
    if everywhere or len(paths) > 1:
        raise RecallError(
            f"--from {source} reads one folder. Give one path at most, and no --global."
        )
    _other_tool(memory, memory.preview_import(source, *paths), yes, as_json)


def preview_lines(memory: Recall, found: Import) -> list[str]:
    new = found.plan.new
    lines = [f"Would import {_amounts(found)} from {memory.short_path(found.reading.folder)}:"]
    for record in new[:_RECORDS_SHOWN]:
        lines.append(f"  {record.register or 'note':<12} {prose.clip(record.full, 80)}")
    if len(new) > _RECORDS_SHOWN:
        lines.append(f"  and {len(new) - _RECORDS_SHOWN:,} more; --json lists them all")
    if found.takes_over:
        lines.append(
            f"Total Recall's files would move from memory/ to a backup, and what they say into "
            f"{found.project.folder or 'memory'}/. What git does not track stays private."
        )
    return lines + _remarks(found)


def result_lines(found: Import) -> list[str]:
    if found.has_work:
        return [f"Imported {_amounts(found)}.", *_remarks(found), *found.advice]
    if found.plan.known:
        return [f"Nothing new to import: {found.plan.known:,} already here.", *_skipped(found)]
    return ["Nothing new to import.", *_skipped(found)]


def _transcripts(memory: Recall, paths: list[Path], everywhere: bool, as_json: bool) -> None:
    report = memory.import_transcripts(*paths, everywhere=everywhere, progress=progress)
    if as_json:
        return print_json(wire.transcripts_read(report))
    if report.transcripts:
        read = prose.count(report.transcripts, "transcript")
        added = prose.count(report.messages, "new message")
        say(f"Read {read}: {added} in {prose.count(report.sessions, 'session')}.")
    else:
        say("No earlier transcripts to import. If they are elsewhere: recall import FOLDER")
    if report.reread:
        say(f"Brought {prose.count(report.reread, 'session')} of an older release up to date.")
    say(*(f"Skipped: {problem}" for problem in report.problems[:_PROBLEMS_SHOWN]))


def _backup(memory: Recall, as_json: bool) -> None:
    names = memory.import_backup()
    if as_json:
        return print_json({"restored": names})
    say(*(f"Restored {name}" for name in names))
    if not names:
        say("Nothing is missing.")


def _other_tool(memory: Recall, found: Import, yes: bool, as_json: bool) -> None:
    if found.has_work and not yes and not as_json:
        say(*preview_lines(memory, found))
        if not at_a_terminal():
            return say("That was a preview; nothing was changed. Add --yes to import.")
        yes = typer.confirm("Import?")
        if not yes:
            return say("Nothing was changed.")
    if yes:
        found = memory.import_memory(found)
    if as_json:
        return print_json(wire.imported(found))
    say(*result_lines(found))


def _amounts(found: Import) -> str:
    entries, notes = found.plan.entries, found.plan.notes
    parts = []
    if entries:
        parts.append(f"{prose.count(len(entries), 'entry', 'entries')} ({_kinds(entries)})")
    if notes:
        parts.append(prose.count(len(notes), "note"))
    return " and ".join(parts) or "nothing new"


def _kinds(entries: list[Record]) -> str:
    counts = {
        "shared": sum(record.shared for record in entries),
        "private": sum(not record.shared for record in entries),
        "pinned": sum(record.is_pinned for record in entries),
        "retired": sum(not record.active for record in entries),
    }
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)


def _remarks(found: Import) -> list[str]:
    """Whatever does not come in just as it was."""
    lines = []
    if found.plan.known:
        lines.append(f"Already here: {found.plan.known:,}.")
    for record in found.plan.overtaken:
        fate = "forgotten" if record.status is Status.FORGOTTEN else "corrected"
        text = prose.clip(record.full, 60)
        lines.append(f"Not current, as it was {fate} here: {record.id}  {text}")
    for name, kinds in found.reading.redacted.items():
        lines.append(f"Redacted from {name}: {', '.join(kinds)}.")
    return lines + _skipped(found)


def _skipped(found: Import) -> list[str]:
    return [f"Skipped {name}: {reason}." for name, reason in found.reading.skipped.items()]
