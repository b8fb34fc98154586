"""What is added to a prompt: news from parallel sessions, and memories that clearly bear on it."""

from __future__ import annotations

from recall_md.context import lines
from recall_md.context.ledger import Ledger, Reason, Recalled
from recall_md.model.entry import Entry
from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.retriever import Retriever
from recall_md.retrieval.shelf import Shelf
from recall_md.retrieval.unasked import Unasked
from recall_md.typed import NamedTuple

MOST = 3
CHARACTERS = 1200
_TITLE = "From memory (recall-md):"


class Addition(NamedTuple):
    text: str
    recalled: list[Recalled]  # what is in the text
    own: list[Entry]  # what the session has itself written, and so knows


def room_beside(texts: list[str]) -> int:
    """What they leave of the budget, with a blank line after each."""
    return CHARACTERS - sum(len(text) + len("\n\n") for text in texts if text)


def compose(
    shelf: Shelf, ledger: Ledger, session: str, prompt: str, room: int = CHARACTERS
) -> Addition:
    """With no `prompt`, it is only the news."""
    own, others = [], []
    for entry in shelf.catalog.claimed_since(ledger.news_since):
        if not entry.current or not ledger.is_news(entry):
            continue
        if shelf.catalog.session_of(entry) == session:
            own.append(entry)
        else:
            others.append(entry)

    found = _as_news(others)
    known = {*ledger.told, *(entry.id for entry in own + others)}
    if prompt:
        found += [item for item in _relevant(shelf, prompt) if item.entry.id not in known]
    return Addition(_render(found[:MOST], room), found[:MOST], own)


def _as_news(entries: list[Entry]) -> list[Recalled]:
    corrections = [Recalled(e, Reason.CORRECTED_ELSEWHERE) for e in entries if e.logged]
    notes = [Recalled(e, Reason.NOTED_ELSEWHERE) for e in entries if not e.logged]
    return corrections + notes


def _relevant(shelf: Shelf, prompt: str) -> list[Recalled]:
    found = []
    for hit in Retriever(Coverage.claims_in(shelf), Unasked(prompt)).hits():
        if hit.entry and hit.entry.text not in prompt:
            found.append(Recalled(hit.entry, Reason.MATCHES_PROMPT, ", ".join(hit.matched)))
    return found


def _render(items: list[Recalled], room: int) -> str:
    if not items:
        return ""
    each = (room - len(_TITLE)) // len(items) - 1
    return "\n".join([_TITLE, *(_line(item, each) for item in items)])


def _line(item: Recalled, room: int) -> str:
    entry = item.entry
    remark = ""
    if item.reason.is_news:
        replacing = f", replacing ^{entry.supersedes[0]}" if entry.supersedes else ""
        remark = f" [{item.reason.worded()}{replacing}]"
    frame = len(lines.line(entry, clip=1, sourced=True) + remark)
    return lines.line(entry, clip=room - frame, sourced=True) + remark
