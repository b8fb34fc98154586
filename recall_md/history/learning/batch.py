"""A batch: as much of what has not been read yet as a model is given at once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from recall_md.history.learning import leads, sayings
from recall_md.history.learning.bulk import without_bulk
from recall_md.history.learning.leads import Lead
from recall_md.history.learning.sayings import Saying
from recall_md.history.reader import command_line
from recall_md.model.instruction import Instruction
from recall_md.model.message import Message, MessageKind
from recall_md.store import learned
from recall_md.store.project import Project
from recall_md.text import prose
from recall_md.typed import NamedTuple

# The host cuts a command's output at about 30,000 characters.
ROOM = 27_000
# What a door puts around them.
_FRAME = 45
_COUNTS = 30
_SESSION_HEADING = 40
_LEADS = 6
_BEFORE = 120
_DEEDS = {
    MessageKind.COMMAND: "ran",
    MessageKind.EDIT: "edited",
    MessageKind.COMMIT: "committed",
    MessageKind.PLAN: "planned",
    MessageKind.QUESTION: "asked",
}


class Heard(NamedTuple):
    """A message of the person's, which stands for all that have the same text."""

    id: str
    session: str
    time: float
    text: str  # less any pasted bulk
    before: str  # the end of what the agent had just said or done
    times: int
    sessions: int
    detail: str = ""  # how they replied, if it was in a dialog
    corrected_by: str = ""
    instruction: Instruction | None = None  # on its subject, in the hosts' own files


class Batch(NamedTuple):
    messages: list[Heard]  # a session at a time, in the order in which they were said
    failures: list[Lead]
    remaining: int  # messages that are left for later batches
    mark: str  # empty if there was nothing to read


class _Unread(NamedTuple):
    copies: list[Saying]  # the oldest first
    ids: list[str]  # of those that have not been read


def next_batch(project: Project, room: int = ROOM) -> Batch:
    """The newest come first, as they are the likeliest still to hold."""
    said: list[Saying] = []
    failures: list[leads.Failure] = []
    for conversation in sayings.conversations(project):
        said += sayings.in_conversation(conversation)
        failures += leads.failures_in(conversation)
    read = learned.read_ids(project)
    new_leads = [lead for lead in leads.among(failures) if not read.issuperset(lead.messages)]
    covered = [id for lead in new_leads for id in lead.messages]
    for lead in new_leads[:_LEADS]:
        room -= prose.units(lead.command + lead.error + lead.next) + _FRAME

    unread = _unread(said, read)
    taken = []
    for heard, ids in _as_many_as_fit(unread, room):
        taken.append(heard)
        covered += ids
    mark = learned.offer(project, covered) if covered else ""
    return Batch(_by_session(taken), new_leads[:_LEADS], len(unread) - len(taken), mark)


def has_unread(
    project: Project, besides: str = "", *, sessions: int | None = None, messages: int | None = None
) -> bool:
    """Whether any session but `besides` has something.

    A hook looks only at the latest `sessions`, and at the first `messages` of each.
    """
    read = learned.read_ids(project)
    for conversation in islice(sayings.conversations(project, messages), sessions):
        if conversation.session == besides:
            continue
        if any(each.message.id not in read for each in sayings.in_conversation(conversation)):
            return True
    return False


def _unread(said: list[Saying], read: set[str]) -> list[_Unread]:
    by_wording: dict[str, list[Saying]] = {}
    for saying in sorted(said, key=lambda saying: saying.message.time):
        by_wording.setdefault(sayings.wording(saying.message), []).append(saying)
    found = []
    for copies in by_wording.values():
        if ids := [copy.message.id for copy in copies if copy.message.id not in read]:
            found.append(_Unread(copies, ids))
    return sorted(found, key=lambda unread: unread.copies[-1].message.time)[::-1]


def _as_many_as_fit(unread: list[_Unread], room: int) -> Iterator[tuple[Heard, list[str]]]:
    """At least one, so that there is always progress."""
    sessions: set[str] = set()
    for copies, ids in unread:
        heard = _heard(copies)
        room -= prose.units(prose.indent(heard.text) + heard.before + heard.detail) + _FRAME
        if heard.times > 1:
            room -= _COUNTS
        if heard.session not in sessions:
            room -= _SESSION_HEADING
        if room < 0 and sessions:
            return
        sessions.add(heard.session)
        yield heard, ids


def _heard(copies: list[Saying]) -> Heard:
    message, session, after = copies[-1]
    return Heard(
        message.id,
        session,
        message.time,
        without_bulk(message.text),
        _end_of(after) if after else "",
        times=len({copy.message.id for copy in copies}),
        sessions=len({copy.session for copy in copies}),
        detail=message.detail,
    )


def _end_of(deed: Message) -> str:
    if deed.kind == MessageKind.ASSISTANT:
        return prose.tail(deed.text, _BEFORE)
    shorten = prose.tail if deed.kind == MessageKind.EDIT else prose.clip
    return f"{_DEEDS[MessageKind(deed.kind)]}: {shorten(command_line(deed), _BEFORE)}"


def _by_session(newest_first: list[Heard]) -> list[Heard]:
    sessions: dict[str, list[Heard]] = {}
    for heard in reversed(newest_first):
        sessions.setdefault(heard.session, []).append(heard)
    return [heard for session in sessions.values() for heard in session]
