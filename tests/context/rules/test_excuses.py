"""`--unless-ran` and `--unless-edited`, before a call."""

from unittest.mock import patch

import pytest

from recall_md.history import steps
from tests.support.world import needs


@pytest.fixture
def lint_first(scene):
    scene.entry("Lint before you push", commands="git push", unless_ran="pnpm lint", guard=True)


@pytest.fixture
def with_tests(scene):
    rule = {"commands": "git commit", "paths": "src/**", "unless_edited": "tests/**"}
    scene.entry("Commit tests with the code", guard=True, **rule)


@pytest.mark.usefixtures("lint_first")
class TestUnlessRan:
    def test_a_push_passes_once_the_lint_has(self, agent):
        agent.edit("src/a.ts")
        told = agent.run("git push")
        assert told.stopped
        assert "a successful run of `pnpm lint` since src/a.ts was edited" in told.text
        agent.run("pnpm lint")
        assert agent.run("git push").text == ""

    @pytest.mark.parametrize(
        "line",
        [
            "pnpm lint && git push",
            "pnpm run lint --fix && git add -A && git commit -m x && git push | tail",
            "(cd web && pnpm lint) && git push",
            "pnpm lint > lint.log && git push",
            "pnpm lint && { echo ok; git push; }",
            "set -e; pnpm lint; git push",
            "set -o pipefail; pnpm lint | tail && git push",
            "pnpm lint || exit 1; git push",
            "if pnpm lint; then git push; fi",
            "sh -c 'timeout 60 pnpm lint' && git push",
        ],
    )
    def test_a_success_earlier_in_the_chain_counts(self, agent, line):
        agent.edit("src/a.ts")
        assert not agent.run(line).stopped

    @pytest.mark.parametrize(
        "line",
        [
            "pnpm lint; git push",
            "pnpm lint\ngit push",
            "pnpm lint || git push",
            "pnpm lint || true && git push",
            "true || pnpm lint && git push",
            "pnpm lint | tail && git push",
            "pnpm lint & git push",
            "! pnpm lint && git push",
            "git push && pnpm lint",
            "echo pnpm lint && git push",
            "echo $(pnpm lint) && git push",
            "pnpm lint --help && git push",
            "pnpm lint && sed -i s/a/b/ src/a.ts && git push",
            "(cd ../other && pnpm lint) && git push",
            "set -e; pnpm lint && echo ok; git push",
        ],
    )
    def test_a_run_that_the_push_does_not_depend_on_does_not(self, agent, line):
        assert agent.run(line).stopped

    def test_nor_does_one_that_failed_or_came_before_the_last_edit(self, agent):
        agent.run("pnpm lint", "Exit code 1", failed=True)
        assert "The last line that ran it failed." in agent.run("git push").text
        agent.run("pnpm lint")
        agent.edit("README.md")
        assert agent.run("git push").stopped

    def test_a_pipe_hides_the_outcome_and_the_agent_is_told_so(self, agent):
        agent.run("pnpm lint 2>&1 | tail -5")
        assert "hides whether it passed" in agent.run("git push").text

    def test_an_edit_that_did_not_happen_or_is_outside_the_project_is_none(self, agent):
        agent.run("pnpm lint")
        agent.edit("src/a.ts", failed=True)
        agent.edit("../plan.md")
        agent.run("rm -f .git/index.lock; git status > /dev/null")
        assert not agent.prompt().run("git push").stopped

    @pytest.mark.parametrize(
        "line", ["rm -rf dist", "pnpm test > test.log", "set -o pipefail; pnpm lint | tee lint.log"]
    )
    def test_nor_is_what_a_command_does_to_files_that_git_ignores(self, scene, agent, line):
        needs("git")
        scene.world.put(".gitignore", "dist/\n*.log\n")
        agent.run("pnpm lint")
        agent.run(line)
        assert not agent.run("git push").stopped

    def test_a_change_to_the_whole_checkout_is_not_named_as_a_file(self, agent):
        agent.run("git reset --hard HEAD~1")
        assert "since the working tree was edited" in agent.run("git push").text

    def test_an_edit_in_a_line_that_then_failed_is_one(self, agent):
        agent.run("pnpm lint")
        agent.run("sed -i s/a/b/ src/a.ts && pnpm test", "Exit code 1", failed=True)
        assert agent.run("git push").stopped

    def test_a_run_in_the_background_counts_once_it_has_ended_well(self, agent):
        agent.run("pnpm lint", details={"backgroundTaskId": "b1"})
        assert agent.run("git push").stopped
        agent.prompt("<task-notification><task-id>b1</task-id><status>completed</status>")
        assert not agent.run("git push").stopped

    def test_a_subagent_is_held_to_it_and_its_work_counts_for_all(self, agent):
        helper = agent.subagent()
        assert helper.run("git push").stopped
        helper.run("pnpm lint")
        assert not agent.run("git push").stopped
        helper.edit("src/a.ts")
        assert agent.run("git push").stopped

    def test_each_worktree_needs_its_own_run(self, scene, agent):
        scene.world.commit()
        scene.world.git("worktree", "add", "-q", "../side")
        agent.run("pnpm lint")
        agent.edit("../side/src/a.ts")
        assert not agent.run("git push").stopped
        assert agent.run("git -C ../side push").stopped

    @pytest.mark.parametrize("tool", ["PowerShell", "Monitor"])
    def test_the_other_shells_are_held_to_it(self, agent, tool):
        assert agent.call(tool, command="git push").stopped

    def test_the_run_is_found_however_far_back_it_lies(self, agent, monkeypatch):
        monkeypatch.setattr(steps, "_FIRST_LOOK", 100)
        agent.edit("src/a.ts")
        agent.run("pnpm lint", "fine\n" * 2000)
        for _ in range(20):
            agent.run("ls", "a\n" * 500)
        assert not agent.run("git push").stopped


def test_paths_beside_a_command_say_which_edits_count(scene, agent):
    rule = {"commands": "git push", "paths": "src/**", "unless_ran": "pnpm lint"}
    scene.entry("Lint the code before you push", guard=True, **rule)
    assert agent.edit("src/a.ts").text == ""
    agent.run("pnpm lint")
    agent.edit("README.md")
    assert not agent.run("git push").stopped
    agent.edit("src/a.ts")
    assert agent.run("git push").stopped


def test_any_of_several_will_do_and_a_chain_needs_all(scene, agent):
    checks = ["make check", "pnpm lint && pnpm test"]
    scene.entry("Check before you push", commands="git push", unless_ran=checks, guard=True)
    agent.run("pnpm test")
    assert agent.run("git push").stopped
    assert not agent.run("pnpm lint && git push").stopped
    agent.edit("a.ts")
    assert not agent.run("make check && git push").stopped


@pytest.mark.parametrize(
    ("wanted", "too_little", "enough"),
    [
        ("pnpm lint; pnpm test", "pnpm lint", "pnpm test && pnpm lint"),
        ("pnpm lint || make check", "ls", "make check"),
        ("cd web && pnpm lint", "cd web", "pnpm -C web lint"),
        ("sh -c 'a && b'", "sh -c a", "sh -c 'a && b'"),
        ("pnpm lint 2>&1 | tail", "tail x", "pnpm lint"),
    ],
)
def test_what_must_have_run_is_read_as_a_shell_would(scene, agent, wanted, too_little, enough):
    scene.entry("Check before you push", commands="git push", unless_ran=wanted, guard=True)
    assert agent.run(f"{too_little} && git push").stopped
    assert not agent.run(f"{enough} && git push").stopped


def test_a_rule_may_ask_for_a_dry_run_and_does_not_stop_that(scene, agent):
    scene.entry("Try first", commands="npm publish", unless_ran="npm publish --dry-run", guard=True)
    assert agent.run("npm publish").stopped
    assert not agent.run("npm publish --dry-run").stopped
    assert not agent.run("npm publish").stopped


def test_a_special_case_of_what_is_asked_for_is_still_stopped(scene, agent):
    scene.entry("Try plainly", commands="git push --force", unless_ran="git push", guard=True)
    assert agent.run("git push --force").stopped


def test_an_amendment_belongs_to_the_commit_that_it_amends(scene, agent):
    scene.entry("Log changes", commands="git commit", unless_edited="CHANGES.md", guard=True)
    agent.edit("CHANGES.md")
    agent.run("git commit -am x")
    agent.edit("a.py")
    assert not agent.run("git commit -a --amend --no-edit").stopped
    assert not agent.run("git commit --amend -m y").stopped
    agent.edit("b.py")
    assert agent.run("git commit -am z").stopped


@pytest.mark.usefixtures("with_tests")
class TestUnlessEdited:
    def test_either_order_will_do(self, agent):
        agent.edit("src/a.py")
        told = agent.run("git commit -am x")
        assert "Missing: an edit of `tests/**`, to go with src/a.py." in told.text
        agent.edit("tests/test_a.py")
        assert not agent.run("git commit -am x").stopped
        agent.edit("tests/test_b.py")
        agent.edit("src/b.py")
        assert not agent.run("git commit -am y").stopped

    def test_tests_that_are_committed_do_not_cover_later_code(self, agent):
        agent.edit("tests/test_a.py")
        agent.run("git commit -am x && git push", "Exit code 1\n[main 0afc41d] x", failed=True)
        agent.edit("src/a.py")
        assert agent.run("git commit -am y").stopped

    def test_a_commit_that_failed_is_none(self, agent):
        agent.edit("tests/test_a.py")
        agent.run("git commit -am x", "Exit code 1", failed=True)
        agent.edit("src/a.py")
        assert not agent.run("git commit -am y").stopped

    def test_a_commit_of_other_files_passes(self, agent):
        agent.edit("README.md")
        assert not agent.run("git commit -am x").stopped


@pytest.mark.usefixtures("lint_first")
def test_a_session_with_no_transcript_has_only_the_calls_own_line(agent):
    agent.fields = {"transcript_path": None}
    assert agent.run("git push").stopped
    assert not agent.run("pnpm lint && git push").stopped


@pytest.mark.usefixtures("lint_first")
def test_only_a_call_that_is_ahead_of_the_transcript_waits_for_it(agent):
    agent.run("pnpm lint")
    with patch("time.sleep", pytest.fail):
        assert not agent.run("git push").stopped

    written = agent.main.path.read_bytes()
    agent.edit("src/a.py")
    batch = agent.main.path.read_bytes()
    agent.main.path.write_bytes(written)
    with patch("time.sleep", lambda seconds: agent.main.path.write_bytes(batch)):
        assert agent.run("git push").stopped


@pytest.mark.usefixtures("lint_first")
def test_only_the_same_lapse_tried_again_is_put_to_the_person(agent):
    agent.edit("src/a.py")
    assert [agent.run("git push").verdict for _ in range(2)] == ["deny", "ask"]
    agent.run("pnpm lint | tail")
    assert agent.run("git push").verdict == "deny"
    assert not agent.run("pnpm lint && git push").stopped
    agent.edit("src/a.py")
    assert agent.run("git push").verdict == "deny"
