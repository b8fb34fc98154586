"""The calendar as tests see it. A `World` lives in UTC, and no test sees its date change."""

import time
from datetime import UTC, datetime

DAY = 86400
_LONGEST_TEST = 60  # seconds, of those that care what day it is


def today():
    return datetime.now(UTC).date().isoformat()


def stay_clear_of_midnight(hours_east=0):
    """Wait for the new day, if it would otherwise begin in the middle of a test."""
    left = DAY - (time.time() + hours_east * 3600) % DAY
    if left < _LONGEST_TEST:
        time.sleep(left + 1)
