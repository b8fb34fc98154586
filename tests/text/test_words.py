"""Text as the indexes see it."""

import pytest

from recall_md.text import words


@pytest.mark.parametrize(
    ("word", "split"),
    [
        ("maxRetryCount", "max Retry Count"),
        ("HTTPServer", "HTTP Server"),
        ("userID", "user ID"),
        ("utf8Decoder", "utf8 Decoder"),
        ("URLs", "URLs"),
        ("Postgres", "Postgres"),
    ],
)
def test_an_identifier_is_split_at_its_humps(word, split):
    assert words.split_humps(word) == split


def test_an_identifier_is_indexed_in_parts_and_whole():
    assert words.tokens("Set maxRetry now") == ["set", "max", "retry", "now", "maxretry"]


def test_plain_prose_is_left_as_it_is():
    assert words.prepare("We deploy on Tuesdays.") == "We deploy on Tuesdays."


def test_languages_that_differ_by_a_symbol_stay_apart():
    assert words.tokens("C, C++ and C#") == ["c", "cplusplus", "and", "csharp"]


def test_an_unspaced_script_is_indexed_in_pairs():
    assert words.tokens("数据库") == ["数据", "据库", "库"]


def test_unicode_has_one_spelling():
    assert words.normal("ﬁle cafe\u0301 Straße it’s") == "file café Strasse it's"


def test_accents_come_off_without_moving_a_character():
    assert words.unaccented("İstanbul Café") == "istanbul cafe"


@pytest.mark.parametrize(
    "forms", ["run runs running", "retry retries retried", "cache caches cached caching"]
)
def test_forms_of_a_word_share_a_root(forms):
    assert len({words.root(form) for form in forms.split()}) == 1


@pytest.mark.parametrize("word", ["red", "bus", "ec2s", "1000"])
def test_short_words_and_those_with_digits_are_their_own_roots(word):
    assert words.root(word) == word


def test_subjects_leave_out_stop_words_and_endings():
    assert words.subjects("The tests are failing") == {"test", "fail"}


@pytest.mark.parametrize(
    "text", ["Use pnpm, never npm", "Don't npm. Use pnpm", "Use pnpm rather than npm"]
)
def test_a_negation_reaches_what_follows_in_its_clause(text):
    assert words.negated(text) == {"npm"}


def test_overlap_is_the_share_of_words_in_common():
    assert words.overlap({"a", "b", "c"}, {"b", "c", "d"}) == 0.5
    assert words.overlap(set(), set()) == 0
