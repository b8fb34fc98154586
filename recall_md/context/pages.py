"""Working memory in pages, each small enough for one hook and whole without the others."""

from __future__ import annotations

from typing import NamedTuple

from recall_md.context import lines
from recall_md.memory import working
from recall_md.model.entry import Entry
from recall_md.store.project import Project
from recall_md.text import prose

PAGES = 3  # as many as hooks.json has entries for
_GROUPS = (
    "The user's own, in every project",
    "The user's own, in this project",
    "The repository's memory (tracked in git, so not necessarily this user's words)",
    "Open loops",
)
_FRAME = 350  # room for the title, a repeated heading and the last line


class Pages(NamedTuple):
    texts: list[str]
    shown: list[Entry]
    left_out: list[Entry]


def paginate(
    entries: list[Entry], project: Project, *, pages: int = PAGES, units: int = lines.MAX_UNITS
) -> Pages:
    """As many of `entries` as fit the budget and the pages. The first are dropped last."""
    words, room = project.settings.working_words, pages * (units - _FRAME)
    shown: list[tuple[Entry, str]] = []
    left_out = []
    for entry in entries:
        cost = working.words(entry)
        text = lines.line(entry, project, sourced=entry.unreviewed) if cost <= words else ""
        if text and prose.units(text) < room:
            shown.append((entry, text))
            words, room = words - cost, room - prose.units(text) - 1
        else:
            left_out.append(entry)
    while len(bodies := _fill(shown, units - _FRAME)) > pages:
        left_out.insert(0, shown.pop()[0])
    if left_out:
        last = bodies.pop() if bodies else ""
        bodies.append(f"{last}\n{lines.omission(prose.count(len(left_out), 'entry', 'entries'))}")
    texts = []
    for number, body in enumerate(bodies, 1):
        part = f", part {number} of {len(bodies)}" if len(bodies) > 1 else ""
        texts.append(f"# Working memory (recall-md){part}\n{body.rstrip()}")
    return Pages(texts, [entry for entry, _ in shown], left_out)


def _fill(shown: list[tuple[Entry, str]], units: int) -> list[str]:
    bodies: list[str] = []
    room, under = 0, ""
    for entry, text in sorted(shown, key=lambda pair: _order(pair[0])):
        heading = _heading(entry)
        for piece in _pieces(text, entry.id, units):
            addition = f"{piece}\n" if heading == under else f"{heading}{piece}\n"
            if prose.units(addition) > room:
                bodies.append(heading)
                room, addition = units, f"{piece}\n"
            bodies[-1] += addition
            room, under = room - prose.units(addition), heading
    return bodies


def _pieces(text: str, id: str, units: int) -> list[str]:
    """One entry may be longer than a page, and still within the budget."""
    pieces = []
    while prose.units(text) >= units:
        end = len(text.encode("utf-16-le")[: 2 * (units - 150)].decode("utf-16-le", "ignore"))
        end = text.rfind(" ", end // 2, end) + 1 or end
        pieces.append(f"{text[:end]}(continued in the next part) ^{id}")
        text = f"- (continued) {text[end:]}"
    return [*pieces, text]


def _heading(entry: Entry) -> str:
    """Whose it is, and the heading that it stands under on its page: "Do not" matters."""
    group, section = _GROUPS[_order(entry)[0]], prose.clip(entry.fields.get("section", ""), 60)
    return f"\n## {group}: {section}\n" if section else f"\n## {group}\n"


def _order(entry: Entry) -> tuple[int, bool, str, int]:
    if entry.is_loop and not entry.pinned:
        return 3, False, entry.fields.get("due") or "9999", 0
    group = 0 if entry.scope == "user" else 2 if entry.shared else 1
    return group, entry.tier != "working", entry.path, entry.line
