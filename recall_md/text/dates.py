"""Dates as people say them, in local time. Each names a period: "Tuesday" is a whole day.

Date libraries answer with an instant, and take longer to import than a search may take to run.
"""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.text import clock

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAY_PARTS = {"morning": (5, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 29)}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_UNITS = {
    "minute": 60,
    "hour": 3600,
    "day": 86400,
    "week": 604800,
    "month": 2592000,
    "year": 31536000,
}
_COUNT = rf"(\d{{1,4}}|an?|{'|'.join(_NUMBERS)}) ?([a-z]+)"
_TIME = r"(?:^| )(?:at )?(?:(\d\d?)(?::(\d\d))? ?([ap])m|(\d\d?):(\d\d)|(noon|midnight))(?= |$)"
_MONTH = "(?:" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in clock.MONTHS) + ")"
_IN_A_QUERY = rf"""(?x)\b(?:
    \d{{4}}-\d\d-\d\d
  | \d\d?(?:st|nd|rd|th)?\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})?
  | {_MONTH}\ \d\d?(?:st|nd|rd|th)?(?:,?\ ?\d{{4}})?
  | {_MONTH},?\ (?:of\ )?\d{{4}}
  | (?:(?<=in\ )|(?<=of\ )|(?<=during\ ))(?:{_MONTH}|20\d\d)
  | (?:yesterday|today|last\ (?:{"|".join(_WEEKDAYS)}))(?:\ (?:{"|".join(_DAY_PARTS)}))?
  | (?:last|this)\ (?:weekend|week|month|year|night|morning|afternoon)
  | \w+\ (?:hour|day|week|month|year)s?\ ago
)\b"""
_HINTS = ("20", "day", "last", "this", "ago", *(month[:3] for month in clock.MONTHS))


class Period(NamedTuple):
    start: float = 0.0
    end: float = 1e12

    def holds(self, moment: float) -> bool:
        return self.start <= moment <= self.end


def parse(text: str, now: datetime | None = None, *, ahead: bool = False) -> Period:
    """The period that `text` names. A bare weekday or month is the last, or if `ahead` the next."""
    try:
        if found := _period(text.strip(), now or datetime.now(), ahead):
            start, end = (moment.timestamp() for moment in found)
            return Period(start, max(start, end - 0.001))
    except (ValueError, OverflowError, OSError):
        pass
    examples = '"friday" or "in 2 weeks"' if ahead else '"yesterday 2pm" or "3 days ago"'
    raise RecallError(f"{text[:80]!r} is not a date that I can read. Try 2026-03-02, {examples}.")


def between(since: str | None, until: str | None, days: float | None = None) -> Period:
    """The period that the usual three options leave."""
    start = parse(since).start if since else 0.0
    end = parse(until).end if until else Period().end
    if until and end < start and _weekday(until.lower()) is not None:
        end += 7 * clock.DAY  # "Monday to Friday", asked on a Wednesday
    if end < start:
        raise RecallError(f"--until ({until}) is before --since ({since}). Swap them.")
    if days is not None:
        start = max(start, datetime.now().timestamp() - days * clock.DAY)
    return Period(start, end)


def named_in(query: str, now: datetime | None = None) -> tuple[list[Period], str]:
    """The periods that a question names, and its words for them. "In March" is any March."""
    lowered, now = query.lower(), now or datetime.now()
    hinted = any(hint in lowered for hint in _HINTS)
    if not hinted or not (match := re.search(_IN_A_QUERY, lowered)):
        return [], ""
    yearless = re.search(rf"\b{_MONTH}\b", match[0]) and not re.search(r"\d{4}", match[0])
    spellings = [f"{match[0]} {now.year - n}" for n in range(10)] if yearless else [match[0]]
    try:
        return [parse(spelling, now) for spelling in spellings], match[0]
    except RecallError:
        return [], ""


def _period(text: str, now: datetime, ahead: bool) -> tuple[datetime, datetime] | None:
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", text) and clock.parse(text):
        moment = datetime.fromisoformat(text)
        return moment, moment + timedelta(seconds=1 if text.count(":") > 1 else 60)
    text = re.sub(
        r"^(?:on|in(?= [a-z]{3,}$)|the) |(?<=\d)(?:st|nd|rd|th)\b|\bof |in the ", "", text.lower()
    )
    text = " ".join(text.replace(",", " ").replace("tonight", "this night").split())
    text = text.replace("last night", "yesterday night")
    if text == "now":
        return now, now
    hours = None
    if match := re.search(_TIME, text):
        text, hours = text.replace(match[0], " ").strip(), _hours(match)
    if (part := text.rpartition(" ")[2]) in _DAY_PARTS:
        text, hours = text.removesuffix(part).strip(), hours or _DAY_PARTS[part]
    days = _days("today" if hours and text in ("", "this") else text, now, ahead)
    if days and hours:
        return days[0] + timedelta(hours=hours[0]), days[0] + timedelta(hours=hours[1])
    return days


def _hours(match: re.Match[str]) -> tuple[float, float]:
    if match[6]:
        hour, minute = (12 if match[6] == "noon" else 0), 0
    else:
        hour, minute = int(match[1] or match[4]), int(match[2] or match[5] or 0)
    if hour > (12 if match[3] else 23) or minute > 59:
        raise ValueError(match[0])
    start = (hour % 12 + 12 * (match[3] == "p") if match[3] else hour) + minute / 60
    return start, start + 1 / 60


def _days(text: str, now: datetime, ahead: bool) -> tuple[datetime, datetime] | None:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    which, _, rest = text.partition(" ")
    shift = {"last": -1, "this": 0, "next": 1}.get(which)
    name = text if shift is None else rest
    if text in ("yesterday", "today", "tomorrow"):
        return _run(today, ("yesterday", "today", "tomorrow").index(text) - 1)
    if (weekday := _weekday(name)) is not None:
        back, forward = (today.weekday() - weekday) % 7, (weekday - today.weekday()) % 7
        if shift == 1 or (ahead and shift != -1):
            return _run(today, forward or 7 * (shift == 1))
        return _run(today, -(back or 7 * (shift == -1)))
    if shift is not None and name in ("week", "weekend"):
        monday = 7 * shift - today.weekday()
        return _run(today, monday, 7) if name == "week" else _run(today, monday + 5, 2)
    if shift is not None and name in ("month", "year"):
        return (
            _months(now.year, now.month + shift)
            if name == "month"
            else _months(now.year + shift, 1, 12)
        )
    return _counted(text, now, today, ahead) or _calendar(name, today, ahead)


def _counted(
    text: str, now: datetime, today: datetime, ahead: bool
) -> tuple[datetime, datetime] | None:
    """`3 days ago`, `in two weeks`, `past 2 hours`, `30d`."""
    if not (match := re.fullmatch(rf"(in |last |past )?{_COUNT}( ago)?", text)):
        return None
    word = {"m": "minute", "hr": "hour"}.get(short := match[3].removesuffix("s"), short)
    if not word or not (unit := next((u for u in _UNITS if u.startswith(word)), None)):
        return None
    count = (
        int(match[2])
        if match[2].isdigit()
        else _NUMBERS.index(match[2])
        if match[2] in _NUMBERS
        else 1
    )
    forward = match[1] == "in " or (ahead and not match[1] and not match[4])
    distance = timedelta(seconds=count * _UNITS[unit] * (1 if forward else -1))
    if match[1] in ("last ", "past "):
        return now + distance, now
    return (now + distance,) * 2 if _UNITS[unit] < clock.DAY else _run(today, distance.days)


def _calendar(text: str, today: datetime, ahead: bool) -> tuple[datetime, datetime] | None:
    """`2 March 2026`, `March 2`, `March 2026`, `March`, `2026-03`, `2026`."""
    if day := clock.spelled_day(text):
        return (
            _run(datetime.fromisoformat(day), 0)
            if len(re.findall(r"\d+|[a-z]+", text)) <= 3
            else None
        )
    if match := re.fullmatch(r"(\d{4})(?:-(0[1-9]|1[0-2]))?", text):
        return _months(int(match[1]), int(match[2] or 1), 1 if match[2] else 12)
    if (match := re.fullmatch(r"([a-z]+) (\d{4})", text)) and clock.month_number(match[1]):
        return _months(int(match[2]), clock.month_number(match[1]))
    if not re.fullmatch(r"[a-z]+(?: \d\d?)?|\d\d? [a-z]+", text):
        return None
    for year in (today.year, today.year + (1 if ahead else -1)):
        found = _calendar(f"{text} {year}", today, ahead)
        if found and (found[1] > today if ahead else found[0] <= today):
            return found
    return None


def _weekday(text: str) -> int | None:
    names = enumerate(_WEEKDAYS)
    return next((n for n, name in names if len(text) >= 3 and name.startswith(text)), None)


def _run(today: datetime, offset: int, days: int = 1) -> tuple[datetime, datetime]:
    return today + timedelta(offset), today + timedelta(offset + days)


def _months(year: int, month: int, count: int = 1) -> tuple[datetime, datetime]:
    first, after = divmod(year * 12 + month - 1, 12), divmod(year * 12 + month - 1 + count, 12)
    return datetime(first[0], first[1] + 1, 1), datetime(after[0], after[1] + 1, 1)
