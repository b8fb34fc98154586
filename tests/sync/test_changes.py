"""What `undo` and `edit` do on one machine holds on the other."""

import pytest

from tests.sync.machines import meet, sync


@pytest.fixture(autouse=True, params=["before init", "after init"])
def machines(request, desk, laptop):
    if request.param == "after init":
        desk.run("init")
        desk.commit()
        laptop.git("pull", "-q", desk.root, "main")


def cross(desk, laptop):
    """Sync when the laptop has written too, so that the log has to be merged."""
    laptop.note("Beavers build dams")
    return [conflict for report in meet("", laptop, desk) for conflict in report["conflicts"]]


def otters(desk, laptop):
    """The tier, status and text of each hit. They must be the same on both machines."""
    found = []
    for each in (desk, laptop):
        found.append(
            sorted((hit["tier"], hit["status"], hit["text"]) for hit in each.hits("otters"))
        )
        assert "duplicate-id" not in each.problems()
    assert found[0] == found[1]
    return found[0]


def awaits_review(world, id):
    return id in [candidate["id"] for candidate in world.json("review")["candidates"]]


def test_an_undone_promotion_is_a_note_again(desk, laptop, remote):
    id = desk.entry("Otters swim", "--private")
    meet(remote, desk, laptop)
    desk.run("undo")
    assert cross(desk, laptop) == []
    assert otters(desk, laptop) == [("daily", "active", "Otters swim")]
    assert awaits_review(desk, id) and awaits_review(laptop, id)


def test_an_undone_correction_is_gone(desk, laptop, remote):
    id = desk.entry("Otters eat at noon", "--private")
    desk.run("correct", "Otters eat at dusk", "--replaces", id)
    meet(remote, desk, laptop)
    assert "Otters eat at dusk" in laptop.found("otters")
    desk.run("undo")
    assert cross(desk, laptop) == []
    assert otters(desk, laptop) == [("register", "active", "Otters eat at noon")]


def test_a_dismissal_that_is_undone_and_made_again_holds(desk, laptop, remote):
    id = desk.note("Otters swim")
    desk.run("dismiss", id)
    meet(remote, desk, laptop)
    desk.run("undo")
    desk.run("dismiss", id)
    assert cross(desk, laptop) == []
    assert not awaits_review(desk, id) and not awaits_review(laptop, id)

    desk.run("undo")
    sync(desk)
    sync(laptop)
    assert awaits_review(desk, id) and awaits_review(laptop, id)


def test_an_edited_note_has_its_new_words(desk, laptop, remote):
    id = desk.note("Otters swim")
    meet(remote, desk, laptop)
    desk.run("edit", id, "--text", "Otters dive")
    assert cross(desk, laptop) == []
    assert otters(desk, laptop) == [("daily", "active", "Otters dive")]


def test_a_note_edited_on_both_machines_is_kept_twice(desk, laptop, remote):
    id = desk.note("Otters swim")
    meet(remote, desk, laptop)
    desk.run("edit", id, "--text", "Otters dive")
    laptop.run("edit", id, "--text", "Otters float")
    assert len(cross(desk, laptop)) == 1
    assert [text for _, _, text in otters(desk, laptop)] == ["Otters dive", "Otters float"]


def test_an_entry_reworded_here_and_moved_there_has_both_changes(desk, laptop, remote):
    id = desk.entry("Otters swim", "--private", "--to", "facts")
    meet(remote, desk, laptop)
    desk.run("edit", id, "--text", "Otters dive")
    laptop.run("edit", id, "--to", "projects")
    assert cross(desk, laptop) == []
    assert otters(desk, laptop) == [("register", "active", "Otters dive")]
    assert desk.json("show", id)["register"] == laptop.json("show", id)["register"] == "projects"
