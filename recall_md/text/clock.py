"""Times, which are seconds since 1970 inside the program and local time wherever people look."""

from __future__ import annotations

import re
import time
from datetime import date, datetime

Hours = tuple[float, float]  # from and until, counted from the start of a day

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
YEAR = 365 * DAY

MONTHS = (
    "january february march april may june july august september october november december"
).split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
DAY_PARTS: dict[str, Hours] = {
    "morning": (5, 12),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (18, 24 + 5),
}

# Beyond these, turning a moment back into local time fails on some systems.
_EARLIEST = DAY
_LATEST = 2e11

_LEADING_WEEKDAY = r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_NUMBER_OR_NAME = r"\d+|[^\W\d]{3,}"  # the "th" of "4th" is too short to be a name
_MAX_DATE_LENGTH = 50


def iso(moment: float, timespec: str = "seconds") -> str:
    """ISO 8601 in local time, with the offset."""
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec=timespec)


def day(moment: float | None = None) -> str:
    """The local date, today's by default."""
    return time.strftime("%Y-%m-%d", time.localtime(moment))


def minute(moment: float) -> str:
    """The local date and time, for people."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def parse(text: object) -> float:
    """An ISO date or time, local unless it says otherwise; 0 if it is none."""
    try:
        moment = datetime.fromisoformat(str(text)).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
    return moment if _EARLIEST < moment < _LATEST else 0.0


def age(moment: float) -> str:
    """How long ago, roughly. Months and years start at two, as "1 month" would hide too much."""
    seconds = time.time() - moment
    if seconds >= 2 * YEAR:
        return _ago(seconds // YEAR, "year")
    if seconds >= 2 * MONTH:
        return _ago(seconds // MONTH, "month")
    if seconds >= DAY:
        return _ago(seconds // DAY, "day")
    if seconds >= HOUR:
        return _ago(seconds // HOUR, "hour")
    if seconds >= MINUTE:
        return _ago(seconds // MINUTE, "minute")
    return "just now"


def _ago(count: float, unit: str) -> str:
    if count == 1:
        return f"1 {unit} ago"
    return f"{int(count)} {unit}s ago"


def month_number(word: str) -> int:
    """1 for `Jan` or `January`; 0 for a word that is no month."""
    word = word.lower()
    if len(word) < 3:
        return 0
    for number, name in enumerate(MONTHS, 1):
        if name.startswith(word):
            return number
    return 0


def weekday_number(word: str) -> int | None:
    """0 for `mon` or `monday`; None for a word that is no weekday."""
    if len(word) < 3:
        return None
    for number, name in enumerate(WEEKDAYS):
        if name.startswith(word):
            return number
    return None


def spelled_day(text: str) -> str | None:
    """The ISO form of a full date however it is spelled; None if it is none, or is ambiguous."""
    if parse(text):
        return datetime.fromisoformat(text).date().isoformat()
    text = re.sub(_LEADING_WEEKDAY, "", text[:_MAX_DATE_LENGTH])
    try:
        found = _read_date(text)
    except (ValueError, OverflowError):
        return None
    if found is None or found.year <= 1970:
        return None
    return found.isoformat()


def _read_date(text: str) -> date | None:
    """Tell which of the first three parts of `text` is the year, the month and the day."""
    parts = re.findall(_NUMBER_OR_NAME, text)
    if len(parts) < 3:
        return None
    first, second, third = parts[:3]
    if len(first) == 4 and first.isdecimal():  # 2026/3/2
        return _date(year=first, month=second, day=third)
    if not first.isdecimal():  # March 2, 2026
        return _date(month=first, day=second, year=third)
    dotted = text.lstrip("., ").startswith(f"{first}.")  # 2.3.2026, but not 2/3/2026 9.30
    if dotted or not second.isdecimal():  # 2 March 2026
        return _date(day=first, month=second, year=third)
    if int(first) > 12 or int(first) == int(second):  # 13/3/2026
        return _date(day=first, month=second, year=third)
    if int(second) > 12:  # 3/13/2026
        return _date(month=first, day=second, year=third)
    return None  # 2/3/2026 is another day on each side of the Atlantic


def _date(*, year: str, month: str, day: str) -> date:
    return date(int(year), month_number(month) or int(month), int(day))
