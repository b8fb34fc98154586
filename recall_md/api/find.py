"""Finding things: by words, by time and by session."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from recall_md.api.workspace import Workspace
from recall_md.errors import NotFound, RecallError
from recall_md.model.entry import Tier
from recall_md.model.hit import Hits, Page
from recall_md.retrieval import asked
from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.retriever import FoundSession, Retriever
from recall_md.text import dates, encoding
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.model.session import Said, Session

_MESSAGES = 40
_LONG_LIST = 50  # hits; whoever asks for so many wants every message that matches
_HOUR = 3600


def covering(space: Workspace, period: dates.Period, session: str | None = None) -> Coverage:
    coverage = Coverage(space.shelves, period=period)
    return coverage if session is None else coverage._replace(session=session_id(space, session))


def session_id(space: Workspace, given: str) -> str:
    """The whole id of a session that was named in short, or as `current`."""
    current = space.actor.session
    if current and given in ("current", "this", current):
        return current
    if given in ("current", "this"):
        raise RecallError(
            "No session is running in this terminal. Give an id from `recall sessions`.",
            plain="No session is running here. Name one by its id.",
        )
    return session_named(space, given).file.id


def session_named(space: Workspace, given: str) -> FoundSession:
    """The session whose id is, or starts with, `given`."""
    given = encoding.mend(given)
    found = []
    for shelf in space.shelves if given else ():
        found += [FoundSession(file, shelf) for file in shelf.history().named(given)]
    if not found:
        raise NotFound(
            f"No session here has the id {given!r}. `recall sessions` lists them.",
            plain=f"No session here has the id {given!r}. It may have been purged.",
        )
    if len({each.file.id for each in found}) > 1:
        choices = ", ".join(each.file.id for each in found[:4])
        raise RecallError(f"The id {given!r} is ambiguous: {choices}. Type more of it.")
    return found[0]


def ranked(question: str, coverage: Coverage, limit: int) -> Hits:
    bar = asked.Asked(
        question, coverage, everything=not limit, every_message=not 0 < limit < _LONG_LIST
    )
    if not bar.terms:  # nothing but punctuation, which is not indexed
        return matching(bar.text, coverage, limit)
    retriever = Retriever(coverage, bar)
    hits = retriever.hits(limit)
    if not hits.more and bar.look_deeper():
        return retriever.hits(limit)
    return hits


def matching(
    text: str, coverage: Coverage, limit: int, *, regex: bool = False, ignore_case: bool = False
) -> Hits:
    from recall_md.retrieval import exact

    return exact.search(asked.checked(text), coverage, limit, regex=regex, ignore_case=ignore_case)


def sessions(
    coverage: Coverage, question: str, tools: Iterable[str], file_pattern: str, limit: int
) -> Page[Session]:
    """The most relevant to `question` first, or else the latest."""
    from recall_md.history import browse

    wanted = browse.SessionFilter(tools, file_pattern)
    enough = limit + 1 if limit else None

    def first_of(found: Iterable[FoundSession]) -> list[FoundSession]:
        return list(islice((each for each in found if wanted.admits(each.file)), enough))

    if question.strip():
        coverage = coverage._replace(tiers=frozenset([Tier.HISTORY]))
        bar = asked.Asked(question, coverage, everything=bool(wanted))
        retriever = Retriever(coverage, bar)
        chosen = first_of(retriever.sessions())
        if len(chosen) != enough and bar.look_deeper():
            chosen = first_of(retriever.sessions())
    else:
        chosen = first_of(latest(coverage, None if wanted else enough))
    return Page(map(described, chosen[: limit or None]), more=len(chosen) == enough)


def latest(coverage: Coverage, limit: int | None = None) -> list[FoundSession]:
    """The sessions that are covered, the latest first. `limit` holds for each project."""
    found = []
    for shelf in coverage.shelves:
        index = shelf.history()
        if coverage.session:
            files = index.named(coverage.session)
        else:
            files = index.sessions(*coverage.period, limit or -1)
        found += [FoundSession(file, shelf) for file in files]
    return sorted(found, key=lambda each: -each.file.ended)


def described(found: FoundSession) -> Session:
    from recall_md.history import browse

    shelf = found.shelf
    return shelf.labels.session(browse.describe(found.file, shelf.project.name, found.score))


def said_in(found: FoundSession) -> Iterator[Said]:
    from recall_md.history import browse

    return map(found.shelf.labels.said, browse.said_in(found.file))


def history(
    coverage: Coverage, around: str | None, roles: Collection[str], last: int | None
) -> Page[Said]:
    """Without `last`, a period that has a start is read from there."""
    from recall_md.history import browse

    period = coverage.period
    moment = period.start if period.start and last is None else dates.Period().end
    if around:
        named = _give_or_take(dates.parse(around))
        moment = (named.start + named.end) / 2
        period = dates.Period(max(named.start, period.start), min(named.end, period.end))
    owners = {each.file.path: each for each in latest(coverage._replace(period=period))}
    files = [each.file for each in owners.values()]
    limit = _MESSAGES if last is None else last
    found = browse.nearest(files, moment, period, browse.checked_roles(roles), limit)
    return Page((owners[said.path].shelf.labels.said(said) for said in found), found.more)


def summarise_ahead(space: Workspace) -> Iterator[None]:
    """Sum sessions up before anyone asks for them, one at each step."""
    from recall_md.history import browse

    if space.project.history.is_dir():
        for file in space.shelf.history().sessions(limit=browse.REMEMBERED):
            browse.describe(file, space.project.name)
            yield


def _give_or_take(period: dates.Period) -> dates.Period:
    """A moment is remembered give or take two hours, and "3 days ago" as that day."""
    slack = 2 * _HOUR if period.end - period.start < _HOUR else 0
    return dates.Period(period.start - slack, period.end + slack)
