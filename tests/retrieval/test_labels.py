"""How far a hit, a message or a session can be trusted."""

import time

from recall_md import Recall
from recall_md.model.entry import Status, Tier
from recall_md.model.hit import Hit
from tests.support.scene import day

OLD, NEW = "The database port is 5432", "The database port is 6543"


def labelled(scene, id):
    return scene.shelf.labels.hit(Hit.of_entry(scene.get(id)))


def put_correction(scene):
    scene.file("old111", OLD)
    scene.file("new222", NEW, supersedes=["old111"], created=day(-5))


def test_a_hit_says_if_it_is_unreviewed_stale_or_expired(scene):
    scene.log("- [fact] Use tabs ^note11")
    scene.file("stale1", "Builds are slow", last_verified=day(-400))
    scene.file("expired", "Staging is frozen", expires=day(-1))
    hits = [labelled(scene, id) for id in ("note11", "stale1", "expired")]
    assert [hit.unreviewed for hit in hits] == [True, False, False]
    assert [hit.stale for hit in hits] == [False, True, False]
    assert [hit.expired for hit in hits] == [False, False, True]


def test_a_superseded_entry_points_to_the_end_of_its_chain(scene):
    put_correction(scene)
    scene.file("new333", "The database port is 7654", supersedes=["new222"])
    hit = labelled(scene, "old111")
    assert (hit.status, hit.corrected_by) == (Status.SUPERSEDED, "new333")


def test_a_successor_that_is_not_here_is_still_named(scene):
    scene.file("old111", OLD, status="superseded", superseded_by=["absent"])
    assert labelled(scene, "old111").corrected_by == "absent"


def test_a_message_is_outdated_only_by_a_later_correction(scene):
    put_correction(scene)
    labels = scene.shelf.labels
    said = Hit("m1", Tier.HISTORY, OLD, "", 1, time.time(), "user")
    assert labels.hit(said).status is Status.ACTIVE
    earlier = labels.hit(said._replace(time=1e9))
    assert (earlier.status, earlier.corrected_by) == (Status.OUTDATED, "new222")


def test_a_digest_is_outdated_even_if_written_after_the_correction(scene):
    put_correction(scene)
    scene.log(f"- 10:00 [digest] Goal: note that {OLD} ^digest")
    assert labelled(scene, "digest").status is Status.OUTDATED


def test_a_session_and_its_messages_name_what_has_overtaken_them(scene):
    put_correction(scene)
    scene.talk(OLD, "Noted.", days_ago=9)
    assert [said.corrected_by for said in scene.person.history()] == ["new222", ""]
    assert [session.corrected_by for session in scene.person.sessions()] == [("new222",)]


def test_a_message_is_labelled_by_the_corrections_of_its_own_project(scene):
    scene.talk("The port is 5432", "Ok.", "The host is alpha")
    own = scene.person.correct("The port is 6543", was="5432").id
    blog = scene.world.at("blog")
    blog.git("init", "-q")
    other = Recall(blog.root)
    other.correct("The host is beta", was="alpha")
    said = other.history(roles="user", everywhere=True)
    assert [message.corrected_by for message in said] == [own, ""]
    assert other.sessions(everywhere=True)[0].corrected_by == (own,)
