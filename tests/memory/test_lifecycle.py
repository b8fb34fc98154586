"""Pinning, verifying, retiring, restoring and dismissing."""

import time
from pathlib import Path

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Status
from tests.support.scene import day, ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def current(scene):
    return ids(entry for entry in scene.catalog.all() if entry.current)


def test_a_pin_changes_one_line_of_a_file_and_can_be_taken_off(scene):
    path = scene.page("registers/facts/a.md", "---", "id: old111", "mine: 1 # kept", "---", OLD)
    before = path.read_text()
    assert scene.person.pin("old111")[0].pinned
    assert path.read_text().replace("pinned: true\n", "") == before
    assert not scene.person.unpin("old111")[0].pinned


@pytest.mark.parametrize("action", ["pin", "verify", "done"])
def test_a_retired_entry_is_refused_and_so_are_those_named_with_it(scene, action):
    scene.file("fine11", "Ring Dana", "registers/open-loops")
    scene.file("gone22", "Ring Kim", "registers/open-loops", status="forgotten")
    before = scene.files()
    with pytest.raises(RecallError, match="recall restore gone22"):
        getattr(scene.person, action)("fine11", "gone22")
    assert scene.files() == before


def test_an_entry_in_a_merge_conflict_is_not_touched(scene):
    scene.file("old111", f"<<<<<<< a\n{OLD}\n=======\n{NEW}\n>>>>>>> b")
    with pytest.raises(RecallError, match="conflict markers"):
        scene.person.forget("old111")


def test_verifying_makes_an_entry_fresh_and_leaves_a_note_unreviewed(scene):
    scene.file("old111", OLD, last_verified=day(-400))
    scene.log("- 10:00 [fact] Use tabs ^note22")
    entry, note = scene.person.verify("old111", "note22")
    assert (entry.last_verified, entry.stale) == (day(), False)
    assert (note.last_verified, note.unreviewed) == (day(), True)


@pytest.mark.parametrize(
    ("folder", "archive"),
    [("registers/facts", "archive/facts"), ("private/facts", "private/archive/facts")],
)
def test_an_entry_goes_to_the_archive_beside_its_register_and_comes_back(scene, folder, archive):
    path = scene.file("old111", OLD, folder)
    before = path.read_text()
    [entry] = scene.person.forget("old111", reason="Wrong")
    assert Path(entry.path).parent == scene.world.memory / archive
    assert (entry.status, entry.retired, entry.reason) == (Status.FORGOTTEN, day(), "Wrong")
    scene.person.restore("old111")
    assert path.read_text() == before


def test_a_note_is_retired_and_restored_by_adding_to_todays_log(scene):
    log = scene.log(f"- 10:00 [fact] {OLD} ^old111")
    before = log.read_text()
    assert scene.person.archive("old111")[0].status is Status.ARCHIVED
    assert scene.person.restore("old111")[0].current
    assert log.read_text() == before


def test_done_ticks_a_box_and_restore_clears_it(scene):
    page = scene.page("WORKING.md", "- [ ] Ring Dana ^loop11")
    scene.person.done("loop11")
    assert "- [x] Ring Dana" in page.read_text()
    scene.person.restore("loop11")
    assert page.read_text() == "- [ ] Ring Dana ^loop11\n"


def test_only_a_loop_can_be_done_and_twice_is_no_error(scene):
    scene.file("fact11", OLD)
    scene.file("loop22", "Ring Dana", gate="commitment", status="done", retired=day(-3))
    assert scene.person.done("loop22")[0].retired == day(-3)
    with pytest.raises(RecallError, match="not an open loop"):
        scene.person.done("fact11")


@pytest.mark.parametrize(
    ("was", "action", "now"),
    [
        ("done", "archive", "done"),
        ("archived", "forget", "forgotten"),
        ("superseded", "forget", "superseded"),
    ],
)
def test_putting_an_entry_away_keeps_the_more_telling_end(scene, was, action, now):
    scene.file("old111", OLD, status=was)
    [entry] = getattr(scene.person, action)("old111")
    assert (entry.status, entry.tier) == (now, "archive")


def test_a_secret_is_refused_as_a_reason(scene):
    scene.file("old111", OLD)
    with pytest.raises(RecallError, match="secret"):
        scene.person.forget("old111", reason="password = hunter2-example")


def test_restoring_an_expired_entry_lifts_its_expiry(scene):
    scene.file("old111", OLD, expires=day(-1))
    assert scene.person.restore("old111")[0].current


@pytest.mark.parametrize("make", ["note", "entry"])
def test_a_restored_claim_and_its_correction_take_turns(scene, make):
    old = getattr(scene, make)(OLD)
    new = scene.person.correct(NEW, old).id
    for id in (old, new, old):
        scene.person.restore(id)
        assert current(scene) == [id]


def test_restoring_the_start_of_a_chain_retires_its_end(scene):
    first = scene.entry(OLD)
    second = scene.person.correct(NEW, first).id
    scene.person.correct("The database port is 7654", second)
    scene.person.restore(first)
    assert current(scene) == [first]


def test_a_bullet_on_an_archived_page_has_to_be_moved_by_hand(scene):
    scene.page("archive/facts.md", f"- {OLD} ^old111")
    with pytest.raises(RecallError, match="Move it by hand"):
        scene.person.restore("old111")


@pytest.mark.parametrize("duration", ["", "30d"])
def test_a_dismissed_note_and_its_copy_leave_review_but_are_not_retired(scene, duration):
    scene.log(f"- 10:00 [fact] {OLD} ^old111", f"- 11:00 [fact] {OLD} ^copy22")
    [note] = scene.person.dismiss("old111", duration=duration)
    assert note.active
    assert scene.catalog.pending() == []


def test_an_entry_cannot_be_dismissed(scene):
    scene.file("old111", OLD)
    with pytest.raises(RecallError, match="recall archive old111"):
        scene.person.dismiss("old111")


def test_a_dismissal_lasts_to_the_minute(scene):
    id = scene.note("Staging resets nightly")
    scene.person.dismiss(id, duration="2 minutes")
    assert scene.pending() == set()
    assert scene.catalog.log_lines(id)[-1].until == pytest.approx(time.time() + 120, abs=60)


def test_a_promise_that_is_put_off_in_review_is_still_an_open_loop(scene):
    id = scene.note("Send the audit", "commitment", due="tomorrow")
    scene.person.dismiss(id, duration="30d")
    assert scene.pending() == set() and "Send the audit" in scene.start()
