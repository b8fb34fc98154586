"""The sessions API, with Kuato's routes, parameters and reply shapes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from recall_md import __version__
from recall_md.web.common import (
    MOST,
    Days,
    Global,
    Limit,
    Rendered,
    is_global,
    memory_of,
    reply,
    with_trees,
)
from recall_md.wire import history as wire

router = APIRouter()


@router.get("/health")
def health() -> Response:
    """Whether the server is up."""
    return reply({"version": __version__}, status="ok")


@router.get("/sessions")
def sessions(
    request: Request,
    search: str = "",
    days: Days = None,
    since: str | None = None,
    until: str | None = None,
    tools: Annotated[list[str] | None, Query(description="Any of these: Edit,Bash.")] = None,
    file_pattern: Annotated[str, Query(max_length=1000)] = "",
    limit: Limit = 20,
    everywhere: Global = None,
) -> Response:
    """Sessions, the most relevant to `search` first, or else the latest."""
    found = memory_of(request).sessions(
        search,
        since=since,
        until=until,
        days=days,
        tools=tools or (),
        file_pattern=file_pattern,
        everywhere=is_global(request, everywhere),
        limit=min(limit, MOST),
    )
    return reply([wire.session(session) for session in found], more=found.more)


@router.get("/sessions/stats")
def stats(
    request: Request,
    days: Days = 7,
    all: Annotated[bool, Query(description="All time, whatever `days` says.")] = False,
    everywhere: Global = None,
) -> Response:
    """Totals for the past days, by model and by day."""
    days = None if all else days
    found = memory_of(request).stats(days=days, everywhere=is_global(request, everywhere))
    return reply(wire.stats(found) | {"days": days})


@router.get("/sessions/{id}")
def session(
    request: Request,
    id: str,
    with_transcript: bool = False,
    everywhere: Global = None,
    rendered: Rendered = False,
) -> Response:
    """One session, with the corrections that have overtaken it. The id may be abbreviated."""
    everywhere = is_global(request, everywhere)
    shown = memory_of(request).session(id, messages=with_transcript, everywhere=everywhere)
    found = wire.conversation(shown) if with_transcript else wire.session(shown.session)
    if rendered:
        with_trees(found.get("messages", []))
    return reply(found)
