"""Recognising an old claim, and following a chain of corrections."""

import time

import pytest

from recall_md.memory.corrections import Correction, Corrections
from tests.support.scene import day, ids

OLD, NEW = "The database port is 5432", "The database port is 6543"
PORT = Correction(NEW, ["5432"], [OLD])
PNPM = Correction("Install packages with pnpm", ["npm"], [])


@pytest.mark.parametrize("text", ["Run NPM first", "Run `npm`.", "npm"])
def test_the_old_wording_is_found_in_any_case_and_markup(text):
    assert PNPM.wording_in(text) == ["npm"]


@pytest.mark.parametrize("text", ["port 15432", "port 54321", "version 1.5432", "5432.1", "a_5432"])
def test_the_old_wording_is_not_found_inside_a_word_or_number(text):
    assert PORT.wording_in(text) == []


def test_the_old_wording_is_found_across_a_line_break():
    assert OLD in PORT.wording_in("The database\n  port is 5432")


def test_the_old_claim_is_overtaken_within_a_longer_text():
    assert PORT.overtakes(f"I looked it up. {OLD}. Shall I go on?")


@pytest.mark.parametrize(
    "text", [NEW, "Invoice 5432 is paid", "We moved the database port from 5432 to 6543"]
)
def test_what_agrees_or_is_about_something_else_is_not_overtaken(text):
    assert not PORT.overtakes(text)


def test_a_denial_of_the_old_wording_is_not_overtaken():
    assert not PNPM.overtakes("Never use npm for packages")


def test_a_text_that_says_more_things_is_not_just_about_the_claim():
    assert PORT.is_about(OLD)
    assert not PORT.is_about(f"{OLD}. Backups are nightly. Dana has the keys.")


def test_the_old_claim_is_a_restatement_and_the_new_one_is_not():
    assert PORT.restated_by(f"{OLD.lower()}.")
    assert not PORT.restated_by(NEW)
    assert not PORT.restated_by("Invoice 5432 is paid")


def test_only_what_was_said_before_a_correction_is_outdated(scene):
    new = scene.person.correct(NEW, scene.entry(OLD))
    corrections = Corrections(scene.catalog)
    assert corrections.overtaking(OLD, time.time() - 3600).id == new.id
    assert corrections.overtaking(OLD, time.time() + 3600) is None


def test_a_correction_written_by_hand_covers_all_of_its_day(scene):
    scene.file("old111", OLD)
    scene.file("new222", NEW, supersedes=["old111"], created=day(-5))
    start = scene.get("new222").time
    assert Corrections(scene.catalog).overtaking(OLD, start + 20 * 3600).id == "new222"


def test_a_proposal_outdates_nothing(scene):
    scene.agent().correct(NEW, scene.entry(OLD), was=OLD)
    corrections = Corrections(scene.catalog)
    assert not corrections
    assert corrections.overtaking(OLD) is None


def test_a_chain_leads_from_any_link_to_what_is_current(scene):
    first = scene.entry(OLD)
    second = scene.person.correct(NEW, first).id
    third = scene.person.correct("The database port is 7654", second).id
    corrections = Corrections(scene.catalog)
    assert corrections.latest(scene.get(first)).id == third
    assert corrections.overtaking(OLD).id == third
    assert corrections.restated_by(OLD).id == third
    lineage = ids(corrections.lineage(scene.get(second)))
    assert lineage == [first, second, third]


def test_a_change_of_mind_back_lifts_the_first_correction(scene):
    second = scene.person.correct(NEW, scene.entry(OLD)).id
    third = scene.person.correct(OLD, second).id
    corrections = Corrections(scene.catalog)
    assert corrections.overtaking(OLD) is None
    assert corrections.overtaking(NEW).id == third


def test_a_chain_ends_at_a_missing_link_or_where_it_comes_round(scene):
    scene.file("aaa111", "One", status="superseded", superseded_by=["bbb222"])
    scene.file("bbb222", "Two", status="superseded", superseded_by=["aaa111"])
    scene.file("ccc333", "Three", status="superseded", superseded_by=["absent"])
    corrections = Corrections(scene.catalog)
    assert corrections.latest(scene.get("aaa111")).id == "bbb222"
    assert corrections.latest(scene.get("ccc333")).id == "ccc333"


def test_an_entry_that_was_never_corrected_has_no_lineage(scene):
    scene.file("aaa111", OLD)
    assert Corrections(scene.catalog).lineage(scene.get("aaa111")) == []
