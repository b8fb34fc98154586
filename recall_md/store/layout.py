"""What a file means by its place in a memory folder, and the entries in it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_md.model.entry import Entry, Problem
from recall_md.store import files
from recall_md.store.project import LOCAL, Memory
from recall_md.text import clock, ids

_LOCAL = tuple(pattern.lower() for pattern in LOCAL)


class Place(NamedTuple):
    form: str
    tier: str
    register: str
    local: bool


def scan(memory: Memory, links: list[str] | None = None) -> Iterator[str]:
    """The path of every file of `memory` that can hold entries."""
    for root in dict.fromkeys([memory.shared, memory.local]):
        for path in files.walk(root, links, skip=("state", "README.md")):
            # A worktree has the tracked half; its main checkout has the local one.
            if memory.shared == memory.local or place(root, path).local == (root == memory.local):
                yield path


def place(root: Path, path: str) -> Place:
    """What the file at `path`, below the memory folder `root`, is for."""
    name = path[len(str(root)) + 1 :].replace(os.sep, "/").lower()
    local = name.startswith(_LOCAL)
    if name == "working.md":
        return Place("item", "working", "", local)
    parts = name.removeprefix("private/").removeprefix("registers/").split("/")
    archived = parts[0] == "archive"
    parts = parts[1:] if archived else parts
    if name.startswith(("daily/", "archive/daily/")):
        return Place("note", "archive" if archived else "daily", "", local)
    tier = "archive" if archived else "register"
    if len(parts) == 1:
        return Place("item", tier, parts[0].rpartition(".")[0], local)
    return Place("file", tier, parts[0], local)


def root_of(memory: Memory, path: str) -> Path | None:
    """The half of `memory` that holds `path`, if one does."""
    roots = sorted([memory.shared, memory.local], key=lambda root: -len(str(root)))
    return next((root for root in roots if path.startswith(f"{root}{os.sep}")), None)


def read(memory: Memory, path: str) -> tuple[list[Entry], list[Problem]]:
    """The entries in one file of `memory`, and what is wrong with the file."""
    try:
        if os.lstat(path).st_size > files.MAX_BYTES:
            return [], [Problem("too-large", 1, "the file is over the limit of 16 MB")]
        return parse(memory, path, files.read(Path(path)))
    except FileNotFoundError:
        return [], []
    except OSError as error:
        return [], [Problem("unreadable", 1, f"the file cannot be read ({error.strerror})")]


def parse(memory: Memory, path: str, text: str) -> tuple[list[Entry], list[Problem]]:
    """The entries in `text`, which is the content of `path`."""
    from recall_md.store import entryfile, listfile

    where = place(root_of(memory, path) or memory.shared, path)
    if where.form == "file" or (where.form == "item" and _has_an_id(text)):
        entries, problems = entryfile.parse(text)
    else:
        entries, problems = listfile.parse(text, log=where.form == "note")
    stem, modified = Path(path).stem.lower(), os.lstat(path).st_mtime
    day = clock.spelled_day(stem) or clock.day(modified)
    seen: Counter[str] = Counter()
    placed = []
    for entry in entries:
        words = " ".join(entry.text.split())
        seen[words] += 1
        if entry.form == "note":
            hour, minute = divmod(int(entry.time) // 60, 60)
            time = clock.parse(f"{day}T{hour:02}:{minute:02}")
        else:
            # `created` is only a date, so the hour comes from wherever it can.
            created = entry.fields.get("created", saved := clock.day(modified))
            time = clock.parse(entry.fields.get("logged")) or (
                modified if created == saved else clock.parse(created)
            )
        shelved = where.tier == "archive" and entry.form != "note" and entry.active
        placed.append(
            entry._replace(
                id=entry.id or ids.derive(memory.scope, stem, words, seen[words]),
                status="archived" if shelved else entry.status,
                time=time,
                path=path,
                tier=where.tier,
                register=where.register or entry.fields.get("register", ""),
                scope=memory.scope,
                shared=memory.tracked and not where.local,
            )
        )
    return placed, problems


def _has_an_id(text: str) -> bool:
    """Whether this is an entry file that was dropped in beside the pages."""
    from recall_md.store.entryfile import read_header

    return "id" in read_header(text.split("\n"))[0]
