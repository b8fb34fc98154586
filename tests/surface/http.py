"""The routes of `recall serve`, with their parameters, status codes and replies."""

from tests.support.web import serving
from tests.surface import store
from tests.surface.facts import about, parameters, shape
from tests.surface.store import SESSION


def observe(world):
    ids = store.populate(world)
    store.overfill_working_memory(world)
    found = set()
    with serving(world) as server:
        found |= _routes(server.call("/openapi.json").json)
        for case, reply in (*_reads(server, ids), *_changes(server), *_refusals(server)):
            media = reply.headers["content-type"].partition(";")[0]
            found |= about(case, "answers", reply.status, media)
            if media == "application/json":
                found |= shape(case, reply.json)
    return found


def _routes(api):
    found = set()
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            case = f"{method.upper()} {path}"
            found |= about(case, "is", "listed") | parameters(case, _schema(api, operation))
    return found


def _schema(api, operation):
    """Of the JSON body if there is one, and else of the path and the query."""
    if body := operation.get("requestBody"):
        name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return api["components"]["schemas"][name]
    listed = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each["required"]],
    }


def _reads(server, ids):
    for path in ("/", "/health", "/project", "/sessions", "/sessions/stats"):
        yield f"GET {path}", server.call(path)
    for path in ("/registers", "/review", "/context", "/rules", "/replay"):
        yield f"GET {path}", server.call(path)
    paths = {
        "/sessions/{id}": f"/sessions/{SESSION}",
        "/sessions/{id}, with its transcript": f"/sessions/{SESSION}?with_transcript=true",
        "/search": "/search?q=shop&limit=100",
        "/search, corrected and misspelt": "/search?q=databse+port+5432",
        "/show/{id}, an entry with every field": "/show/every001",
        "/show/{id}, a superseded entry": f"/show/{ids.superseded}",
        "/show/{id}, a message": f"/show/{ids.message}",
        "/show/{id}, a session": f"/show/{SESSION}",
    }
    for case, path in paths.items():
        yield f"GET {case}", server.call(path)


def _changes(server):
    yield "POST /promote", server.post("/promote", ids=["note0004"], to="facts", private=True)
    yield "POST /dismiss", server.post("/dismiss", ids=["note0005"], **{"for": "7d"})
    yield "POST /pin", server.post("/pin", ids=["remind01"])
    yield "POST /edit", server.post("/edit", id="remind01", cues=["other words"])
    for path in ("/verify", "/archive", "/restore", "/forget"):
        yield f"POST {path}", server.post(path, ids=["note0004"])
    made = server.post("/correct", text="Nothing is to be run.", replaces=["remind01"])
    yield "POST /correct", made
    yield "POST /undo", server.post("/undo", change=made.json["change"])


def _refusals(server):
    yield "refused, a missing parameter", server.call("/search")
    yield "refused, a bad parameter", server.call("/sessions?since=whenever")
    yield "refused, an unknown field", server.post("/pin", ids=["remind01"], nonsense=True)
    yield "refused, no token", server.post("/pin", {"X-Recall-Token": ""}, ids=["remind01"])
    yield "refused, another origin", server.call("/health", headers={"Origin": "null"})
    yield "refused, an unknown id", server.call("/show/nothing")
    yield "refused, an unknown session", server.call("/sessions/nothing")
    yield "refused, an unknown route", server.call("/nothing")
    yield "refused, the wrong method", server.call("/promote")
