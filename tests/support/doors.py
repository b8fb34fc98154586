"""The four doors with one set of methods, so that a scenario can be run through each.

A door has only the methods for what it offers. Each answers in plain values, or raises `Refused`.
"""

import json
import shlex
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

from recall_md import Actor, Recall, RecallError
from tests.support import mcp, web
from tests.support.world import RECALL

SESSION = "live"


class Refused(Exception):
    pass


class Labelled(NamedTuple):
    id: str
    status: str = "active"
    corrected_by: str = ""
    unreviewed: bool = False
    stale: bool = False
    expired: bool = False


class Noted(NamedTuple):
    id: str
    source: str
    duplicate: bool
    related: list


class Placed(NamedTuple):
    id: str
    register: str
    shared: bool
    pinned: bool


def pick(kind, found):
    """The keys of some JSON that `kind` has."""
    return kind(**{key: found[key] for key in kind._fields if key in found})


def attributes(kind, found):
    return kind(*(getattr(found, key) for key in kind._fields))


def noted(found):
    return pick(Noted, found | {"related": [entry["id"] for entry in found["related"]]})


class Python:
    def __init__(self, world, actor):
        self.memory = Recall(world.root, Actor.agent(SESSION) if actor == "agent" else None)

    def call(self, method, *arguments, **options):
        try:
            return getattr(self.memory, method)(*arguments, **options)
        except RecallError as error:
            raise Refused(str(error)) from None

    def write(self, text, **options):
        done = self.call("write", text, **options)
        return Noted(done.id, done.entry.source, done.duplicate, [e.id for e in done.related])

    def correct(self, text, replaces, **options):
        return self.call("correct", text, replaces, **options).applied

    def search(self, query, **options):
        return [attributes(Labelled, hit) for hit in self.call("search", query, **options)]

    def show(self, id):
        found = self.call("show", id)
        shown = getattr(found, "message", found)
        return shown.status, shown.corrected_by

    def sessions(self, query):
        return [(each.id, list(each.corrected_by)) for each in self.call("sessions", query)]

    def context(self):
        return self.call("context").text

    def review(self):
        return [(each.note.id, each.register) for each in self.call("review").candidates]

    def promote(self, id, **options):
        return attributes(Placed, *self.call("promote", id, **options))

    def pin(self, id):
        return attributes(Placed, *self.call("pin", id))

    def dismiss(self, id):
        self.call("dismiss", id)


class CommandLine:
    """An agent's call goes through the hook first, and nobody says yes to a question."""

    def __init__(self, world, actor):
        self.is_agent = actor == "agent"
        self.world = world.agent(SESSION) if self.is_agent else world

    def call(self, *arguments, **options):
        words = [*arguments, "--json"]
        for name, value in options.items():
            words += [f"--{name}"] if value is True else [f"--{name}", value]
        if self.is_agent:
            answer = self.world.bash(shlex.join(["recall", *words]), SESSION)
            if answer["permissionDecision"] == "ask":
                raise Refused(answer["permissionDecisionReason"])
        done = self.world.call(*RECALL, *words)
        if done.returncode:
            raise Refused(done.stderr)
        return json.loads(done.stdout)

    def write(self, text, **options):
        return noted(self.call("write", text, **options))

    def correct(self, text, replaces, **options):
        try:
            return self.call("correct", text, replaces=replaces, **options)["applied"]
        except Refused as refusal:
            if "yours to approve" in str(refusal):
                return False
            raise

    def search(self, query, **options):
        return [pick(Labelled, hit) for hit in self.call("search", query, **options)["hits"]]

    def show(self, id):
        found = self.call("show", id)
        return found["status"], found.get("corrected_by", "")

    def sessions(self, query):
        return [(s["id"], s["corrected_by"]) for s in self.call("sessions", query)["sessions"]]

    def context(self):
        return self.call("context")["text"]

    def review(self):
        return [(each["id"], each["register"]) for each in self.call("review")["candidates"]]

    def promote(self, id, **options):
        return pick(Placed, *self.call("promote", id, **options)["promoted"])

    def pin(self, id):
        return pick(Placed, *self.call("pin", id)["pinned"])

    def dismiss(self, id):
        self.call("dismiss", id)


class Http:
    def __init__(self, server):
        self.server = server

    def data(self, reply):
        if not reply.json["success"]:
            raise Refused(reply.json["error"])
        return reply.json["data"]

    def get(self, path, **parameters):
        headers = {"X-Recall-Token": self.server.token()}
        return self.data(self.server.call(f"{path}?{urlencode(parameters)}", headers=headers))

    def post(self, path, id, **options):
        return self.data(self.server.post(path, ids=[id], **options))

    def search(self, query, **options):
        return [pick(Labelled, hit) for hit in self.get("/search", q=query, **options)]

    def show(self, id):
        found = self.get(f"/show/{id}")
        return found["status"], found.get("corrected_by", "")

    def sessions(self, query):
        return [(s["id"], s["corrected_by"]) for s in self.get("/sessions", search=query)]

    def context(self):
        return self.get("/context")["text"]

    def review(self):
        return [(each["id"], each["register"]) for each in self.get("/review")]

    def promote(self, id, **options):
        return pick(Placed, *self.post("/promote", id, **options))

    def pin(self, id):
        return pick(Placed, *self.post("/pin", id))

    def dismiss(self, id):
        self.post("/dismiss", id)


class Mcp:
    def __init__(self, server):
        self.server = server

    def text(self, tool, **arguments):
        result = self.server.portal.call(self.server.client.call_tool, tool, arguments)
        if result.is_error:
            raise Refused(result.content[0].text)
        return result.content[0].text

    def call(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))

    def write(self, text, **options):
        return noted(self.call("write", text=text, **options))

    def correct(self, text, replaces, **options):
        return self.call("correct", text=text, replaces=[replaces], **options)["applied"]

    def search(self, query, **options):
        return [pick(Labelled, hit) for hit in self.call("search", query=query, **options)["hits"]]

    def show(self, id):
        found = self.call("show", id=id)
        return found["status"], found.get("corrected_by", "")

    def sessions(self, query):
        found = self.call("sessions", query=query)["sessions"]
        return [(each["id"], each.get("corrected_by", [])) for each in found]

    def context(self):
        return self.text("context")


@contextmanager
def opened(world, actor, name):
    if name == "http":
        with web.serving(world) as server:
            yield Http(server)
    elif name == "mcp":
        with mcp.serving(world.agent(SESSION)) as server:
            yield Mcp(server)
    else:
        yield {"python": Python, "cli": CommandLine}[name](world, actor)
