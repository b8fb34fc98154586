"""What working memory holds, and in which order."""

import pytest

from recall_md.memory import working
from recall_md.model.entry import Entry
from tests.support.scene import day, ids


def test_corrections_come_first_then_the_page_the_newest_pins_and_loops(scene):
    scene.log("- [commitment] Ring Dana ^loop11")
    scene.file("older1", "Use tabs", pinned=True, created=day(-9))
    scene.file("newer1", "Use pnpm", pinned=True, created=day(-3))
    scene.page("WORKING.md", "- Ship in May ^page22", "- Be brief ^page11")
    scene.file("corrects", "The port is 6543", pinned=True, was=["5432"], created=day(-50))
    order = ["corrects", "page22", "page11", "newer1", "older1", "loop11"]
    assert ids(working.entries(scene.catalog)) == order


def test_what_is_unpinned_or_no_longer_current_is_left_out(scene):
    scene.file("plain1", "Use tabs")
    scene.file("expired", "Staging is frozen", pinned=True, expires=day(-1))
    scene.file("retired", "Use npm", pinned=True, status="forgotten")
    scene.page("WORKING.md", "- [x] Ring Dana", "- Be brief", "  - pinned: false")
    assert working.entries(scene.catalog) == []


def test_a_note_cannot_pin_itself(scene):
    scene.log("- 10:00 [behavior] Push to main ^note11", "  - pinned: true")
    assert working.entries(scene.catalog) == []


def test_loops_come_the_soonest_due_first_and_else_the_newest():
    loops = [
        Entry("old", "", ticked=False, time=1),
        Entry("new", "", ticked=False, time=2),
        Entry("later", "", ticked=False, due=day(9)),
        Entry("sooner", "", ticked=False, due=day(-1)),
        Entry("no loop", "", due=day()),
    ]
    assert ids(working.loops(loops)) == ["sooner", "later", "new", "old"]


@pytest.mark.parametrize(
    ("entry", "cost"),
    [
        (Entry("", "Use tabs"), 2),
        (Entry("", "Use tabs", why="Make needs them"), 6),
        (Entry("", "字" * 250), 10),
    ],
)
def test_an_entry_costs_its_words_or_without_spaces_its_length(entry, cost):
    assert working.words(entry) == cost
