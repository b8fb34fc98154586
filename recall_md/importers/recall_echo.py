"""recall-echo: a page of facts, the last session's summary, and numbered logs of sessions."""

from __future__ import annotations

from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.importers import dating, pages
from recall_md.importers.reading import Reading, Source, document
from recall_md.importers.record import Record
from recall_md.model.entry import Gate
from recall_md.store.project import MARKER, Project
from recall_md.text import clock

_FACTS = "MEMORY.md"
_INDEX_OF_LOGS = "ARCHIVE.md"
_SIGNS = ("memory/MEMORY.md", "EPHEMERAL.md", "memories/archive-log-*.md")


def find(path: Path) -> Path | None:
    """The folder that holds `memory/` and `memories/`."""
    candidates = [path, path / ".claude"]
    if path.name in ("memory", "memories"):
        candidates.insert(0, path.parent)
    for folder in candidates:
        if _holds_one(folder):
            return folder
    return path if (path / _FACTS).is_file() else None


def kept_for(project: Project) -> Path | None:
    """As a rule it keeps one memory for all of a user's projects, in the host's folder."""
    return find(project.root) or find(places.home())


def read(folder: Path) -> Reading:
    reading = Reading(SOURCE.name, folder)
    paths = [
        folder / _FACTS,
        *reading.walk(folder / "memory"),
        folder / "EPHEMERAL.md",
        *reading.walk(folder / "memories"),
    ]
    for path in paths:
        if path.name != _INDEX_OF_LOGS:
            _read_page(reading, path)
    return reading


SOURCE = Source("recall-echo", "recall-echo", find, kept_for, read)


def _holds_one(folder: Path) -> bool:
    if (folder / "memory" / MARKER).exists():
        return False
    for sign in _SIGNS:
        if any(folder.glob(sign)):
            return True
    return False


def _read_page(reading: Reading, path: Path) -> None:
    keys, body = document(reading.text(path))
    about = Record(
        "",
        reading.name(path),
        clock.parse(keys.get("date")) or dating.time_of(path),
        title=str(keys.get("context", "")),
        tags=_tags(keys.get("topics")),
    )
    if path.name == _FACTS:
        for block in pages.blocks(body):
            fact = about._replace(text=block.text, subject=block.subject, gate=Gate.FACT)
            reading.records.append(fact)
    else:
        for block in pages.blocks(body, whole_sections=True):
            reading.records.append(about._replace(text=block.text, subject=_subject_in_log(block)))


def _tags(topics: object) -> tuple[str, ...]:
    listed = topics if isinstance(topics, list) else [topics]
    return tuple(str(topic) for topic in listed if topic)


def _subject_in_log(block: pages.Block) -> str:
    """In a log even a plain heading matters: an action item is not something that was done."""
    if block.subject:
        return block.subject
    is_only_under_the_title = len(block.headings) < 2
    return "" if is_only_under_the_title else block.section
