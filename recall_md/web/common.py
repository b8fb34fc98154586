"""What the routes share: the memory that a request works on, and the shape of a reply."""

import json
from collections.abc import Iterable
from typing import Annotated

from fastapi import Query, Request, Response

from recall_md.api.recall import Recall
from recall_md.model.message import Role
from recall_md.web import markdown
from recall_md.wire import Json

MOST = 100
Days = Annotated[int | None, Query(ge=0, le=100_000, description="Only the past so many days.")]
Global = Annotated[bool | None, Query(alias="global", description="All projects, not just one.")]
Limit = Annotated[int, Query(ge=1, description=f"More than {MOST} counts as {MOST}.")]
Rendered = Annotated[bool, Query(description="Add each text's markdown, parsed, as `tree`.")]


def memory_of(request: Request) -> Recall:
    """The page, which has the token, acts as the person. Any other caller is a visitor."""
    state = request.app.state
    memory: Recall = state.persons if request.state.has_token else state.visitors
    return memory


def is_global(request: Request, asked: bool | None) -> bool:
    """What the request says, or else what `recall serve` was told."""
    return bool(request.app.state.everywhere if asked is None else asked)


def with_trees(found: Iterable[Json]) -> None:
    """A tool's call is no markdown."""
    for each in found:
        if "text" in each and each.get("role") != Role.TOOL:
            each["tree"] = markdown.tree(each["text"])


def reply(data: object, **extra: object) -> Response:
    """A success, in Kuato's shape. A list is counted."""
    count = {"count": len(data)} if isinstance(data, list) else {}
    return _json(200, {"success": True, **count, "data": data, **extra})


def refusal(status: int, cause: str) -> Response:
    return _json(status, {"success": False, "error": cause})


def _json(status: int, body: object) -> Response:
    # Our data is JSON already; FastAPI's encoder would take longer over it than a search does.
    return Response(json.dumps(body), status, media_type="application/json")
