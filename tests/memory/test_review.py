"""The order of the review queue, and its advice."""

import pytest

from recall_md.store import usage
from tests.support.scene import ids


def queue(scene, limit=0):
    return [candidate.note.id for candidate in scene.person.review(limit).candidates]


def test_a_rule_comes_before_a_fact_and_a_bare_line_last(scene):
    scene.log("- [behavior] Use tabs ^rule11", "- [fact] It is slow ^fact11", "- Lunch ^line11")
    assert queue(scene) == ["rule11", "fact11", "line11"]


@pytest.mark.parametrize("doubt", ["source: agent", "confidence: low"])
def test_a_doubtful_note_comes_after_an_older_sure_one(scene, doubt):
    scene.log("- [fact] Use tabs ^sure11", days_ago=3)
    scene.log("- [fact] Builds are slow ^doubt1", f"  - {doubt}")
    assert queue(scene) == ["sure11", "doubt1"]


def test_age_costs_a_little_but_never_a_rules_place(scene):
    scene.log("- [behavior] Use tabs ^rule11", "- [fact] It rains ^older1", days_ago=900)
    scene.log("- [fact] Builds are slow ^newer1")
    assert queue(scene) == ["rule11", "newer1", "older1"]


def test_a_note_that_was_said_again_rises_and_says_why(scene):
    scene.log("- [fact] Use tabs ^again1", days_ago=3)
    scene.log("- [repeated] ^again1", "- [fact] Builds are slow ^once11")
    first, _ = scene.person.review().candidates
    assert first.note.id == "again1"
    assert "said on 2 days" in first.reasons


def test_a_note_rises_by_being_recalled_but_not_by_being_briefed(scene):
    scene.log("- [fact] Use tabs ^recalled", days_ago=3)
    scene.log("- [fact] Builds are slow ^briefed")
    scene.catalog.all()  # uses are tallied beside the index
    usage.record(scene.project, usage.PROMPT, ["recalled"])
    usage.record(scene.project, usage.START, ["briefed"])
    assert queue(scene) == ["recalled", "briefed"]


def test_copies_are_one_candidate_that_rises_into_the_batch(scene):
    scene.log("- [fact] Use tabs ^copy11", "- [fact] Use tabs ^copy22", days_ago=3)
    scene.log("- [fact] Builds are slow ^once11")
    review = scene.person.review(1)
    [candidate] = review.candidates
    assert {candidate.note.id, *ids(candidate.duplicates)} == {"copy11", "copy22"}
    assert review.pending == 3


def test_a_candidate_names_a_register_and_what_it_contradicts(scene):
    scene.file("old111", "The database port is 5432", "registers/ports")
    scene.log("- [fact] The database port is 6543 ^new222")
    [candidate] = scene.person.review().candidates
    assert (candidate.register, ids(candidate.conflicts)) == ("ports", ["old111"])


def test_a_proposal_shows_once_each_what_it_would_replace(scene):
    scene.file("alike1", "The database port is 5432")
    scene.file("unlike", "Connect as the docs say")
    scene.agent().correct("The database port is 6543", ["alike1", "unlike"])
    [candidate] = scene.person.review().candidates
    assert ids(candidate.conflicts) == ["alike1", "unlike"]
