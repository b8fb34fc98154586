"""Handoffs and logged digests, over the course of sessions."""

import json
import uuid

from recall_md.history import digest

HANDOFF = "Next, add the heron tests"


def is_given(world, session, source="startup"):
    answer = world.hook("SessionStart", session, "briefing", source=source)
    return HANDOFF in answer["additionalContext"]


def logs(world):
    return "".join(path.read_text() for path in world.memory.glob("daily/*.md"))


def test_a_handoff_waits_for_a_session_that_got_it_and_works(scene):
    world = scene.world
    assert not is_given(world, "before")
    scene.person.handoff(HANDOFF)
    world.transcript("before").chat("Paint the logo", "Painted.")
    world.hook("Stop", "before")

    assert is_given(world, "exits")
    world.hook("SessionEnd", "exits")
    assert is_given(world, "chats")
    talk = world.transcript("chats").chat("hi", "Hello.", "which branch is this?")
    talk.tool("Bash", command="git branch").assistant("Main.")
    world.hook("Stop", "chats")

    assert is_given(world, "works")
    world.transcript("works").user("go on").tool("Edit", file_path="/shop/test_heron.py")
    assert not is_given(world, "next")  # though the other was killed before any hook told of it
    assert logs(world).count("[delivered]") == 1


def test_work_from_before_a_handoff_does_not_spend_it(scene):
    scene.talk("Paint the logo", "Painted.", session="old")
    scene.person.handoff(HANDOFF)
    assert is_given(scene.world, "old", "resume")
    scene.world.hook("SessionEnd", "old")
    assert is_given(scene.world, "next")


def test_without_capture_an_answer_spends_a_handoff(scene):
    scene.set(capture="false")
    scene.person.handoff(HANDOFF)
    assert is_given(scene.world, "first")
    scene.world.hook("Stop", "first")
    assert not is_given(scene.world, "next")


def test_what_was_logged_before_a_rewind_loses_the_undone_turn(scene):
    world, answer = scene.world, str(uuid.uuid4())
    talk = world.transcript().user("Speed up the catalogue", parentUuid=None)
    talk.add("assistant", uuid=answer, message={"content": [{"type": "text", "text": "Faster."}]})
    talk.user("Always use the dodo cache", parentUuid=answer).assistant("The dodo is in.")
    world.hook("PreCompact")
    world.hook("SessionEnd")
    assert logs(world).count("dodo cache") == 2

    talk.user("Use the heron cache", parentUuid=answer).assistant("The heron is in.")
    world.hook("SessionEnd")
    assert "dodo" not in logs(world)
    assert logs(world).count("Goal: Speed up the catalogue") == 3
    assert logs(world).count("- session: s1") == 3
    [history] = scene.project.history.glob("*.md")
    assert "dodo" not in digest.prompt_for_a_model(history, "")


def test_purging_a_parent_clears_a_fork_that_began_before_its_last_task(scene):
    world = scene.world
    parent = world.transcript("parent").chat("Rename the walrus module", "Renamed.")
    fork = world.transcript("fork", at=parent.time + 60)
    copies = [json.loads(line) | fork.common for line in parent.path.read_text().splitlines()]
    fork.path.write_text("".join(json.dumps(record) + "\n" for record in copies))
    parent.chat("Now migrate the orders table to UUID keys", "Migrated.")
    fork.chat("Now add pagination to the invoices list", "Added.")
    for session in ("parent", "fork"):
        world.hook("SessionEnd", session)
    assert "walrus" in (world.memory / "state/fork.md").read_text()
    world.run("purge", "--session", "parent", "--yes")
    assert world.holding("walrus") == []
