"""The tools of `recall mcp`, with their parameters and replies."""

from tests.support.mcp import serving
from tests.surface import store
from tests.surface.facts import about, parameters, shape
from tests.surface.store import SESSION

_CORRECTION = "No, the shop builds on Buildkite now"


def observe(world):
    ids = store.populate(world)
    long = world.transcript("bbbb2222").chat(*(f"Turn {n}. " + "so on " * 200 for n in range(30)))
    long.user(_CORRECTION)
    world.hook("Stop", "bbbb2222")
    world.put("CLAUDE.md", "Jenkins runs the builds.\n")
    found = set()
    with serving(world.agent("bbbb2222")) as server:
        for tool in server.portal.call(server.client.list_tools).tools:
            found |= parameters(tool.name, tool.input_schema)
            access = "read-only" if tool.annotations.read_only_hint else "writing"
            found |= about(tool.name, "is", access)
        if store.RULE in server.text("context"):
            found |= about("context", "answers", "text")
        if server.refused("show", id="nothing"):
            found |= about("show, an unknown id", "answers", "error")
        answer = server.json("search", query="till adds", tiers=["history"])["hits"][0]["id"]
        for case, arguments in _calls(ids, answer.partition("-")[0]).items():
            found |= shape(case, server.json(case.partition(",")[0], **arguments))
    return found


def _calls(ids, long_message):
    correction = {"text": "The shop builds on Buildkite", "replaces": ["stale001"]}
    return {
        "search": {"query": "shop", "limit": 50},
        "search, corrected and misspelt": {"query": "databse port 5432"},
        "show, an entry with every field": {"id": "every001"},
        "show, a superseded entry": {"id": ids.superseded},
        "show, an outdated message": {"id": ids.message},
        "show, a long message": {"id": long_message},
        "show, a session": {"id": SESSION},
        "show, a long session": {"id": "bbbb2222"},
        "sessions": {},
        "write": {"text": "Staging resets every hour", "gate": "fact"},
        "correct, vouched for": correction | {"was": ["Jenkins"], "quote": _CORRECTION},
        "correct, proposed": {"text": "Logs go to a file", "replaces": ["fork0001"]},
    }
