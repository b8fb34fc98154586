"""Search by matching lines."""

from pathlib import Path

import pytest

from recall_md.errors import RecallError
from recall_md.model.entry import Status, Tier
from recall_md.retrieval import exact
from tests.support.scene import day, ids, texts


def search(scene, text, **options):
    return exact.search(text, scene.coverage(), 0, **options)


def line_of(hit):
    return Path(hit.path).read_text(encoding="utf-8").split("\n")[hit.line - 1]


def test_text_is_taken_to_the_letter_unless_asked_otherwise(scene):
    scene.page("registers/a.md", "- Call a.b ^dotted", "- Call axb ^other1", "- Call A.B ^upper1")
    assert ids(search(scene, "a.b")) == ["dotted"]
    assert ids(search(scene, "a.b", ignore_case=True)) == ["dotted", "upper1"]
    assert ids(search(scene, "a.b", regex=True)) == ["dotted", "other1"]


def test_a_broken_pattern_is_refused(scene):
    scene.file("entry1", "Use tabs")
    with pytest.raises(RecallError):
        search(scene, "(tabs", regex=True)


def test_a_text_of_several_lines_has_to_match_as_a_whole(scene):
    scene.file("whole1", "First freeze the branch\nthen tag")
    scene.file("partly", "First freeze the branch\nthen wait")
    assert ids(search(scene, "freeze the branch\nthen tag")) == ["whole1"]


def test_entries_come_before_notes_and_history_and_copies_are_kept_apart(scene):
    scene.file("entry1", "The heron wades", created=day(-9))
    scene.log("- The heron wades")
    scene.talk("The heron wades")
    hits = search(scene, "heron")
    assert [hit.tier for hit in hits] == [Tier.REGISTER, Tier.DAILY, Tier.HISTORY]
    assert all("heron" in line_of(hit) for hit in hits)


def test_an_entry_is_one_hit_however_many_of_its_lines_and_notes_match(scene):
    scene.log("- [fact] The heron wades ^entry1")
    path = scene.file("entry1", "The heron wades\nThe heron flies")
    assert [hit.path for hit in search(scene, "heron")] == [str(path)]


def test_a_match_in_frontmatter_finds_the_entry_and_shows_that_line(scene):
    scene.file("entry1", "Ask first", commands=["heron deploy"])
    [hit] = search(scene, "heron")
    assert (hit.text, hit.snippet) == ("Ask first", line_of(hit))


def test_a_line_that_is_no_entry_is_found_too_but_comes_after_entries(scene):
    scene.page("registers/birds.md", "## heron", "", "- It wades", "- A heron flies")
    assert texts(search(scene, "heron")) == ["heron: A heron flies", "## heron"]


def test_a_note_has_the_standing_of_its_entry_even_in_older_words(scene):
    scene.log("- [fact] The heron wades ^entry1")
    scene.file("entry1", "The egret wades", status="forgotten")
    [hit] = search(scene, "heron")
    assert (hit.status, hit.unreviewed) == (Status.FORGOTTEN, False)


def test_the_latest_message_comes_first_and_a_session_can_be_named(scene):
    scene.talk("heron one", "heron two", session="s1")
    scene.talk("heron three", session="s2")
    hits = exact.search("heron", scene.coverage(session="s1"), 0)
    assert texts(hits) == ["heron two", "heron one"]


def test_the_snippet_of_a_long_message_shows_the_match(scene):
    scene.talk("Much else. " * 600 + "The heron wades.")
    [hit] = search(scene, "her[o]n", regex=True)
    assert "heron" in hit.snippet
