"""What an earlier release offered is still offered."""

import re
import sys

import pytest

from tests.surface import facts
from tests.surface.doors import DOORS


@pytest.mark.parametrize("door", DOORS)
def test_nothing_is_removed_renamed_or_retyped(world, door):
    recorded = facts.read(door)
    assert recorded
    broken = facts.broken(recorded, DOORS[door](world))
    assert not broken, "\n".join(broken)


def test_the_package_and_the_command_give_the_version(world):
    asked = world.call(sys.executable, "-c", "import recall_md; print(recall_md.__version__)")
    assert re.match(r"\d+\.\d+\.\d+", asked.stdout)
    assert world.run("--version") == f"recall-md {asked.stdout}"


BEFORE = [{"id": "a", "tier": "daily", "tags": []}, {"id": "b", "line": 1}]


def complaints(hits):
    return facts.broken(facts.shape("x", {"hits": BEFORE}), facts.shape("x", {"hits": hits}))


@pytest.mark.parametrize(
    "first", [{"new": 1}, {"line": 2}, {"tags": ["a"]}], ids=["key", "always-there", "filled"]
)
def test_an_addition_is_no_break(first):
    assert complaints([BEFORE[0] | first, BEFORE[1]]) == []


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ({"id": "b", "row": 1}, "line?:number is gone"),
        ({"id": "b", "line": "1"}, "line?:number is now line?:string"),
        ({"id": None, "line": 1}, "id:string is now id:null|string"),
        ({"line": 1}, "id:string is now id?:string"),
    ],
)
def test_a_changed_key_is_a_break(second, complaint):
    assert complaints([BEFORE[0], second]) == [f"[x] .hits[] {complaint}"]


def test_a_renamed_choice_is_a_break():
    assert complaints([BEFORE[0] | {"tier": "log"}, BEFORE[1]]) == [
        "[x] .hits[] tier=daily is gone"
    ]
