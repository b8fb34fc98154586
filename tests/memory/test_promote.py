"""From a note to an entry."""

from pathlib import Path

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Scope, Source
from tests.support.scene import day, ids

PORT = "The port is 5432"


def test_an_entry_keeps_its_notes_id_reason_and_dates(scene):
    fields = ["  - why: The default", f"  - due: {day(3)}", f"  - expires: {day(9)}"]
    scene.log(f"- 10:00 [fact] {PORT} ^abc123", *fields, days_ago=4)
    [entry] = scene.person.promote("abc")
    assert Path(entry.path) == scene.world.memory / "registers/facts/the-port-is-5432-abc123.md"
    assert (entry.why, entry.due, entry.expires) == ("The default", day(3), day(9))
    assert (entry.created, entry.last_verified) == (day(-4), day())
    assert scene.catalog.pending() == []


def test_the_quote_and_the_session_stay_out_of_git(scene):
    scene.log(f"- 10:00 [fact] {PORT} ^abc123", "  - quote: as I told Dana", "  - session: s-77")
    [entry] = scene.person.promote("abc123")
    content = Path(entry.path).read_text()
    assert "Dana" not in content
    assert "s-77" not in content


def test_an_entry_says_whether_it_was_stated_or_inferred(scene):
    guess = scene.agent().write("Builds are slow", "fact").id
    stated, inferred = scene.person.promote(scene.note(PORT), guess)
    assert (stated.source, stated.confidence) == (Source.USER, "high")
    assert (inferred.source, inferred.confidence) == (Source.AGENT, "medium")
    assert (stated.evidence, inferred.evidence) == (f"stated on {day()}", f"inferred on {day()}")


def test_a_checkbox_stays_an_open_loop_in_any_register(scene):
    scene.log("- [ ] Send the audit ^abc123")
    [entry] = scene.person.promote("abc123", to="billing")
    assert entry.is_loop


@pytest.mark.parametrize(
    ("options", "shared", "scope"),
    [
        ({}, True, Scope.PROJECT),
        ({"private": True}, False, Scope.PROJECT),
        ({"to": "People"}, False, Scope.PROJECT),
        ({"user": True}, False, Scope.USER),
    ],
)
def test_a_note_is_shared_unless_the_options_or_its_register_say_otherwise(
    scene, options, shared, scope
):
    entry = scene.get(scene.entry(PORT, **options))
    assert (entry.shared, entry.scope) == (shared, scope)


def test_promoting_a_private_entry_again_shares_it(scene):
    private = scene.file("abc123", PORT, "private/facts")
    [entry] = scene.person.promote("abc123")
    assert entry.shared
    assert not private.exists()


@pytest.mark.parametrize("options", [{"pin": True}, {"commands": "psql"}, {"paths": "db/**"}])
def test_a_pin_or_a_trigger_does_not_share_a_private_entry(scene, options):
    scene.file("abc123", PORT, "private/facts")
    [entry] = scene.person.promote("abc123", **options)
    assert entry.pinned or entry.has_triggers
    assert not entry.shared


def test_the_users_own_entry_stays_theirs_in_another_register(scene):
    [entry] = scene.person.promote(scene.entry(PORT, user=True), to="ports")
    assert (entry.scope, entry.register) == (Scope.USER, "ports")


def test_a_guard_needs_a_trigger_given_now_or_earlier(scene):
    scene.file("bare11", "Use tabs")
    scene.file("rule22", "Use pnpm", commands=["npm install"])
    with pytest.raises(RecallError, match="--guard needs"):
        scene.person.promote("bare11", guard=True)
    [rule] = scene.person.promote("rule22", guard=True)
    assert (rule.guard, rule.commands) == (True, ("npm install",))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("- 10:00 [fact] password = hunter2-example ^bad222", "secret"),
        ("- 10:00 [fact] Use tabs ^bad222\n- 11:00 [archived] ^bad222", "recall restore bad222"),
        ("", "No entry"),
    ],
)
def test_if_one_is_refused_none_is_promoted(scene, line, cause):
    scene.log(f"- 10:00 [fact] {PORT} ^good11", line)
    before = scene.files()
    with pytest.raises(RecallError, match=cause):
        scene.person.promote("good11", "bad222")
    assert scene.files() == before


def test_a_secret_in_a_trigger_is_refused(scene):
    with pytest.raises(RecallError, match="secret"):
        scene.entry(PORT, commands="psql password=hunter2-example")


def test_a_bullet_on_a_page_can_be_pinned_but_not_moved(scene):
    page = scene.page("registers/facts.md", f"- {PORT} ^abc123")
    with pytest.raises(RecallError, match="kept by hand"):
        scene.person.promote("abc123", private=True)
    [entry] = scene.person.promote("abc123", pin=True)
    assert (entry.pinned, entry.path) == (True, str(page))


def test_a_copy_of_the_note_leaves_review_with_it(scene):
    scene.log(f"- [fact] {PORT} ^abc123", f"- [fact] {PORT} ^copy11", "- [fact] Use tabs ^other1")
    scene.person.promote("abc123")
    assert ids(scene.catalog.pending()) == ["other1"]
