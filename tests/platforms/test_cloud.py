"""A cloud session's machine is thrown away, and only what is pushed remains."""

import pytest

ENDS = "end with this cloud machine"


@pytest.fixture
def cloud(world):
    return world.with_env(CLAUDE_CODE_REMOTE="true")


def test_the_start_a_note_and_status_say_how_to_keep_one(cloud):
    answer = cloud.hook("SessionStart", part="briefing", source="startup")
    noted = cloud.run("write", "Use pnpm", "--gate", "behavior")
    logged = cloud.json("log", "Tried the parser")["warning"]
    for text in (answer["systemMessage"], answer["additionalContext"], noted, logged):
        assert f"{ENDS}. To keep one, run `recall init`, promote it, then commit and push" in text
    cloud.run("init")
    assert cloud.problems()["cloud"]["remedy"] == "To keep one, promote it, then commit and push."
    cloud.run("status", "--check")


def test_a_handoff_says_that_no_session_will_see_it(cloud):
    said = cloud.run("handoff", "Next: the tests")
    assert "no later session will see it" in said and "for the next session" not in said


def test_a_machine_that_lasts_hears_none_of_it(world):
    world = world.with_env(CLAUDE_CODE_REMOTE="false")
    assert "cloud" not in world.start() + world.run("write", "Use pnpm")
    assert "warning" not in world.json("handoff", "Next: the tests")


def test_so_does_whatever_makes_an_entry_that_git_will_not_see(cloud):
    first, second, third = (cloud.note(f"The {each} port is 80") for each in ("web", "api", "db"))
    assert ENDS in cloud.run("promote", first)
    cloud.run("init")
    assert ENDS in cloud.run("pin", second)
    corrected = cloud.json("correct", "The db port is 81", "--replaces", third)
    assert ENDS in corrected["warning"]
    assert ENDS not in cloud.run("promote", second)  # which shares it
    assert ENDS not in cloud.run("correct", "The api port is 82", "--replaces", second)
