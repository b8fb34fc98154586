"""The inventory against what a day's use really leaves on the disk."""

from fnmatch import fnmatchcase
from pathlib import Path

from recall_md.store import inventory
from recall_md.store.inventory import Root
from tests.support.world import World


def items_covering(world, path):
    """The items of the inventory that are `path`, or a folder above it."""
    roots = {
        Root.LOCAL: [world.memory],
        Root.STATE: [world.memory / "state"],
        Root.PROJECT: list(world.store.glob("projects/*")),
        Root.PROJECT_CACHE: list(world.store.glob("cache/*")),
        Root.CACHE: [world.store / "cache"],
        Root.HOME: [world.store],
        Root.ANY_FOLDER: [path.parent],
    }
    found = []
    for kept in inventory.EVERYTHING:
        pattern = kept.name + "*" if kept.is_folder else kept.name
        for root in roots[kept.root]:
            if path.is_relative_to(root) and fnmatchcase(
                path.relative_to(root).as_posix(), pattern
            ):
                found.append(kept)
    return found


def files_outside_git(world):
    paths = [path for path in world.store.rglob("*") if path.is_file()]
    untracked = world.git("ls-files", "-z", "--others", "memory").split("\0")
    return paths + [world.root / name for name in untracked if name]


def uncovered(world):
    return [path for path in files_outside_git(world) if not items_covering(world, path)]


def use_a_bit_of_everything(world, remote):
    world.put(world.store / "recall.yaml", "sync_history: true\n")
    world.entry("Otters were here before init")
    world.run("sync", remote)
    world.run("init")
    world.run("install", "--user")

    world.transcript("s1").chat("Why do otters hold hands?", "So as not to drift.")
    world.start()
    world.prompt("What do we know of otters?")
    world.bash("git push")
    for event in ("Stop", "PreCompact", "SessionEnd"):
        world.hook(event)
    world.start("s2")
    world.run("hook", stdin="not a payload")

    world.entry("Beavers build dams")
    world.entry("Herons stand still", "--user")
    id = world.entry("Moles dig", "--private")
    world.run("edit", id, "--text", "Moles dig tunnels")
    world.run("archive", id)
    world.run("undo")
    world.put("memory/archive/daily/2020-01-02.md", "- 10:00 [fact] Voles hide ^abcdefgh\n")

    world.transcript("s3").chat("Where do storks winter?", "In the south.")
    world.run("import")
    world.run("purge", "--session", "s3", "--yes")
    world.run("sync")
    world.run("edit", id, "--text", "Moles dig deep")  # the purge has cleared cache and undo
    world.start("s4")
    world.hits("otters")
    world.commit()


def test_every_file_that_we_leave_is_listed_and_those_that_travel_are_marked(world):
    world.commit("First")
    world.git("init", "-q", "--bare", remote := world.folder / "remote.git")
    use_a_bit_of_everything(world, remote)
    assert uncovered(world) == []

    laptop = World(world.folder / "laptop")
    laptop.git("pull", "-q", world.root, "main")
    arrived = set()
    for path in laptop.json("sync", remote, "--history")["received"]:
        arrived.update(items_covering(laptop, Path(path)))
    assert uncovered(laptop) == []
    # These two hold a project's memory where a checkout does not.
    elsewhere = {inventory.EARLY_MEMORY, inventory.BARE_LOCAL}
    marked = {kept for kept in inventory.EVERYTHING if kept.synced} - elsewhere
    assert {kept.name for kept in arrived} == {kept.name for kept in marked}


def test_a_file_that_is_not_listed_is_noticed(shop):
    shop.commit()
    [data] = shop.store.glob("projects/*")
    strays = [
        shop.store / "stray",
        data / "stray",
        shop.store / "cache/stray",
        shop.memory / "stray",
    ]
    for path in strays:
        shop.put(path, "")
    assert set(uncovered(shop)) == set(strays)
