"""Dates as people say them."""

import time
from datetime import datetime

import pytest

from recall_md.errors import RecallError
from recall_md.text import dates

NOW = datetime(2026, 3, 10, 10, 30)  # a Tuesday


def local(period, form="%m-%d %H:%M"):
    return [time.strftime(form, time.localtime(moment)) for moment in period]


def days(period):
    return local(period, "%Y-%m-%d")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("last Tuesday afternoon", "03-03 12:00", "03-03 17:59"),
        ("yesterday 2pm", "03-09 14:00", "03-09 14:00"),
        ("3 days ago", "03-07 00:00", "03-07 23:59"),
        ("two hours ago", "03-10 08:30", "03-10 08:30"),
        ("Monday", "03-09 00:00", "03-09 23:59"),
        ("last week", "03-02 00:00", "03-08 23:59"),
        ("last night", "03-09 18:00", "03-10 04:59"),
        ("this morning", "03-10 05:00", "03-10 11:59"),
        ("in February", "02-01 00:00", "02-28 23:59"),
        ("March 2nd at 14:30", "03-02 14:30", "03-02 14:30"),
        ("2026-03-02", "03-02 00:00", "03-02 23:59"),
        ("past 2 days", "03-08 10:30", "03-10 10:29"),
    ],
)
def test_dates_as_people_say_them(text, start, end):
    period = dates.parse(text, now=NOW)
    assert local(period) == [start, end]


@pytest.mark.parametrize(
    "text", ["", "soon", "25pm", "01/02/2026", "31 February", "9999 years ago"]
)
def test_what_is_no_clear_date_is_refused(text):
    with pytest.raises(RecallError):
        dates.parse(text, NOW)


@pytest.mark.parametrize(
    ("text", "behind", "ahead"),
    [
        ("Friday", "2026-03-06", "2026-03-13"),
        ("Tuesday", "2026-03-10", "2026-03-10"),
        ("June", "2025-06-01", "2026-06-01"),
        ("January 5", "2026-01-05", "2027-01-05"),
        ("3d", "2026-03-07", "2026-03-13"),
    ],
)
def test_a_phrase_with_no_direction_looks_back_unless_told(text, behind, ahead):
    assert days(dates.parse(text, NOW))[0] == behind
    assert days(dates.parse(text, NOW, ahead=True))[0] == ahead


@pytest.mark.parametrize("ahead", [False, True])
@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("last Tuesday", "2026-03-03"),
        ("next Tuesday", "2026-03-17"),
        ("in two weeks", "2026-03-24"),
        ("a week ago", "2026-03-03"),
    ],
)
def test_a_phrase_with_a_direction_keeps_it(text, day, ahead):
    assert days(dates.parse(text, NOW, ahead=ahead)) == [day, day]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last weekend", "2026-03-07", "2026-03-08"),
        ("this month", "2026-03-01", "2026-03-31"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("December 2025", "2025-12-01", "2025-12-31"),
    ],
)
def test_a_calendar_unit_is_taken_whole(text, first, last):
    assert days(dates.parse(text, NOW)) == [first, last]


def test_last_month_in_january_is_in_last_year():
    assert days(dates.parse("last month", datetime(2026, 1, 15))) == ["2025-12-01", "2025-12-31"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("12am", "00:00"),
        ("12pm", "12:00"),
        ("noon", "12:00"),
        ("2:30 pm", "14:30"),
        ("5m", "10:25"),
    ],
)
def test_times_of_day(text, start):
    assert local(dates.parse(text, NOW))[0] == f"03-10 {start}"


def test_a_day_does_not_hold_the_start_of_the_next():
    today = dates.parse("today", NOW)
    assert today.holds(today.start)
    assert not dates.parse("yesterday", NOW).holds(today.start)


def test_since_and_until_include_both_days():
    assert local(dates.between("2026-02-02", "2026-02-04")) == ["02-02 00:00", "02-04 23:59"]


@pytest.mark.parametrize(
    ("today", "since", "until", "expected"),
    [
        (9, "monday", "friday", ["03-02", "03-06"]),  # the 9th is a Monday
        (9, "Mon", "on Fri", ["03-02", "03-06"]),
        (9, "monday morning", "friday 5pm", ["03-02", "03-06"]),
        (9, "monday", "monday", ["03-09", "03-09"]),
        (9, "last monday", "friday", ["03-02", "03-06"]),
        (9, "this monday", "this friday", ["03-09", "03-13"]),
        (9, "today", "friday", ["03-09", "03-13"]),
        (11, "monday", "friday", ["03-09", "03-13"]),
        (11, "monday", "friday evening", ["03-09", "03-13"]),
        (11, "wednesday", "tuesday", ["03-04", "03-10"]),
        (11, "friday", "monday", ["03-06", "03-09"]),
        (14, "monday", "friday", ["03-09", "03-13"]),
        (14, "saturday", "sunday", ["03-07", "03-08"]),
    ],
)
def test_a_span_of_weekdays_is_resolved_as_a_whole(today, since, until, expected):
    period = dates.between(since, until, now=datetime(2026, 3, today, 15))
    assert [moment[:5] for moment in local(period)] == expected


def test_a_weekday_of_a_named_week_is_not_moved_to_fit():
    with pytest.raises(RecallError, match="Swap"):
        dates.between("monday", "last friday", now=datetime(2026, 3, 11))


def test_no_limits_leave_all_time():
    assert dates.between(None, None) == dates.Period()


def test_until_before_since_is_refused():
    with pytest.raises(RecallError, match="Swap"):
        dates.between("2026-02-04", "2026-02-02")


def test_a_question_gives_its_period_and_its_words_for_it():
    [period], phrase = dates.named_in("What broke last Friday?", NOW)
    assert phrase == "last friday"
    assert days(period) == ["2026-03-06", "2026-03-06"]


def test_a_month_in_a_question_is_that_month_of_any_recent_year():
    periods, _ = dates.named_in("What did we ship in May?", NOW)
    assert [days(period)[0] for period in periods[:2]] == ["2026-05-01", "2025-05-01"]


@pytest.mark.parametrize("question", ["may I deploy", "the pool size", "ages and days ago"])
def test_a_question_may_name_no_date(question):
    assert dates.named_in(question, NOW) == ([], "")
