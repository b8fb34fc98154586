"""What is added to a prompt: news from parallel sessions, and memories that clearly bear on it."""

from __future__ import annotations

import time
from typing import NamedTuple

from recall_md.context import lines, relevance
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import GATES, Entry
from recall_md.store.files import Json

MOST, CHARACTERS = 3, 1200
_TITLE = "From memory (recall-md):"


class Recalled(NamedTuple):
    entry: Entry
    why: str


def baseline(catalog: Catalog) -> Json:
    """For a session's record: what is logged from now on is news."""
    now = time.time()
    return {"since": now, "old_news": [entry.id for entry in _logged_since(catalog, now)]}


def _logged_since(catalog: Catalog, moment: float) -> list[Entry]:
    """Notes and corrections since a moment, give or take the minute that logs round it to."""
    return catalog.written_since([*GATES, "note", "correction"], moment - 60)


def news(
    catalog: Catalog, session: str, since: float, known: set[str]
) -> tuple[list[Recalled], list[Entry]]:
    """What other sessions have written, corrections first; and what this one has."""
    found = [e for e in _logged_since(catalog, since) if e.current and e.id not in known]
    own = [
        e
        for e in found
        if any(n.fields.get("session") == session for n in catalog.log_lines(e.id)[:1])
    ]
    theirs = sorted((e for e in found if e not in own), key=lambda e: not e.fields.get("logged"))
    verbs = {True: "corrected", False: "noted"}
    return [Recalled(e, f"{verbs['logged' in e.fields]} in another session") for e in theirs], own


def relevant(catalog: Catalog, prompt: str, held: set[str]) -> list[Recalled]:
    """Memories for this prompt, less what the context holds."""

    def is_new(entry: Entry) -> bool:
        return entry.id not in held and entry.text not in prompt

    found = relevance.matches(catalog, prompt)
    return [
        Recalled(entry, "matches " + ", ".join(words)) for entry, words in found if is_new(entry)
    ]


def render(catalog: Catalog, found: list[Recalled]) -> tuple[str, list[Recalled]]:
    """The text to inject, and what is in it."""
    unique: dict[str, Recalled] = {}
    for item in found:
        unique.setdefault(item.entry.id, item)
    chosen = list(unique.values())[:MOST]
    share = (CHARACTERS - len(_TITLE)) // max(len(chosen), 1) - 1
    texts = []
    for entry, why in chosen:
        replaced = "".join(f", replacing ^{id}" for id in entry.fields.get("supersedes", [])[:1])
        note = f" [{why}{replaced}]" if why.endswith("session") else ""
        frame = len(lines.line(entry, catalog.project, clip=1, sourced=True) + note)
        texts.append(lines.line(entry, catalog.project, clip=share - frame, sourced=True) + note)
    return "\n".join([_TITLE, *texts]) if texts else "", chosen
