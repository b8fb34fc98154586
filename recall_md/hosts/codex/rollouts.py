"""Where Codex keeps its rollouts, and what it keeps beside them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from recall_md.history import transcript
from recall_md.hosts import codex
from recall_md.store import files

_UUID_LENGTH = 36


def everywhere() -> Iterator[Path]:
    for folder in ("sessions", "archived_sessions"):
        yield from _below(codex.home() / folder)


def session_in_name(path: Path) -> str:
    return _stem(path)[-_UUID_LENGTH:]


def is_a_sequel(path: Path, session: str) -> bool:
    """When the person goes back to an earlier turn, the session goes on in a new file."""
    return f"{session}_" in path.name


def before(sequel: Path, session: str) -> list[Path]:
    """The earlier files of a session. They may be in the folder of another day."""
    is_filed_by_day = all(folder.isdigit() for folder in sequel.parent.parts[-3:])
    root = sequel.parents[3] if is_filed_by_day else sequel.parent
    found = {}
    for path in (*everywhere(), *_below(root)):
        # A name starts with the time, and ends with ids that rise with it.
        if session in path.name and _stem(path) < _stem(sequel):
            found[_stem(path)] = transcript.preferred(path)
    return [found[stem] for stem in sorted(found)]


def names_of(session: str) -> list[str]:
    """The names that a session has been given, the latest last."""
    path = codex.home() / "session_index.jsonl"
    return _names(path, files.stamp(path)).get(session, [])


@lru_cache(1)
def _names(path: Path, stamp: str) -> dict[str, list[str]]:
    """`stamp` is only here so that a changed file is read again."""
    names: dict[str, list[str]] = {}
    with suppress(OSError):
        for record in transcript.records(path):
            if isinstance(name := record.get("thread_name"), str):
                names.setdefault(str(record.get("id")), []).append(name)
    return names


def _below(folder: Path) -> Iterator[Path]:
    return filter(transcript.is_json_lines, folder.rglob("rollout-*.jsonl*"))


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(transcript.COMPRESSED)).stem
