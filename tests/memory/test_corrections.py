"""The corrections in force, and their chains."""

import time

from recall_md.memory.corrections import Corrections
from tests.support.scene import day, ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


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
