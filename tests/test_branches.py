"""What is promoted, corrected or retired holds in the whole clone, and what is removed is gone."""

import shutil
from pathlib import Path

import pytest

from recall_md import Recall, RecallError
from tests.support.scene import ids, texts

RULE = "Use pnpm, never npm"


@pytest.fixture
def memory(world):
    memory = Recall()
    memory.init()
    world.commit("Init")
    world.git("branch", "older")
    return memory


@pytest.fixture
def guard(memory):
    [entry] = memory.promote(memory.write(RULE).id, pin=True, commands="npm install", guard=True)
    return entry


def worktree(world, start="HEAD"):
    world.git("worktree", "add", "-q", "--detach", "../tree", start)
    return world.at("tree")


def holds(world, text=RULE):
    """Whether it is pinned and guarding. Either way, it is no note under review."""
    memory = Recall(world.root)
    assert memory.count_pending() == 0
    is_told = text in memory.context().text
    assert (world.bash("npm install").get("permissionDecision") in ("deny", "ask")) is is_told
    return is_told


def test_a_guard_holds_on_an_older_branch_and_with_no_cache(world, memory, guard):
    world.commit()
    world.git("switch", "-q", "older")
    assert holds(world)
    shutil.rmtree(world.store / "cache")
    assert holds(world)
    assert world.git("status", "--porcelain") == ""


@pytest.mark.parametrize("committed", [True, False])
def test_a_guard_holds_in_a_worktree_as_it_was_last_edited(world, memory, guard, committed):
    if committed:
        world.commit()
    tree = worktree(world, "older")
    assert holds(tree)
    path = Path(guard.path)
    path.write_text(path.read_text().replace(RULE, "Only pnpm"))
    assert holds(tree, "Only pnpm")


def test_a_guard_holds_while_it_is_stashed(world, memory, guard):
    world.git("stash", "-q", "-u")
    assert holds(world)


def test_a_file_that_was_renamed_by_hand_is_followed(world, memory, guard):
    world.commit()
    world.git("mv", guard.path, "memory/registers/pnpm.md")
    world.commit()
    world.git("switch", "-q", "older")
    assert holds(world)


def test_what_is_elsewhere_is_changed_there_or_brought_here(world, memory, guard):
    content = Path(guard.path).read_text()
    world.commit()
    world.git("switch", "-q", "older")
    with pytest.raises(RecallError, match=f"the branch main.*recall promote {guard.id}"):
        memory.unpin(guard.id)
    memory.promote(guard.id)
    assert Path(guard.path).read_text() == content


@pytest.mark.parametrize("end", [Recall.forget, Recall.archive])
def test_what_is_retired_in_one_worktree_is_retired_in_all(world, memory, guard, end):
    world.commit()
    tree = worktree(world)
    end(memory, guard.id)
    assert not holds(tree)
    memory.restore(guard.id)
    assert holds(tree)


def test_what_is_forgotten_where_it_has_no_file_is_forgotten_where_it_has(world, memory, guard):
    world.commit()
    world.git("switch", "-q", "older")
    memory.forget(guard.id)
    assert not holds(world)
    world.git("switch", "-q", "main")
    assert not holds(world)


def test_a_forget_that_git_takes_back_is_taken_back(world, memory, guard):
    world.commit()
    memory.forget(guard.id)
    world.commit()
    world.git("revert", "--no-edit", "HEAD")
    assert holds(world)


def test_a_status_that_is_taken_out_by_hand_is_taken_back(world, memory):
    page = world.put("memory/registers/rules.md", f"- {RULE} ^bullet\n")
    memory.forget("bullet")
    page.write_text(page.read_text().replace("  - status: forgotten\n", ""))
    assert ids(memory.entries()) == ["bullet"]


@pytest.mark.parametrize("bring_back", [Recall.restore, Recall.promote])
def test_what_the_team_removed_stays_gone_until_it_is_asked_for(world, memory, guard, bring_back):
    world.commit()
    world.git("rm", "-q", guard.path)
    assert not holds(world)
    world.commit()
    assert not holds(world)
    world.git("switch", "-q", "older")
    assert not holds(world)
    [entry] = bring_back(memory, guard.id)
    assert entry.current and entry.shared and Path(entry.path).exists()
    assert entry.guard is (bring_back is Recall.restore)


def test_a_correction_that_the_team_removed_stays_gone(world, memory, guard):
    new = memory.correct("Use bun", guard.id).entry
    memory.edit(new.id, guard=True)
    world.commit()
    world.git("rm", "-q", new.path)
    world.commit()
    assert not holds(world, "Use bun")
    assert memory.entries() == []


def test_a_reverted_correction_gives_way_to_the_old_claim(world, memory, guard):
    world.commit()
    memory.correct("Use bun", guard.id)
    world.commit()
    world.git("revert", "--no-edit", "HEAD")
    assert texts(memory.entries()) == [RULE]


def test_a_file_that_git_never_had_goes_back_to_review(world, memory, guard):
    world.git("clean", "-fdq")
    assert [candidate.note.id for candidate in memory.review().candidates] == [guard.id]


def test_a_chain_made_across_branches_leaves_one_claim_in_a_clone(world, memory):
    [first] = memory.promote(memory.write("The API port is 8000").id, pin=True)
    world.commit()
    world.git("switch", "-qc", "feature")
    second = memory.correct("The API port is 8001", first.id)
    world.commit()
    world.git("switch", "-q", "main")
    memory.correct("The API port is 8002", second.id)
    world.commit()
    for name in ("before", "after"):
        world.git("clone", "-q", ".", f"../{name}")
        assert texts(Recall(world.at(name).root).entries()) == ["The API port is 8002"]
        world.git("merge", "-q", "--no-edit", "feature")


def test_of_two_merged_corrections_the_later_holds_until_the_person_chooses(world, memory):
    [first] = memory.promote(memory.write("The API port is 8000").id, pin=True)
    world.commit()
    world.git("clone", "-q", ".", "../theirs")
    theirs = world.at("theirs")
    earlier = Recall(theirs.root).correct("The API port is 8001", first.id)
    theirs.commit()
    memory.correct("The API port is 8002", first.id)
    world.commit()
    world.git("pull", "-q", "--no-rebase", "--no-edit", "-X", "ours", theirs.root, "main")
    assert texts(memory.entries()) == ["The API port is 8002"]
    [finding] = [each for each in memory.maintain().findings if each.kind == "contradiction"]
    assert f"recall restore {earlier.id}" in finding.remedy

    memory.restore(earlier.id)
    assert texts(memory.entries()) == ["The API port is 8001"]
    memory.restore(first.id)
    assert texts(memory.entries()) == ["The API port is 8000"]


def test_what_is_purged_is_not_shown_again_from_another_branch(world, memory, guard):
    world.commit()
    world.git("switch", "-q", "older")
    memory.purge(memory.plan_purge(text="pnpm"))
    assert holds(world, "Use [purged], never npm")
    assert memory.search("pnpm") == []


def test_a_guard_holds_from_below_a_later_stash(world, memory, guard):
    world.git("stash", "-q", "-u")
    world.put("other.txt", "")
    world.git("stash", "-q", "-u")
    assert holds(world)


def test_a_removal_on_a_side_branch_does_not_reach_the_others(world, memory, guard):
    world.commit()
    world.git("switch", "-qc", "experiment")
    world.git("rm", "-q", guard.path)
    world.commit()
    world.git("switch", "-q", "older")
    assert holds(world)


def test_forgetting_a_registers_last_entry_leaves_a_teammates_new_one_in_it(world, memory, guard):
    world.commit()
    world.git("switch", "-qc", "theirs")
    [theirs] = memory.promote(memory.write("Use ruff").id, to=guard.register)
    world.commit()
    world.git("switch", "-q", "main")
    memory.forget(guard.id)
    world.commit()
    world.git("merge", "-q", "--no-edit", "theirs")
    assert ids(memory.entries()) == [theirs.id]
