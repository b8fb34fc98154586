"""Where the retriever looks."""

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Kind, Status, Tier
from recall_md.model.hit import Hit
from recall_md.retrieval.coverage import EVERY_TIER, Coverage, tiers_named
from recall_md.text.dates import Period


def hit(time=1e9, **attributes):
    return Hit.of_entry(Entry("id", "Use tabs", time=time, **attributes))


def test_tiers_may_be_listed_in_any_case_and_with_commas():
    assert tiers_named(["Daily", "register, archive"]) == {"daily", "register", "archive"}
    assert tiers_named([]) == EVERY_TIER


def test_an_unknown_tier_is_refused_with_the_choices():
    with pytest.raises(RecallError, match=r"no tier 'weekly'.*working, register"):
        tiers_named(["daily,weekly"])


def test_a_session_leaves_memory_out():
    assert Coverage([]).has_memory
    assert not Coverage([], session="s1").has_memory
    assert not Coverage([], tiers_named(["history"])).has_memory
    assert not Coverage([], tiers_named(["daily"])).has_history


def test_a_pinned_entry_is_in_the_working_tier_while_it_is_active():
    working = Coverage([], frozenset([Tier.WORKING]))
    assert working.admits(hit(pinned=True))
    assert not working.admits(hit())
    assert not working.admits(hit(pinned=True, status=Status.SUPERSEDED))


def test_a_period_admits_only_its_own_times():
    coverage = Coverage([], period=Period(100, 200))
    assert [coverage.admits(hit(time)) for time in (99, 150, 201)] == [False, True, False]


def test_claims_are_neither_records_nor_history(scene):
    claims = Coverage.claims_in(scene.shelf)
    assert claims.admits(hit())
    assert not claims.admits(hit(kind=Kind.HANDOFF))
    assert not claims.has_history
