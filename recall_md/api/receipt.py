"""What a caller expects of a change, and what it learns of one beyond the result."""

from __future__ import annotations

from collections.abc import Mapping


class Receipt:
    def __init__(self, seen: Mapping[str, str] | None = None) -> None:
        """`seen` has the `state` in which each id was shown. If one differs, nothing is done."""
        self.seen = seen or {}
        self.change = ""  # with which `undo` takes back just this one; empty if it cannot
        self.remarks: list[str] = []
