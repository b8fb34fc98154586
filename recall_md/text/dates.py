"""Dates as people say them, in local time. Each names a period: "Tuesday" is a whole day.

Date libraries answer with an instant, and take longer to import than a search may take to run.
The phrases that we understand are in `date_phrases`.
"""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from recall_md.errors import RecallError
from recall_md.text import clock
from recall_md.typed import NamedTuple

_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in clock.MONTHS) + ")"
_WEEKDAY = "(?:" + "|".join(clock.WEEKDAYS) + ")"
_DAY_PART = "(?:" + "|".join(clock.DAY_PARTS) + ")"
_DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?"
_IN_A_QUERY = rf"""(?x)\b(?:
    \d{{4}}-\d\d-\d\d                                        # 2026-03-02
  | {_DAY_OF_MONTH}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})?       # 2nd of march
  | {_MONTH}\ {_DAY_OF_MONTH}(?:,?\ ?\d{{4}})?               # march 2, 2026
  | {_MONTH},?\ (?:of\ )?\d{{4}}                             # march 2026
  | (?:(?<=in\ )|(?<=of\ )|(?<=during\ ))(?:{_MONTH}|20\d\d) # in may, but not a bare "may"
  | (?:yesterday|today|last\ {_WEEKDAY})(?:\ {_DAY_PART})?
  | (?:last|this)\ (?:weekend|week|month|year|night|morning|afternoon)
  | \w+\ (?:hour|day|week|month|year)s?\ ago
)\b"""
# A question with none of these is spared the time that it takes to compile that pattern.
_HINTS = ("20", "day", "last", "this", "ago", *(name[:3] for name in clock.MONTHS))
_YEARS_TO_TRY = 10
_WEEK = timedelta(weeks=1)  # on the calendar, whatever the clocks do in it
_INSTANT = 0.001  # a period stops this many seconds short of the next one


class Period(NamedTuple):
    """A stretch of time, with both of its ends. By default it is all time."""

    start: float = 0.0
    end: float = 1e12

    def holds(self, moment: float) -> bool:
        return self.start <= moment <= self.end


def parse(text: str, now: datetime | None = None, *, ahead: bool = False) -> Period:
    """The period that `text` names. A bare weekday or month is the last, or if `ahead` the next."""
    from recall_md.text import date_phrases  # hooks import this module, but seldom read a date

    if not isinstance(text, str):
        raise TypeError(f'Give the time as text, such as "2026-03-02", not {type(text).__name__}.')
    try:
        if span := date_phrases.read(text.strip(), now or datetime.now(), ahead):
            start = span.start.timestamp()
            end = span.end.timestamp() - _INSTANT
            return Period(start, max(start, end))
    except (ValueError, OverflowError, OSError):
        pass  # a time or a date that does not exist
    examples = '"friday" or "in 2 weeks"' if ahead else '"yesterday 2pm" or "3 days ago"'
    raise RecallError(f"{text[:80]!r} is not a date that I can read. Try 2026-03-02, {examples}.")


def between(
    since: str | None, until: str | None, days: float | None = None, now: datetime | None = None
) -> Period:
    """The period that the usual three options leave."""
    now = now or datetime.now()
    start, end = Period()
    if since:
        start = parse(since, now).start
    if until:
        end = parse(until, now).end
    if since and until and end < start:
        start, end = _span_to_a_weekday(since, until, now)
    if end < start:
        raise RecallError(
            f"--until ({until}) is before --since ({since}). Swap them.",
            plain=f"The period's end ({until}) is before its start ({since}). Swap them.",
        )
    if days is not None:
        start = max(start, now.timestamp() - days * clock.DAY)
    return Period(start, end)


def _span_to_a_weekday(since: str, until: str, now: datetime) -> Period:
    """Put two ends in order, if `until` is a weekday that does not say of which week.

    "Monday to Friday" is this week on a Wednesday. On a Monday this week has hardly begun, so it is
    the last.
    """
    from recall_md.text import date_phrases

    start, end = parse(since, now).start, parse(until, now).end
    week_of_start, week_of_end = date_phrases.week_of(since), date_phrases.week_of(until)
    starts_today = clock.day(start) == now.date().isoformat()
    if week_of_start == week_of_end == "" and starts_today:
        return Period(parse(since, now - _WEEK).start, end)
    if week_of_end in ("", "this"):
        return Period(start, parse(until, now + _WEEK).end)
    return Period(start, end)


def named_in(query: str, now: datetime | None = None) -> tuple[list[Period], str]:
    """The periods that a question names, and its words for them. "In March" is any March."""
    now = now or datetime.now()
    phrase = _date_phrase(query.lower())
    if not phrase:
        return [], ""
    spellings = [phrase]
    if _lacks_a_year(phrase):
        spellings = [f"{phrase} {now.year - back}" for back in range(_YEARS_TO_TRY)]
    try:
        periods = [parse(spelling, now) for spelling in spellings]
    except RecallError:
        return [], ""
    return periods, phrase


def _date_phrase(query: str) -> str:
    """The first words of `query` that look like a date; empty if none do."""
    if not any(hint in query for hint in _HINTS):
        return ""
    match = re.search(_IN_A_QUERY, query)
    return match[0] if match else ""


def _lacks_a_year(phrase: str) -> bool:
    if re.search(r"\d{4}", phrase):
        return False
    return re.search(rf"\b{_MONTH}\b", phrase) is not None
