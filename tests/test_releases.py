"""Stores made by each release. Every later one must open them whole. Never change them.

One is at rest. The others are in use: a running session, and all of the cache but the indexes.
"""

import json
import shutil

import pytest

from recall_md import Recall
from tests.support import frozen
from tests.support.world import FIXTURES

STORE = FIXTURES / "format-1"
EXPECTED = json.loads((STORE / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(world):
    shutil.copytree(STORE / "memory", world.memory)
    shutil.copytree(STORE / "home", world.store)
    record = world.store / "projects/shop-frozen00/project.json"
    record.write_text(json.dumps({"path": str(world.root)}))
    return world


def test_every_entry_and_message_is_as_it_was(old):
    before, export = old.files(), old.json("export")
    entries = {entry["id"]: entry for entry in export["entries"]}
    assert entries.keys() == EXPECTED["entries"].keys()
    for id, expected in EXPECTED["entries"].items():
        assert {key: entries[id].get(key) for key in expected} == expected
    messages = [[m["id"], m["kind"], m["text"]] for s in export["sessions"] for m in s["messages"]]
    assert messages == EXPECTED["messages"]
    assert old.files() == before


def test_it_behaves_as_it_did(old):
    told = old.start()
    assert "The database port is 6543" in told and "Answer in British English" in told
    assert old.bash("npm install")["permissionDecision"] == "deny"
    assert "corrected" in old.refused("write", "The database port is 5432")
    assert [hit["status"] for hit in old.hits("5432", "--tier", "history")] == ["outdated"]
    assert old.json("stats")["total_input_tokens"] == 40
    assert old.json("import", FIXTURES / "transcripts/plain")["messages"] == 0  # it was purged
    old.entry("And it can still be written to")


@pytest.fixture(params=["format-1-in-use", "release-0.2.0"])
def in_use(world, request):
    frozen.thaw(FIXTURES / request.param, world)
    return world


def assert_kept(before, now):
    """All that `before` says, `now` says too. It may have more keys."""
    assert {key: now.get(key) for key in before} == before


def by_id(things):
    return {thing["id"]: thing for thing in things}


def test_a_store_in_use_exports_what_it_did(in_use):
    before, now = json.loads((in_use.folder / "export.json").read_bytes()), in_use.json("export")
    entries, sessions = by_id(now["entries"]), by_id(now["sessions"])
    assert len(now["entries"]) == len(before["entries"])
    for entry in before["entries"]:
        if entry["tier"] != "daily":
            del entry["time"]  # outside a log, it comes from the file's own time
        assert_kept(entry, entries[entry["id"]])
    assert len(now["sessions"]) == len(before["sessions"])
    for session in before["sessions"]:
        messages = sessions[session["id"]]["messages"]
        for old, new in zip(session.pop("messages"), messages, strict=True):
            assert_kept(old, new)
        assert_kept(session, sessions[session["id"]])


def test_reading_changes_no_file_and_finds_no_problem(in_use):
    before = in_use.files()
    for line in ("export", "review", "context", "sessions", "maintain", "reindex", "search port"):
        in_use.run(*line.split())
    assert in_use.json("status", "--check")["problems"] == []
    assert in_use.files() == before


def test_search_and_review_label_what_they_did(in_use):
    hits = in_use.hits("5432")
    assert hits[0]["text"] == "The database port is 6543"
    assert {(hit["tier"], hit["status"], hit.get("corrected_by")) for hit in hits[1:]} == {
        ("register", "superseded", hits[0]["id"]),
        ("daily", "outdated", hits[0]["id"]),
        ("history", "outdated", hits[0]["id"]),
    }
    for word, status in (("Heroku", "forgotten"), ("kiosk", "archived"), ("stickers", "done")):
        assert [hit["status"] for hit in in_use.hits(word)] == [status]
    assert [note["text"] for note in in_use.json("review")["candidates"]] == ["Refunds take a week"]
    assert {s["id"] for s in in_use.json("sessions")["sessions"]} == {"ended", "running"}


def test_a_new_session_is_told_what_it_would_have_been(in_use):
    told = in_use.start("new")
    for text in ("port is 6543", "British English", "Rewriting the checkout", "Renew the domain"):
        assert text in told
    assert "Next, the receipts" in told
    for text in ("Heroku", "kiosk", "stickers", "Lunch", "AsciiDoc"):
        assert text not in told
    assert "Dana owns billing" in in_use.prompt("Ask Dana about billing", "new")
    assert in_use.bash("npm install", "new")["permissionDecision"] == "deny"
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(in_use.root / "migrations/1.sql")}}
    [rule] = in_use.hits("must be reversible", "--tier", "register")
    assert rule["id"] in in_use.hook("PreToolUse", "new", **edit)["additionalContext"]


def test_the_next_start_finishes_the_session_that_was_left_running(in_use):
    frozen.transcript(in_use, "running").assistant("The basket is added.").user("Now the coupons")
    in_use.start("new")
    assert "Now the coupons" in in_use.found("coupons", "--tier", "history")
    assert [hit["kind"] for hit in in_use.hits("basket", "--tier", "daily")] == ["digest"]


def test_a_project_that_never_ran_init_keeps_its_memory(in_use):
    told = in_use.at("blog").start("new")
    assert "Posts are written in AsciiDoc" in told and "British English" in told


@pytest.mark.parametrize("cursor", ["kept", "deleted"])
def test_capture_carries_on_without_repeating_a_message(in_use, cursor):
    if cursor == "deleted":
        shutil.rmtree(in_use.store / "cache")
    talk = frozen.transcript(in_use, "running").assistant("The basket is added.")
    talk.chat("Now the coupons", "They work.")
    frozen.hook(in_use, "Stop", "running")
    texts = [message["text"] for message in in_use.json("show", "running")["messages"]]
    assert texts == ["Add the basket", "The basket is added.", "Now the coupons", "They work."]
    assert in_use.json("import", in_use.folder / "transcripts")["messages"] == 0
    assert in_use.holding("layoff") == []  # it was purged


def test_a_running_session_remembers_what_it_was_told(in_use):
    assert "British English" not in in_use.start("running", "resume")
    assert in_use.bash("npm install", "running")["permissionDecision"] == "ask"


def test_its_use_is_still_counted(in_use):
    stats = in_use.json("stats")
    assert stats["commands"]["recall correct"] == 2
    assert stats["injected"]["tool"]["times"] == 1
    assert stats["total_input_tokens"] == 30


def test_its_backup_restores_the_local_files(in_use):
    before = in_use.files(in_use.memory)
    shutil.rmtree(in_use.memory / "daily")
    shutil.rmtree(in_use.memory / "private")
    in_use.run("import", "--from", "backup")
    assert in_use.files(in_use.memory) == before


class TestRelease02:
    @pytest.fixture(autouse=True)
    def thawed(self, world):
        frozen.thaw(FIXTURES / "release-0.2.0", world)

    def test_its_conditions_hold(self, world):
        world.transcript("new").user("Go").tool("Edit", file_path=str(world.root / "src/a.py"))
        assert "make lint" in world.bash("git push", "new")["permissionDecisionReason"]
        given = {"file_path": str(world.root / "a.ts"), "content": "x as any"}
        answer = world.hook("PreToolUse", "new", tool_name="Write", tool_input=given)
        assert answer["permissionDecision"] == "deny"
        assert "Test new code" in json.dumps(world.hook("Stop", "new"))

    def test_its_evidence_and_what_learn_has_read_are_kept(self, world):
        [entry] = [e for e in Recall(world.root).entries() if e.cues == ("package manager",)]
        assert ["Never use npm" in said.quote for said in entry.said] == [True]
        assert [said["text"] for said in world.json("learn")["messages"]] == ["Add the basket"]

    def test_its_published_copies_are_current(self, world):
        before = (world.root / "AGENTS.md").read_bytes()
        world.run("publish")
        assert b"Lint before you push" in before == (world.root / "AGENTS.md").read_bytes()

    def test_what_was_undone_stays_so_and_its_last_change_can_be_undone(self, world):
        assert [hit["status"] for hit in world.hits("Leeds")] == ["active"]
        assert [hit["status"] for hit in world.hits("courier")] == ["archived"]
        world.run("undo")
        assert [hit["status"] for hit in world.hits("courier")] == ["active"]
