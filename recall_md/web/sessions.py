"""The sessions API, with Kuato's routes, parameters and reply shapes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from recall_md import __version__
from recall_md.api import lookup
from recall_md.history import browse
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.web.common import MOST, Days, Global, Limit, reply, scope_of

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
    scope = scope_of(request, everywhere, since, until, days)
    found, more = browse.sessions(
        scope, search, tools=tools, file_pattern=file_pattern, limit=min(limit, MOST)
    )
    return reply(found, more=more)


@router.get("/sessions/stats")
def stats(request: Request, days: Days = 7, everywhere: Global = None) -> Response:
    """Totals for the past days, by model and by day."""
    return reply(browse.stats(scope_of(request, everywhere, days=days)) | {"days": days})


@router.get("/sessions/{id}")
def session(
    request: Request, id: str, with_transcript: bool = False, everywhere: Global = None
) -> Response:
    """One session, with the corrections that have overtaken it. The id may be abbreviated."""
    found, project = browse.find_session(scope_of(request, everywhere).projects, id)
    corrections = Corrections(Catalog.open(project))
    about = lookup.described(browse.describe(found, project), corrections)
    if with_transcript:
        about["messages"] = [lookup.labelled(said, corrections) for said in browse.said_in(found)]
    return reply(about)
