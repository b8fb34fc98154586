"""`context`: what a session would be told if it started now, and what one was told since."""

from __future__ import annotations

from recall_md.api.workspace import Workspace
from recall_md.context import ledger, start
from recall_md.errors import RecallError
from recall_md.hosts import registry
from recall_md.memory import working
from recall_md.model.entry import Entry
from recall_md.store import inventory, live
from recall_md.typed import NamedTuple


class Cost(NamedTuple):
    """An entry of working memory."""

    entry: Entry
    words: int
    fits: bool


class LeftOut(NamedTuple):
    id: str
    text: str


class Injected(NamedTuple):
    id: str
    text: str
    reason: ledger.Reason
    detail: str
    time: float


class Context(NamedTuple):
    parts: list[str]  # exactly what the hooks of a start inject
    pages: list[str]  # of those, working memory
    briefing: str
    briefing_budget: int  # in characters
    briefing_left_out: list[LeftOut]
    working: list[Cost]
    working_budget: int  # in words
    working_page: str  # the path of `WORKING.md`
    injected: list[Injected]  # since the start, on prompts and tool calls

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts)

    @property
    def working_words(self) -> int:
        return sum(cost.words for cost in self.working)


def protocol() -> str:
    return start.protocol()


def context(space: Workspace, session: str | None) -> Context:
    project = space.project
    opening = start.Opening(space.shelf, space.actor.session)
    first = opening.first_part(registry.DEFAULT.protocol(project, protocol()))
    costs = []
    for entry in opening.entries:
        costs.append(Cost(entry, working.words(entry), entry not in opening.pages.left_out))
    left_out = [LeftOut(i.id, i.text.removeprefix("- ")) for i in opening.briefing.left_out]
    return Context(
        parts=[part for part in [first, *opening.pages.texts] if part],
        pages=opening.pages.texts,
        briefing=opening.briefing.text,
        briefing_budget=project.settings.briefing_chars,
        briefing_left_out=left_out,
        working=costs,
        working_budget=project.settings.working_words,
        working_page=str(inventory.WORKING_PAGE.of(project)),
        injected=_injected(space, session),
    )


def _injected(space: Workspace, session: str | None) -> list[Injected]:
    """Into the named session, or the running one, or the latest."""
    wanted = space.actor.session if session is None or session == "current" else session
    records = live.of_project(space.project.data.name, wanted)
    if session and not records:
        raise RecallError(f"There is no record of a session {session!r}. See `recall sessions`.")
    injections = ledger.Ledger(records[0]).injections() if records else []
    texts = {e.id: e.text for e in space.catalog.by_ids(each.id for each in injections)}
    texts |= _said(space, [each.id for each in injections if each.reason.is_of_history])
    return [Injected(i.id, texts.get(i.id, ""), i.reason, i.detail, i.time) for i in injections]


def _said(space: Workspace, messages: list[str]) -> dict[str, str]:
    """The start of each. A session's record holds only their ids."""
    if not messages:
        return {}
    index = space.shelf.history()
    rows = [piece.row for id in messages for piece in index.pieces_named(id) if piece.id == id]
    return {piece.id: text for piece, _, text, _ in index.read(rows)}
