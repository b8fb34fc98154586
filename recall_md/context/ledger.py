"""What one session's context holds, so that nothing is told twice and changes are told once."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

from recall_md.store import live
from recall_md.text import ids
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.model.entry import Entry

# The version of each entry that a context holds, by id. It is empty for one that was retracted.
Told = dict[str, str]
_INJECTIONS_KEPT = 200


class Reason(Enum):
    """Why an entry, or an earlier exchange, is put before the model in the course of a session."""

    MATCHES_PROMPT = "matches-prompt"
    NOTED_ELSEWHERE = "noted-elsewhere"
    CORRECTED_ELSEWHERE = "corrected-elsewhere"
    GUARDS_CALL = "guards-call"
    ABOUT_CALL = "about-call"
    AT_FINISH = "at-finish"
    ABOUT_EXCHANGE = "about-exchange"
    FAILED_BEFORE = "failed-before"

    @property
    def is_news(self) -> bool:
        return self in (Reason.NOTED_ELSEWHERE, Reason.CORRECTED_ELSEWHERE)

    @property
    def at_a_call(self) -> bool:
        return self in (
            Reason.GUARDS_CALL,
            Reason.ABOUT_CALL,
            Reason.AT_FINISH,
            Reason.FAILED_BEFORE,
        )

    @property
    def is_of_history(self) -> bool:
        return self in (Reason.ABOUT_EXCHANGE, Reason.FAILED_BEFORE)

    def worded(self, detail: str = "") -> str:
        return _WORDING[self].format(detail)


_WORDING = {
    Reason.MATCHES_PROMPT: "matches {}",
    Reason.NOTED_ELSEWHERE: "noted in another session",
    Reason.CORRECTED_ELSEWHERE: "corrected in another session",
    Reason.GUARDS_CALL: "guards against this {} call",
    Reason.ABOUT_CALL: "is about this {} call",
    Reason.AT_FINISH: "sent the agent back as it ended a turn",
    Reason.ABOUT_EXCHANGE: "from history: that conversation matches {}",
    Reason.FAILED_BEFORE: "from history: the command failed the same way then",
}


class Recalled(NamedTuple):
    entry: Entry
    reason: Reason
    detail: str = ""  # the words that match, or the tool's name
    why: str = ""  # of a rule with conditions: what it has found


class Retold(NamedTuple):
    """An earlier exchange that is put before the model."""

    exchange: str  # the id by which it is known again
    message: str  # the id that is shown
    reason: Reason
    detail: str = ""


class FromTheHost(NamedTuple):
    """The published copies that a context is given without us."""

    loaded: Told
    with_their_files: Told  # it loads these when it reads a file that they are about
    out_of_date: Told  # it may have these, in words that no longer hold


class Injection(NamedTuple):
    id: str
    reason: Reason
    detail: str
    time: float


class Ledger:
    """The part of a session's record that says what it was told."""

    def __init__(self, record: live.LiveSession) -> None:
        self._record = record

    @property
    def told(self) -> Told:
        return self._record.shown

    @property
    def news_since(self) -> float:
        """What is logged after this moment is news; 0 if we missed the session's start."""
        return self._record.since

    def has_part(self, part: str) -> bool:
        """Whether it was given this part of a start."""
        return part in self._record.parts

    def is_news(self, entry: Entry) -> bool:
        return entry.id not in self.told and entry.id not in self._record.old_news

    def was_reminded(self, item: Recalled, subagent: str) -> bool:
        return _reminder(item, subagent) in self._record.reminded

    def has_stopped(self, id: str, subagent: str) -> bool:
        return any(each.startswith(f"{subagent}:{id}:guard") for each in self._record.reminded)

    def was_retold(self, exchange: str, subagent: str = "") -> bool:
        return f"{subagent}:{exchange}" in self._record.retold

    def sent_back(self, subagent: str) -> list[str] | None:
        """The rules that have prolonged its present turn; None if we have not seen that end."""
        finishing = self._record.finishing.get(subagent)
        return finishing[1:] if finishing else None

    def from_the_host(self, subagent: str) -> FromTheHost:
        return FromTheHost(*self._record.from_the_host.get(subagent, [{}, {}, {}]))

    def holds_for_certain(self, id: str) -> bool:
        return id in self.told and id not in self._record.unconfirmed

    def injections(self) -> list[Injection]:
        return [
            Injection(id, Reason(reason), detail, moment)
            for id, reason, detail, moment in self._record.injections
        ]

    def add_part(self, part: str) -> None:
        self._record.parts = sorted({*self._record.parts, part})

    def begin_context(self, told: Told) -> None:
        """A new context holds only these."""
        self._record.shown = told
        self._record.reminded = []
        self._record.retold = []

    def carry_on(self, told: Told) -> None:
        self._record.shown = told

    def set_from_the_host(self, given: FromTheHost, subagent: str) -> None:
        self._record.from_the_host.pop(subagent, None)
        if any(given):
            self._record.from_the_host[subagent] = list(given)

    def presume(self, ids: list[str], offset: int) -> None:
        """That the host sends these copies. Its transcript will tell, after `offset`."""
        self._record.unconfirmed = ids
        self._record.unconfirmed_from = offset

    def confirm(self, lacking: list[str]) -> None:
        """If the host has not loaded some, it is trusted with none that are still to come."""
        self._record.unconfirmed = []
        given = self.from_the_host("")
        for id in lacking:
            self.told.pop(id, None)
            given.loaded.pop(id, None)
            given.with_their_files.clear()

    def begin_news(self, moment: float, known: Iterable[Entry]) -> None:
        self._record.since = moment
        self._record.old_news = [entry.id for entry in known]

    def add_told(self, entries: list[Entry]) -> None:
        self._record.shown = self.told | versions(entries)
        self._record.old_news = [*self._record.old_news, *(entry.id for entry in entries)]

    def add_reminders(self, items: list[Recalled], subagent: str) -> None:
        added = {_reminder(item, subagent) for item in items}
        self._record.reminded = sorted(added.union(self._record.reminded))

    def forget_stops(self, id: str, subagent: str) -> None:
        start = f"{subagent}:{id}:guard"
        self._record.reminded = [r for r in self._record.reminded if not r.startswith(start)]

    def begin_finishing(self, turn: str, subagent: str) -> None:
        if self._record.finishing.get(subagent, [])[:1] != [turn]:
            self._record.finishing[subagent] = [turn]

    def add_sent_back(self, items: list[Recalled], subagent: str) -> None:
        self._record.finishing[subagent] += [item.entry.id for item in items]

    def add_injections(self, items: list[Recalled]) -> None:
        added = [(item.entry.id, item.reason.value, item.detail, time.time()) for item in items]
        self._add_injections(added)

    def add_retold(self, items: Sequence[Retold], subagent: str) -> None:
        self._record.retold += [f"{subagent}:{item.exchange}" for item in items]
        self._add_injections([(i.message, i.reason.value, i.detail, time.time()) for i in items])

    def carry_retold(self, parent: Ledger) -> None:
        """A fork holds what its parent was told."""
        self._record.retold = sorted({*self._record.retold, *parent._record.retold})

    def _add_injections(self, added: list[tuple[str, str, str, float]]) -> None:
        self._record.injections = [*self._record.injections, *added][-_INJECTIONS_KEPT:]


@contextmanager
def editing(session: str) -> Iterator[Ledger]:
    with live.editing(session) as record:
        yield Ledger(record)


def version(entry: Entry) -> str:
    """A value that changes when what the model was told of an entry does."""
    return ids.derive(entry.in_context(entry.full), entry.due, length=4)


def versions(entries: Iterable[Entry]) -> Told:
    return {entry.id: version(entry) for entry in entries}


def _reminder(item: Recalled, subagent: str) -> str:
    """A subagent has a context of its own."""
    if item.reason is not Reason.GUARDS_CALL:
        return f"{subagent}:{item.entry.id}:reminder"
    lapse = ids.derive(item.why) if item.why else ""  # another is stopped afresh
    return f"{subagent}:{item.entry.id}:guard{lapse}"
