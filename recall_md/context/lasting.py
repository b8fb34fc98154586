"""The person's standing instructions, as a session and its subagents are given them."""

from __future__ import annotations

from recall_md.context import lines, sections
from recall_md.context.sections import Item
from recall_md.memory import duplicates, lasting
from recall_md.model.entry import Entry
from recall_md.retrieval.shelf import Shelf
from recall_md.text import prose
from recall_md.text.excerpt import excerpt

_HEADING = "What the user has told you to do (where they are quoted, an agent has worded it)"
_TITLE_FOR_A_SUBAGENT = "# From memory (recall-md)"
_LONGEST = 400
_LONGEST_QUOTE = 80
_LAST_LINE = 80


def items(shelf: Shelf) -> list[Item]:
    """The most often said first."""
    notes = lasting.notes(shelf.catalog, shelf.labels.corrections)
    return [Item(_HEADING, _line(note), note.id, note) for note in notes]


def leading(items: list[Item], room: int) -> list[Item]:
    """As many of the first as fit. One that is said less never takes the place of another."""
    shown, _ = sections.fitted(items, room)
    return [item for item, wanted in zip(shown, items, strict=False) if item is wanted]


def for_subagent(shelf: Shelf, room: int) -> tuple[str, list[Entry]]:
    """The text, and the notes that are in it."""
    found = items(shelf)
    shown = leading(found, room - len(_TITLE_FOR_A_SUBAGENT) - _LAST_LINE)
    if not shown:
        return "", []
    text = _TITLE_FOR_A_SUBAGENT + sections.render(shown)
    if len(shown) < len(found):
        text += f"\n{lines.omission(prose.count(len(found) - len(shown), 'item'))}"
    return text, [item.entry for item in shown if item.entry]


def _line(note: Entry) -> str:
    """It has fewer labels than other notes, as every character here keeps a rule out."""
    if not note.unreviewed or not duplicates.rewords_its_quote(note):
        return lines.line(note, clip=_LONGEST if len(note.whole) > _LONGEST else 0, sourced=True)
    often = f" in {note.sessions_said} sessions" if note.sessions_said > 1 else ""
    quote = excerpt(note.quote, note.text, _LONGEST_QUOTE)
    return f'- {prose.clip(note.whole, _LONGEST)} (unreviewed; said{often}: "{quote}") ^{note.id}'
