"""Working memory in pages, each small enough for one hook and whole without the others."""

from __future__ import annotations

from datetime import date
from enum import IntEnum

from recall_md.context import lines
from recall_md.memory import duplicates, working
from recall_md.model.entry import Entry, Scope, Tier
from recall_md.text import prose
from recall_md.typed import NamedTuple

PAGES = 3  # as many as hooks.json has entries for
_LONGEST_CONTEXT = 200
_FRAME = 350  # room for the title, a repeated heading and the last line
_CONTINUATION = 150  # room to say that an entry goes on


class _Group(IntEnum):
    USER = 0
    PRIVATE = 1
    SHARED = 2
    LOOPS = 3


_HEADINGS = {
    _Group.USER: "The user's own, in every project",
    _Group.PRIVATE: "The user's own, in this project",
    _Group.SHARED: "The repository's memory (tracked in git, so not necessarily this user's words)",
    _Group.LOOPS: "Open loops",
}


class Pages(NamedTuple):
    texts: list[str]
    shown: list[Entry]
    left_out: list[Entry]


class _Bullet(NamedTuple):
    entry: Entry
    text: str


def paginate(
    entries: list[Entry], words: int, *, pages: int = PAGES, units: int = lines.MAX_UNITS
) -> Pages:
    """As many of `entries` as fit a budget of `words` and the pages. The first are dropped last."""
    longest_context = max((prose.units(_context(entry)) for entry in entries), default=0)
    page_size = units - _FRAME - longest_context
    room = pages * page_size
    bullets, left_out = [], []
    for entry in entries:
        cost = working.words(entry)
        under_its_heading = entry._replace(context="")
        sourced = entry.unreviewed or duplicates.rewords_its_quote(entry)
        text = lines.line(under_its_heading, sourced=sourced) if cost <= words else ""
        if text and prose.units(text) < room:
            bullets.append(_Bullet(entry, text))
            words -= cost
            room -= prose.units(text) + 1
        else:
            left_out.append(entry)

    # Headings and the ends of pages take room too.
    while len(bodies := _fill(bullets, page_size)) > pages:
        left_out.insert(0, bullets.pop().entry)
    if left_out:
        last = bodies.pop() if bodies else ""
        bodies.append(f"{last}\n{lines.omission(prose.count(len(left_out), 'entry', 'entries'))}")
    return Pages(_titled(bodies), [bullet.entry for bullet in bullets], left_out)


def _titled(bodies: list[str]) -> list[str]:
    texts = []
    for number, body in enumerate(bodies, 1):
        part = f", part {number} of {len(bodies)}" if len(bodies) > 1 else ""
        texts.append(f"# Working memory (recall-md){part}\n{body.rstrip()}")
    return texts


def _fill(bullets: list[_Bullet], page_size: int) -> list[str]:
    bodies: list[str] = []
    room = 0
    last_heading = ""
    for bullet in sorted(bullets, key=_order):
        heading = _heading(bullet.entry)
        for piece in _pieces(bullet, page_size):
            addition = f"{piece}\n" if heading == last_heading else f"{heading}{piece}\n"
            if prose.units(addition) > room:
                bodies.append(heading)
                room = page_size
                addition = f"{piece}\n"
            bodies[-1] += addition
            room -= prose.units(addition)
            last_heading = heading
    return bodies


def _pieces(bullet: _Bullet, page_size: int) -> list[str]:
    """One entry may be longer than a page, and still within the budget."""
    pieces = []
    text = bullet.text
    while prose.units(text) >= page_size:
        fitting = text.encode("utf-16-le")[: 2 * (page_size - _CONTINUATION)]
        end = len(fitting.decode("utf-16-le", "ignore"))
        gap = text.rfind(" ", end // 2, end)
        if gap >= 0:
            end = gap + 1
        pieces.append(f"{text[:end]}(continued in the next part) ^{bullet.entry.id}")
        text = f"- (continued) {text[end:]}"
    return [*pieces, text]


def _heading(entry: Entry) -> str:
    """Whose it is, and what it stands under on its page: "Do not" matters."""
    heading = _HEADINGS[_group(entry)]
    if entry.context:
        heading += f": {_context(entry)}"
    return f"\n## {heading}\n"


def _context(entry: Entry) -> str:
    return entry.context[-_LONGEST_CONTEXT:]  # what is nearest matters most


def _group(entry: Entry) -> _Group:
    if entry.is_loop and not entry.pinned:
        return _Group.LOOPS
    if entry.scope is Scope.USER:
        return _Group.USER
    return _Group.SHARED if entry.shared else _Group.PRIVATE


def _order(bullet: _Bullet) -> tuple[object, ...]:
    entry, group = bullet.entry, _group(bullet.entry)
    if group is _Group.LOOPS:
        return group, entry.due or date.max
    return group, entry.tier is not Tier.WORKING, entry.path, entry.line
