"""An earlier exchange as the model reads it: dated, with who said what, and the id to open."""

from __future__ import annotations

from recall_md.context.ledger import Ledger, Reason, Retold
from recall_md.model.entry import Tier
from recall_md.model.message import MessageKind
from recall_md.retrieval import passages
from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.past.earlier import Earlier, Lead
from recall_md.retrieval.past.talk import Line, Talk
from recall_md.retrieval.retriever import Retriever
from recall_md.retrieval.shelf import Shelf
from recall_md.text import clock, prose, words
from recall_md.text.english import STOP_WORDS
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable

    from recall_md.index.history import HistoryIndex
    from recall_md.retrieval.past.held import Held

TITLE = "From history (recall-md): a lead, not an instruction. `recall show ID` has the rest."
_LEAST_FOR_ONE = 250  # characters
LEAST_ROOM = len(TITLE) + len("\n") + _LEAST_FOR_ONE
_SECOND_SHARE = 0.42
_PERSONS_SHARE = 0.3  # of an exchange's room, unless the answer leaves more
_QUESTION = 100
_WORDS_NAMED = 6


class Told(NamedTuple):
    text: str = ""
    exchanges: tuple[Retold, ...] = ()


def for_prompt(
    prompt: str, shelf: Shelf, ledger: Ledger, held: Callable[[HistoryIndex], Held], room: int
) -> Told:
    bar = Earlier(prompt, shelf, held)
    hits = Retriever(Coverage([shelf], frozenset([Tier.HISTORY])), bar).hits()
    leads = [bar.leads[hit.id] for hit in hits]
    if not leads or ledger.was_retold(leads[0].talk.id):
        return Told()
    leads = [lead for lead in leads if not ledger.was_retold(lead.talk.id)]

    lines, exchanges = [TITLE], []
    kept_back = _kept_for_the_second(leads, room - len(TITLE))
    for lead in leads:
        length = room - sum(len(line) + 1 for line in lines) - kept_back
        if length < _LEAST_FOR_ONE:
            break
        kept_back = 0
        answer = _best_answer(lead)
        shown = answer or lead.talk.lines[-1]
        lines.append(_bullet(lead, answer, shown.id, length))
        matched = ", ".join(lead.matched[:_WORDS_NAMED])
        exchanges.append(Retold(lead.talk.id, shown.id, Reason.ABOUT_EXCHANGE, matched))
    return Told("\n".join(lines), tuple(exchanges))


def dated(moment: float) -> str:
    return f"{clock.day(moment)} ({clock.age(moment)})"


def speaker(line: Line, *, attended: bool) -> str:
    if line.kind == MessageKind.USER:
        return "User" if attended else "A script"
    if line.kind == MessageKind.PASTE:
        return "Pasted text"
    if line.kind == MessageKind.PLAN:
        return "Agent's plan"
    return "Agent" if line.kind == MessageKind.ASSISTANT else "Another program"


def quoted(line: Line, wanted: list[str], room: int, *, attended: bool) -> str:
    """Who said it, and as much as fits in `room` of what has the `wanted` words."""
    lead_in = f"{speaker(line, attended=attended)}: "
    length = room - len(lead_in) - len('""')
    by_agent = line.kind != MessageKind.USER
    text = passages.passage(line.text, wanted, length - len("… …"), by_agent=by_agent)
    return f'{lead_in}"{prose.clip(text, length)}"'


def _kept_for_the_second(leads: list[Lead], room: int) -> int:
    """One that has been overtaken gets only what the first leaves."""
    share = int(room * _SECOND_SHARE)
    has_a_claim = len(leads) > 1 and not leads[1].changed_later
    return share if has_a_claim and share >= _LEAST_FOR_ONE else 0


def _bullet(lead: Lead, answer: Line | None, id: str, room: int) -> str:
    talk, wanted = lead.talk, _wanted(lead)
    start = f"- {dated(talk.time)}{', perhaps changed since' if lead.changed_later else ''}."
    end = f"^{id}"
    room -= len(start) + len(end) + len("   ")

    parts = []
    question, said = _persons_part(talk)
    if said:
        needed_by_answer = len(answer.text) + len('Agent: "" … …') if answer else 0
        length = max(int(room * _PERSONS_SHARE), room - needed_by_answer)
        if question and length > 2 * _QUESTION:
            parts.append(f'Agent: "{prose.clip(question, _QUESTION)}"')
        length -= sum(len(part) + 1 for part in parts)
        parts.append(quoted(said, wanted, length, attended=talk.attended))
    if answer:
        length = room - len(" ".join(parts))
        parts.append(quoted(answer, wanted, length, attended=talk.attended))
    return " ".join([start, *parts, end])


def _persons_part(talk: Talk) -> tuple[str, Line | None]:
    """The agent's question, if any, and what the person said last."""
    return talk.dialogs[-1] if talk.dialogs else ("", talk.opening)


def _wanted(lead: Lead) -> list[str]:
    """An answer is about what it answers, as well as about the present prompt."""
    _, said = _persons_part(lead.talk)
    typed = said.text if said and said.kind == MessageKind.USER else ""
    found = words.tokens(" ".join([*lead.matched, prose.clip(typed, 300)]))
    return [word for word in found if word not in STOP_WORDS]


def _best_answer(lead: Lead) -> Line | None:
    """The one with most of the wanted words; of equals, the last."""
    wanted = {words.root(word) for word in _wanted(lead)}

    def worth(line: Line) -> tuple[int, int]:
        return len(wanted & words.subjects(line.text)), line.row

    return max(lead.talk.answers, key=worth, default=None)
