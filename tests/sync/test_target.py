"""Memory is never synced to a project's own repository."""

import shutil

import pytest

from recall_md.errors import RecallError
from recall_md.store.project import locate
from recall_md.sync import target
from tests.sync.machines import sync


@pytest.fixture
def origin(desk):
    """Empty, so that only its address can tell."""
    desk.git("init", "-q", "--bare", path := desk.folder / "origin.git")
    desk.git("remote", "add", "origin", path)
    desk.note("Dana is ill")
    return path


def assert_refused(world, remote):
    with pytest.raises(RecallError, match=r"project shop.*Nothing was sent"):
        sync(world, remote)


def test_a_projects_repository_is_refused_however_it_is_spelt(desk, origin):
    (desk.folder / "link").symlink_to(origin)
    desk.git("worktree", "add", "-q", "../tree")
    desk.git("config", "--global", f"url.{origin}.insteadOf", "short:shop")
    urls = (f"{origin}/", origin.as_uri(), "../origin", "../link", "origin", "short:shop")
    for remote in (*urls, ".", ".git", "../tree"):
        assert_refused(desk, remote)
    assert desk.git("ls-remote", origin) == desk.git("branch", "--list", "recall-sync") == ""
    assert "No remote is set" in desk.refused("sync")


def test_another_projects_remote_is_refused_even_if_its_folder_is_gone(desk, origin, monkeypatch):
    elsewhere = desk.at("elsewhere")
    monkeypatch.chdir(elsewhere.root)
    assert_refused(elsewhere, origin)
    shutil.rmtree(desk.root)
    assert_refused(elsewhere, origin)


def test_a_remembered_remote_is_refused_once_a_project_pushes_there(desk, origin, remote):
    sync(desk, remote)
    desk.git("remote", "set-url", "--push", "origin", remote)
    assert_refused(desk, "")


def test_a_mirror_is_known_by_its_commits_and_replaces_no_good_remote(desk, origin, remote):
    desk.git("clone", "-q", "--bare", ".", mirror := desk.folder / "mirror.git")
    sync(desk, remote)
    assert_refused(desk, mirror)
    assert sync(desk)["remote"] == str(remote)


def test_another_protocol_is_refused_before_anything_is_contacted(desk):
    desk.git("remote", "add", "origin", "git@example.invalid:team/shop.git")
    with pytest.raises(RecallError, match="project shop") as refusal:
        target.refuse_by_address("https://me:hunter2@example.invalid/team/shop", locate())
    assert "hunter2" not in str(refusal.value)


def test_a_clone_of_the_synced_memory_is_no_project_of_its_own(desk, origin, remote):
    sync(desk, remote)
    looking = desk.at("looking")
    looking.git("clone", "-q", "-b", "recall-sync", remote, ".")
    assert sync(looking, remote)["remote"] == str(remote)
