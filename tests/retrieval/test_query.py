"""A question as terms."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.retrieval import query
from recall_md.text import words


def required(question):
    return [term.word for term in query.parse(question) if not term.bonus]


def bonuses(question):
    return [term.word for term in query.parse(question) if term.bonus]


def found_in(text, question):
    """The terms of `question` that FTS5 finds in `text`."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE fts USING fts5(text, tokenize='{words.TOKENIZER}')")
        db.execute("INSERT INTO fts VALUES (?)", [words.prepare(text)])
        found = []
        for term in query.parse(question):
            if db.execute("SELECT 1 FROM fts WHERE fts MATCH ?", [term.match]).fetchone():
                found.append(term.word)
        return found


def test_stop_words_count_only_when_there_is_nothing_else():
    assert required("Where is Dana's laptop?") == ["dana", "laptop"]
    assert required("The Who") == ["the", "who"]


@pytest.mark.parametrize("question", ["", "  ", "?!*"])
def test_a_question_without_words_has_no_terms(question):
    assert query.parse(question) == []


def test_a_long_question_is_cut():
    question = " ".join(f"word{number}" for number in range(500))
    assert len(required(question)) == query.MAX_TERMS


@pytest.mark.parametrize("question", ["max_retry", "maxRetry", "max-retry"])
@pytest.mark.parametrize("text", ["max_retry", "maxRetry", "maxretry", "max retry"])
def test_an_identifier_is_found_however_its_parts_are_joined(question, text):
    assert question.lower() in found_in(text, question)


def test_the_parts_of_an_identifier_are_a_bonus_if_they_say_something():
    assert bonuses("is_pool_2") == ["pool"]


def test_a_part_that_is_also_a_word_of_the_question_is_required():
    assert "pool" in required("pool_size pool")
    assert "pool" in required("pool pool_size")


def test_words_that_stand_close_are_a_bonus_together():
    assert bonuses("size of the pool") == ["size of the pool"]
    assert bonuses("size of all the pools") == []


def test_two_words_are_found_written_as_one():
    assert found_in("timezone", "time zone") == ["time zone"]


def test_another_form_of_a_word_counts_for_less():
    [term] = query.parse("db")
    assert 0 < term.phrases['"database"'] < term.phrases['"db"']


def test_kindred_words_are_a_weaker_bonus():
    [term] = query.parse("delete")
    guess = query.kindred(term)
    assert '"remove"' in guess.phrases
    assert guess.bonus
    assert guess.weight < term.weight


@pytest.mark.parametrize("question", ["数据库", "数据", "数", "库"])
def test_any_part_of_an_unspaced_run_is_found(question):
    assert question in found_in("使用数据库", question)


@given(
    st.text() | st.lists(st.sampled_from([*'"*^:(){}+- a', "NEAR", " OR ", " NOT "])).map("".join)
)
def test_nothing_typed_is_syntax_to_fts5(question):
    assert found_in("", question) == []
