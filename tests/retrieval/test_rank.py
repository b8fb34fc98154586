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


def turn(session, number):
    return (session << rank.FILE_SHIFT) + number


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


def test_the_turn_after_a_match_gains_more_than_the_one_before():
    scores = rank.in_dialogue({10: 1.0}, {}, unmatched=True)
    assert sorted(scores, key=scores.get, reverse=True) == [10, 11, 9]


def test_a_neighbour_is_no_hit_of_its_own_unless_asked():
    assert list(rank.in_dialogue({10: 1.0}, {}, unmatched=False)) == [10]


def test_a_turn_gains_from_its_session_but_the_best_score_stays():
    own = {turn(1, 5): 3.0, turn(2, 5): 3.0}
    scores = rank.in_dialogue(own, {1: 1.0, 2: 4.0}, unmatched=False)
    assert scores[turn(1, 5)] < scores[turn(2, 5)] == pytest.approx(3.0)


def test_no_matches_score_nothing():
    assert rank.scores([], []) == {}
    assert rank.in_dialogue({}, {}, unmatched=True) == {}
    assert rank.session_scores([], {}) == {}


def test_a_session_that_keeps_to_a_topic_beats_one_that_mentions_it():
    herons = match("heron", turn(1, 1), turn(2, 1), turn(2, 2), turn(2, 3))
    scores = rank.session_scores([herons], lengths={1: 10, 2: 20})
    assert scores[2] > scores[1]


def test_only_sessions_with_a_length_are_scored():
    herons = match("heron", turn(1, 1), turn(2, 1))
    assert list(rank.session_scores([herons], lengths={2: 10})) == [2]


def test_a_named_period_favours_its_own_days_and_less_those_just_after():
    period = Period(100 * clock.DAY, 101 * clock.DAY)

    def factor(day):
        return rank.timeliness([period], day * clock.DAY, day * clock.DAY)

    assert factor(100.5) > factor(102) > factor(110) > 1
    assert factor(99) == factor(120) == 1
