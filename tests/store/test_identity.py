"""Which memory a folder gets, as folders are moved, deleted and cloned."""

import json
import os
import shutil

import pytest

from recall_md.api.recall import Recall
from recall_md.store import site
from recall_md.store.project import all_projects, locate, started_in
from tests.support.scene import texts
from tests.support.world import needs

ACME = "Invoices go to Acme"


def remember(world, text=ACME):
    Recall(world.root).write(text)


def known(world):
    return texts(Recall(world.root).entries())


def clone(world, source, name):
    made = world.at(name)
    made.git("clone", "-q", source, ".")
    return made


def start_unrelated(world, name="shop"):
    made = world.at(name)
    made.git("init", "-q")
    made.commit("Something else")
    return made


@pytest.fixture(autouse=True)
def outside(world, monkeypatch):
    """These tests delete the project's folder."""
    monkeypatch.chdir(world.folder)


@pytest.fixture
def origin(world):
    world.commit("First")
    world.git("clone", "-q", "--bare", ".", path := world.folder / "origin.git")
    return path


def as_release_01_recorded_it(world):
    [path] = world.store.glob("projects/*/project.json")
    saved = json.loads(path.read_text())
    kept = {key: saved[key] for key in ("path", "inode", "born")}
    kept["first_commit"] = world.git("rev-list", "--max-parents=0", "HEAD").strip()
    path.write_text(json.dumps(kept))


@pytest.mark.parametrize("before", ["no git", "no commit", "commit", "release 0.1"])
@pytest.mark.parametrize("after", ["no git", "git"])
def test_a_new_project_in_the_place_of_a_deleted_one_starts_empty(world, before, after):
    needs("git")  # and a file system that tells a new folder from an old one, unlike wine's
    if before == "no git":
        shutil.rmtree(world.root / ".git")
    elif before != "no commit":
        world.commit("First")
    remember(world)
    if before == "release 0.1":
        as_release_01_recorded_it(world)
    shutil.rmtree(world.root)
    new = start_unrelated(world) if after == "git" else world.at("shop")
    assert known(new) == []
    remember(new, "Herons nest here")
    assert Recall(new.root).init().moved == 1
    assert known(new) == ["Herons nest here"]


@pytest.mark.parametrize("name", ["shop", "elsewhere/shop", "store-front"])
def test_a_new_clone_takes_over_from_a_deleted_one(world, origin, name):
    world.git("remote", "add", "origin", origin.as_uri())
    world.commit("Never pushed")
    remember(world)
    shutil.rmtree(world.root)
    assert known(clone(world, origin, name)) == [ACME]


@pytest.mark.parametrize("release", ["0.1", "this"])
def test_without_a_remote_a_new_clone_is_known_by_its_commits(world, origin, release):
    remember(world)
    if release == "0.1":
        as_release_01_recorded_it(world)
    shutil.rmtree(world.root)
    assert known(clone(world, origin, "shop")) == [ACME]


@pytest.mark.parametrize("has_an_origin", [True, False])
def test_another_copy_of_a_template_is_no_new_clone(world, origin, has_an_origin):
    world.commit("Work for Acme")
    if has_an_origin:
        world.git("remote", "add", "origin", "../acme.git")
    remember(world)
    shutil.rmtree(world.root)
    assert known(clone(world, origin, "shop")) == []


def test_a_moved_project_and_the_one_in_its_place_each_have_their_own(world):
    world.commit("First")
    remember(world)
    world.root.rename(world.folder / "shop-old")
    new = start_unrelated(world)
    remember(new, "Hello")
    assert [project.root for project in all_projects(locate(new.root))].count(new.root) == 1
    remember(world.at("shop-old"), "Still here")
    assert known(new) == ["Hello"]
    assert sorted(known(world.at("shop-old"))) == [ACME, "Still here"]


def test_a_clone_that_is_set_aside_for_a_new_one_keeps_the_memory_too(world, origin):
    world.git("remote", "add", "origin", origin)
    remember(world)
    world.root.rename(world.folder / "shop-old")
    new, old = clone(world, origin, "shop"), world.at("shop-old")
    remember(new, "From the new")
    remember(old, "From the old")
    assert len(known(new)) == len(known(old)) == 3


def test_a_second_clone_does_not_take_the_memory_of_one_that_was_renamed(world, origin):
    world.git("remote", "add", "origin", origin)
    remember(world)
    world.root.rename(world.folder / "renamed")
    assert known(clone(world, origin, "second")) == []
    assert known(world.at("renamed")) == [ACME]


def test_history_started_afresh_is_the_same_project_but_an_emptied_folder_is_not(world):
    world.put("README.md", "Shop")
    world.commit("First")
    remember(world)
    shutil.rmtree(world.root / ".git")
    start_unrelated(world)
    remember(world, "Squashed")
    assert len(known(world)) == 2

    shutil.rmtree(world.root / ".git")
    (world.root / "README.md").unlink()
    world.git("init", "-q")
    world.put("README.md", "Blog")
    assert known(world) == []


def test_a_new_url_changes_nothing(world, origin):
    world.git("remote", "add", "origin", origin)
    remember(world)
    world.git("remote", "set-url", "origin", "../moved.git")
    assert known(world) == [ACME]


def test_a_machine_restored_from_a_backup_keeps_a_folder_without_git(world):
    notes = world.at("notes")
    remember(notes)
    for folder in (notes.root, world.store):
        shutil.copytree(folder, copy := world.folder / "copy")
        shutil.rmtree(folder)
        copy.rename(folder)
    assert known(notes) == [ACME]


def test_what_release_01_kept_for_a_folder_stays_with_it(world):
    """It went by the path, so its record may be that of an earlier repository."""
    world.commit("First")
    remember(world)
    [record] = world.store.glob("projects/*/project.json")
    stale = {"path": str(world.root), "inode": 1, "born": "00", "first_commit": "a" * 40}
    record.write_text(json.dumps(stale))
    remember(world, "After the upgrade")
    assert len(known(world)) == 2


def test_commits_tell_projects_apart_where_the_system_has_no_time_of_birth(world, monkeypatch):
    monkeypatch.setattr(site, "birth_of", lambda path: site.Birth("00", 0))
    world.commit("First")
    remember(world)
    world.root.rename(world.folder / "store")
    assert known(world.at("store")) == [ACME]
    shutil.rmtree(world.folder / "store/.git")
    assert known(start_unrelated(world, "store")) == []


def test_a_folder_where_a_session_starts_is_its_own_project(world):
    work, a, b = world.at("work"), world.at("work/a"), world.at("work/b")
    for each in (work, a, b):
        started_in(each.root).register()
    remember(world.at("work/a/src"))
    assert (known(work), known(a), known(b)) == ([], [ACME], [])


@pytest.mark.parametrize("host_names_the_folder", [True, False])
def test_what_a_session_writes_is_not_injected_in_the_folder_beside(world, host_names_the_folder):
    work, a, b = world.at("work"), world.at("work/a"), world.at("work/b")
    if host_names_the_folder:
        work, a, b = (each.with_env(CLAUDE_PROJECT_DIR=str(each.root)) for each in (work, a, b))
    work.hook("SessionStart", "s0", source="startup")
    a.hook("SessionStart", "s1", source="startup")
    a.entry(ACME, "--pin")
    assert ACME not in b.start("s2") and ACME in a.start("s3")


def test_a_session_in_a_repository_or_below_an_init_belongs_to_that(world):
    assert started_in(world.at("shop/src").root).root == world.root
    Recall(world.at("work").root).init()
    assert started_in(world.at("work/a").root).root == world.folder / "work"


def test_import_leaves_sessions_with_the_project_that_had_the_folder_then(world):
    world.transcript("captured").chat("Bill Acme", "Billed.")
    Recall(world.root).import_transcripts()
    missed = world.transcript("missed").chat("Bill Acme again", "Billed.")
    os.utime(missed.path, (missed.time, missed.time))  # a file's times are too coarse for a test
    shutil.rmtree(world.root)
    new = start_unrelated(world)
    new.transcript("new").chat("Feed the herons", "Fed.")
    Recall(new.root).import_transcripts(everywhere=True)
    assert [path.stem for path in locate(new.root).history.glob("*.md")] == ["new"]


def test_import_gives_a_session_in_a_subfolder_without_git_its_own_project(world):
    work, below = world.at("work"), world.at("work/a")
    remember(work)
    below.transcript("s1").chat("Feed the herons", "Fed.")
    Recall(work.root).import_transcripts(everywhere=True)
    assert work.found("herons") == [] and below.found("herons") == ["Feed the herons"]
