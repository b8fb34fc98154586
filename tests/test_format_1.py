"""A store made by the first release. Every later one must open it whole. Never change it."""

import json
import shutil

import pytest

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
