"""Looking through history by time and by session."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatch
from functools import lru_cache
from itertools import islice

from recall_md.errors import RecallError
from recall_md.history import authors, digest
from recall_md.history.state import State
from recall_md.index.history import SessionFile
from recall_md.model.hit import Page
from recall_md.model.message import Message, MessageKind, Reply, Role
from recall_md.model.session import Said, Session, Tokens
from recall_md.store import files, historyfile
from recall_md.text.dates import Period
from recall_md.typed import NamedTuple

# How many sessions a long-lived process keeps summed up.
REMEMBERED = 5000


class SessionFilter:
    """Admits the sessions that used one of some tools, and touched a certain file."""

    def __init__(self, tools: Iterable[str], file_pattern: str) -> None:
        names = ",".join(tools).lower().split(",")
        self.tools = {name.strip() for name in names} - {""}
        self.pattern = file_pattern.lower()
        if self.pattern:
            self.pattern = f"*{self.pattern}" if "*" in self.pattern else f"*{self.pattern}*"

    def __bool__(self) -> bool:
        return bool(self.tools or self.pattern)

    def admits(self, file: SessionFile) -> bool:
        used = {str(tool).lower() for tool in file.header.tools}
        if self.tools and not self.tools & used:
            return False
        touched = (str(path).lower() for path in file.header.files)
        return not self.pattern or any(fnmatch(path, self.pattern) for path in touched)


def checked_roles(names: Collection[str]) -> Collection[str]:
    """Names of roles or of kinds of message, or a refusal."""
    for name in sorted(names):
        if name not in (*Role, *MessageKind):
            choices = ", ".join(dict.fromkeys([*Role, *MessageKind]))
            raise RecallError(f"There is no role {name!r}. Choose from: {choices}.")
    return names


def said_in(file: SessionFile) -> Iterator[Said]:
    with historyfile.opened(file.path) as (head, body):
        question = ""
        for stored in historyfile.parse(body, line=head.count(b"\n") + 1):
            message = _as_its_authors(stored.message)
            said = Said.of(message, file.id, file.path, stored.line)
            yield said._replace(question=question) if message.detail == Reply.ANSWERING else said
            question = message.text if message.kind == MessageKind.QUESTION else ""


def _as_its_authors(message: Message) -> Message:
    """Release 0.1 stored every prompt as the person's. Its id and its text stay as they are."""
    if message.kind != MessageKind.USER:
        return message
    parts = authors.split(message)
    if not parts:  # it holds only a teammate's signals
        return message._replace(kind=MessageKind.TEAMMATE)
    return message._replace(kind=parts[0].kind, detail=parts[0].detail)


def nearest(
    sessions: list[SessionFile], moment: float, period: Period, roles: Collection[str], limit: int
) -> Page[Said]:
    """The `limit` messages of a period that are nearest in time to `moment`, in order."""

    def distance(file: SessionFile) -> float:
        return max(file.started - moment, moment - file.ended, 0)

    def nearness(said: Said) -> tuple[float, int]:
        # Of messages within one second, the later is the nearer to a later moment.
        return abs(said.time - moment), said.line if said.time >= moment else -said.line

    found: list[Said] = []
    for file in sorted(sessions, key=distance):
        if limit and len(found) > limit and distance(file) > abs(found[-1].time - moment):
            break
        wanted = (s for s in said_in(file) if period.holds(s.time) and _has_role(s, roles))
        found += heapq.nsmallest(limit + 1, wanted, key=nearness) if limit else wanted
        if limit:
            found = sorted(found, key=nearness)[: limit + 1]
    # Times are in whole seconds. Within one, the session that began first goes first.
    started = {file.path: (file.started, file.path) for file in sessions}
    chosen = found[: limit or None]
    chosen.sort(key=lambda said: (said.time, started[said.path], said.line))
    return Page(chosen, more=len(found) > len(chosen))


def exchange(file: SessionFile, id: str, reach: int) -> list[Said]:
    """A message with `reach` others on each side."""
    stream = (said for said in said_in(file) if said.kind != MessageKind.READ or said.id == id)
    window: deque[Said] = deque(maxlen=reach + 1)
    for said in stream:
        window.append(said)
        if said.id == id:
            return [*window, *islice(stream, reach)]
    return []


def prompt_of(file: SessionFile, id: str) -> Said | None:
    """The person's message that opened the exchange of another."""
    prompt = None
    for said in said_in(file):
        if Message(said.id, said.kind, said.time, said.text, said.detail).is_a_prompt:
            prompt = said if said.kind == MessageKind.USER else None
        if said.id == id:
            return prompt and prompt._replace(text=authors.typed(prompt.text))
    return None


def describe(file: SessionFile, project: str, relevance: float = 0) -> Session:
    header = file.header
    summed_up = _summed_up(file.path, files.stamp(file.path), header.cwd)
    return Session(
        id=file.id,
        project=project,
        host=header.host,
        started=file.started,
        ended=file.ended,
        branch=header.branch,
        attended=header.attended,
        message_count=summed_up.message_count,
        tokens=Tokens.total(list(tokens_by_model(file).values())),
        tools=header.tools,
        files=header.files,
        models=header.models,
        tags=header.tags,
        user_messages=summed_up.user_messages,
        summary=summed_up.summary,
        path=file.path,
        transcript=header.transcript,
        relevance=relevance,
        title=header.title,
        cwd=header.cwd,
        version=header.version,
        tokens_by_model=tuple(tokens_by_model(file).items()),
    )


def tokens_by_model(file: SessionFile) -> dict[str, Tokens]:
    found = {}
    for model in file.header.tokens:
        counts = file.header.tokens_of(model)
        found[model] = Tokens(*(counts.get(kind, 0) for kind in Tokens._fields))
    return found


def _has_role(said: Said, roles: Collection[str]) -> bool:
    if not roles:
        return said.kind != MessageKind.READ
    return said.role in roles or said.kind in roles


class _SummedUp(NamedTuple):
    message_count: int
    user_messages: tuple[str, ...]
    summary: str


@lru_cache(REMEMBERED)
def _summed_up(path: str, stamp: str, cwd: str) -> _SummedUp:
    """`stamp` is only here so that a changed file is read again."""
    messages = list(historyfile.messages(path))
    state = State.of(messages)
    typed = []
    for message in messages:
        if message.kind == MessageKind.USER and not message.undone:
            typed += [part.text for part in authors.split(message) if part.kind == message.kind]
    return _SummedUp(state.count, tuple(typed), digest.describe(state, cwd))
