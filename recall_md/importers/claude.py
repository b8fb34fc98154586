"""Claude Code's built-in memory: an index, and one fact per file. A model saved it all."""

from __future__ import annotations

import re
from pathlib import Path

from recall_md.hosts.claude import places
from recall_md.importers import pages
from recall_md.importers.record import Reading, Record, frontmatter, time_of
from recall_md.store.files import Json
from recall_md.store.project import MARKER, Project, locate
from recall_md.text import clock

NAME = "claude"
_INDEX = "MEMORY.md"
_POINTER = re.compile(r"\[([^\]\n]*)\]\((?:\./)?([^)\n]+)\)[ :—–-]*(.*)")


def kept_for(project: Project) -> Path | None:
    """The host's memory of a project, which all its worktrees share."""
    folder = places.built_in_memory(project)
    return folder if folder.is_dir() else None


def find(path: Path) -> Path | None:
    """The memory of the project at `path`, or else the memory folder that `path` is or holds."""
    project = locate(path)
    if path == project.root and (kept := kept_for(project)):
        return kept
    return next((folder for folder in (path / "memory", path) if _holds_one(folder)), None)


def read(folder: Path) -> Reading:
    reading = Reading(NAME, folder)
    paths = {reading.name(path): path for path in reading.walk(folder)}
    summaries: dict[str, list[str]] = {}
    for block in pages.blocks(reading.text(folder / _INDEX)):
        if (pointer := _POINTER.fullmatch(block.text)) and pointer[2] in paths:
            summaries.setdefault(pointer[2], []).extend([pointer[1], pointer[3]])
        else:
            time = time_of(folder / _INDEX)
            reading.records.append(Record(block.text, _INDEX, time, {}, block.subject, kind="fact"))
    for name, path in paths.items():
        if name != _INDEX:
            reading.records += _records(reading.text(path), name, path, summaries.get(name, []))
    return reading


def _holds_one(folder: Path) -> bool:
    if (folder / MARKER).exists():
        return False
    reading = Reading(NAME, folder)
    return any(
        path.name == _INDEX or _about(frontmatter(reading.text(path))[0]).get("type")
        for path in folder.glob("*.md")
    )


def _about(keys: Json) -> Json:
    """Newer files keep `type` under `metadata`."""
    nested = keys.get("metadata")
    return (nested if isinstance(nested, dict) else {}) | keys


def _records(text: str, name: str, path: Path, summaries: list[str]) -> list[Record]:
    keys, body = frontmatter(text)
    about = _about(keys)
    stated = (clock.parse(about.get(key)) for key in ("created", "date", "modified"))
    time = next(filter(None, stated), time_of(path))
    said = [str(about.get(key, "")).strip() for key in ("description", "name")] + summaries
    title = "; ".join(
        s for s in dict.fromkeys(said) if s not in body and s not in (name, path.stem)
    )
    if keys and any(pages.blocks(body)):
        blocks = [pages.Block(body.strip(), [])]
    else:  # an older topic file, which holds many facts; or a file that is only its description
        blocks = list(pages.blocks(body)) or [pages.Block(title, [])] * any(said[:1] + said[3::2])
    kind = "behavior" if about.get("type") == "feedback" else "fact"
    # What is known about the user is suggested for the register that is private by default.
    fields = {"title": title, "register": "people" if about.get("type") == "user" else ""}
    return [Record(b.text, name, time, fields, b.subject, kind=kind) for b in blocks]
