"""The application: its routes, its page, and the one place where a failure becomes a reply."""

import secrets
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from recall_md.api.recall import Recall
from recall_md.errors import Busy, NotAllowed, NotFound, OutOfDate, RecallError, SystemRefused
from recall_md.model.actor import Actor, Party
from recall_md.web import changes, memory, rules, sessions
from recall_md.web.common import refusal
from recall_md.web.guard import Guard

_STATIC = Path(__file__).with_name("static")
# Named here because Windows takes types from its registry, where scripts may be plain text.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATUSES = {NotAllowed: 403, NotFound: 404, OutOfDate: 409, SystemRefused: 500, Busy: 503}


def create(root: Path, port: int, everywhere: bool = False) -> Guard:
    """The application for the project at `root`, behind its checks."""
    # FastAPI's documentation pages load scripts from elsewhere.
    app = FastAPI(title="recall-md", docs_url=None, redoc_url=None)
    app.state.persons = Recall(root, Actor.person())
    app.state.visitors = Recall(root, Actor(Party.VISITOR))
    app.state.everywhere = everywhere
    token = secrets.token_urlsafe(32)
    assets = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        html = (_STATIC / "index.html").read_text(encoding="utf-8")
        return Response(html.replace("{token}", token), media_type="text/html")

    @app.get("/static/{name}", include_in_schema=False)
    def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name].read_bytes(), media_type=_TYPES[assets[name].suffix])

    for routes in (sessions, memory, rules, changes):
        app.include_router(routes.router)
    for kind in (RecallError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    return Guard(app, port, token)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        causes = (f"{_parameter(fault['loc'])}: {fault['msg']}." for fault in error.errors())
        return refusal(400, " ".join(causes))
    if isinstance(error, HTTPException):
        call = f"{request.method} {request.url.path}"
        return refusal(error.status_code, f"{call}: {error.detail}. /openapi.json has the routes.")
    if isinstance(error, RecallError):
        return refusal(_STATUSES.get(type(error), 400), error.plain)
    return refusal(500, "recall has failed. The terminal in which it serves this has the details.")


def _parameter(place: tuple[str | int, ...]) -> str:
    """The innermost name in a place such as `("body", "ids", 0)`."""
    return [part for part in place if isinstance(part, str)][-1]
