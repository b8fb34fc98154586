"""Text reaches git only by an act that plainly means "share this"."""

from pathlib import Path

import pytest

from recall_md import Actor, Recall
from tests.support.web import serving

SECRET = "Kim is on leave"


@pytest.fixture
def memory(world):
    memory = Recall()
    memory.init()
    return memory


@pytest.fixture
def private(memory):
    return memory.promote(memory.write(SECRET).id, private=True)[0]


def staged(world):
    world.git("add", "-A")
    return world.git("diff", "--cached")


@pytest.mark.parametrize(
    "act",
    [
        lambda memory, id: memory.promote(id, to="projects"),
        lambda memory, id: memory.promote(id, pin=True),
        lambda memory, id: memory.promote(id, memory.write("Use pnpm").id),
        lambda memory, id: memory.edit(id, to="projects"),
        lambda memory, id: memory.pin(id),
        lambda memory, id: memory.correct(f"{SECRET} until May", id),
        lambda memory, id: (memory.archive(id), memory.restore(id)),
        lambda memory, id: Recall(actor=Actor.agent()._replace(cleared=True)).promote(id),
        lambda memory, id: memory.promote(
            Recall(actor=Actor.agent()).correct(f"{SECRET} until May", id).id, pin=True, to="team"
        ),
    ],
    ids=range(9),
)
def test_moving_pinning_and_correcting_keep_an_entry_private(world, memory, private, act):
    act(memory, private.id)
    assert "Kim" not in staged(world)


def test_an_entry_that_leaves_a_private_register_stays_private(world, memory):
    [entry] = memory.promote(memory.write(SECRET).id, to="people")
    [moved] = memory.promote(entry.id, to="team")
    assert (moved.register, moved.shared) == ("team", False)


def test_the_reply_says_how_to_share_and_that_it_has(world, memory, private):
    reply = world.run("promote", memory.write("Use pnpm").id, private.id)
    assert f"recall edit {private.id} --share" in reply
    assert world.run("promote", private.id).startswith(f"Shared {private.id}")
    assert SECRET in staged(world)


def test_a_pinned_note_is_a_private_entry(world, memory):
    [entry] = memory.pin(memory.write(SECRET).id)
    assert (entry.pinned, entry.unreviewed) == (True, False)
    assert SECRET in memory.context().text and "Kim" not in staged(world)


@pytest.mark.parametrize("is_a_correction", [True, False])
def test_a_private_entry_that_has_lost_its_file_comes_back_private(
    world, memory, private, is_a_correction
):
    entry = memory.correct(f"{SECRET} until May", private.id).entry if is_a_correction else private
    Path(entry.path).unlink()
    assert memory.promote(entry.id, pin=True)[0].pinned
    assert "Kim" not in staged(world)


@pytest.mark.parametrize("was", [[], ["950"]])
def test_old_wording_that_was_private_stays_out_of_a_shared_correction(world, memory, was):
    [mine] = memory.promote(memory.write("The day rate is 950", due="2099-09-09").id, private=True)
    [ours] = memory.promote(memory.write("The day rate is 500").id)
    new = memory.correct("The day rate is 600", [mine.id, ours.id], was=[*was, "500"]).entry
    body = Path(new.path).read_text().partition("\nlogged:")[0].replace(new.id, "")
    assert "500" in body and "'950'" not in body and "2099" not in body
    assert new.id in world.refused("write", "The day rate is 950")


def test_sharing_a_correction_does_not_share_what_it_corrected(world, memory):
    new = memory.correct("The client is Initech", was="Zorblatt")
    memory.edit(new.id, private=False)
    assert "Initech" in staged(world) and "Zorblatt" not in staged(world)
    assert new.id in world.refused("write", "The client is Zorblatt")


def test_the_name_of_a_private_register_is_not_suggested(world, memory):
    memory.promote(memory.write("The big client pays late").id, to="zorblatt", private=True)
    memory.promote(memory.write("The big client pays by card", "fact").id)
    assert "zorblatt" not in staged(world)


def test_a_page_that_is_out_of_date_shares_nothing(world, memory):
    id = memory.write(SECRET).id
    with serving(world) as server:
        [shown] = server.data("/review")
        memory.promote(id, private=True)
        reply = server.post("/promote", ids=[id], seen={id: shown["state"]})
        assert reply.status == 409 and "out of date" in reply.json["error"]
        assert "Kim" not in staged(world)
        assert server.post("/promote", ids=[id]).json["data"][0]["shared"]


@pytest.mark.parametrize("how", [["promote", "--private"], ["pin"]])
def test_a_note_that_is_made_private_leaves_a_tracked_log(world, how):
    world.run("init", "--track-daily")
    world.run(*how, world.note(SECRET))
    assert "Kim" not in staged(world)


def test_the_person_is_told_if_git_has_the_note_already(world):
    world.run("init", "--track-daily")
    id = world.note(SECRET)
    world.commit()
    assert "Git already has the note" in world.run("promote", id, "--private")


def test_private_wording_stays_out_of_a_tracked_log(world):
    world.run("init", "--track-daily")
    id = world.entry("The day rate is 500")
    world.run("correct", "The day rate is 600", "--replaces", id, "--was", "ninefifty")
    assert "ninefifty" not in staged(world)
