"""The hosts whose transcripts we can read. Claude Code's hooks load no reader but their own."""

from __future__ import annotations

from recall_md.history.claude import ClaudeReader
from recall_md.history.reader import Reader
from recall_md.store.files import Json


def every() -> list[type[Reader]]:
    return [ClaudeReader, _codex()]


def for_record(first: Json) -> type[Reader]:
    """The reader of a transcript that starts with this record."""
    return _codex() if "payload" in first and "sessionId" not in first else ClaudeReader


def named(host: str) -> type[Reader]:
    if host == ClaudeReader.HOST:
        return ClaudeReader
    return next(reader for reader in every() if host == reader.HOST)


def _codex() -> type[Reader]:
    from recall_md.history.codex import CodexReader

    return CodexReader
