"""What we read from `.git` ourselves."""

import pytest

from recall_md.store import git


def test_the_branch_and_commit_are_those_that_git_names(world):
    checkout = git.checkout(world.root)
    assert (checkout.branch(), checkout.commit()) == ("main", "")
    world.commit()
    head = world.git("rev-parse", "HEAD").strip()
    world.git("switch", "-qc", "fix/tests")
    assert (checkout.branch(), checkout.commit()) == ("fix/tests", head)
    world.git("pack-refs", "--all")
    assert checkout.commit() == head
    world.git("switch", "-q", "--detach")
    assert (checkout.branch(), checkout.commit()) == ("", head)


def test_the_placeholder_of_a_reftable_is_never_taken_for_a_branch(world):
    world.put(".git/HEAD", "ref: refs/heads/.invalid\n")
    assert git.checkout(world.root).branch() == ""


def test_a_handoff_in_a_reftable_repository_goes_to_its_real_branch(world):
    shop = world.at("reftable")
    if shop.call("git", "init", "-q", "-b", "main", "--ref-format=reftable").returncode:
        pytest.skip("reftables need git 2.45")
    shop.commit()
    assert git.checkout(shop.root).commit() == shop.git("rev-parse", "HEAD").strip()
    shop.run("handoff", "Next: tests")
    shop.git("worktree", "add", "-q", "-b", "beside", "../tree")
    assert git.checkout(world.folder / "tree").branch() == "beside"
    shop.git("switch", "-qc", "other")
    assert "Next: tests" not in shop.start("s1")
    shop.git("switch", "-q", "main")
    assert "Next: tests" in shop.start("s2")


@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_is_known_in_every_form_of_the_index(world, form):
    for name in ("logs/a.md", "logs/b.md"):
        world.put(name, "")
    world.commit()
    world.git("update-index", form)
    checkout = git.checkout(world.root)
    assert checkout.tracks("logs/b.md")
    assert not checkout.tracks("logs/c.md") and not checkout.tracks("b.md")
