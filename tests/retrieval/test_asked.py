"""The order of a search."""

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Form, Kind, Status
from recall_md.model.hit import Hit
from recall_md.retrieval import asked, rank
from recall_md.retrieval.retriever import Retriever
from tests.support.scene import day, ids, texts


def search(scene, question, **limits):
    coverage = scene.coverage(**limits)
    return Retriever(coverage, asked.Asked(question, coverage)).hits()


@pytest.mark.parametrize(
    ("question", "cause"), [(" \n", "empty"), ("é" * 2049, "4 KB")], ids=["empty", "long"]
)
def test_an_empty_or_endless_question_is_refused(question, cause):
    with pytest.raises(RecallError, match=cause):
        asked.checked(question)


def test_curated_is_worth_more_than_raw_and_raw_more_than_retired():
    entry = Entry("id", "Use tabs")
    note = entry._replace(form=Form.NOTE)
    order = [entry, note, note._replace(kind=Kind.DIGEST), entry._replace(status=Status.FORGOTTEN)]
    worths = [asked.worth(Hit.of_entry(each)) for each in order]
    assert worths == sorted(set(worths), reverse=True)


def test_of_like_texts_the_entry_comes_first_then_the_note_then_history(scene):
    scene.file("entry1", "The heron wades", created=day(-9))
    scene.log("- [fact] The heron flies")
    scene.talk("The heron sleeps")
    assert [hit.tier for hit in search(scene, "heron")] == ["register", "daily", "history"]


def test_a_text_that_has_the_question_to_the_letter_comes_first(scene):
    scene.file("verbatim", "Call heron.wade now", created=day(-9))
    scene.file("loose1", "Call heron wade now")
    assert ids(search(scene, "heron.wade")) == ["verbatim", "loose1"]


def test_an_entry_is_found_by_its_reason_its_heading_and_its_triggers(scene):
    scene.file("reason", "Use tabs\n\nWhy: heron needs them")
    scene.file("trigger", "Ask first", commands=["heron deploy"])
    scene.page("registers/birds.md", "## Heron", "", "- It wades ^heading")
    assert set(ids(search(scene, "heron"))) == {"reason", "trigger", "heading"}


def test_a_named_day_favours_what_was_noted_then(scene):
    scene.page("daily/2025-03-04.md", "- 12:00 The heron wades ^march1")
    scene.log("- 12:00 The heron flies ^recent")
    assert ids(search(scene, "heron")) == ["recent", "march1"]
    assert ids(search(scene, "heron in March 2025")) == ["march1", "recent"]


def test_a_named_day_without_hits_points_to_history(scene):
    assert 'recall history --around "yesterday"' in search(scene, "heron yesterday").notice


def test_a_question_finds_the_answer_that_has_none_of_its_words(scene):
    scene.talk("Where does the heron nest?", "Behind the mill.")
    assert "Behind the mill." in texts(search(scene, "Where is the heron nest?"))
    assert "Behind the mill." not in texts(search(scene, "heron nest"))


def test_a_search_can_be_held_to_one_session(scene):
    scene.file("entry1", "The heron wades")
    scene.talk("The heron flies", session="s1")
    scene.talk("The heron sleeps", session="s2")
    assert texts(search(scene, "heron", session="s1")) == ["The heron flies"]


def test_a_misspelt_word_is_reported_and_its_mending_shown_in_the_snippet(scene):
    scene.file("entry1", "Much else. " * 50 + "The cormorant dives.")
    hits = search(scene, "cormorrant")
    assert hits.respelt == {"cormorrant": ["cormorant"]}
    assert "cormorant" in hits[0].snippet


def test_a_period_is_searched_though_later_sessions_use_up_the_budget(scene, monkeypatch):
    for days_ago in (40, 3, 30, 2, 1):  # not in the order of their rows
        turns = [f"The heron wades, {days_ago} and {turn}" for turn in range(6)]
        scene.talk(*turns, session=f"s{days_ago}", days_ago=days_ago)
    monkeypatch.setattr(rank, "BUDGET", 1)
    monkeypatch.setattr(rank, "_NEWEST_WITH_ALL", 4)
    monkeypatch.setattr(rank, "_NEWEST_WITH_ONE", 4)
    for limit, sessions in ((2, {"s30"}), (20, {"s30", "s40"})):
        hits = scene.person.search("heron", until="20 days ago", tiers="history", limit=limit)
        assert {hit.session for hit in hits} == sessions
