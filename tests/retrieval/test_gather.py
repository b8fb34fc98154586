"""From a stream of hits to an answer."""

from itertools import count

import pytest

from recall_md.model.entry import Tier
from recall_md.model.hit import Hit
from recall_md.retrieval.coverage import Found
from recall_md.retrieval.gather import gather
from tests.support.scene import ids

OLD, NEW = "The database port is 5432", "The database port is 6543"


def said(id, text, score=1.0, time=1e9):
    return Hit(id, Tier.HISTORY, text, "s1.md", 1, time, "user", score, session="s1")


def kept(scene, id, score=1.0):
    return Hit.of_entry(scene.get(id), score)


def gathered(scene, hits, limit=0, by_claim=True, **limits):
    coverage = scene.coverage(**limits)
    stream = (Found(hit, coverage.shelves[0]) for hit in hits)
    return gather(stream, coverage, limit, by_claim=by_claim)


@pytest.fixture
def corrected(scene):
    scene.file("old111", OLD)
    scene.file("new222", NEW, supersedes=["old111"])
    return scene


def test_the_best_comes_first_and_of_equals_the_newest(scene):
    hits = [said("weak", "One", 0.5), said("old", "Two"), said("new", "Three", time=2e9)]
    assert ids(gathered(scene, hits)) == ["new", "old", "weak"]


def test_more_is_true_only_if_the_limit_cut_something(scene):
    hits = [said("a", "One"), said("b", "Two")]
    assert [gathered(scene, hits, limit).more for limit in (0, 1, 2)] == [False, True, False]


@pytest.mark.parametrize("text", ["Message {}", "Always the same"])
def test_a_limit_stops_the_reading_of_a_long_stream(scene, text):
    read = count()
    stream = (said(f"m{next(read)}", text.format(number)) for number in range(2000))
    assert len(gathered(scene, stream, limit=1)) == 1
    assert next(read) < 2000


def test_copies_of_a_text_are_one_hit_the_most_curated_with_the_best_score(scene):
    scene.file("entry1", OLD)
    scene.log(f"- [fact] {OLD} ^note11")
    hits = [said("m1", f"{OLD}.", 9), kept(scene, "note11", 5), kept(scene, "entry1", 1)]
    [hit] = gathered(scene, hits)
    assert (hit.id, hit.score, hit.copies) == ("entry1", 9, 3)
    assert len(gathered(scene, hits, by_claim=False)) == 3


def test_a_current_note_stands_for_a_retired_entry_with_its_text(scene):
    scene.file("entry1", OLD, status="archived")
    scene.log(f"- [fact] {OLD} ^note11")
    assert ids(gathered(scene, [kept(scene, "entry1"), kept(scene, "note11")])) == ["note11"]


def test_the_digests_of_one_session_are_one_hit(scene):
    scene.log(
        "- [checkpoint] Half way ^first1\n  - session: s1",
        "- [digest] All done ^second\n  - session: s1",
        "- [digest] All done ^other1\n  - session: s2",
    )
    hits = [kept(scene, id) for id in ("first1", "second", "other1")]
    assert ids(gathered(scene, hits)) == ["first1", "other1"]


def test_a_correction_is_lifted_above_what_it_corrects(corrected):
    hits = [kept(corrected, "old111", 9), said("m1", "Lunch", 5), kept(corrected, "new222", 1)]
    assert ids(gathered(corrected, hits)) == ["new222", "old111", "m1"]


def test_a_missing_correction_is_added_once(corrected):
    hits = [kept(corrected, "old111"), said("m1", f"Mind you: {OLD}")]
    assert ids(gathered(corrected, hits)) == ["new222", "old111", "m1"]


@pytest.mark.parametrize("options", [{"by_claim": False}, {"tiers": {Tier.HISTORY}}])
def test_no_correction_is_added_where_it_was_not_asked_for(corrected, options):
    [hit] = gathered(corrected, [said("m1", OLD)], **options)
    assert (hit.id, hit.corrected_by) == ("m1", "new222")


def test_an_outdated_message_sinks_below_a_slightly_weaker_one(corrected):
    hits = [said("outdated", OLD), said("sound", "Mind the port", 0.9)]
    assert ids(gathered(corrected, hits, tiers={Tier.HISTORY})) == ["sound", "outdated"]
