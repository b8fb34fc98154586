"""Secrets: refused in a note, and cut from everything else before it is written.

What a secret looks like is in `secret_rules`.
"""

from __future__ import annotations

from recall_md.text import secret_rules
from recall_md.typed import NamedTuple


class Secret(NamedTuple):
    """Where a secret is. Its value is left out, so that no message can repeat it."""

    kind: str  # what people call it, such as "API key"
    line: int


def redact(text: str) -> str:
    """`text` with each secret and each `<private>` span replaced by a label."""
    text = without_private(text)
    pieces = []
    position = 0
    for start, end, kind in secret_rules.find_all(text):
        if start >= position:  # otherwise it overlaps the last one, and shares its label
            pieces += [text[position:start], f"[redacted {kind}]"]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def find_secret(text: str) -> Secret | None:
    """The first secret in `text`."""
    found = secret_rules.find_all(text)
    if not found:
        return None
    start, _end, kind = found[0]
    return Secret(kind, line=text.count("\n", 0, start) + 1)


def without_private(text: str, *, closed_only: bool = False) -> str:
    """`text` less what stands between `<private>` tags, or after one that is never closed."""
    if "<" not in text or "private" not in text.lower():
        return text
    from recall_md.text import private

    pieces = []
    position = 0
    for start, end in private.spans(text, closed_only=closed_only):
        pieces += [text[position:start], "[private]"]
        position = end
    return "".join(pieces) + text[position:]
