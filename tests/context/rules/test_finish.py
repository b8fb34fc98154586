"""`--at finish`: the agent is sent back as it ends a turn."""

import shutil

import pytest

from recall_md.store import inventory
from tests.support.world import needs


@pytest.fixture
def add_tests(scene):
    return scene.entry("Add tests", paths="src/**", at="finish", unless_edited="tests/**")


def test_the_agent_gets_the_rule_and_what_is_missing_but_not_before_the_call(agent, add_tests):
    assert agent.edit("src/cart.py").text == ""
    told = agent.finish()
    assert "Add tests" in told
    assert f"^{add_tests}" in told
    assert "Missing: an edit of `tests/**`, to go with src/cart.py." in told


@pytest.mark.usefixtures("add_tests")
class TestItIsSilent:
    def test_when_the_tests_were_edited(self, agent):
        agent.edit("tests/test_cart.py")
        assert agent.finish() == ""
        agent.prompt().edit("src/cart.py")
        agent.run("git commit -am x")
        assert agent.finish() == ""

    def test_the_second_time_in_a_turn(self, agent):
        agent.edit("src/cart.py")
        assert agent.finish()
        agent.transcript.user("Stop hook feedback:\nAdd tests")
        agent.edit("src/cart.py")
        assert agent.finish(stop_hook_active=True) == ""
        assert agent.finish() == ""
        agent.prompt().edit("src/cart.py")
        assert agent.finish()

    def test_if_its_record_is_lost_while_the_turn_goes_on(self, agent):
        agent.edit("src/cart.py")
        assert agent.finish()
        shutil.rmtree(inventory.LIVE_SESSIONS.path)
        assert agent.finish(stop_hook_active=True) == ""

    def test_in_a_turn_in_which_nothing_matched(self, agent):
        agent.edit("src/cart.py")
        assert agent.finish()
        agent.prompt().call("Read", file_path="src/cart.py")
        agent.edit("src/cart.py", failed=True)
        agent.edit("README.md")
        assert agent.finish() == ""

    def test_after_an_interruption(self, agent):
        agent.edit("src/cart.py")
        agent.prompt("[Request interrupted by user]")
        assert agent.finish() == ""
        assert agent.prompt("What time is it?").finish() == ""

    def test_for_the_summariser_though_the_turn_is_still_held_to_it(self, agent):
        helper = agent.subagent()
        helper.edit("src/cart.py")
        assert helper.finish(agent_type="") == ""
        agent.transcript.user("This is the summary", isCompactSummary=True)
        assert agent.finish()

    def test_without_a_transcript(self, scene):
        assert scene.world.hook("Stop") == {"plain": ""}


def test_a_note_or_a_retired_rule_prolongs_no_turn(scene, agent, add_tests):
    scene.note("Update the docs", paths="src/**", at="finish")
    scene.person.forget(add_tests)
    agent.edit("src/cart.py")
    assert agent.finish() == ""


def test_tests_from_before_the_last_commit_do_not_count(agent, add_tests):
    agent.edit("tests/test_cart.py")
    agent.run("git commit -am x")
    agent.edit("src/cart.py")
    assert agent.finish()


def test_another_rule_may_speak_after_the_agent_was_sent_back(scene, agent, add_tests):
    scene.entry("Run the tests", paths="tests/**", at="finish", unless_ran="pytest")
    agent.edit("src/cart.py")
    assert "Run the tests" not in agent.finish()
    agent.edit("tests/test_cart.py")
    assert "`pytest` since tests/test_cart.py was edited" in agent.finish(stop_hook_active=True)
    assert agent.finish(stop_hook_active=True) == ""


def test_a_subagent_answers_for_its_own_work_and_the_agent_for_all(agent, add_tests):
    agent.edit("README.md")
    busy, idle = agent.subagent("a1"), agent.subagent("a2")
    busy.edit("src/cart.py")
    assert idle.finish() == ""
    assert agent.finish(background_tasks=[{"id": "a1"}]) == ""
    assert "Add tests" in busy.finish()
    assert busy.finish(stop_hook_active=True) == ""
    assert "Add tests" in agent.finish()


def test_text_that_the_turn_has_taken_out_again_is_no_lapse(scene, agent):
    scene.entry("Leave no logging behind", contains="console.log", at="finish")
    agent.edit("a.js", "x", "x; console.log(x)")
    agent.edit("a.js", "x; console.log(x)", "x")
    assert agent.finish() == ""
    agent.prompt().write("b.js", "console.log(1)")
    assert "It adds `console.log` to b.js." in agent.finish()
    agent.prompt().write("b.js", "console.log(2)")
    assert agent.finish() == ""


def test_a_command_counts_if_it_ran(scene, agent):
    scene.entry("Say what you deployed", commands="fly deploy", at="finish")
    agent.run("fly deploy", "The user doesn't want to proceed", failed=True)
    assert agent.finish() == ""
    agent.prompt().run("fly deploy")
    assert "Say what you deployed" in agent.finish()


def test_clearing_a_cache_is_neither_a_lapse_nor_an_excuse(scene, agent, add_tests):
    needs("git")
    scene.world.put(".gitignore", "__pycache__/\n")
    agent.run("rm -rf src/__pycache__")
    assert agent.finish() == ""
    agent.prompt().edit("src/cart.py")
    agent.run("rm -rf tests/__pycache__")
    assert agent.finish()


@pytest.mark.parametrize("pattern", ["*.env", "local/**", "local"])
def test_a_rule_may_be_about_files_that_git_ignores(scene, agent, pattern):
    scene.world.put(".gitignore", "local/\n")
    scene.entry("Say which settings you changed", paths=pattern, at="finish")
    agent.run("echo A=1 >> local/dev.env")
    assert agent.finish()


@pytest.mark.parametrize(
    ("lines", "is_a_lapse"),
    [
        (["git checkout -- src/cart.py"], False),
        (["git restore src"], False),
        (["git reset --hard"], False),
        (["git restore src/other.py"], True),
        (["git commit -am x", "git restore src/cart.py"], True),
        (["git add -A", "git restore src/cart.py"], True),
        (["git checkout v1 -- src/cart.py"], True),
        (["git restore --source v1 src/cart.py"], True),
    ],
)
def test_an_edit_that_was_discarded_is_no_lapse(agent, add_tests, lines, is_a_lapse):
    agent.edit("src/cart.py")
    for line in lines:
        agent.run(line)
    assert bool(agent.finish()) is is_a_lapse


def test_a_new_file_outlasts_a_restore_but_not_its_removal(agent, add_tests):
    agent.write("src/new.py", "x")
    agent.run("git restore src")
    assert agent.finish()
    agent.prompt().write("src/scratch.py", "x")
    agent.edit("src/scratch.py")
    agent.run("rm src/scratch.py")
    assert agent.finish() == ""
    agent.prompt().run("rm src/new.py")
    assert agent.finish()
