"""Moments, and how they are written."""

import time
from datetime import datetime

import pytest

from recall_md.text import clock

MOMENT = datetime(2026, 2, 2, 14, 5).timestamp()


def test_people_see_local_time():
    assert clock.day(MOMENT) == "2026-02-02"
    assert clock.minute(MOMENT) == "2026-02-02 14:05"


def test_a_written_moment_reads_back():
    assert clock.parse(clock.iso(MOMENT)) == MOMENT


def test_a_time_is_local_unless_it_has_an_offset():
    assert clock.parse("2026-02-02T14:05") == MOMENT
    assert clock.parse("2001-09-09T03:46:40+02:00") == 1_000_000_000


@pytest.mark.parametrize("text", [None, "", "soon", "2026-02-30", "0001-01-01", "9999-12-31"])
def test_what_is_no_usable_time_is_zero(text):
    assert clock.parse(text) == 0


@pytest.mark.parametrize(
    ("seconds", "age"),
    [
        (-clock.DAY, "just now"),
        (59, "just now"),
        (60, "1 minute ago"),
        (5 * clock.HOUR, "5 hours ago"),
        (59 * clock.DAY, "59 days ago"),
        (60 * clock.DAY, "2 months ago"),
        (clock.YEAR, "12 months ago"),
        (2 * clock.YEAR, "2 years ago"),
    ],
)
def test_an_age_is_rough(monkeypatch, seconds, age):
    monkeypatch.setattr(time, "time", lambda: MOMENT)
    assert clock.age(MOMENT - seconds) == age


@pytest.mark.parametrize(
    "text",
    ["2026/3/14", "March 14th, 2026", "Sat, 14 Mar 2026", "14.3.2026", "14/3/2026", "3/14/2026"],
)
def test_a_day_is_read_however_it_is_spelled(text):
    assert clock.spelled_day(text) == "2026-03-14"


def test_dots_put_the_day_first():
    assert clock.spelled_day("2.3.2026") == "2026-03-02"


@pytest.mark.parametrize("text", ["2/3/2026", "March 2026", "30 February 2026", "1.2.3", "notes"])
def test_an_unclear_day_is_not_guessed(text):
    assert clock.spelled_day(text) is None


def test_a_name_needs_three_letters():
    assert [clock.month_number(word) for word in ("Ma", "Mar", "march")] == [0, 3, 3]
    assert [clock.weekday_number(word) for word in ("mo", "mon", "monday")] == [None, 0, 0]
