"""Times, which are seconds since 1970 inside the program and local time wherever people look."""

from __future__ import annotations

import re
import time
from datetime import date, datetime

DAY = 86400
MONTHS = (
    "january february march april may june july august september october november december"
).split()


def iso(moment: float) -> str:
    """ISO 8601 in local time, with the offset."""
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds")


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
    return moment if DAY < moment < 2e11 else 0.0


def age(moment: float) -> str:
    """How long ago, roughly."""
    seconds = time.time() - moment
    units = (("year", 365 * DAY, 2), ("month", 30 * DAY, 2), ("day", DAY, 1), ("hour", 3600, 1))
    for unit, length, least in (*units, ("minute", 60, 1)):
        if (count := int(seconds // length)) >= least:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"


def month_number(word: str) -> int:
    """1 for `Jan` or `January`; 0 for a word that is no month."""
    word = word.lower()
    names = enumerate(MONTHS, 1)
    return next((n for n, name in names if len(word) >= 3 and name.startswith(word)), 0)


def spelled_day(text: str) -> str | None:
    """The ISO form of a full date however it is spelled; None if it is none, or is ambiguous."""
    if parse(text):
        return datetime.fromisoformat(text).date().isoformat()
    text = re.sub(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", text[:50])
    parts = re.findall(r"\d+|[^\W\d]{3,}", text)[:3]
    if len(parts) < 3:
        return None
    first, second, third = parts
    dotted = text.lstrip("., ").startswith(f"{first}.")  # 1.2.2026, but not 1/2/2026 9.30
    if len(first) == 4 and first.isdecimal():
        year, month, number = first, second, third
    elif not first.isdecimal():
        month, number, year = first, second, third
    elif not second.isdecimal() or dotted or int(first) > 12 or int(first) == int(second):
        number, month, year = first, second, third
    elif int(second) > 12:
        month, number, year = first, second, third
    else:
        return None  # 01/02/2026
    try:
        found = date(int(year), month_number(month) or int(month), int(number))
    except (ValueError, OverflowError):
        return None
    return found.isoformat() if found.year > 1970 else None
