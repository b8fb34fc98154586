"""The briefing."""

from recall_md.context import briefing
from recall_md.history import follow
from tests.support.scene import day, ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def compose(scene, loops=(), *, compacted=False, attended=True):
    return briefing.compose(
        scene.shelf, list(loops), [], "own", compacted=compacted, attended=attended
    )


def work(scene, session, **options):
    turns = [f"Please mend the {session} page", "I have mended it.", "Now test it", "It passes."]
    scene.talk(*turns, session=session, **options)


def test_a_project_without_a_past_gets_no_briefing(scene):
    assert compose(scene).text == ""


def test_a_handoff_comes_first_then_loops_the_last_session_and_notes(scene):
    scene.log("- [fact] Use tabs ^note11", "- [ ] Ring Dana ^loop11", "- [handoff] Test ^handoff")
    work(scene, "login")
    composed = compose(scene, [scene.get("loop11")])
    assert ids(composed.shown) == ["handoff", "loop11", "login", "note11"]
    assert composed.text.endswith("2 notes await review (/recall-promote).")


def test_a_handoff_waits_for_its_branch_and_is_given_once(scene):
    scene.log(
        "- [handoff] For here ^branch\n  - branch: main",
        "- [handoff] For anywhere ^nobranch",
        "- [handoff] For another ^other1\n  - branch: shop",
        "- [handoff] Already given ^given1",
        "- [delivered] ^given1",
    )
    assert ids(compose(scene).shown) == ["nobranch", "branch"]


def test_a_handoff_is_not_spent_on_a_script_or_on_a_compaction(scene):
    scene.log("- [handoff] Next: the tests")
    assert compose(scene, attended=False).shown == []
    assert compose(scene, compacted=True).shown == []


def test_only_the_latest_few_current_notes_are_briefed(scene):
    notes = [f"- [fact] Fact {number} ^note-{number}" for number in range(10)]
    scene.log(*notes, "- [dismissed] ^note-9")
    assert ids(compose(scene).shown) == [f"note-{number}" for number in range(8, 0, -1)]


def test_an_old_note_is_only_counted(scene):
    scene.log("- [fact] Use tabs", days_ago=20)
    composed = compose(scene)
    assert composed.shown == []
    assert "1 note awaits review" in composed.text


def test_this_branchs_last_session_comes_in_full_and_then_its_week(scene):
    work(scene, "own")
    work(scene, "theirs", days_ago=1, branch="shop")
    work(scene, "last", days_ago=2)
    work(scene, "ours", days_ago=3)
    work(scene, "old", days_ago=9)
    last, ours = compose(scene).shown
    assert "2 days ago, on main ^last" in last.text
    assert "Outcome: It passes." in last.text
    assert ours.text == "- Please mend the ours page (3 days ago) ^ours"


def test_another_branchs_session_stands_in_only_if_this_has_none(scene):
    for number in range(41):
        scene.world.transcript(f"shop{number}", branch="shop").chat("Mend the shop", "Mended.")
    scene.person.import_transcripts()
    [last] = compose(scene).shown
    assert "on shop" in last.text
    work(scene, "ours", days_ago=30)
    assert ids(compose(scene).shown) == ["ours"]


def test_a_quick_question_does_not_displace_the_last_work(scene):
    work(scene, "login", days_ago=2)
    scene.talk("which port is it on?", "8443.", session="quick")
    scene.talk("Good morning!", "Hello.", session="hello")
    assert ids(compose(scene).shown) == ["login", "quick"]


def test_a_scripts_session_is_briefed_only_if_there_is_no_other(scene):
    work(scene, "script", attended=False)
    assert ids(compose(scene).shown) == ["script"]
    work(scene, "person", days_ago=2)
    assert ids(compose(scene).shown) == ["person"]


def test_after_compaction_the_sessions_own_state_comes_first_as_it_was_edited(scene):
    scene.log("- [fact] Use tabs ^note11")
    scene.world.put(follow.state_path(scene.project, "own"), "# Title\n\nMind the cache\n")
    state, note = compose(scene, compacted=True).shown
    assert (state.text, note.id) == ("Mind the cache", "note11")


def test_a_state_that_is_too_long_is_made_again_from_history(scene):
    work(scene, "own")
    scene.world.put(follow.state_path(scene.project, "own"), "# Title\n\n" + "word " * 2000)
    assert "Please mend the own page" in compose(scene, compacted=True).shown[0].text


def test_only_the_line_that_a_correction_has_overtaken_gets_a_warning(scene):
    scene.file("new222", NEW, was=[OLD], created=day(-5))
    scene.log(f"- [handoff] {OLD} ^handoff", "  Next: the tests")
    first, second = compose(scene).shown[0].text.split("\n")
    assert first.endswith(f'[outdated, corrected by ^new222: "{NEW}"]')
    assert "outdated" not in second


def test_the_budget_holds_and_what_it_costs_is_counted(scene):
    scene.set(briefing_chars=700)
    scene.log(*(f"- [fact] Fact {number} {'word ' * 20}" for number in range(8)))
    composed = compose(scene)
    assert len(composed.text) <= 700
    assert composed.shown
    assert f"({8 - len(composed.shown)} items left out" in composed.text
