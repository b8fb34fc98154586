"""The answer to a tool call does not depend on how far the index has got."""

import json
import sqlite3
from contextlib import closing

import pytest

from recall_md.hooks.main import handle
from recall_md.retrieval.shelf import Shelf
from tests.support.scene import Scene


@pytest.fixture
def scene(world, monkeypatch):
    """A bounded refresh reaches one file. That holds no guard, and their fates come last."""
    monkeypatch.setattr("recall_md.api.session.running._SECONDS_OTHERWISE", 0)
    scene = Scene(world)
    for number in range(20):
        scene.file(f"fact{number}", f"Fact {number}", "registers/tech-stack")
    for program in ("npm", "yarn", "bun"):
        rule = {"commands": program, "guard": True}
        scene.file(f"no-{program}", f"Never {program}", "registers/decisions", **rule)
    scene.page("registers/api.md", "- It is generated", "  - Paths: gen/**", "  - guard: true")
    scene.file("newer", "Yarn is fine now", "registers/a", supersedes=["no-yarn"])
    scene.log("- [forgotten] ^no-bun", days_ago=300)
    yield scene
    scene.close()


def answer(scene, command):
    payload = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(scene.world.root)}
    payload |= {"tool_name": "Bash", "tool_input": {"command": command}}
    return json.loads(handle(json.dumps(payload).encode()) or "{}").get("hookSpecificOutput", {})


@pytest.fixture(params=["missing", "junk", "locked", "unwritable"])
def cold(request, scene):
    path = Shelf(scene.project).unrefreshed_catalog.index.path
    path.parent.mkdir(parents=True, exist_ok=True)
    if request.param == "junk":
        path.write_bytes(b"junk" * 5000)
    elif request.param == "unwritable":
        path.mkdir()
    elif request.param == "locked":
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("BEGIN EXCLUSIVE")
            yield scene
        return
    yield scene


@pytest.mark.parametrize(
    ("command", "decision"),
    [("npm install", "deny"), ("rm gen/a", "deny"), ("ls", None), ("yarn; bun", None)],
)
def test_the_first_call_is_judged_by_all_that_is_written(cold, command, decision):
    assert answer(cold, command).get("permissionDecision") == decision


def test_a_guard_that_arrives_among_many_files_holds_at_once(scene):
    assert scene.catalog.all()
    for number in range(20):
        scene.file(f"pulled{number}", f"Pulled {number}", "registers/tech-stack")
    scene.file("make", "Never make", "registers/decisions", commands="make", guard=True)
    assert answer(scene, "make")["permissionDecision"] == "deny"


def test_damage_that_shows_only_on_reading_a_guard_does_not_lift_it(scene):
    with closing(sqlite3.connect(scene.catalog.index.path, isolation_level=None)) as db:
        db.execute("UPDATE entries SET line = 'junk' WHERE id = 'no-npm'")
    assert answer(scene, "npm install")["permissionDecision"] == "deny"


def test_the_question_about_an_entry_shows_its_text(scene):
    assert "Yarn is fine now" in answer(scene, "recall forget newer")["permissionDecisionReason"]
