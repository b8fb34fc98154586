"""What the logs and later entries make of an entry."""

import pytest

from recall_md.model.entry import Gate, Source, Status
from tests.support.scene import day, ids

NOTE = "- 10:00 [fact] The port is 5432 ^old111"
CORRECTION = "- 11:00 [correction] The port is 6543 ^new222\n  - supersedes: old111"


@pytest.mark.parametrize("end", ["done", "forgotten", "archived"])
def test_a_later_line_retires_a_note(scene, end):
    scene.log(NOTE, days_ago=3)
    scene.log(f"- 09:00 [{end}] ^old111", "  - reason: it moved", days_ago=2)
    note = scene.get("old111")
    assert (note.status, note.retired, note.reason) == (end, day(-2), "it moved")


def test_a_restore_clears_every_end_of_a_note(scene):
    ends = ["- 10:01 [dismissed] ^old111", "- 10:02 [archived] ^old111", "  - reason: old"]
    scene.log(NOTE, f"  - expires: {day(-5)}", *ends, "- 10:03 [restored] ^old111")
    note = scene.get("old111")
    assert note.current
    assert (note.retired, note.reason) == (None, "")


def test_lines_count_in_the_order_written_even_if_the_clock_went_back(scene):
    scene.log(NOTE, "- 15:00 [forgotten] ^old111", "- 14:00 [restored] ^old111")
    assert scene.get("old111").active


def test_an_archived_log_keeps_its_place_in_the_order(scene):
    scene.log(NOTE, "- 11:00 [forgotten] ^old111", days_ago=60)
    scene.page(f"archive/daily/{day(-50)}.md", "- 10:00 [restored] ^old111")
    assert scene.get("old111").active


@pytest.mark.parametrize(("until", "dismissed"), [(2, True), (-1, False)])
def test_a_dismissal_ends_at_its_date(scene, until, dismissed):
    scene.log(NOTE, "- 11:00 [dismissed] ^old111", f"  - until: {day(until)}", days_ago=5)
    assert scene.get("old111").dismissed is dismissed


def test_repeats_count_once_for_each_other_day(scene):
    repeat = "- 11:00 [repeated] ^old111"
    scene.log(NOTE, repeat, days_ago=3)
    scene.log(repeat, repeat, days_ago=2)
    assert scene.get("old111").repeated_on == (day(-2),)


def test_a_repeat_adds_to_a_note_and_takes_nothing_away(scene):
    note = ["- 10:00 [note] The port is 5432 ^old111", "  - why: the default", "  - source: agent"]
    scene.log(*note, "- 11:00 [repeated] ^old111", "  - gate: fact", "  - source: user")
    now = scene.get("old111")
    assert (now.gate, now.source, now.why) == (Gate.FACT, Source.USER, "the default")


def test_an_undo_takes_back_only_the_latest_line_of_its_kind(scene):
    forgotten = "- 11:00 [forgotten] ^old111"
    scene.log(NOTE, forgotten, "  - reason: first", forgotten, "- [undone: forgotten ^old111]")
    assert scene.get("old111").reason == "first"


def test_an_undone_correction_is_gone_and_supersedes_nothing(scene):
    scene.log(NOTE, CORRECTION, "- 12:00 [undone: correction ^new222]")
    [note] = scene.catalog.all()
    assert (note.id, note.status) == ("old111", Status.ACTIVE)


def test_a_promoted_note_appears_once_in_the_words_of_its_file(scene):
    scene.log(NOTE)
    path = scene.file("old111", "The database port is 5432")
    assert [entry.path for entry in scene.catalog.all()] == [str(path)]


def test_of_two_copies_the_retired_one_counts(scene):
    scene.file("old111", "The port is 5432")
    scene.file("old111", "The port is 5432", "private/facts", status="forgotten")
    assert scene.get("old111").status is Status.FORGOTTEN


def test_of_two_current_copies_the_shared_one_counts(scene):
    scene.file("old111", "The port is 5432")
    scene.file("old111", "The port is 5432", "private/facts")
    assert scene.get("old111").shared


def test_what_became_of_its_note_does_not_touch_an_entry(scene):
    scene.log(NOTE, "- 11:00 [dismissed] ^old111", "- 11:01 [archived] ^old111")
    scene.file("old111", "The port is 5432")
    assert scene.get("old111").current


def test_an_entry_that_was_forgotten_in_the_log_stays_so_until_restored(scene):
    scene.file("old111", "The port is 5432")
    scene.log(NOTE, "- 11:00 [forgotten] ^old111", days_ago=2)
    assert scene.get("old111").status is Status.FORGOTTEN
    scene.log("- 09:00 [restored] ^old111")
    assert scene.get("old111").active


def test_a_logged_correction_supersedes_a_file_that_knows_nothing_of_it(scene):
    scene.file("old111", "The port is 5432")
    scene.log(CORRECTION)
    old = scene.get("old111")
    assert (old.status, old.superseded_by) == (Status.SUPERSEDED, ("new222",))


def test_a_correction_with_a_line_and_a_file_is_one_successor(scene):
    scene.log(NOTE, CORRECTION)
    scene.file("new222", "The port is 6543", supersedes=["old111"])
    assert scene.get("old111").superseded_by == ("new222",)


def test_a_restore_cancels_only_the_corrections_before_it(scene):
    restore = "- 12:00 [restored] ^old111"
    scene.log(NOTE, CORRECTION, restore)
    assert scene.get("old111").active
    scene.log(NOTE, restore, CORRECTION)
    assert scene.get("old111").status is Status.SUPERSEDED


def test_a_restore_cancels_the_file_that_it_names(scene):
    scene.file("new222", "The port is 6543", supersedes=["old111"])
    scene.log(NOTE, "- 12:00 [restored] ^old111", "  - replaces: new222")
    assert scene.get("old111").active


def test_a_file_that_has_turned_the_link_round_outlives_the_logged_correction(scene):
    scene.log(CORRECTION)
    scene.file("old111", "The port is 5432", supersedes=["new222"])
    assert ids(entry for entry in scene.catalog.all() if entry.active) == ["old111"]


def test_an_entry_cannot_supersede_itself(scene):
    scene.file("old111", "The port is 5432", supersedes=["old111"])
    assert scene.get("old111").active


def test_a_correction_in_a_merge_conflict_supersedes_nothing(scene):
    scene.file("old111", "The port is 5432")
    scene.file("new222", "<<<<<<< a\n6543\n=======\n7654\n>>>>>>> b", supersedes=["old111"])
    assert scene.get("old111").active


@pytest.mark.parametrize(
    ("register", "days", "stale"),
    [("facts", 180, False), ("facts", 181, True), ("tech-stack", 91, True), ("mine", 181, True)],
)
def test_an_entry_goes_stale_at_the_age_set_for_its_register(scene, register, days, stale):
    scene.file("old111", "The port is 5432", f"registers/{register}", last_verified=day(-days))
    assert scene.get("old111").stale is stale


def test_a_limit_of_zero_keeps_entries_fresh_for_ever(scene):
    scene.set(stale_days=0)
    scene.file("old111", "The port is 5432", last_verified=day(-900))
    assert not scene.get("old111").stale


def test_notes_and_retired_entries_are_never_stale(scene):
    scene.log(NOTE, days_ago=900)
    scene.file("gone11", "Use tabs", last_verified=day(-900), status="forgotten")
    assert [entry.stale for entry in scene.catalog.all()] == [False, False]
