"""What kind of file this is, which decides the pieces that it merges by."""

from __future__ import annotations

from enum import Enum, auto
from pathlib import Path

from recall_md.model.entry import Form
from recall_md.store import layout
from recall_md.sync.merge import entries


class Holds(Enum):
    """What a folder is for."""

    MEMORY = auto()
    HISTORY = auto()


class Shape(Enum):
    SESSION = auto()  # merges by message
    LOG = auto()  # by entry, in order of time
    PAGE = auto()  # by entry
    ENTRY = auto()  # by field


def shape_of(name: str, content: bytes, holds: Holds) -> Shape:
    if holds is Holds.HISTORY:
        return Shape.SESSION
    any_root = Path("memory")
    form = layout.place(any_root, str(any_root / name)).form
    if form is Form.NOTE:
        return Shape.LOG
    # A file with an id of its own is one entry, even if it lies among the pages.
    if form is Form.FILE or entries.parse(content).id is not None:
        return Shape.ENTRY
    return Shape.PAGE
