"""`stats` and `maintain`: is this helping?"""

import os
import time

import pytest

from tests.support.worker import Worker

RULE = "Run `pnpm lint` before you push"


def say_it(scene, session, at):
    """The person says the rule in a session, and the agent notes that."""
    transcript = scene.world.transcript(session, at=at).chat(f"Lint first, in {session} too", "OK")
    scene.person.import_transcripts(transcript.path)
    return scene.note(RULE, "behavior", said=scene.id_of("Lint first", session))


def findings(scene):
    return {each["kind"]: each for each in scene.world.json("maintain")["findings"]}


def test_stats_counts_what_the_rules_did(scene):
    guard = scene.entry("Not on main", commands="git commit", branches="main", guard=True)
    finish = scene.entry("Add tests", paths="src/**", at="finish", unless_edited="tests/**")
    pinned = scene.entry("Be brief", "behavior", pin=True)
    scene.entry("The port is 5432", pin=True)
    scene.world.start()
    scene.world.hook("SubagentStart", agent_id="a1")
    agent = Worker(scene.world).prompt()
    agent.run("git commit -m x")
    agent.run("git switch -c x && git commit -m x")
    agent.edit("src/a.py")
    agent.finish()

    stats = scene.world.json("stats")
    totals = [stats[key] for key in ("rules_delivered", "calls_stopped", "turns_sent_back")]
    assert totals == [4, 1, 1]
    by_id = {r["id"]: (r["delivered"], r["stopped"], r["sent_back"]) for r in stats["rules"]}
    assert by_id == {guard: (1, 1, 0), finish: (1, 0, 1), pinned: (2, 0, 0)}
    assert "stop" not in stats["commands"]
    assert "Calls stopped: 1\n" in scene.world.run("stats")


@pytest.mark.parametrize("promoted", [False, True])
def test_only_what_is_said_after_the_rule_was_written_is_said_again(scene, promoted):
    id = say_it(scene, "first", time.time() - 2)
    say_it(scene, "older", time.time() - 3600)
    if promoted:
        scene.person.promote(id)
    assert scene.world.json("stats")["said_again"] == 0

    say_it(scene, "later", time.time())
    assert scene.world.json("stats")["said_again"] == 1
    assert scene.world.json("replay", id)["rules"][0]["said_again"] == 1
    assert "said-again" not in findings(scene)


def test_maintain_suggests_a_trigger_for_a_rule_that_keeps_being_said(scene):
    id = scene.entry(RULE, "behavior", pin=True)
    say_it(scene, "second", time.time() + 100)
    say_it(scene, "third", time.time() + 200)
    finding = findings(scene)["said-again"]
    assert "said again in 2 sessions" in finding["message"]
    assert f"recall replay {id} --command 'pnpm lint'" in finding["remedy"]


def test_maintain_suggests_unpinning_what_a_trigger_covers(scene):
    id = scene.entry(RULE, "behavior", pin=True)
    assert findings(scene) == {}
    scene.person.edit(id, commands="git push", unless_ran="pnpm lint")
    assert findings(scene)["covered-by-trigger"]["remedy"] == f"recall pin --off {id}"
    scene.person.maintain(apply=True)
    assert scene.get(id).pinned


def test_a_rule_that_is_gone_still_counts_in_the_totals(scene):
    id = scene.entry("Not on main", commands="git commit", guard=True)
    Worker(scene.world).prompt().run("git commit -m x")
    os.remove(scene.get(id).path)
    stats = scene.world.json("stats")
    assert (stats["rules_delivered"], stats["calls_stopped"]) == (1, 1)
