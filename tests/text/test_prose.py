"""Text that people read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.text import prose


@pytest.mark.parametrize(
    ("text", "clipped"),
    [("one\n  two", "one two"), ("one two three", "one two…"), ("a unbreakable", "a unbreak…")],
)
def test_a_clip_ends_between_words_unless_that_loses_too_much(text, clipped):
    assert prose.clip(text, 10) == clipped


@given(st.text(), st.integers(1, 30))
def test_a_clip_is_one_line_within_its_length(text, length):
    clipped = prose.clip(text, length)
    assert len(clipped) <= length
    assert "\n" not in clipped


def test_the_first_line_and_empty_ones_are_not_indented():
    assert prose.indent("a\n\nb") == "a\n\n  b"


def test_a_noun_agrees_with_its_number():
    assert prose.count(0, "note") == "0 notes"
    assert prose.count(1, "entry", "entries") == "1 entry"
    assert prose.count(1200, "entry", "entries") == "1,200 entries"


def test_an_emoji_is_two_units_to_the_host():
    assert prose.units("é😀") == 3
