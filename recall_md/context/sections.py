"""Items under headings, as many as fit a number of characters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recall_md.context import lines
from recall_md.model.entry import Entry
from recall_md.text import prose
from recall_md.typed import NamedTuple


class Item(NamedTuple):
    heading: str
    text: str
    id: str  # of an entry or a session
    entry: Entry | None = None


def listed(heading: str, entries: Iterable[Entry], length: int) -> Iterator[Item]:
    for entry in entries:
        clip = length if len(entry.whole) > length else 0
        yield Item(heading, lines.line(entry, clip=clip, sourced=True), entry.id, entry)


def fitted(items: Iterable[Item], room: int) -> tuple[list[Item], list[Item]]:
    """Those that fit, and those that do not. The first have the first claim."""
    shown, left_out = [], []
    headings = set()
    for item in items:
        cost = prose.units(_bullet(item))
        if item.heading not in headings:
            cost += prose.units(_heading(item))
        if cost <= room:
            room -= cost
            headings.add(item.heading)
            shown.append(item)
        else:
            left_out.append(item)
    return shown, left_out


def render(items: Iterable[Item]) -> str:
    """Each heading stands where its first item does."""
    sections: dict[str, str] = {}
    for item in items:
        sections[item.heading] = sections.get(item.heading, _heading(item)) + _bullet(item)
    return "".join(sections.values())


def _heading(item: Item) -> str:
    return f"\n\n## {item.heading}"


def _bullet(item: Item) -> str:
    return f"\n{item.text}"
