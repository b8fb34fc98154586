"""Working memory in pages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.context.lines import MAX_UNITS
from recall_md.context.pages import PAGES, paginate
from recall_md.model.entry import Entry, Form, Scope, Tier
from recall_md.text import prose
from tests.support.scene import day, ids

PLENTY = 10**6


def pin(id, text="Use tabs", **attributes):
    return Entry(id, text, pinned=True, **attributes)


def order_in(page):
    return [line.rpartition("^")[2] for line in page.split("\n") if line.startswith("- ")]


def test_nothing_makes_no_page():
    assert paginate([], PLENTY).texts == []


def test_entries_are_grouped_by_whose_they_are_with_loops_last():
    entries = [
        Entry("later", "Ring Dana", ticked=False),
        Entry("sooner", "Ring Kim", ticked=False, due=day(1)),
        pin("shared", shared=True),
        pin("private"),
        pin("page", tier=Tier.WORKING),
        pin("user", scope=Scope.USER),
    ]
    [page] = paginate(entries, PLENTY).texts
    assert order_in(page) == ["user", "page", "private", "shared", "sooner", "later"]
    assert page.count("\n## ") == 4
    assert "not necessarily this user's words)\n- Use tabs ^shared" in page


def test_a_bullet_stays_under_its_heading():
    [page] = paginate([pin("a", "Deploy on Friday", context="Never do these")], PLENTY).texts
    assert "Never do these\n- Deploy on Friday" in page


def test_an_unreviewed_loop_says_whose_word_it_is():
    [page] = paginate([Entry("a", "Ring Dana", ticked=False, form=Form.NOTE)], PLENTY).texts
    assert "from the user, unreviewed" in page


def test_what_is_over_the_budget_is_counted_and_a_shorter_entry_takes_its_room():
    pages = paginate([pin("first"), pin("long", "One two three"), pin("short")], words=4)
    assert (ids(pages.shown), ids(pages.left_out)) == (["first", "short"], ["long"])
    assert "(1 entry left out" in pages.texts[-1]


def test_with_no_room_at_all_the_model_is_still_told_of_the_loss():
    [page] = paginate([pin("a"), pin("b")], words=0).texts
    assert "(2 entries left out" in page


def test_each_page_has_its_number_and_heading_and_the_last_entries_are_dropped():
    entries = [pin(f"e{number}", "word " * 900, shared=True) for number in range(8)]
    pages = paginate(entries, PLENTY)
    assert (pages.shown, pages.left_out) == (entries[:6], entries[6:])
    for number, page in enumerate(pages.texts, 1):
        assert f"part {number} of 3\n\n## The repository's memory" in page


@pytest.mark.parametrize("unit", ["heron ", "🦆"])
def test_an_entry_longer_than_a_page_goes_on_in_the_next_and_loses_nothing(unit):
    times = 12_000 // prose.units(unit)
    first, second = paginate([pin("long", unit * times)], PLENTY).texts
    assert first.endswith("(continued in the next part) ^long")
    assert (first + second).count(unit) == times


@given(st.lists(st.tuples(st.integers(1, 7000), st.integers(0, 99), st.booleans()), max_size=12))
def test_no_page_is_too_long_for_a_hook_and_every_entry_is_accounted_for(shapes):
    entries = []
    for number, (length, heading, shared) in enumerate(shapes):
        entries.append(pin(f"e{number}", "🦆" * length, context="🦆" * heading, shared=shared))
    pages = paginate(entries, PLENTY)
    assert len(pages.texts) <= PAGES
    assert all(prose.units(page) <= MAX_UNITS for page in pages.texts)
    assert sorted(ids(pages.shown + pages.left_out)) == sorted(ids(entries))
