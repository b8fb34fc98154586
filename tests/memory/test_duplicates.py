"""What counts as the same claim."""

from datetime import date

import pytest

from recall_md.memory import duplicates
from recall_md.model.entry import Entry, Form, Kind, Status

NOTE = Entry("note", "Use tabs", form=Form.NOTE)
ENTRY = Entry("entry", "Use tabs")


@pytest.mark.parametrize(
    "other",
    [
        "The port is 5432.",
        "the Port is 5432 !",
        "The  port\nis\xa05432",
        "THE PORT IS 5432",
        "The port is 5432。",
    ],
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
        ("The timeout is .5 seconds", "The timeout is 5 seconds"),
        ("Config is in ../config", "Config is in ./config"),
        ("The report cron is 0 * * * 1", "The report cron is 0 1 * * *"),
        ("The upload limit is 10 MB", "The upload limit is 10 Mb"),
        ("The heap is 5 M", "The heap is 5 m"),
        ("The month code is M", "The month code is m"),
        ("Run git add .", "Run git add"),
        ("Run go test ./...", "Run go test ./"),
        ("Set PATH first", "Set path first"),
        ("The key is userId", "The key is userid"),
        ("Edit src/App", "Edit src/app"),
        ("Run `make Build now`", "Run `make build now`"),
        ("Ship it to US", "Ship it to us"),
        ("Restart a server", "Restart the server"),
        ("The area is 10²", "The area is 102"),
    ],
)
def test_claims_differ_in_whatever_carries_meaning(first, second):
    assert duplicates.claim_key(first) != duplicates.claim_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("NEVER use npm", "never use npm"),
        ("Don’t skip Follow-Ups", "don't skip follow-ups"),
        ("Cafe\u0301 Über", "café über"),
        ("База Данных", "база данных"),
    ],
)
def test_ordinary_words_are_the_same_in_any_case_and_spelling(first, second):
    assert duplicates.claim(first) == duplicates.claim(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Run migrations before the deploy", "Run migrations after the deploy"),
        ("Turn caching on in staging", "Turn caching off in staging"),
        ("Billing calls auth", "Auth calls billing"),
        ("The backup cron is 0 3 * * *", "The backup cron is 3 0 * * *"),
        ("The staging port is 5432", "The production port is 5432"),
        ("Staging resets every night", "Staging always resets every night"),
    ],
)
def test_texts_that_share_their_words_are_never_settled_as_one(scene, first, second):
    one, other = scene.note(first), scene.note(second)
    assert len(scene.person.review().candidates) == 2
    scene.person.dismiss(one)
    assert scene.pending() == {other}
    scene.person.promote(one)
    assert scene.pending() == {other}
    scene.person.promote(other)
    assert {finding.kind for finding in scene.person.maintain().findings} <= {"similar"}


def test_a_repeat_is_of_the_entry_rather_than_of_a_note():
    assert duplicates.original_among([NOTE, ENTRY]) is ENTRY
    assert duplicates.original_among([NOTE]) is NOTE


@pytest.mark.parametrize(
    "change", [{"status": Status.DONE}, {"expires": date(2020, 1, 1)}, {"kind": Kind.HANDOFF}]
)
def test_what_is_over_or_is_only_a_record_cannot_be_repeated(change):
    assert duplicates.original_among([NOTE._replace(**change)]) is None
