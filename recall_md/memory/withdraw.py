"""Keeping an entry that is made private out of the logs that git sees."""

from __future__ import annotations

from pathlib import Path

from recall_md.memory.change import Change
from recall_md.model.entry import Entry
from recall_md.store import sharing


def from_tracked_logs(change: Change, entry: Entry) -> list[Path]:
    """Move its lines to an unshared log. Returns the logs in which git already has its text."""
    withdrawal = sharing.withdrawal(change.project, entry)
    for path, content in withdrawal.contents.items():
        change.put(path, content)
    return withdrawal.in_git
