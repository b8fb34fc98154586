"""What the routes share: where a request looks, and the shape of a reply."""

import json
from typing import Annotated

from fastapi import Query, Request, Response

from recall_md.retrieval.hit import Scope
from recall_md.store.project import Project, all_projects, locate
from recall_md.text import dates

MOST = 100
Days = Annotated[int | None, Query(ge=0, le=100_000, description="Only the past so many days.")]
Global = Annotated[bool | None, Query(alias="global", description="All projects, not just one.")]
Limit = Annotated[int, Query(ge=1, description=f"More than {MOST} counts as {MOST}.")]


def project_of(request: Request) -> Project:
    """The project, found afresh: it caches its settings, which a person may have edited."""
    return locate(request.app.state.root)


def scope_of(
    request: Request,
    everywhere: bool | None,
    since: str | None = None,
    until: str | None = None,
    days: int | None = None,
) -> Scope:
    project = project_of(request)
    if everywhere is None:
        everywhere = request.app.state.everywhere
    projects = all_projects(project) if everywhere else [project]
    return Scope(projects, period=dates.between(since, until, days))


def reply(data: object, **extra: object) -> Response:
    """A success, in Kuato's shape. A list is counted."""
    count = {"count": len(data)} if isinstance(data, list) else {}
    return _json(200, {"success": True, **count, "data": data, **extra})


def refusal(status: int, cause: str) -> Response:
    return _json(status, {"success": False, "error": cause})


def _json(status: int, body: object) -> Response:
    # Our data is JSON already; FastAPI's encoder would take longer over it than a search does.
    return Response(json.dumps(body), status, media_type="application/json")
