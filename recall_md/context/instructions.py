"""The person's standing instructions, as a session and its subagents are given them."""

from __future__ import annotations

from recall_md.context import lines, sections
from recall_md.context.sections import Item
from recall_md.memory import lasting
from recall_md.retrieval.shelf import Shelf
from recall_md.text import prose

_HEADING = "What the user has told you to do"
_TITLE_FOR_A_SUBAGENT = "# From memory (recall-md)"
_LONGEST = 400
_LAST_LINE = 80


def items(shelf: Shelf) -> list[Item]:
    """The most often said first."""
    notes = lasting.notes(shelf.catalog, shelf.labels.corrections)
    return list(sections.listed(_HEADING, notes, _LONGEST))


def leading(items: list[Item], room: int) -> list[Item]:
    """As many of the first as fit. One that is said less never takes the place of another."""
    shown, _ = sections.fitted(items, room)
    return [item for item, wanted in zip(shown, items, strict=False) if item is wanted]


def for_subagent(shelf: Shelf, room: int) -> str:
    found = items(shelf)
    shown = leading(found, room - len(_TITLE_FOR_A_SUBAGENT) - _LAST_LINE)
    if not shown:
        return ""
    text = _TITLE_FOR_A_SUBAGENT + sections.render(shown)
    if len(shown) < len(found):
        text += f"\n{lines.omission(prose.count(len(found) - len(shown), 'item'))}"
    return text
