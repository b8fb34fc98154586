"""The entries on the subject of a note."""

from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.related import SameSubject
from recall_md.retrieval.retriever import Retriever
from tests.support.scene import day, ids


def related(scene, text):
    return ids(Retriever(Coverage.claims_in(scene.shelf), SameSubject(text)).hits())


def test_the_closest_comes_first_and_a_word_in_passing_is_not_enough(scene):
    scene.file("closest", "The staging database port is 5432")
    scene.file("close1", "The staging database is small")
    scene.file("passing", "Ships leave the port of Hamburg at dawn")
    assert related(scene, "The staging database port is 6543") == ["closest", "close1"]


def test_three_shared_words_relate_long_texts(scene):
    scene.file("long11", "Heron pond reeds: alder, birch, cedar, elm, fir, hazel, larch")
    text = "Heron pond reeds: carp, dace, eel, perch, pike, roach, tench"
    assert related(scene, text) == ["long11"]
    assert related(scene, text.replace("reeds", "bream")) == []


def test_only_current_claims_are_related(scene):
    scene.file("forgotten", "The database port is 1111", status="forgotten")
    scene.file("expired", "The database port is 2222", expires=day(-1))
    scene.log("- [digest] The database port is 3333", "- [fact] The database port is 4444 ^note11")
    assert related(scene, "The database port is 6543") == ["note11"]


def test_a_text_without_words_has_no_relations(scene):
    scene.file("entry1", "Use tabs")
    assert related(scene, "???") == []
