"""recall-echo: a page of facts, the last session's summary, and numbered logs of sessions."""

from __future__ import annotations

from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.importers import pages
from recall_md.importers.record import Reading, Record, frontmatter, time_of
from recall_md.store.project import MARKER
from recall_md.text import clock

NAME = "recall-echo"
_SIGNS = ("memory/MEMORY.md", "EPHEMERAL.md", "memories/archive-log-*.md")


def find(path: Path) -> Path | None:
    """The folder that holds `memory/` and `memories/`."""
    above = [path.parent] if path.name in ("memory", "memories") else []
    for folder in (*above, path, path / ".claude"):
        is_ours = (folder / "memory" / MARKER).exists()
        if not is_ours and any(any(folder.glob(sign)) for sign in _SIGNS):
            return folder
    return path if (path / "MEMORY.md").is_file() else None


def usual_place() -> Path:
    """It keeps one memory for all of a user's projects."""
    return places.home()


def read(folder: Path) -> Reading:
    reading = Reading(NAME, folder)
    paths = [folder / "MEMORY.md", *reading.walk(folder / "memory"), folder / "EPHEMERAL.md"]
    for path in [*paths, *reading.walk(folder / "memories")]:
        if path.name != "ARCHIVE.md":  # only an index of the logs
            reading.records += _records(reading.text(path), reading.name(path), path)
    return reading


def _records(text: str, name: str, path: Path) -> list[Record]:
    about, body = frontmatter(text)
    time = clock.parse(about.get("date")) or time_of(path)
    topics = about.get("topics", [])
    tags = [str(topic) for topic in (topics if isinstance(topics, list) else [topics]) if topic]
    fields = {"title": str(about.get("context", "")), "tags": tags}
    is_facts = path.name == "MEMORY.md"
    return [
        Record(
            b.text, name, time, fields, _subject(b, is_facts), kind="fact" if is_facts else "note"
        )
        for b in pages.blocks(body, whole_sections=not is_facts)
    ]


def _subject(block: pages.Block, is_facts: bool) -> str:
    """In a log even a plain heading matters: an action item is not something that was done."""
    return block.subject or ("" if is_facts else "".join(block.headings[1:][-1:]))
