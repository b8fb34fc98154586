"""What a stemmer does not know."""

import pytest

from recall_md.text import english


def test_one_telling_word_makes_a_text_more_than_everyday():
    assert english.is_everyday("please fix the tests")
    assert not english.is_everyday("please fix the webhook")


@pytest.mark.parametrize(
    ("word", "form"), [("wrote", "write"), ("db", "database"), ("repos", "repository")]
)
def test_irregular_and_shortened_words_have_other_forms(word, form):
    assert form in english.other_forms(word)
    assert word not in english.other_forms(word)


@pytest.mark.parametrize("word", ["delete", "deletes", "deleted", "deleting"])
def test_kindred_words_are_found_from_any_ending(word):
    assert english.kindred(word) == ["remove", "drop", "erase", "purge"]


def test_a_word_with_two_meanings_has_the_kin_of_both():
    assert {"edit", "upgrade"} <= set(english.kindred("update"))


def test_an_unknown_word_stands_alone():
    assert english.kindred("heron") == []
    assert english.other_forms("heron") == []
