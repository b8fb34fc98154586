"""Scoring."""

import pytest

from recall_md.index.base import Index
from recall_md.retrieval import query, rank
from recall_md.text import clock
from recall_md.text.dates import Period


class Texts(Index):
    """A real index of a few texts, whose rows count from 1."""

    SCHEMA = "CREATE VIRTUAL TABLE fts USING fts5(text);"


@pytest.fixture
def index_of(tmp_path):
    made = []

    def make(*texts):
        index = Texts(tmp_path.resolve() / f"{len(made)}.sqlite")
        made.append(index)
        for text in texts:
            index.rows("INSERT INTO fts VALUES (?)", text)
        return index

    yield make
    for index in made:
        index.close()


def scored(question, index, *others, budget=rank.BUDGET):
    terms = query.parse(question)
    matches = rank.Corpus([index, *others]).matches(index, terms, budget)
    return rank.scores(matches, terms)


def match(word, *rows):
    [term] = query.parse(word)
    return rank.Match(term, weight=1.0, strengths=dict.fromkeys(rows, 1.0))


def test_a_rare_word_outweighs_a_common_one(index_of):
    scores = scored("heron pond", index_of("heron", "pond", "pond", "pond", "reed"))
    assert scores[1] > scores[2] > 0
    assert 5 not in scores


def test_a_word_that_every_text_has_still_counts(index_of):
    assert scored("heron", index_of("heron", "heron"))[1] > 0.1


def test_rarity_is_judged_over_all_indexes(index_of):
    scores = scored("heron pond", index_of("heron", "pond"), index_of("pond", "pond"))
    assert scores[1] > scores[2]


def test_a_word_over_the_budget_still_adds_to_what_a_rare_one_finds(index_of):
    index = index_of("pond reed heron", "mud reed heron", *["pond"] * 1000)
    scores = scored("heron pond", index, budget=10)
    assert scores[1] > scores[2]
    assert len(scores) < 1000


def test_having_all_terms_is_worth_more_than_their_sum():
    matches = [match("heron", 1, 2), match("pond", 1, 3)]
    scores = rank.scores(matches, query.parse("heron pond"))
    assert scores[1] > scores[2] + scores[3]


def test_a_guess_counts_only_where_its_word_is_missing_and_another_agrees():
    matches = [match("delete", 1), match("branch", 1, 2)]
    [guess] = rank.in_support([match("delete", 1, 2, 3)], matches)
    assert list(guess.strengths) == [2]


def test_a_guess_in_history_is_left_out_where_its_word_is(index_of):
    index = index_of("delete, or remove", "remove", "heron")
    corpus = rank.Corpus([index])
    [term] = query.parse("delete")
    [guess] = corpus.guesses(index, [query.kindred(term)], corpus.matches(index, [term]))
    assert list(guess.strengths) == [2]


def test_no_matches_score_nothing():
    assert rank.scores([], []) == {}


def test_a_named_period_favours_its_own_days_and_less_those_just_after():
    period = Period(100 * clock.DAY, 101 * clock.DAY)

    def factor(day):
        return rank.timeliness([period], day * clock.DAY, day * clock.DAY)

    assert factor(100.5) > factor(102) > factor(110) > 1
    assert factor(99) == factor(120) == 1
