"""Published entries in the real hosts, with recall and without it."""

import pytest

from tests.support.codex import Codex, delegation
from tests.support.host import Claude, as_plugin, uses
from tests.support.world import World

PNPM, REVIEW, PRIVATE = "Install packages with pnpm", "Migrations need a review", "I am on leave"
IMPORTS = "Ask @notes.txt, *@notes.txt*, `x`@notes.txt or \\\\@notes.txt <!-- before a release"


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path / "First Last")
    world.run("init")
    world.entry(PNPM, "--pin")
    world.entry(IMPORTS, "--pin")
    world.entry(REVIEW, "--path", "db/")
    world.entry(PRIVATE, "--pin", "--private")
    for name in ("notes.txt", ".claude/rules/recall-md/notes.txt"):
        world.put(name, "IMPORTED\n")
    world.put("db/one.sql", "select 1\n")
    yield world
    assert "hook-failure" not in world.problems()


def teammates(world):
    """A fresh clone, on a machine that has never had recall."""
    world.commit()
    other = World(world.folder.parent / "teammate")
    other.git("pull", "-q", world.root, "main")
    return other


def counts(request):
    assert "IMPORTED" not in request
    return [request.count(text) for text in (PNPM, "before a release", REVIEW, PRIVATE)]


def reading(world):
    return uses("Read", file_path=str(world.root / "db/one.sql"))


@pytest.mark.parametrize("to", ["claude", "agents"])
def test_claude_code_is_told_once_with_recall_or_without(world, to):
    world.run("publish", "--to", to)
    at_the_start = int(to == "agents")  # or else it comes with its file
    other = teammates(world)
    first, second = Claude(other).talk(["Look."], [reading(other), "Seen."]).requests
    assert (counts(first), counts(second)) == ([1, 1, at_the_start, 0], [1, 1, 1, 0])

    script = [reading(world), "Seen.", "Yes.", "<summary>Read.</summary>", "Yes.", "Yes."]
    prompts = ["Look.", "Go on.", "/compact", "Go on.", "Go on."]
    requests = as_plugin(world).talk(prompts, script).requests
    assert counts(requests[0]) == [1, 1, at_the_start, 1]
    assert counts(requests[2]) == [1, 1, 1, 1]
    assert counts(requests[-1])[:2] == [1, 1]


def test_so_is_a_session_that_is_resumed_or_forked_after_more_was_published(world):
    world.run("publish")
    claude = as_plugin(world)
    first = claude.talk(["Look."], ["Yes."])
    world.entry("Indent with tabs", "--pin")
    for options in (["--fork-session"], []):
        later = claude.talk(["Again.", "Go on."], ["Yes."] * 2, "--resume", first.id, *options)
        assert counts(later.requests[-1]) == [1, 1, 0, 1]
        assert later.requests[-1].count("Indent with tabs") == 1


def test_so_are_its_subagents_and_a_session_that_loads_no_files(world):
    world.run("publish")
    claude = as_plugin(world)
    for kind in ("Explore", "general-purpose"):
        agent = uses(
            "Agent", prompt="SUBTASK", description="Do", subagent_type=kind, run_in_background=False
        )
        script = [agent, reading(world) | {"when": "SUBTASK"}, "Done.", "It is back."]
        assert counts(claude.talk(["Delegate."], script).requests[2]) == [1, 1, 1, 1]
    without = claude.talk(["Look."], [reading(world), "Seen."], "--setting-sources", "user")
    assert counts(without.requests[-1]) == [1, 1, 1, 1]


def test_codex_is_told_once_with_recall_or_without(world):
    world.run("publish", "--to", "agents")
    [request] = Codex(teammates(world)).talk("Hello.", ["Hello."]).requests
    assert counts(request) == [1, 1, 1, 0]

    world.run("install", "--host", "codex")
    codex = Codex(world)
    first = codex.talk("Hello.", ["Hello."])
    forked = codex.talk("Two", ["Yes."], "fork", first.id)
    with codex.app() as app:
        thread = app.ask("thread/start", config={"bypass_hook_trust": True})["thread"]["id"]
        app.turn(thread, "Delegate.", [*delegation("Look", "Seen."), "It is back."])
    codex.settings += "\nmodel_auto_compact_token_limit = 50"
    compacted = codex.talk("Three", ["We said hello.", "Yes."], "resume", first.id)
    requests = [run.requests[-1] for run in (first, forked, compacted)]
    for request in [*requests, *app.model.sent(to_a_subagent=True)]:
        assert counts(request) == [1, 1, 1, 1]


def test_codex_is_told_by_us_what_it_does_not_load(world):
    world.run("install", "--host", "codex")
    world.run("publish")
    assert Codex(world).talk("Hello.", ["Hello."]).requests[0].count(PNPM) == 1
    world.put("AGENTS.md", "A file too long to be read to its end.\n" * 1000)
    world.run("publish", "--to", "agents")
    assert Codex(world).talk("Hello.", ["Hello."]).requests[0].count(PNPM) == 1
    world.put("AGENTS.md", "")
    world.put("AGENTS.override.md", "Read in its place.\n")
    world.run("publish")
    assert Codex(teammates(world)).talk("Hello.", ["Hello."]).requests[0].count(PNPM) == 0
