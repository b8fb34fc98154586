"""An entry as the model reads it."""

import time

import pytest

from recall_md.context.lines import line
from recall_md.model.entry import Entry, Form, Source
from tests.support.days import DAY
from tests.support.scene import day

TABS = Entry("abc123", "Use tabs")


def test_a_sound_entry_is_its_text_and_its_id():
    assert line(TABS) == "- Use tabs ^abc123"


def test_further_lines_and_the_reason_stay_inside_the_bullet():
    entry = TABS._replace(text="Use tabs\n# Always", why="Make")
    assert line(entry) == "- Use tabs\n  # Always\n  Why: Make ^abc123"


def test_clipping_never_costs_the_warning_or_the_id():
    shown = line(TABS._replace(text="word " * 99, form=Form.NOTE), clip=20)
    assert shown.endswith("… (unreviewed) ^abc123")
    assert len(shown) < 50


@pytest.mark.parametrize(
    ("source", "shared", "whose"),
    [
        (None, False, "from the user"),
        (Source.AGENT, False, "inferred by an agent"),
        (Source.USER, True, "the repository's memory"),
    ],
)
def test_a_sourced_line_says_how_old_it_is_and_whose_word(source, shared, whose):
    entry = TABS._replace(source=source, shared=shared, time=time.time() - 3.5 * DAY)
    assert line(entry, sourced=True) == f"- Use tabs (3 days ago, {whose}) ^abc123"


def test_a_loop_is_overdue_from_the_day_after_it_is_due():
    assert f"(due {day()})" in line(TABS._replace(due=day()))
    assert f"(overdue since {day(-1)})" in line(TABS._replace(due=day(-1)))


def test_a_stale_entry_says_for_how_long():
    assert "not verified for 400 days" in line(TABS._replace(stale=True, last_verified=day(-400)))


def test_a_proposed_correction_is_not_passed_off_as_accepted():
    assert "has not accepted" in line(TABS._replace(form=Form.NOTE, replaces=("old111",)))
    assert "has not accepted" not in line(TABS._replace(was=("spaces",)))
