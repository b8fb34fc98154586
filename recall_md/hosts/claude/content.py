"""The text in a record of Claude Code's transcripts."""

from __future__ import annotations

from typing import Any

from recall_md.store.files import Json

_ADDED_BY_HOST = (
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
)


def text_of(content: Any) -> str:
    """The text of a string or of content blocks, less what the host has wrapped into it."""
    if not isinstance(content, str):
        texts = [text_of(block["text"]) for block in content if block.get("type") == "text"]
        return "\n\n".join(filter(None, texts))
    text = content
    if "</" in text:
        for tag in _ADDED_BY_HOST:
            text = _without(text, tag)
    return text.strip()


def tool_results(content: Any) -> list[Json]:
    if isinstance(content, str):
        return []
    return [block for block in content if block["type"] == "tool_result"]


def between(text: str, tag: str) -> str:
    """What stands from the first `<tag>` to the last `</tag>`."""
    _, _, after_opening = text.partition(f"<{tag}>")
    inner, _, _ = after_opening.rpartition(f"</{tag}>")
    return inner.strip()


def _without(text: str, tag: str) -> str:
    """`text` less each `<tag>…</tag>`. A tag that is never closed is the person's own text."""
    opening = f"<{tag}>"
    if opening not in text:
        return text
    first, *rest = text.split(opening)
    kept = [first]
    for part in rest:
        _, closing, after = part.partition(f"</{tag}>")
        kept.append(after if closing else opening + part)
    return "".join(kept)
