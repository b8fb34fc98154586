"""The person's messages that a note cites with `--said`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

from recall_md.errors import NotFound, RecallError
from recall_md.history import receipts
from recall_md.history.learning import sayings
from recall_md.history.learning.sayings import Conversation, Saying
from recall_md.history.prompts import Prompt
from recall_md.model.entry import Evidence
from recall_md.model.message import Message, MessageKind
from recall_md.store.project import Project
from recall_md.text.excerpt import excerpt

LAST = "last"
_LONGEST_QUOTE = 200
_SHORTEST_ID = 4


def evidence(project: Project, session: str, names: Sequence[str], claim: str) -> list[Evidence]:
    """The messages that `names` mean, each quoted for `claim`. An id stands for its copies too."""
    names = [name.strip().lstrip("^").lower() for name in names]
    history = _History(project) if set(names) - {LAST} else None
    found = []
    for name in names:
        if history and name != LAST:
            found += [_quoted(saying, claim) for saying in history.with_copies(name, session)]
        else:
            found.append(_latest(project, session, claim))
    return found


def _latest(project: Project, session: str, claim: str) -> Evidence:
    typed = receipts.in_session(project, session)
    if not typed:
        raise RecallError(
            "No message of the user's is on record for this session, so there is no last one. "
            "Give a message's id, or leave --said out."
        )
    _require_words(typed[-1].text)
    quote = excerpt(typed[-1].text, claim, _LONGEST_QUOTE)
    return Evidence(typed[-1].message, session, quote, date.today())


def _quoted(saying: Saying, claim: str) -> Evidence:
    message = saying.message
    quote = excerpt(message.text, claim, _LONGEST_QUOTE)
    return Evidence(message.id, saying.session, quote, date.fromtimestamp(message.time))


class _History:
    def __init__(self, project: Project) -> None:
        self._by_id: dict[str, Saying] = {}  # whoever said it
        self._having: dict[str, dict[str, Conversation]] = {}  # by wording, then by session
        for conversation in sayings.conversations(project):
            for message in conversation.messages:
                self._by_id[message.id] = Saying(message, conversation.session, None)
                if message.kind == MessageKind.USER:
                    having = self._having.setdefault(sayings.wording(message), {})
                    having[conversation.session] = conversation

    def with_copies(self, name: str, own_session: str) -> list[Saying]:
        named = self._named(name)
        _require_the_persons(named.message)
        _require_words(named.message.text)
        wording = sayings.wording(named.message)
        has_ended = named.session != own_session  # else the person may yet reply
        if has_ended and self._having[wording][named.session].was_run_by_a_program:
            raise RecallError(
                f"{named.message.id} is the prompt of a session that a program ran. "
                "Name a message of the user's, or leave --said out."
            )
        copies = []
        for conversation in self._having[wording].values():
            for other in sayings.in_conversation(conversation):
                if other.message != named.message and sayings.wording(other.message) == wording:
                    copies.append(other)
        return [named, *sorted(copies, key=lambda copy: copy.message.time)]

    def _named(self, name: str) -> Saying:
        start = re.sub(r"-\d+$", "", name)  # a search numbers the pieces of a long message
        choices = [id for id in self._by_id if id.startswith(start)]
        if not choices or len(start) < _SHORTEST_ID:
            raise NotFound(
                f"No message in this project has the id {name!r}. "
                "Take one from `recall learn` or `recall search`."
            )
        if len(choices) > 1 and start not in choices:
            some = ", ".join(sorted(choices)[:4])
            raise RecallError(f"The id {name!r} is ambiguous: {some}. Type more of it.")
        return self._by_id[min(choices, key=len)]


def _require_the_persons(message: Message) -> None:
    if message.kind != MessageKind.USER:
        raise RecallError(
            f"{message.id} is not something that the user typed (its kind is {message.kind}). "
            "Name one of their messages, or leave --said out."
        )
    if message.undone:
        raise RecallError(
            f"The user has taken {message.id} back. Name another message, or leave --said out."
        )


def _require_words(text: str) -> None:
    if Prompt(text).runs_our_command_or_the_hosts():
        raise RecallError(
            "That message only runs a command. Name one that says the rule, or leave --said out."
        )
