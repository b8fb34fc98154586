"""`list`."""

import pytest

from recall_md import Recall


@pytest.fixture
def memory(world):
    memory = Recall()
    memory.init()
    world.put("memory/WORKING.md", "- page\n")
    for text, options in {
        "fact": {},
        "pinned": {"pin": True, "to": "decisions"},
        "rule": {"commands": "npm install", "to": "preferences"},
    }.items():
        memory.promote(memory.write(text).id, **options)
    memory.archive(memory.promote(memory.write("archived").id, to="attic", pin=True)[0].id)
    memory.write("note")
    memory.write("expired", expires="2020-01-01")
    memory.dismiss(memory.write("dismissed").id)
    memory.handoff("handoff")
    return memory


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({}, "page pinned fact rule note"),
        ({"pinned": True}, "page pinned"),
        ({"unreviewed": True}, "note"),
        ({"rules": True}, "rule"),
        ({"to": "Facts"}, "fact"),
        ({"to": "facts", "pinned": True}, ""),
        ({"all": True}, "page archived pinned fact rule note expired dismissed"),
        ({"all": True, "to": "attic"}, "archived"),
    ],
)
def test_what_is_listed_and_in_what_order(memory, options, texts):
    assert [entry.text for entry in memory.entries(**options)] == texts.split()


def test_the_command_says_what_sets_each_apart(world, memory):
    printed = world.run("list", "--all")
    for line in (
        "pinned  (pinned)",
        "rule\n    Reminds the agent before a run of `npm install`.",
        "archived  (ARCHIVED)",
    ):
        assert f"  {line}\n" in printed
    assert "\nnotes\n" in printed and "\nunreviewed notes\n" in world.run("list")
    assert [entry["text"] for entry in world.json("list", "--rules")["entries"]] == ["rule"]


def test_an_empty_list_says_what_to_do(world):
    assert "recall write" in world.run("list")
    assert "Nothing matches" in world.run("list", "--pinned")
