"""One address for each repository. No remote is contacted here."""

import pytest

from recall_md.store import git, remotes


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:team/shop.git",
        "example.com:/team/shop",
        "ssh://git@example.com:2222/~/team/shop.git/",
        "git+ssh://example.com/team/shop/.git",
        "HTTPS://me:p@ss@www.example.com//Team/sh%6Fp/",
    ],
)
def test_spellings_of_a_url_have_one_address(world, url):
    assert remotes.address(url, world.root) == "example.com/team/shop"


def test_spellings_of_a_path_have_one_address(world):
    world.git("init", "-q", "--bare", bare := world.folder / "my shop.git")
    (world.folder / "link").symlink_to(bare)
    spellings = (f"{bare}/", bare.as_uri(), "../my shop", "../link", "~/../my shop.git")
    assert len({remotes.address(url, world.root) for url in spellings}) == 1


def test_a_bare_repository_beside_a_project_of_its_name_is_another(world):
    world.git("init", "-q", "--bare", "../shop.git")
    assert remotes.address(".git", world.root) == remotes.address(".", world.root)
    assert remotes.address("../shop.git", world.root) != remotes.address(".", world.root)


def test_only_the_urls_of_remotes_are_read_from_the_settings(world):
    world.git("remote", "add", "origin", "git@example.com:team/shop.git")
    world.git("config", "submodule.lib.url", "https://example.com/team/lib")
    assert remotes.as_written(git.checkout(world.root)) == ["example.com/team/shop"]
