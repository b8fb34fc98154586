"""What counts as the same claim."""

from datetime import date

import pytest

from recall_md.memory import duplicates
from recall_md.model.entry import Entry, Form, Kind, Status

NOTE = Entry("note", "Use tabs", form=Form.NOTE)
ENTRY = Entry("entry", "Use tabs")


@pytest.mark.parametrize(
    "other",
    ["The port is 5432.", "the port is 5432", "The  port\nis `5432`", "Port is 5432"],
)
def test_a_claim_is_the_same_however_it_is_set(other):
    assert duplicates.claim_key(other) == duplicates.claim_key("The port is 5432")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The port is 5432", "The port is 5433"),
        ("Run git branch -d", "Run git branch -D"),
        ("It is written in C", "It is written in C++"),
        ("Keep retries < 3", "Keep retries > 3"),
        ("Check x != y", "Check x = y"),
        ("Use Python 3.11", "Use Python 3.1 1"),
        ("Billing calls auth", "Auth calls billing"),
        ("Порт 5432", "Счёт 5432"),
        ("???", "!!!"),
    ],
)
def test_claims_differ_in_whatever_carries_meaning(first, second):
    assert duplicates.claim_key(first) != duplicates.claim_key(second)


def test_a_repeat_is_of_the_entry_rather_than_of_a_note():
    assert duplicates.original_among([NOTE, ENTRY]) is ENTRY
    assert duplicates.original_among([NOTE]) is NOTE


@pytest.mark.parametrize(
    "change", [{"status": Status.DONE}, {"expires": date(2020, 1, 1)}, {"kind": Kind.HANDOFF}]
)
def test_what_is_over_or_is_only_a_record_cannot_be_repeated(change):
    assert duplicates.original_among([NOTE._replace(**change)]) is None


def test_equal_texts_say_the_same():
    assert duplicates.says_the_same(NOTE, ENTRY)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use pnpm, not npm", "Use npm, not pnpm"),
        ("Deploy the shop on Fridays", "Never deploy the shop on Fridays"),
        ("The staging database port is 5432", "The production database port is 5432"),
        ("The shop backend runs on Python", "The shop backend runs on Python 3"),
        ("Use tabs", "Use tabs in makefiles and shell scripts"),
    ],
)
def test_texts_that_may_disagree_do_not_say_the_same(first, second):
    assert not duplicates.says_the_same(Entry("a", first), Entry("b", second))
    assert not duplicates.says_the_same(Entry("b", second), Entry("a", first))
