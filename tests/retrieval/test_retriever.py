"""The one way from a text to hits."""

from recall_md.api.recall import Recall
from recall_md.model.entry import Tier
from recall_md.retrieval.bar import Bar
from recall_md.retrieval.retriever import Retriever
from tests.support.scene import ids, texts


def hits(scene, text, limit=0, **limits):
    return Retriever(scene.coverage(**limits), Bar(text)).hits(limit)


def test_an_empty_project_has_no_hits_and_no_sessions(scene):
    assert hits(scene, "heron") == []
    assert list(Retriever(scene.coverage(), Bar("heron")).sessions()) == []


def test_memory_and_history_stand_in_one_list_as_far_as_they_are_covered(scene):
    scene.file("entry1", "The heron nests")
    scene.talk("The heron is by the pond", session="s1")
    scene.talk("Lunch is at one", session="s2")
    assert [hit.tier for hit in hits(scene, "heron pond")] == [Tier.HISTORY, Tier.REGISTER]
    assert ids(hits(scene, "heron", tiers={Tier.REGISTER})) == ["entry1"]


def test_every_row_is_read_however_many_batches_it_takes(scene):
    scene.page("registers/birds.md", *(f"- Heron {n}{' wades' * n}" for n in range(130)))
    assert len(set(ids(hits(scene, "heron")))) == 130
    assert texts(hits(scene, "heron", limit=2)) == ["Heron 0", "Heron 1 wades"]


def test_of_many_equal_hits_the_newest_wins_wherever_it_was_indexed(scene):
    lines = [f"- 10:00 Heron {n}" for n in range(100)]
    lines[70] = "- 11:00 Heron 70"
    scene.log(*lines)
    assert texts(hits(scene, "heron", limit=1)) == ["Heron 70"]


def test_a_bar_can_limit_how_deep_the_retriever_looks(scene):
    class Shallow(Bar):
        DEPTH = 2

    scene.page("registers/birds.md", *(f"- Heron {n}" for n in range(5)))
    assert len(Retriever(scene.coverage(), Shallow("heron")).hits()) == 2


def test_sessions_come_in_the_order_of_their_best_hit(scene):
    scene.talk("The heron is by the pond", session="both", days_ago=2)
    scene.talk("The heron has left", session="one")
    scene.talk("Lunch is at one", session="none")
    found = Retriever(scene.coverage(), Bar("heron pond")).sessions()
    assert [each.file.id for each in found] == ["both", "one"]


def test_another_projects_hit_is_marked_and_is_not_labelled_by_our_corrections(scene):
    blog = scene.world.at("blog")
    blog.git("init", "-q")
    Recall(blog.root).import_transcripts(blog.transcript().chat("The port is 5432").path)
    scene.person.correct("The port is 6543", was="The port is 5432")
    [hit] = scene.person.search("5432", everywhere=True, tiers="history")
    assert (hit.project, hit.elsewhere, hit.corrected_by) == ("blog", True, "")
