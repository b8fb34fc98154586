"""Short ids."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.text import ids

AN_ID = r"[a-z][a-z0-9]{7}"


def test_fresh_ids_differ():
    assert re.fullmatch(AN_ID, ids.fresh())
    assert ids.fresh() != ids.fresh()


@given(st.text())
def test_an_id_starts_with_a_letter_and_has_none_that_looks_like_a_digit(text):
    assert re.fullmatch(AN_ID, ids.derive(text))
    assert not set(ids.derive(text)) & set("ilo")


def test_a_derived_id_is_the_same_in_every_version():
    assert ids.derive("shop", 1) == "jk28gj3n"


def test_it_matters_where_the_parts_divide():
    assert ids.derive("ab", "c") != ids.derive("a", "bc")


@pytest.mark.parametrize(
    ("session", "short"),
    [
        ("893ff0e5-e7bf-4b72-9030-6e3769132946", "893ff0e5"),
        ("01a2ac62-0b77-79b3-bf8d-8c47c1eaf1ad", "01a2ac62-0b77-79b3"),
        ("not-a-uuid-at-all", "not-a-uuid-at-all"),
    ],
)
def test_a_session_id_is_cut_to_what_tells_it_apart(session, short):
    assert ids.short(session) == short
