"""The hosts whose transcripts we can read."""

from __future__ import annotations

from recall_md.history.claude import ClaudeReader
from recall_md.history.reader import Reader
from recall_md.store.files import Json


def every() -> list[type[Reader]]:
    return [ClaudeReader]


def for_record(first: Json) -> type[Reader]:
    """The reader of a transcript that starts with this record."""
    return ClaudeReader


def named(host: str) -> type[Reader]:
    return next(reader for reader in every() if host == reader.HOST)
