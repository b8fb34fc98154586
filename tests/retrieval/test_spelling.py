"""The second try for a word that is nowhere."""

import pytest

from recall_md.retrieval import query, rank, spelling


def taken(scene, question):
    shelf = scene.shelf
    corpus = rank.Corpus([shelf.catalog.index, shelf.history()])
    return spelling.mend(query.parse(question), corpus)[1]


@pytest.mark.parametrize("slip", ["cormroant", "cormorrant", "cormornt", "cormurant"])
def test_a_word_one_slip_away_is_taken(scene, slip):
    scene.file("entry1", "The cormorant dives")
    assert taken(scene, f"{slip} dives") == {slip: ["cormorant"]}


@pytest.mark.parametrize("word", ["cormorant", "kirmurant", "5433", "div"])
def test_a_known_far_or_short_word_and_a_number_are_left_alone(scene, word):
    scene.file("entry1", "The cormorant dives on port 5432, the cormorent too")
    assert taken(scene, word) == {}


def test_a_short_word_gets_another_letter_only_if_it_is_the_whole_question(scene):
    scene.file("entry1", "The heron dives")
    assert taken(scene, "hiron") == {"hiron": ["heron"]}
    assert taken(scene, "hiron dives") == {}


def test_the_start_of_a_word_is_completed_and_its_middle_only_alone(scene):
    scene.file("entry1", "The kingfisher dives")
    assert taken(scene, "kingf dives") == {"kingf": ["kingfisher"]}
    assert taken(scene, "ngfish") == {"ngfish": ["kingfisher"]}
    assert taken(scene, "ngfish dives") == {}


def test_part_of_a_hash_is_found_in_history(scene):
    scene.talk("It broke in 3fa9c07be41d")
    assert taken(scene, "3fa9c07 broke") == {"3fa9c07": ["3fa9c07be41d"]}


def test_a_slip_made_once_in_history_is_mended_but_a_habit_is_a_word(scene):
    scene.file("entry1", "The cormorant dives")
    scene.talk("A cormroant", session="once")
    assert taken(scene, "cormroant") == {"cormroant": ["cormorant"]}
    scene.talk("That cormroant", "Which cormroant?", session="more")
    assert taken(scene, "cormroant") == {}


def test_a_near_miss_counts_for_less_than_the_word_as_typed(scene):
    scene.file("entry1", "The cormorant dives")
    [term], _ = spelling.mend(query.parse("cormroant"), rank.Corpus([scene.catalog.index]))
    assert 0 < term.phrases['"cormorant"'] < term.phrases['"cormroant"']
