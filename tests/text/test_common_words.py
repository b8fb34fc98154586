import pytest

from recall_md.text.common_words import is_common, is_filler


@pytest.mark.parametrize("word", ["the", "add", "added", "using", "running", "fixes", "tried"])
def test_filler_is_known_in_any_form(word):
    assert is_filler(word)


@pytest.mark.parametrize("word", ["object", "objects", "parsing", "directories", "friday"])
def test_a_common_word_is_known_in_any_form(word):
    assert is_common(word) and not is_filler(word)


@pytest.mark.parametrize("word", ["refund", "kubernetes", "invoices", "ing", "", "数据"])
def test_the_words_of_a_project_are_neither(word):
    assert not is_common(word) and not is_filler(word)
