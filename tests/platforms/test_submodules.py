"""A submodule is a part of its project, unless it has memory of its own."""

import pytest

from recall_md.store.project import Project

RELEASES = "Releases are cut on Tuesdays"
REFUNDS = "Refunds settle overnight"


def repository(world, name):
    other = world.at(name)
    other.git("init", "-q", "-b", "main")
    other.commit()
    return other


def add_submodule(world, source, path):
    world.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", source.root, path)
    return world.at(world.root / path)


@pytest.fixture
def pay(shop):
    shop.entry(RELEASES, "--pin")
    return add_submodule(shop, repository(shop, "upstream"), "libs/pay")


def test_the_outer_memory_applies_at_any_depth(shop, pay):
    inner = add_submodule(pay, repository(shop, "deeper"), "vendor/my cards")
    for number, world in enumerate([pay, inner.at(inner.root / "src")]):
        assert RELEASES in world.start(f"s{number}")
        assert world.found("releases") == [RELEASES]
    pay.note(REFUNDS)
    assert shop.found("refunds") == [REFUNDS]


def test_its_own_init_makes_it_a_project(shop, pay):
    pay.run("init")
    pay.note(REFUNDS)
    assert (pay.memory / "recall.yaml").exists()
    assert RELEASES not in pay.start()
    assert shop.found("refunds") == []


def test_what_release_0_1_kept_for_it_still_applies_there(pay):
    project = Project(pay.root)
    project.register()
    pay.put(project.early.local / "registers/facts.md", f"- {REFUNDS}\n")
    assert pay.found("refunds") == [REFUNDS]


def test_a_repository_that_only_lies_in_the_folder_is_another_project(shop, pay):
    assert repository(shop, "shop/scratch").found("releases") == []


def test_an_agents_note_lands_in_its_sessions_project_after_any_cd(shop, pay):
    pay.run("init")
    shop.start("s1")
    places = [pay, repository(shop, "shop/scratch"), shop.at("somewhere")]
    for number, place in enumerate(places):
        place.agent("s1").note(f"Refunds take {number} days", "--gate", "fact")
    assert len(shop.found("refunds")) == 3


def test_an_agent_that_goes_to_another_project_or_a_worktree_works_there(shop):
    shop.commit()
    shop.git("worktree", "add", "-q", ".claude/worktrees/side")
    side, blog = shop.at("shop/.claude/worktrees/side"), repository(shop, "blog")
    shop.start("s1")
    for world in (side, blog):
        assert world.agent("s1").json("status")["root"] == str(world.root)
