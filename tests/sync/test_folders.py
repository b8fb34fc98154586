import pytest

from recall_md.store import inventory
from recall_md.store.project import locate
from recall_md.sync import folders
from recall_md.sync.places import Key

KEY = Key("commit-0123456789abcdef")


def test_a_checkout_carries_its_local_files_and_nothing_else(shop):
    folder = folders.of_memory(locate(shop.root), KEY)
    for name in ("WORKING.md", "working.md", "daily/a.md", "archive/daily/a.md", "private/f/a.txt"):
        assert folder.carries(name), name
    for name in ("state/s1.md", "registers/f/a.md", "archive/f/a.md", "WORKING.md.txt"):
        assert not folder.carries(name), name


@pytest.mark.parametrize("name", ["../a.md", "/a.md", "f/.a.md", "f//a.md", "a\\b.md", "a.yaml"])
def test_a_name_that_is_hidden_or_leads_elsewhere_is_not_carried(world, name):
    assert not folders.of_user(locate(world.root)).carries(name)


def test_the_inventory_says_what_travels(shop, monkeypatch):
    monkeypatch.setattr(inventory.PRIVATE_ENTRIES, "synced", False)
    assert not folders.of_memory(locate(shop.root), KEY).carries("private/facts/a.md")


def test_early_files_go_by_the_names_that_init_gives_them(world):
    project = locate(world.root)
    for name in ("registers/facts/a.md", "archive/facts/b.md", "daily/c.md", "state/d.md"):
        world.put(project.early.local / name, "Otters\n")
    before = set(folders.of_memory(project, KEY).scan())
    assert before == {"private/facts/a.md", "private/archive/facts/b.md", "daily/c.md"}
    world.run("init")
    assert set(folders.of_memory(locate(world.root), KEY).scan()) == before | {"WORKING.md"}
