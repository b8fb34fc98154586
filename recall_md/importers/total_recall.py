"""Total Recall: registers and working memory become entries, and daily logs become notes."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from recall_md.importers import dating, pages, total_recall_blocks, total_recall_metadata
from recall_md.importers.reading import Reading, Source, document
from recall_md.importers.total_recall_blocks import WORKING
from recall_md.importers.total_recall_metadata import Metadata
from recall_md.store import git
from recall_md.store.project import MARKER, Project

_MANUALS = ("schema.md", "readme.md", "registers/_index.md")
# What its templates and hooks write, as opposed to what anyone remembered.
_QUOTE_UNDER_TITLE = re.compile(r"(?P<title>\s*# [^\n]*\n\s*)(?P<quote>(?:>[^\n]*(?:\n|\Z))+)")
_DESCRIBES_THE_PAGE = re.compile(r"(?i)\b(?:auto-)?load(?:ed)?\b|contains:|append-only")
_STUB = re.compile(
    r"(?im)^(?:- )?(?:recall_suggestions:.*|\*For [\w ]+, see memory/\S*\*"
    r"|Compaction occurred at [\d:]+\.(?: Review recent work.*)?"
    r"|(?:\[[\d:]+\] )?\[pre-compact[ \d:]*\]"
    r"(?:[ \d:—-]*(?:context |session |auto-)?compact(?:ion|ed)\b.{0,100})?)$"
)


def holds_one(folder: Path) -> bool:
    """Whether `folder` is a Total Recall store, and not one of ours."""
    if (folder / MARKER).exists():
        return False
    if any(folder.glob("registers/*.md")) or (folder / total_recall_metadata.FILE).exists():
        return True
    # Many tools keep daily logs, so those alone are no proof.
    has_logs = any(dating.day_in(path.stem) for path in folder.glob("daily/*.md"))
    signs = [
        folder / "SCHEMA.md",
        folder / "registers",
        folder / "archive",
        folder.parent / WORKING,
    ]
    return has_logs and any(sign.exists() for sign in signs)


def find(path: Path) -> Path | None:
    for folder in (path / "memory", path):
        if holds_one(folder):
            return folder
    return None


def kept_for(project: Project) -> Path | None:
    return find(project.root) or find(project.main)


def tracked_in(folder: Path) -> list[str]:
    """The files below `folder` that git tracks."""
    names = git.run(folder, "ls-files", "-z") or ""
    return [name for name in names.split("\0") if name]


def read(folder: Path, tracked: Collection[str] = ()) -> Reading:
    """A store and the working memory beside it. Only what is `tracked` may be shared."""
    reading = Reading(SOURCE.name, folder)
    metadata = total_recall_metadata.read(reading)
    for path in reading.walk(folder):
        name = reading.name(path)
        if name.lower() not in _MANUALS:
            _read_page(reading, path, metadata, shared=name in tracked)
    _read_page(reading, folder.parent / WORKING, metadata, shared=False)
    return reading


def read_working_memory(folder: Path) -> Reading:
    """All that is left to read once `folder` has been taken over."""
    reading = Reading(SOURCE.name, folder)
    _read_page(reading, folder.parent / WORKING, Metadata({}), shared=False)
    return reading


SOURCE = Source("total-recall", "Total Recall", find, kept_for, read)


def _read_page(reading: Reading, path: Path, metadata: Metadata, shared: bool) -> None:
    name = reading.name(path)
    text = _without_boilerplate(reading.text(path))
    is_log = "daily" in name.split("/")[:-1]
    if not is_log and "id" in document(text).keys:
        reading.skipped[name] = "it is already an entry of ours"
        return
    for block in pages.blocks(text):
        if is_log:
            record = total_recall_blocks.note(block, name, path)
        else:
            record = total_recall_blocks.entry(block, name, path)._replace(shared=shared)
        if record.text:
            reading.records.append(metadata.applied_to(record))


def _without_boilerplate(text: str) -> str:
    text = _STUB.sub("", text)
    opening = _QUOTE_UNDER_TITLE.match(text)
    if opening and _DESCRIBES_THE_PAGE.search(opening["quote"]):
        return opening["title"] + text[opening.end() :]
    return text
