"""Where the spans are that a person has put between `<private>` tags."""

from __future__ import annotations

import re
from collections.abc import Iterator

_TAG = (
    r"(?i)<\s{0,20}+(?P<closing>/\s{0,20}+)?private"
    r"""(?P<attributes>\s(?:[^<>"']|"[^"<\n]{0,300}"|'[^'<\n]{0,300}'|["']){0,300}+)?>"""
)


def spans(text: str, *, closed_only: bool) -> Iterator[tuple[int, int]]:
    """The outermost spans, tags included. One that is left open runs to the end of the text.

    With `closed_only`, tags that no closing tag follows are only mentioned.
    """
    tags = list(re.finditer(_TAG, text))
    last_closing = max((tag.start() for tag in tags if tag["closing"]), default=-1)
    start = 0
    depth = 0
    for tag in tags:
        if tag["closing"]:
            if depth == 1:
                yield start, tag.end()
            depth = max(depth - 1, 0)
        elif _opens(tag, is_followed=tag.start() < last_closing, closed_only=closed_only):
            if depth == 0:
                start = tag.start()
            depth += 1
    if depth:
        yield start, len(text)


def _opens(tag: re.Match[str], *, is_followed: bool, closed_only: bool) -> bool:
    attributes = (tag["attributes"] or "").strip()
    if attributes.endswith("/"):
        return False
    if is_followed:
        return True
    is_placeholder = bool(attributes) and "=" not in attributes  # ssh -i <private key>
    is_type = tag[0] == "<Private>" and tag.string[tag.start() - 1 : tag.start()].isalnum()
    return not (closed_only or is_placeholder or is_type)
