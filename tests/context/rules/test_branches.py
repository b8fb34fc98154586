"""`--branch`: the branch on which the command will run."""

import pytest


@pytest.fixture(autouse=True)
def never_on_main(scene):
    scene.entry("Never commit on main", commands="git commit", branches="main", guard=True)
    scene.world.put("README.md", "")
    scene.world.commit()


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m x",
        "git commit -m x && git switch -c later",
        "git switch -c x && git switch main && git commit",
        "git switch -c x && git switch - && git commit",
        "git branch x && git commit",
        "git checkout README.md && git commit",
        "git checkout gone.txt && git commit",
        "git checkout . && git commit",
        "git checkout gone/ && git commit",
        "git checkout 'src/*' && git commit",
        "git checkout x -- README.md && git commit",
        "git checkout -- README.md && git commit",
        "git -C ../elsewhere switch -c x && git commit",
        "git worktree add ../new -b x && git commit",
        "echo 'git switch -c x' && git commit",
    ],
)
def test_a_commit_on_main_is_stopped(agent, line):
    told = agent.run(line)
    assert told.stopped
    assert "The branch is main." in told.text


@pytest.mark.parametrize(
    "line",
    [
        "git switch -c x && git commit",
        "git switch --create=x; git commit",
        "git checkout -qb fix/cart.js origin/main && git add -A && git commit -m x",
        "git checkout -B x && git commit",
        "git checkout release/1.2 && git commit",
        'git switch -c "$NAME" && git commit',
        "git switch --detach main && git commit",
        "git branch -m x && git commit",
        "git stash branch x && git commit",
        "gh pr checkout 12 && git commit",
        "git worktree add -b x ../new main && cd ../new && git commit",
        "git worktree add .trees/x && git -C .trees/x commit",
        "git status",
    ],
)
def test_a_line_that_leaves_main_first_passes(agent, line):
    assert agent.run(line).text == ""


@pytest.mark.parametrize(
    "switch", ["checkout main", "switch main", "checkout -", "checkout -t origin/main"]
)
def test_a_line_that_goes_back_to_main_is_stopped(scene, agent, switch):
    scene.world.git("switch", "-qc", "feature")
    assert not agent.run("git commit -m x").stopped
    assert agent.run(f"git {switch} && git commit -m x").stopped


def test_each_worktree_is_judged_by_its_own_branch(scene, agent):
    scene.world.git("worktree", "add", "-q", "-b", "feature", "../side")
    assert not agent.run("cd ../side && git commit -m x").stopped
    assert not agent.run("git -C ../side commit -m x").stopped
    agent.transcript.common["cwd"] = str(scene.world.folder / "side")
    assert not agent.run("git commit -m x").stopped
    assert agent.run("git -C ../shop commit -m x").stopped


def test_a_pattern_covers_branches_and_an_edit_is_judged_where_its_file_is(scene, agent):
    scene.entry("A release is frozen", paths="src/**", branches="release/*", guard=True)
    scene.world.git("worktree", "add", "-q", "-b", "release/2", ".claude/worktrees/r")
    assert not agent.edit("src/cart.py").stopped
    assert agent.edit(".claude/worktrees/r/src/cart.py").stopped


def test_a_detached_head_is_on_no_branch(scene, agent):
    scene.world.git("switch", "-q", "--detach")
    assert not agent.run("git commit -m x").stopped
