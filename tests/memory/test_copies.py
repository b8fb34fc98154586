"""What has become of one copy of a text holds for the others."""

import pytest

from recall_md import RecallError
from tests.support.scene import ids

PORT = "The cache port is 6379"
TASK = "Send the audit to Dana"


@pytest.mark.parametrize("kind", ["note", "entry"])
def test_a_forgotten_claim_stays_forgotten_by_every_way_in(scene, kind):
    id = getattr(scene, kind)(PORT)
    other = scene.entry("The cache is Redis")
    scene.person.forget(id)
    for way_in in (
        lambda: scene.person.write(PORT),
        lambda: scene.person.edit(other, PORT),
        lambda: scene.person.correct(PORT, other),
        lambda: scene.agent().correct(PORT, other),
    ):
        with pytest.raises(RecallError, match=f"recall restore {id}"):
            way_in()
    logged = scene.person.log(PORT.lower())
    scene.log(f"- {PORT}.", "## Today", f"- {PORT}")
    assert (logged.status, logged.copy_of) == ("forgotten", id)
    assert {hit.status for hit in scene.person.search("6379", exact=True)} == {"forgotten"}
    assert "6379" not in scene.start()
    assert (scene.pending(), scene.person.count_pending()) == (set(), 0)

    scene.person.restore(id)
    assert scene.person.write(PORT).duplicate


def test_forgetting_takes_the_copies_that_are_no_more_widely_seen(scene):
    scene.file("shared", PORT)
    scene.file("private", PORT, "private/facts")
    scene.page("WORKING.md", f"- {PORT} ^bullet")
    assert ids(scene.person.forget("private")) == ["private", "bullet"]
    assert scene.get("shared").current


def test_archiving_one_copy_leaves_the_other(scene):
    scene.file("first1", PORT)
    scene.file("second", PORT)
    scene.person.archive("first1")
    assert scene.get("second").current


def test_a_teammates_correction_reaches_my_note_and_a_copy_merged_later(scene):
    note = scene.note(PORT)
    scene.file("old111", PORT, status="superseded", superseded_by=["new222"])
    scene.file("new222", "The cache port is 6380", supersedes=["old111"])
    scene.file("merged", PORT)
    assert ids(scene.person.entries()) == ["new222"]
    assert scene.get(note).superseded_by == ("new222",)

    scene.person.restore("merged")
    assert scene.get("merged").current and not scene.get("new222").current


def carry_over(scene, last="[ ]"):
    for days_ago, box in ((3, "[ ]"), (2, "[ ]"), (1, last)):
        scene.log(f"- {box} {TASK}", days_ago=days_ago)


def test_a_task_in_three_logs_is_one_loop_and_is_closed_once(scene):
    carry_over(scene)
    assert scene.start().count(TASK) == 1
    scene.person.done(scene.person.entries()[0].id)
    assert TASK not in scene.start()
    scene.note(TASK, "commitment")
    assert scene.start().count(TASK) == 1


def test_ticking_the_last_of_them_closes_it(scene):
    carry_over(scene, last="[x]")
    assert TASK not in scene.start()


def test_one_task_under_two_headings_is_two(scene):
    scene.page(
        "registers/open-loops.md",
        "## Shop",
        "- [ ] Add tests ^inshop",
        "## Blog",
        "- [ ] Add tests",
    )
    scene.person.done("inshop")
    assert [loop.context for loop in scene.person.entries()] == ["Blog"]
