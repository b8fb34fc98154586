"""What is added to a prompt."""

import time

import pytest

from recall_md.context import prompt
from recall_md.context.ledger import Ledger, Reason
from recall_md.store import live
from tests.support.scene import ids

RULE = "Stripe webhooks need the raw body"
PROMPT = "Why do the Stripe webhooks fail?"


@pytest.fixture
def held():
    """The ledger of the session `s1`, which has just started."""
    ledger = Ledger(live.load(""))
    ledger.begin_news(time.time(), [])
    return ledger


def reasons(addition):
    return [(item.entry.id, item.reason) for item in addition.recalled]


def test_an_entry_that_bears_on_the_prompt_is_told_once(scene, held):
    scene.file("stripe", RULE)
    addition = prompt.compose(scene.shelf, held, "s1", PROMPT)
    assert reasons(addition) == [("stripe", Reason.MATCHES_PROMPT)]
    assert f"- {RULE} (" in addition.text
    held.add_told([scene.get("stripe")])
    assert prompt.compose(scene.shelf, held, "s1", PROMPT).text == ""


def test_what_the_prompt_itself_says_is_not_said_back(scene, held):
    scene.file("stripe", RULE)
    assert prompt.compose(scene.shelf, held, "s1", f"{RULE}, remember?").text == ""


def test_another_sessions_note_is_news_whatever_the_prompt(scene, held):
    id = scene.agent("s2").write(RULE, "fact").id
    for text in ("", "Lunch?", PROMPT):
        addition = prompt.compose(scene.shelf, held, "s1", text)
        assert reasons(addition) == [(id, Reason.NOTED_ELSEWHERE)]
    assert addition.text.endswith("[noted in another session]")


def test_a_sessions_own_note_is_known_to_it_even_once_promoted(scene, held):
    [entry] = scene.person.promote(scene.agent("s1").write(RULE, "fact").id)
    addition = prompt.compose(scene.shelf, held, "s1", PROMPT)
    assert (addition.text, ids(addition.own)) == ("", [entry.id])


def test_what_is_old_retired_or_only_a_record_is_no_news(scene, held):
    scene.log("- 10:00 [fact] Use tabs", days_ago=2)
    scene.person.forget(scene.note("Use npm"))
    scene.person.handoff("Next: the tests")
    assert prompt.compose(scene.shelf, held, "s1", "").text == ""


def test_a_correction_is_the_first_news_and_names_what_it_replaces(scene, held):
    scene.file("old111", "The port is 5432")
    scene.note("Use tabs")
    new = scene.person.correct("The port is 6543", "old111")
    addition = prompt.compose(scene.shelf, held, "s1", "")
    assert reasons(addition)[0] == (new.id, Reason.CORRECTED_ELSEWHERE)
    assert "[corrected in another session, replacing ^old111]" in addition.text


def test_news_keeps_to_its_limits_and_the_rest_waits_for_the_next_prompt(scene, held):
    notes = [scene.note(f"Note {number}: " + "word " * 400) for number in range(prompt.MOST + 1)]
    first = prompt.compose(scene.shelf, held, "s1", "")
    assert len(first.text) <= prompt.CHARACTERS
    assert all(f"^{id}" in first.text for id in notes[:-1])
    held.add_told([item.entry for item in first.recalled])
    second = prompt.compose(scene.shelf, held, "s1", "")
    assert reasons(second) == [(notes[-1], Reason.NOTED_ELSEWHERE)]
