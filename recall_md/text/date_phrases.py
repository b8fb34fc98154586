"""The grammar of dates: from "last Friday evening" to the span of time that it names.

Each reader answers None to a phrase that is not of its kind. Throughout, `ahead` says that a phrase
with no direction of its own ("Friday", "March", "3d") looks to the future.
"""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from recall_md.text import clock
from recall_md.typed import NamedTuple

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_UNITS = {  # the first that fits an abbreviation wins, so `5m` is minutes
    "minute": clock.MINUTE,
    "hour": clock.HOUR,
    "day": clock.DAY,
    "week": clock.WEEK,
    "month": clock.MONTH,
    "year": clock.YEAR,
}

_ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:"
_FILLER = r"""(?x)
    ^(?:on|the)[ ]
  | ^in(?=[ ][a-z]{3,}$)[ ]    # "in march", but not "in 2 days"
  | (?<=\d)(?:st|nd|rd|th)\b
  | \bof[ ]
  | in[ ]the[ ]
"""
_TIME_OF_DAY = r"""(?x)
    (?:^|[ ]) (?:at[ ])?
    (?: (?P<hour12>\d\d?) (?::(?P<minute12>\d\d))? [ ]? (?P<half>am|pm)
      | (?P<hour24>\d\d?) : (?P<minute24>\d\d)
      | (?P<name>noon|midnight)
    )
    (?=[ ]|$)
"""
_DISTANCE = rf"""(?x)
    (?:(?P<lead>in|last|past)[ ])?
    (?P<count>\d{{1,4}}|an?|{"|".join(_NUMBERS)}) [ ]?
    (?P<unit>[a-z]+)
    (?P<ago>[ ]ago)?
"""
_YEARLESS = r"[a-z]+(?: \d\d?)?|\d\d? [a-z]+"  # march, march 2, 2 march


class Span(NamedTuple):
    """Local time from `start` up to, but not including, `end`."""

    start: datetime
    end: datetime


def read(text: str, now: datetime, ahead: bool) -> Span | None:
    """The span that `text` names. Raises ValueError for one that cannot be, such as 25:00."""
    if re.match(_ISO_TIME, text) and clock.parse(text):
        return _iso_time(text)
    text = _simplify(text)
    if text == "now":
        return Span(now, now)
    text, hours = _split_off_hours(text)
    if hours is None:
        return _days(text, now, ahead)
    if text in ("", "this"):  # "2pm", "this morning"
        text = "today"
    days = _days(text, now, ahead)
    if days is None:
        return None
    since, until = hours
    return Span(days.start + timedelta(hours=since), days.start + timedelta(hours=until))


def week_of(text: str) -> str | None:
    """For a weekday, "last", "this" or "next", or nothing if it is bare. None for anything else."""
    day, _ = _split_off_hours(_simplify(text))
    which, _, name = day.rpartition(" ")
    return None if clock.weekday_number(name) is None else which


def _iso_time(text: str) -> Span:
    """The second that `text` names, or the minute if it is no more exact than that."""
    moment = datetime.fromisoformat(text)
    if text.count(":") > 1:
        return Span(moment, moment + timedelta(seconds=1))
    return Span(moment, moment + timedelta(minutes=1))


def _simplify(text: str) -> str:
    """`2nd of March, 2026` as `2 march 2026`: one spelling, and no needless words."""
    text = re.sub(_FILLER, "", text.lower())
    text = text.replace(",", " ").replace("tonight", "this night")
    text = " ".join(text.split())
    return text.replace("last night", "yesterday night")


def _split_off_hours(text: str) -> tuple[str, clock.Hours | None]:
    """The words that name the day, and the hours that the others name. A time beats "evening"."""
    hours = None
    if match := re.search(_TIME_OF_DAY, text):
        text = text.replace(match[0], " ").strip()
        start = _time_of_day(match)
        hours = (start, start + 1 / 60)
    last_word = text.split(" ")[-1]
    if last_word in clock.DAY_PARTS:
        text = text.removesuffix(last_word).strip()
        hours = hours or clock.DAY_PARTS[last_word]
    return text, hours


def _time_of_day(match: re.Match[str]) -> float:
    """14.5 for `2:30pm` or `14:30`."""
    if match["name"] == "midnight":
        return 0
    if match["name"] == "noon":
        return 12
    hour = int(match["hour12"] or match["hour24"])
    minute = int(match["minute12"] or match["minute24"] or 0)
    last_hour = 12 if match["half"] else 23
    if hour > last_hour or minute > 59:
        raise ValueError(match[0])
    if match["half"] == "am" and hour == 12:
        hour = 0
    elif match["half"] == "pm" and hour != 12:
        hour += 12
    return hour + minute / 60


def _days(text: str, now: datetime, ahead: bool) -> Span | None:
    """Any phrase that has no time of day in it."""
    today = _midnight(now)
    if text in _DAYS_FROM_TODAY:
        return _whole_days(today, offset=_DAYS_FROM_TODAY[text])

    which, _, name = text.partition(" ")  # "last", "week"
    if which not in _STEPS:
        which, name = "", text
    weekday = clock.weekday_number(name)
    if weekday is not None:
        return _whole_days(today, offset=_days_to_weekday(weekday, which, today, ahead))
    if which and (span := _calendar_unit(name, _STEPS[which], today)):
        return span
    return _distance(text, now, ahead) or _calendar_date(name, today, ahead)


def _days_to_weekday(weekday: int, which: str, today: datetime, ahead: bool) -> int:
    """On a Friday, "Friday" is today, but "last Friday" and "next Friday" are a week away."""
    back = (today.weekday() - weekday) % 7
    forward = (weekday - today.weekday()) % 7
    if which == "last":
        return -(back or 7)
    if which == "next":
        return forward or 7
    return forward if ahead else -back


def _calendar_unit(name: str, step: int, today: datetime) -> Span | None:
    """The week, weekend, month or year that is `step` of them away from the present one."""
    to_monday = 7 * step - today.weekday()
    if name == "week":
        return _whole_days(today, offset=to_monday, count=7)
    if name == "weekend":
        return _whole_days(today, offset=to_monday + clock.WEEKDAYS.index("saturday"), count=2)
    if name == "month":
        return _whole_month(today.year, today.month + step)
    if name == "year":
        return _whole_year(today.year + step)
    return None


def _distance(text: str, now: datetime, ahead: bool) -> Span | None:
    """`3 days ago`, `in two weeks`, `past 2 hours`, `30d`."""
    match = re.fullmatch(_DISTANCE, text)
    if not match:
        return None
    unit = _unit_seconds(match["unit"])
    if unit is None:
        return None
    distance = timedelta(seconds=_count(match["count"]) * unit)
    if match["lead"] in ("last", "past"):
        return Span(now - distance, now)

    forward = match["lead"] == "in" or (ahead and not match["ago"])
    if not forward:
        distance = -distance
    if unit < clock.DAY:
        return Span(now + distance, now + distance)
    return _whole_days(_midnight(now), offset=distance.days)


def _count(word: str) -> int:
    if word in ("a", "an"):
        return 1
    if word in _NUMBERS:
        return _NUMBERS.index(word)
    return int(word)


def _unit_seconds(word: str) -> int | None:
    """The length of the unit that `word` names or abbreviates."""
    word = word.removesuffix("s")
    if not word:
        return None
    if word == "hr":
        return clock.HOUR
    for name, seconds in _UNITS.items():
        if name.startswith(word):
            return seconds
    return None


def _calendar_date(text: str, today: datetime, ahead: bool) -> Span | None:
    """A day, month or year by its name. With no year, it is the nearest one in our direction."""
    if not re.fullmatch(_YEARLESS, text):
        return _date_with_year(text)
    if ahead:
        for year in (today.year, today.year + 1):
            span = _date_with_year(f"{text} {year}")
            if span and span.end > today:
                return span
    else:
        for year in (today.year, today.year - 1):
            span = _date_with_year(f"{text} {year}")
            if span and span.start <= today:
                return span
    return None


def _date_with_year(text: str) -> Span | None:
    """`2 march 2026`, `march 2026`, `2026-03`, `2026`."""
    if day := clock.spelled_day(text):
        if len(re.findall(r"\d+|[a-z]+", text)) > 3:
            return None  # there is more to it than a date, and we would be ignoring that
        return _whole_days(datetime.fromisoformat(day))
    if re.fullmatch(r"\d{4}", text):
        return _whole_year(int(text))
    if match := re.fullmatch(r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])", text):
        return _whole_month(int(match["year"]), int(match["month"]))
    match = re.fullmatch(r"(?P<month>[a-z]+) (?P<year>\d{4})", text)
    if match and (month := clock.month_number(match["month"])):
        return _whole_month(int(match["year"]), month)
    return None


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _whole_days(day: datetime, offset: int = 0, count: int = 1) -> Span:
    start = day + timedelta(days=offset)
    return Span(start, start + timedelta(days=count))


def _whole_month(year: int, month: int) -> Span:
    return Span(_first_of_month(year, month), _first_of_month(year, month + 1))


def _whole_year(year: int) -> Span:
    return Span(datetime(year, 1, 1), datetime(year + 1, 1, 1))


def _first_of_month(year: int, month: int) -> datetime:
    """Month 0 is the December before `year`, and month 13 the January after it."""
    years_over, months_in = divmod(month - 1, 12)
    return datetime(year + years_over, months_in + 1, 1)
