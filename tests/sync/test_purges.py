"""A purge of text, on the other machine."""

import pytest

from tests.sync.machines import in_remote, meet, sync


def purge(world, text):
    world.run("purge", "--text", text, "--yes")


def standings(world):
    return {each["id"]: each["status"] for each in world.json("list", "--all")["entries"]}


@pytest.mark.parametrize("name", ["Ned", "Pinned", "True"])
def test_the_other_machine_loses_the_name_and_nothing_else(desk, laptop, remote, name):
    laptop.run("init")
    desk.entry(f"Ask {name} first", "--pin")
    meet(remote, desk, laptop)
    laptop.entry("Releases are signed", "--pin")
    laptop.entry(f"Lunch is with {name}")
    [untouched] = laptop.memory.glob("registers/*/releases-*")
    before = untouched.read_bytes()
    purge(desk, name)
    meet(remote, desk, laptop)
    assert untouched.read_bytes() == before
    assert laptop.found("lunch") == ["Lunch is with [purged]"]
    assert "Ask [purged] first" in laptop.start()


def test_text_that_was_only_in_a_quoted_value_is_worked_out(desk, laptop, remote):
    desk.entry("Greet nobody", "--command", "echo O'Brien: hi")
    meet(remote, desk, laptop)
    laptop.run("log", "O'Brien called")
    purge(desk, "O'Brien")
    meet(remote, desk, laptop)
    assert desk.holding("brien") == laptop.holding("brien") == []
    assert "brien" not in in_remote(desk, remote)


@pytest.mark.parametrize("folder", ["shop/memory/private", "home/.recall-md/memory/registers"])
def test_renamed_files_and_derived_ids_end_alike_on_both(desk, laptop, remote, folder):
    for each in (desk, laptop):
        each.run("init")
    desk.put(desk.folder / folder / "zorblatt/zorblatt.md", "Zorblatt pays late\n")
    desk.put(desk.folder / folder / "zorblatt.md", "- One\n- Two\n")
    desk.put(desk.folder / folder / "purged.md", "- Three\n")
    meet(remote, desk, laptop)
    [page] = [path for path in laptop.folder.rglob("zorblatt.md") if "backup" not in path.parts
              and path.parent.name != "zorblatt"]  # fmt: skip
    page.write_text("- One\n- Two\n- Four, for Zorblatt\n")
    before = standings(laptop)
    purge(desk, "Zorblatt")
    assert [report["conflicts"] for report in meet(remote, desk, laptop)] == [[], [], []]
    assert standings(desk) == standings(laptop) == before
    assert desk.holding("zorblatt") == laptop.holding("zorblatt") == []
    assert list(desk.folder.rglob("*zorblatt*")) == []
    assert "zorblatt" not in in_remote(desk, remote)
    assert sync(laptop)["sent"] == []
