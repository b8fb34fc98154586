import pytest

from recall_md.sync.merge.folder import merge
from recall_md.sync.merge.shapes import Holds
from recall_md.sync.sides import Sides

NOTE = "- 10:00 [fact] Otters swim ^abcdefgh\n"
OTHER = "- 10:01 [fact] Beavers build ^bcdefghj\n"
DISMISSED = "- 10:05 [dismissed] ^abcdefgh\n"
UNDISMISSED = "- 10:05 [undone: dismissed ^abcdefgh]\n"
PROMOTED = "- 10:05 [promoted] ^abcdefgh\n"
UNPROMOTED = "- 10:05 [undone: promoted ^abcdefgh]\n"


def merged(base, ours, theirs):
    return merge(Sides(base, ours, theirs), Holds.MEMORY)


def log(*lines):
    return {"daily/2026-03-02.md": ("# Day\n\n" + "".join(lines)).encode()}


def entry(body, **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return {"private/facts/otters.md": f"---\nid: abcdefgh\n{lines}---\n{body}\n".encode()}


def assert_merges_either_way(base, one, other, expected):
    assert merged(base, one, other) == merged(base, other, one) == (expected, [])


def test_logs_merge_by_entry_and_in_order_of_time():
    a, b, c, d = (f"- 1{n}:00 [fact] Note {n} ^abcdefg{n}\n  - source: user\n" for n in range(4))
    assert_merges_either_way(log(a), log(a, b, d), log(a, c), log(a, b, c, d))


@pytest.mark.parametrize("synced", [0, 1, 2])
def test_a_mark_its_undoing_and_the_same_mark_in_one_minute_all_stay(synced):
    marks = [DISMISSED, UNDISMISSED, DISMISSED]
    base = log(NOTE, *marks[:synced])
    other = log(NOTE, OTHER, *marks[:synced])
    assert_merges_either_way(base, log(NOTE, *marks), other, log(NOTE, OTHER, *marks))


def test_undoing_different_marks_in_one_minute_is_no_conflict():
    base = [NOTE, DISMISSED, PROMOTED]
    result = merged(log(*base), log(*base, UNDISMISSED), log(*base, UNPROMOTED))
    assert result == (log(*base, UNPROMOTED, UNDISMISSED), [])


def test_an_undo_stays_below_what_it_undoes_although_the_clock_was_set_back():
    undone = UNDISMISSED.replace("10:05", "09:05")
    expected = log(NOTE, OTHER, DISMISSED, undone)
    assert_merges_either_way(log(NOTE), log(NOTE, DISMISSED, undone), log(NOTE, OTHER), expected)


def test_a_note_reworded_in_place_replaces_the_old_wording():
    reworded = NOTE.replace("swim", "dive")
    assert_merges_either_way(log(NOTE), log(reworded), log(NOTE, OTHER), log(reworded, OTHER))


def test_a_line_reworded_on_both_sides_is_a_conflict():
    sides = [{"WORKING.md": f"# Now\n\n- Ship {day}\n".encode()} for day in ("Mon", "Tue", "Wed")]
    both = {"WORKING.md": b"# Now\n\n- Ship Wed\n- Ship Tue\n"}
    assert merged(*sides) == (both, ["WORKING.md"])


def test_a_log_deleted_on_one_side_keeps_its_title_and_the_others_new_notes():
    assert_merges_either_way(log(NOTE), {}, log(NOTE, OTHER), log(OTHER))


def test_a_field_and_the_body_changed_on_different_sides_both_apply():
    base, pinned, reworded = entry("Swim"), entry("Swim", pinned="true"), entry("Dive")
    assert_merges_either_way(base, pinned, reworded, entry("Dive", pinned="true"))


def test_of_two_verifications_the_later_counts():
    base, early, late = (entry("Swim", last_verified=f"2026-03-0{day}") for day in (1, 2, 3))
    assert_merges_either_way(base, early, late, late)


def test_an_edit_outweighs_a_deletion():
    assert_merges_either_way(entry("Swim"), {}, entry("Dive"), entry("Dive"))


def test_two_files_are_not_one_because_their_names_end_alike():
    old, new = "facts/staging-database.md", "facts/billing-database.md"
    edited = b"---\nstatus: forgotten\n---\nStaging"
    result = merged({old: b"Staging"}, {new: b"Billing"}, {old: edited})
    assert result == ({old: edited, new: b"Billing"}, [])
