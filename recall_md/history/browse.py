"""Looking through history by time and by session."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from recall_md.errors import NotFound, RecallError
from recall_md.history import digest
from recall_md.history.reader import TOKEN_KINDS
from recall_md.history.state import State
from recall_md.index.history import FILE_SHIFT, HistoryIndex, Session
from recall_md.retrieval import find
from recall_md.retrieval.hit import Scope
from recall_md.retrieval.ranked import Ranking
from recall_md.store import files, historyfile, usage
from recall_md.store.files import Json
from recall_md.store.historyfile import Message
from recall_md.store.project import Project
from recall_md.text import clock

# How many sessions a long-lived process keeps summed up.
REMEMBERED = 5000


class Said(NamedTuple):
    """A message with its place."""

    message: Message
    session: str
    path: str
    line: int

    def as_json(self) -> Json:
        m = self.message
        found = {"id": m.id, "session": self.session, "role": m.role, "kind": m.kind}
        found |= {"time": clock.iso(m.time), "text": m.text, "detail": m.detail}
        return found | {"tier": "history", "path": self.path, "line": self.line}


def find_session(projects: list[Project], id: str) -> tuple[Session, Project]:
    """The session whose id is, or starts with, `id`."""
    found = [
        (s, project) for project in projects if id for s in HistoryIndex.open(project).named(id)
    ]
    if not found:
        raise NotFound(f"No session here has the id {id!r}. `recall sessions` lists them.")
    if len({session.id for session, _ in found}) > 1:
        choices = ", ".join(session.id for session, _ in found[:4])
        raise RecallError(f"The id {id!r} is ambiguous: {choices}. Type more of it.")
    return found[0]


def said_in(session: Session) -> Iterator[Said]:
    with historyfile.opened(session.path) as (head, body):
        for stored in historyfile.parse(body, line=head.count(b"\n") + 1):
            yield Said(stored.message, session.id, session.path, stored.line)


def messages(
    scope: Scope, limit: int, *, near: float, roles: list[str] | None = None
) -> tuple[list[Said], bool]:
    """The `limit` messages nearest in time to `near`, in order, and whether there are more."""
    sessions = []
    for project in scope.projects:
        index = HistoryIndex.open(project)
        sessions += index.named(scope.session) if scope.session else index.sessions(*scope.period)

    def distance(session: Session) -> float:
        return max(session.started - near, near - session.ended, 0)

    found: list[tuple[float, int, Said]] = []
    for session in sorted(sessions, key=distance):
        if limit and len(found) > limit and distance(session) > found[-1][0]:
            break
        wanted = (
            # Of messages within one second, the later is the nearer to a later moment.
            (
                abs(said.message.time - near),
                said.line * (1 if said.message.time >= near else -1),
                said,
            )
            for said in said_in(session)
            if scope.period.holds(said.message.time)
            and (
                said.message.role in roles or said.message.kind in roles
                if roles
                else said.message.kind != "read"
            )
        )
        found = sorted(found + (heapq.nsmallest(limit + 1, wanted) if limit else list(wanted)))[
            : limit + 1 if limit else None
        ]
    chosen = [said for _, _, said in found[: limit or None]]
    return sorted(chosen, key=lambda said: (said.message.time, said.path, said.line)), len(
        found
    ) > len(chosen)


def exchange(session: Session, id: str, reach: int = 2) -> list[Said]:
    """A message with `reach` others on each side."""
    window: list[Said] = []
    stream = (
        said for said in said_in(session) if said.message.kind != "read" or said.message.id == id
    )
    for said in stream:
        window = [*window[-reach:], said] if reach else [said]
        if said.message.id == id:
            return window + list(islice(stream, reach))
    return []


def sessions(
    scope: Scope,
    question: str = "",
    *,
    tools: list[str] | None = None,
    file_pattern: str = "",
    limit: int = 20,
) -> tuple[list[Json], bool]:
    """The sessions in scope, the most relevant to `question` first, or else the latest."""
    wanted = {name.strip().lower() for given in tools or [] for name in given.split(",")} - {""}
    pattern = file_pattern.lower() if "*" in file_pattern else f"*{file_pattern.lower()}*"

    def admits(session: Session) -> bool:
        used = {str(tool).lower() for tool in session.about.get("tools", [])}
        touched = (str(path).lower() for path in session.about.get("files", []))
        matches = not file_pattern or any(fnmatch(path, "*" + pattern) for path in touched)
        return matches and (not wanted or bool(wanted & used))

    filtered = bool(wanted or file_pattern)
    if question.strip():
        found = _relevant(scope, question, filtered)
    else:
        found = _latest(scope, limit + 1 if limit and not filtered else -1)
    chosen = list(islice((row for row in found if admits(row[1])), limit + 1 if limit else None))
    described = [
        describe(session, project, score) for score, session, project in chosen[: limit or None]
    ]
    return described, len(chosen) > len(described)


def describe(session: Session, project: Project, relevance: float = 0) -> Json:
    """A session's facts, under the names that Kuato's API gives them."""
    about = session.about
    count, asked, summary = _summed_up(
        session.path, files.stamp(session.path), about.get("cwd", "")
    )
    totals = sum(
        (Counter(historyfile.token_counts(c)) for c in about.get("tokens", {}).values()),
        Counter[str](),
    )
    return {
        "id": session.id,
        "project": project.name,
        "host": about.get("host", ""),
        "started_at": clock.iso(session.started),
        "ended_at": clock.iso(session.ended),
        "git_branch": about.get("branch", ""),
        "attended": about.get("attended", True),
        "message_count": count,
        **{f"{kind}_tokens": totals[kind] for kind in TOKEN_KINDS},
        "tools_used": about.get("tools", []),
        "files_touched": about.get("files", []),
        "models_used": about.get("models", []),
        "tags": about.get("tags", []),
        "user_messages": list(asked),
        "summary": summary,
        "path": session.path,
        "transcript_path": about.get("transcript", ""),
        "relevance": round(relevance, 4),
    }


def stats(scope: Scope) -> Json:
    """Totals for the sessions in scope, and for our own part in them."""
    found = [session for _, session, _ in _latest(scope)]
    models: dict[str, Counter[str]] = defaultdict(Counter)
    days: dict[str, Counter[str]] = defaultdict(Counter)
    for session in found:
        days[clock.day(session.ended)].update(sessions=1, messages=session.about.get("messages", 0))
        for model, counts in session.about.get("tokens", {}).items():
            models[model].update(historyfile.token_counts(counts))
    events = [e for project in scope.projects for e in usage.events(project, scope.period.start)]
    injected: dict[str, Counter[str]] = defaultdict(Counter)
    for event in events:
        if event["characters"]:
            injected[event["event"]].update(times=1, characters=event["characters"])
    return {
        "session_count": len(found),
        "total_messages": sum(day["messages"] for day in days.values()),
        **{f"total_{kind}_tokens": sum(m[kind] for m in models.values()) for kind in TOKEN_KINDS},
        "earliest_session": clock.iso(min(s.started for s in found)) if found else None,
        "latest_session": clock.iso(found[0].ended) if found else None,
        "by_model": [
            {"model": model} | {f"{kind}_tokens": counts[kind] for kind in TOKEN_KINDS}
            for model, counts in sorted(models.items())
        ],
        "by_day": [{"day": day, **counts} for day, counts in sorted(days.items())],
        "commands": dict(Counter(e["event"] for e in events if not e["characters"]).most_common()),
        "injected": {event: dict(counts) for event, counts in injected.items()},
    }


Ranked = tuple[float, Session, Project]


@lru_cache(REMEMBERED)
def _summed_up(path: str, stamp: str, cwd: str) -> tuple[int, tuple[str, ...], str]:
    """A session's number of messages, the person's own, and its summary, as of `stamp`."""
    said = list(historyfile.messages(path))
    state = State.of(said)
    asked = tuple(message.text for message in said if message.kind == "user")
    return state.count, asked, digest.describe(state, cwd)


def _latest(scope: Scope, limit: int = -1) -> Iterator[Ranked]:
    found = [
        (0.0, s, p)
        for p in scope.projects
        for s in HistoryIndex.open(p).sessions(*scope.period, limit)
    ]
    return iter(sorted(found, key=lambda row: -row[1].ended))


def _relevant(scope: Scope, question: str, everything: bool) -> Iterator[Ranked]:
    find.check(question)
    ranking = Ranking(question, scope._replace(tiers=("history",)), [], everything=everything)
    streams = [_by_best_piece(index, ranking.history_scores(index)) for index in ranking.histories]
    yield from heapq.merge(*streams, key=lambda row: -row[0])


def _by_best_piece(index: HistoryIndex, scores: dict[int, float]) -> Iterator[Ranked]:
    best: dict[int, float] = {}
    for row, score in scores.items():
        if score > best.get(number := row >> FILE_SHIFT, -1):
            best[number] = score
    for number in sorted(best, key=best.__getitem__, reverse=True):
        for session in index.numbered([number]).values():
            yield best[number], session, index.project
