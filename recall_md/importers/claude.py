"""Claude Code's built-in memory: an index, and one fact per file. A model saved it all."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

from recall_md.hosts.claude import built_in
from recall_md.importers import dating, pages
from recall_md.importers.pages import Block
from recall_md.importers.reading import Reading, Source, document
from recall_md.importers.record import Record
from recall_md.model.entry import Gate
from recall_md.store.project import MARKER, Project, locate
from recall_md.text import clock
from recall_md.typed import NamedTuple

_INDEX = "MEMORY.md"
_POINTER = re.compile(r"\[(?P<title>[^\]\n]*)\]\((?:\./)?(?P<file>[^)\n]+)\)[ :—–-]*(?P<gist>.*)")


class _Pointer(NamedTuple):
    """What the index says of a file."""

    title: str
    gist: str


class _Topic(NamedTuple):
    """A file other than the index."""

    body: str
    has_frontmatter: bool
    name: str
    description: str
    type: str
    time: float  # 0 if it does not say


def kept_for(project: Project) -> Path | None:
    """The host's memory of a project, wherever its settings put that.

    A MEMORY.md in the project itself is not the host's.
    """
    folder = built_in.folder(project)
    return folder if folder.is_dir() else None


def find(path: Path) -> Path | None:
    """The memory of the project at `path`, or else the memory folder that `path` is or holds."""
    project = locate(path)
    if path == project.root and (kept := kept_for(project)):
        return kept
    for folder in (path / "memory", path):
        if _holds_one(folder):
            return folder
    return None


def read(folder: Path) -> Reading:
    reading = Reading(SOURCE.name, folder)
    paths = {reading.name(path): path for path in reading.walk(folder)}
    pointers: dict[str, list[_Pointer]] = defaultdict(list)
    for block in pages.blocks(reading.text(folder / _INDEX)):
        pointer = _POINTER.fullmatch(block.text)
        if pointer and pointer["file"] in paths:
            pointers[pointer["file"]].append(_Pointer(pointer["title"], pointer["gist"]))
        else:
            time = dating.time_of(folder / _INDEX)
            reading.records.append(Record(block.text, _INDEX, time, block.subject, gate=Gate.FACT))
    for name, path in paths.items():
        if name != _INDEX:
            reading.records += _records(_topic(reading.text(path)), name, path, pointers[name])
    return reading


SOURCE = Source("claude", "Claude Code", find, kept_for, read)


def _holds_one(folder: Path) -> bool:
    if (folder / MARKER).exists():
        return False
    reading = Reading(SOURCE.name, folder)
    for path in folder.glob("*.md"):
        if path.name == _INDEX or _topic(reading.text(path)).type:
            return True
    return False


def _topic(text: str) -> _Topic:
    keys, body = document(text)
    if isinstance(nested := keys.get("metadata"), dict):  # where newer files keep `type`
        keys = nested | keys
    times = [clock.parse(keys.get(key)) for key in ("created", "date", "modified")]
    return _Topic(
        body,
        has_frontmatter=bool(keys),
        name=str(keys.get("name", "")).strip(),
        description=str(keys.get("description", "")).strip(),
        type=str(keys.get("type") or ""),
        time=next(filter(None, times), 0.0),
    )


def _records(topic: _Topic, name: str, path: Path, pointers: list[_Pointer]) -> list[Record]:
    title = _title(topic, pointers, file_names=(name, path.stem))
    about = Record(
        "",
        name,
        topic.time or dating.time_of(path),
        gate=Gate.BEHAVIOR if topic.type == "feedback" else Gate.FACT,
        title=title,
        # What is known about the user is suggested for the register that is private by default.
        suggested_register="people" if topic.type == "user" else "",
    )
    blocks = _blocks(topic, pointers, title)
    return [about._replace(text=block.text, subject=block.subject) for block in blocks]


def _title(topic: _Topic, pointers: list[_Pointer], file_names: tuple[str, ...]) -> str:
    """All that is said about a file, less what its body or its name says already."""
    said = [topic.description, topic.name]
    for pointer in pointers:
        said += [pointer.title, pointer.gist]
    news = [text for text in said if text not in topic.body and text not in file_names]
    return "; ".join(dict.fromkeys(news))


def _blocks(topic: _Topic, pointers: list[_Pointer], title: str) -> list[Block]:
    blocks = pages.blocks(topic.body)
    if blocks and topic.has_frontmatter:
        return [Block(topic.body.strip(), [])]
    if blocks:  # an older file, which holds many facts
        return blocks
    if topic.description or any(pointer.gist for pointer in pointers):
        return [Block(title, [])]
    return []
