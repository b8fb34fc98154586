"""Looking entries up."""

import time

import pytest

from recall_md.errors import NotFound, RecallError
from recall_md.memory.catalog import CLAIMS
from recall_md.model.entry import Status
from tests.support.days import DAY
from tests.support.scene import day, ids, texts


@pytest.mark.parametrize("typed", ["abc123", "ab", "^abc123", " ABC123 "])
def test_an_id_may_be_abbreviated_or_pasted_with_its_caret(scene, typed):
    scene.file("abc123", "Use tabs")
    assert scene.get(typed).text == "Use tabs"


def test_a_whole_id_wins_over_a_longer_one_and_a_shared_start_is_refused(scene):
    scene.file("abc123", "Use tabs")
    scene.file("abc1234", "Use pnpm")
    assert scene.get("abc123").text == "Use tabs"
    with pytest.raises(RecallError, match="ambiguous: abc123, abc1234"):
        scene.get("abc")


@pytest.mark.parametrize("typed", ["zzz", "", "^", "%"])
def test_an_id_that_names_nothing_is_not_found(scene, typed):
    scene.file("abc123", "Use tabs")
    with pytest.raises(NotFound):
        scene.get(typed)


def test_an_id_on_two_texts_is_refused_with_both_places(scene):
    scene.page("registers/facts.md", "- Use tabs ^abc123", "- Use pnpm ^abc123")
    with pytest.raises(RecallError, match=r"facts\.md:1 and memory/registers/facts\.md:2"):
        scene.get("abc123")


def test_entries_come_once_each_in_the_order_named(scene):
    scene.page("registers/facts.md", "- Use tabs ^aaa111", "- Use pnpm ^bbb222")
    assert ids(scene.catalog.get_each(["bbb", "aaa", "bbb222"])) == ["bbb222", "aaa111"]


def test_a_refresh_sees_an_edit_and_a_removal(scene):
    scene.file("aaa111", "Use tabs")
    doomed = scene.file("bbb222", "Use pnpm")
    catalog = scene.catalog
    scene.file("aaa111", "Use four spaces")
    doomed.unlink()
    catalog.refresh()
    assert texts(catalog.all()) == ["Use four spaces"]


def test_each_view_holds_only_its_own(scene):
    scene.file("pinned", "Use tabs", pinned=True)
    scene.file("trigger", "Use pnpm", commands=["npm"])
    scene.file("corrects", "The port is 6543", was=["5432"])
    scene.log("- 10:00 [commitment] Ring Dana ^promise")
    catalog = scene.catalog
    assert set(ids(catalog.pinned_or_loops())) == {"pinned", "promise"}
    assert ids(catalog.with_triggers()) == ["trigger"]
    assert ids(catalog.correcting()) == ["corrects"]
    assert set(ids(catalog.curated())) == {"pinned", "trigger", "corrects"}
    assert ids(catalog.saying("Use tabs.")) == ["pinned"]


def test_pending_are_the_current_claims_of_every_log_the_newest_first(scene):
    scene.page(f"archive/daily/{day(-90)}.md", "- 10:00 [fact] In an old log ^oldest")
    scene.log(
        "- 10:00 [note] Past the gate ^logged",
        "- 10:00 [fact] Promoted ^promoted",
        "- 10:00 [fact] Dismissed ^dismissed",
        "- 10:00 [fact] Corrected ^corrected",
        "- 10:00 [handoff] A record ^record",
        f"- 10:00 [fact] Expired ^expired\n  - expires: {day(-1)}",
        f"- 10:00 [fact] Holds today ^expiring\n  - expires: {day()}",
        "- 10:00 [fact] Verified ^verified",
        "- 11:00 [dismissed] ^dismissed",
        "- 11:00 [verified] ^verified",
    )
    scene.file("promoted", "Promoted", supersedes=["corrected"])
    assert ids(scene.catalog.pending()) == ["verified", "expiring", "logged", "oldest"]
    assert scene.catalog.count_pending() == 4


def test_notes_can_be_limited_to_the_latest(scene):
    scene.log("- 10:00 [fact] One ^first1", days_ago=9)
    scene.log("- 10:00 [fact] Two ^second", "- 10:00 [fact] Three ^third3")
    assert ids(scene.catalog.notes(CLAIMS, limit=1)) == ["third3"]
    assert ids(scene.catalog.notes(CLAIMS, since=time.time() - 5 * DAY)) == ["third3", "second"]


def test_what_was_written_lately_includes_what_has_been_promoted(scene):
    scene.log("- 10:00 [fact] Use pnpm ^old111", days_ago=9)
    id = scene.entry("Use tabs")
    assert ids(scene.catalog.written_since(CLAIMS, time.time() - DAY)) == [id]


def test_a_log_shows_a_promoted_note_in_its_own_words_with_its_entrys_standing(scene):
    log = scene.log("- 10:00 [fact] Use tabs ^abc123")
    scene.file("abc123", "Indent with tabs", status="forgotten")
    [note] = scene.catalog.in_file(str(log))
    assert (note.text, note.status, note.unreviewed) == ("Use tabs", Status.FORGOTTEN, False)


def test_the_log_still_knows_the_session_of_a_promoted_note(scene):
    [entry] = scene.person.promote(scene.agent("s7").write("Use tabs", "behavior").id)
    assert scene.catalog.session_of(entry) == "s7"
    assert [line.tag for line in scene.catalog.log_lines(entry.id)] == ["behavior", "promoted"]
