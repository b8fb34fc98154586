"""What a file means by its place in a memory folder, and the entries in it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from recall_md.model.place import Form, Tier
from recall_md.store import files
from recall_md.store.project import DAILY, LOCAL, Memory
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.store.markdown import Parsed

# What lies in a memory folder and holds no entries.
ASIDE = ("state", "README.md")
_LOCAL = tuple(pattern.lower() for pattern in LOCAL)


class Place(NamedTuple):
    form: Form
    tier: Tier
    register: str
    local: bool  # whether it is kept out of git


def scan(memory: Memory, links: list[str] | None = None) -> Iterator[str]:
    """The path of every file of `memory` that can hold entries."""
    if memory.shared == memory.local:
        yield from files.walk(memory.shared, links, skip=ASIDE)
        return
    # A worktree has the tracked half, and its main checkout the local one.
    for root in (memory.shared, memory.local):
        is_the_local_half = root == memory.local
        for path in files.walk(root, links, skip=ASIDE):
            if _name(root, path).startswith(_LOCAL) == is_the_local_half:
                yield path


def stamps(memories: list[Memory]) -> files.Stamps:
    return {path: files.stamp(path) for memory in memories for path in scan(memory)}


def place(root: Path, path: str) -> Place:
    """What the file at `path`, below the memory folder `root`, is for."""
    name = _name(root, path)
    local = name.startswith(_LOCAL)
    if name == "working.md":
        return Place(Form.ITEM, Tier.WORKING, "", local)
    parts = name.removeprefix("private/").removeprefix("registers/").split("/")
    archived = parts[0] == "archive"
    if name.startswith(DAILY):
        return Place(Form.NOTE, Tier.ARCHIVE if archived else Tier.DAILY, "", local)
    tier = Tier.REGISTER
    if archived:
        tier, parts = Tier.ARCHIVE, parts[1:]
    if len(parts) == 1:
        return Place(Form.ITEM, tier, parts[0].rpartition(".")[0], local)
    return Place(Form.FILE, tier, parts[0], local)


def _name(root: Path, path: str) -> str:
    return path[len(str(root)) + 1 :].replace(os.sep, "/").lower()


def root_of(memory: Memory, path: str) -> Path | None:
    """The half of `memory` that holds `path`, if one does. One may lie inside the other."""
    for root in sorted([memory.shared, memory.local], key=lambda root: -len(str(root))):
        if path.startswith(f"{root}{os.sep}"):
            return root
    return None


def holder(memories: list[Memory], path: str) -> tuple[Memory, Path] | None:
    """The memory that holds `path`, and its folder there."""
    for memory in memories:
        if root := root_of(memory, path):
            return memory, root
    return None


def shelved(root: Path, path: Path, *, archived: bool) -> Path:
    """Where an entry file goes in the archive beside its register, or where it comes back to."""
    first, *rest = path.relative_to(root).parts
    if first.lower() == "private":
        return root.joinpath("private", *(["archive", *rest] if archived else rest[1:]))
    if not archived:
        return root.joinpath("registers", *rest)
    if first.lower() == "registers":
        return root.joinpath("archive", *rest)
    return root.joinpath("archive", first, *rest)


def parse(memory: Memory, path: str, text: str, modified: float = 0) -> Parsed:
    """What `text` holds, as the content of `path`. With `modified`, no file need be there."""
    from recall_md.model.entry import Entry
    from recall_md.store import entryfile, listfile, placing

    where = place(root_of(memory, path) or memory.shared, path)
    blank = Entry(
        "",
        "",
        path=path,
        tier=where.tier,
        scope=memory.scope,
        shared=memory.tracked and not where.local,
        pinned=where.tier is Tier.WORKING,
    )
    # A file with an id of its own is one entry, even if it was dropped in beside the pages.
    if where.form is Form.FILE or (
        where.form is Form.ITEM and "id" in entryfile.read_header(text.split("\n")).values
    ):
        parsed = entryfile.parse(text, blank)
    else:
        parsed = listfile.parse(text, log=where.form is Form.NOTE, blank=blank)

    file = placing.File(path, where, modified or os.lstat(path).st_mtime)
    entries = [file.placed(entry) for entry in parsed.entries]
    events = [event._replace(path=path, time=file.at(event.time)) for event in parsed.events]
    return parsed._replace(entries=entries, events=events)
