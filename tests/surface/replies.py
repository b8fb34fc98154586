"""What every command prints with `--json`."""

import json

from tests.support.world import RECALL, World
from tests.surface import store
from tests.surface.facts import about, shape
from tests.surface.store import SESSION

_TOKEN = "ghp_" + "a1B2" * 9


class Calls:
    """Runs commands in one world, and gathers the facts of their replies."""

    def __init__(self, world):
        self.world, self.facts = world, set()

    def __call__(self, case, *arguments, world=None):
        """The case is named for its command: `show, a session`."""
        command = case.partition(",")[0].split()
        done = (world or self.world).call(*RECALL, *command, "--json", *arguments)
        assert done.stdout, f"{case}: {done.stderr}"
        reply = json.loads(done.stdout)
        self.facts |= shape(case, reply) | about(case, "exit", done.returncode)
        return reply


def observe(world):
    call = Calls(world)
    ids = store.populate(world)
    _find(call, ids)
    _remember(call, ids)
    _keep_true(call)
    _set_up(call)
    _sync(call)
    _go_wrong(call)
    _move_in(call)
    _purge(call)
    return call.facts


def _find(call, ids):
    call("search, memory", "shop", "--tier", "working,register,daily,archive", "--limit", 0)
    call("search, history", "shop", "--tier", "history", "--limit", 0)
    call("search, corrected and misspelt", "databse port 5432")
    call("search --exact", "5432")
    call("show, an entry with every field", "every001")
    call("show, a superseded entry", ids.superseded)
    call("show, a correction", ids.correction)
    call("show, a note with a quote", ids.quoted)
    call("show, an outdated message", ids.message)
    call("show, a session", SESSION)
    call("history")
    call("sessions")
    call("export")
    call("review", "--limit", 0)
    call("replay", "--command", "*")
    call.world.hook("SessionStart", "next", source="startup")
    call.world.prompt("Why do refund webhooks arrive late?", "next")
    call.world.bash("make deploy", "next")
    call("stats")
    call("stats, with no sessions", world=call.world.at("empty"))


def _remember(call, ids):
    call("write", "Staging resets every hour", "--gate", "fact")
    call("log", "Tried the streaming parser")
    call("handoff", "Next, the tests")
    call("promote", "note0004", ids.quoted, "--pin", "--command", "aws", "--path", "*.q", "--guard")
    call("dismiss", "note0005", "--for", "30d")


def _keep_true(call):
    call.world.put("CLAUDE.md", "Jenkins runs the builds.\n")
    call.world.put("memory/registers/people/dana.md", "Dana once worked for Jenkins\n")
    call("maintain")
    call("correct", "The shop builds on Buildkite", "--replaces", "stale001", "--was", "Jenkins")
    call("pin", "remind01")
    call("pin --off", "remind01")
    call("verify", "remind01")
    call("done", "loop0001", "note0003")
    call("forget", "fork0001", "--reason", "we left Loki")
    call("archive", "twin0002", "--reason", "said twice")
    call("restore", "fork0001")
    call("maintain --apply")
    call("edit", "remind01", "--text", "Deploys wait for a review", "--command", "make release")
    call("undo")
    call("list")
    call("list --pinned")


def _set_up(call):
    call("install")
    call("install --host codex")
    call("status")
    call("uninstall")
    call("link")
    call("reindex")


def _sync(call):
    world = call.world
    world.git("init", "-q", "--bare", remote := world.folder / "remote.git")
    call("sync, sending", remote, "--history")
    laptop = World(world.folder / "laptop")
    call("sync, receiving", remote, world=laptop)
    for machine, word in ((world, "boutique"), (laptop, "bazaar")):
        machine.put(machine.store / "memory/registers/facts/b.md", f"Call it a {word}\n")
    world.run("sync")
    call("sync, a conflict", world=laptop)


def _go_wrong(call):
    world = call.world
    store.overfill_working_memory(world)
    call("context", "--session", "next")
    call("maintain, over budget")
    faults = {
        "unparsable": "---\nid: [\n---\nText\n",
        "field": "---\npinned: perhaps\n---\nText\n",
        "conflict": "<<<<<<< ours\nOne\n=======\nTwo\n>>>>>>> theirs\n",
        "duplicate": "---\nid: remind01\n---\nAnother\n",
        "secret": f"The token is {_TOKEN}\n",
    }
    for name, text in faults.items():
        world.put(f"memory/registers/faults/{name}.md", text)
    world.put("memory/recall.yaml", "format: 1\nworking_words: many\n")
    world.put(".claude/settings.local.json", "{")
    world.run("hook", stdin="{")
    (world.memory / "WORKING.md").unlink()
    call("status, with problems")
    call("status --check")
    call("import --from backup")


def _move_in(call):
    old = call.world.at("old")
    old.git("init", "-q")
    talk = old.transcript("bbbb2222").user("Hello there")
    talk.path.write_text(talk.path.read_text() + "not JSON\n")
    talk.assistant("Hello.")
    call("import, transcripts", world=old)
    old.put("memory/SCHEMA.md", "# Schema\n")
    old.put("memory/registers/people.md", f"# People\n\n- Imogen signs with {_TOKEN}\n")
    old.put("memory/.recall/metadata.json", "not JSON")
    old.put("memory/daily/2020-01-01.md", "# 2020-01-01\n\n- [09:05] Refunds take a week\n")
    call("import --from total-recall, a preview", world=old)
    call("import --from total-recall --yes", world=old)
    old.run("forget", old.note("Releases go out on Tuesdays"))
    built_in = talk.path.parent / "memory"
    old.put(built_in / "a.md", "Stock syncs hourly\n")
    old.put(built_in / "b.md", "Releases go out on Tuesdays. Plan for that.\n")
    call("init --replace-built-in", world=old)
    call("init", world=call.world.at("new"))


def _purge(call):
    call("purge, a preview", "--text", "cents")
    call("purge --yes", "--session", SESSION)
