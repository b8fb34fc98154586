"""The text in a record of Claude Code's transcripts."""

from __future__ import annotations

from recall_md.store.files import Json
from recall_md.typed import Any

_ADDED_BY_HOST = (
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "session-start-hook",
)


def text_of(content: Any, *, as_typed: bool = False) -> str:
    """The text of a string or of content blocks, less what the host has wrapped into it.

    With `as_typed`, a tag in the middle of a line stays: the person is speaking of it.
    """
    if not isinstance(content, str):
        blocks = [block for block in content if block.get("type") == "text"]
        texts = [text_of(block["text"], as_typed=as_typed) for block in blocks]
        return "\n\n".join(filter(None, texts))
    text = content
    if "</" in text:
        for tag in _ADDED_BY_HOST:
            text = _without(text, tag, as_typed=as_typed)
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


def _without(text: str, tag: str, *, as_typed: bool) -> str:
    """`text` less each `<tag>…</tag>`. A tag that is never closed is the person's own text."""
    opening = f"<{tag}>"
    if opening not in text:
        return text
    first, *rest = text.split(opening)
    kept = [first]
    for part in rest:
        inside, closing, after = part.partition(f"</{tag}>")
        if not closing or (as_typed and _is_in_a_sentence(kept[-1], inside, after)):
            kept.append(opening + part)
        else:
            kept.append(after)
    return "".join(kept)


def _is_in_a_sentence(before: str, inside: str, after: str) -> bool:
    line_before, line_after = before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()
    if not line_before or not line_after or "\n" in inside:
        return False
    return not line_before.endswith(">") and not line_after.startswith("<")
