"""Which clones meet. Every remote that is used is a folder on this disk."""

import json
import shlex
import shutil

import pytest

from tests.support.world import World
from tests.sync.machines import in_remote, meet, sync

RATE = "Acme pays 900 a day"


def machine(world, name):
    return World(world.folder / name, "unused")


def clone(world, source, name):
    made = world.at(name)
    made.git("clone", "-q", source, ".")
    return made


def make_its_own(world):
    world.git("remote", "set-url", "origin", world.root.with_suffix(".git"))
    world.commit(f"Work in {world.root}")
    return world


def as_release_01_left_it(remote, *machines):
    """It kept each project under its first commit, and said nothing of its clones."""
    [first] = machines[0].git("rev-list", "--max-parents=0", "HEAD").split()
    tree = clone(machines[0], remote, "rewritten")
    tree.git("switch", "-q", "recall-sync")
    [folder] = (tree.root / "projects").iterdir()
    shutil.rmtree(folder / "clones")
    folder.rename(folder.with_name(key := f"commit-{first[:16]}"))
    tree.commit()
    tree.git("push", "-q")
    head = tree.git("rev-parse", "HEAD").strip()
    for each in machines:
        path = each.store / "sync/state.json"
        state = json.loads(path.read_text())
        level = {link.replace(folder.name, key): [head] for link in state["level"]}
        kept = {"machine": state["machine"], "remote": state["remote"], "level": level}
        path.write_text(json.dumps(kept))


@pytest.fixture
def template(desk):
    desk.git("clone", "-q", "--bare", ".", path := desk.folder / "template.git")
    return path


@pytest.mark.parametrize("machines", [1, 2])
@pytest.mark.parametrize("origins", ["both", "one", "neither"])
def test_copies_of_a_template_stay_apart_until_joined_as_sync_says(
    desk, template, remote, machines, origins
):
    acme = make_its_own(clone(desk, template, "acme"))
    other = machine(desk, "laptop") if machines == 2 else desk
    globex = make_its_own(clone(other, template, "globex"))
    for each in {"both": [], "one": [acme], "neither": [acme, globex]}[origins]:
        each.git("remote", "remove", "origin")
    acme.note(RATE)
    globex.note("Globex pays in otters")
    meet(remote, acme, globex)
    assert acme.found("pays") == [RATE] and globex.found("pays") == ["Globex pays in otters"]

    [advice] = [line for line in globex.run("sync").splitlines() if line.startswith("globex is k")]
    globex.git(*shlex.split(advice.rpartition("again: git ")[2]))
    reports = meet(remote, globex, acme)
    assert len(acme.found("pays")) == len(globex.found("pays")) == 2
    assert reports[-1]["forks"] == reports[-1]["waiting"] == []


def test_clones_that_share_any_remote_meet_however_it_is_spelt(desk, template, remote):
    mine = make_its_own(clone(desk, template, "mine"))
    mine.git("remote", "add", "upstream", "../template")
    laptop = clone(machine(desk, "laptop"), template.as_uri(), "theirs")
    laptop.commit("Other work")
    mine.note(RATE)
    meet(remote, mine, laptop)
    assert laptop.found("acme") == [RATE]


def test_clones_part_once_each_has_its_own_origin_and_commits(desk, template, remote):
    acme, globex = clone(desk, template, "acme"), clone(machine(desk, "b"), template, "globex")
    acme.note("Both use the template")
    meet(remote, acme, globex)
    make_its_own(acme), make_its_own(globex)
    sync(globex)
    acme.note(RATE)
    meet(remote, acme, globex)
    assert globex.found("acme") == []
    assert acme.found("template") == globex.found("template") == ["Both use the template"]


def test_a_repository_that_moves_to_another_url_is_still_one_project(desk, template, remote):
    here, there = clone(desk, template, "here"), clone(machine(desk, "b"), template, "there")
    here.note("Otters swim")
    meet(remote, here, there)
    make_its_own(here).note(RATE)
    meet(remote, here, there)
    assert there.found("acme") == [RATE]


def test_a_template_that_is_in_use_does_not_link_its_copies(desk, template, remote):
    desk.note("This is the template")
    acme = make_its_own(clone(machine(desk, "a"), template, "acme"))
    globex = make_its_own(clone(machine(desk, "b"), template, "globex"))
    acme.note(RATE)
    globex.note("Otters swim")
    for each in (acme, desk, globex) * 2:
        sync(each, remote)
    assert globex.found("acme") == []


def test_a_project_in_the_place_of_another_is_not_synced_with_its_memory(desk, remote, monkeypatch):
    monkeypatch.chdir(desk.folder)
    desk.note(RATE)
    sync(desk, remote)
    shutil.rmtree(desk.root)
    desk.at("shop").git("init", "-q")
    desk.commit("Something else")
    desk.note("Otters swim")
    sync(desk)
    assert desk.found("acme") == [] and in_remote(desk, remote).count("acme pays") == 1


def test_forks_that_release_01_joined_stay_joined_even_in_a_new_remote(desk, template, remote):
    acme, globex = clone(desk, template, "acme"), clone(machine(desk, "b"), template, "globex")
    acme.note("Otters swim")
    meet(remote, acme, globex)
    make_its_own(acme), make_its_own(globex)
    as_release_01_left_it(remote, acme, globex)
    acme.note(RATE)
    meet(remote, acme, globex)
    assert globex.found("acme") == [RATE]

    shutil.rmtree(remote)
    desk.git("init", "-q", "--bare", remote)
    globex.note("Beavers build")
    meet(remote, globex, acme)
    assert acme.found("beavers") == ["Beavers build"]


def test_what_release_01_stored_goes_to_a_clone_and_not_to_a_fork(desk, template, remote):
    old = clone(desk, template, "acme")
    old.note(RATE)
    sync(old, remote)
    as_release_01_left_it(remote, old)
    fork = make_its_own(clone(machine(desk, "b"), template, "globex"))
    assert [each["other"] for each in sync(fork, remote)["forks"]] == ["acme"]
    assert fork.found("acme") == []
    new = clone(machine(desk, "c"), template, "acme")
    sync(new, remote)
    assert new.found("acme") == [RATE]


def test_the_password_in_a_projects_remote_is_not_sent(desk, remote):
    desk.git("remote", "add", "origin", "https://me:hunter2@example.invalid/shop.git")
    desk.note(RATE)
    sync(desk, remote)
    assert "hunter2" not in in_remote(desk, remote)
