"""One set of scenarios, each with the same outcome through every door that offers it."""

import pytest

from recall_md import Recall
from tests.support.doors import SESSION, Labelled, Noted, Placed, Refused, opened

# The page is the person's, and MCP is always an agent.
PERSON = ["person python", "person cli", "person http"]
AGENT = ["agent python", "agent cli", "agent mcp"]


def through(*doors):
    return pytest.mark.parametrize("door", doors, indirect=True)


@pytest.fixture
def memory(world):
    """What sets each scene, as the person."""
    memory = Recall(world.root)
    memory.init()
    return memory


@pytest.fixture
def door(request, world, memory):
    with opened(world, *request.param.split()) as door:
        yield door


def entry(memory, text, **options):
    [promoted] = memory.promote(memory.write(text).id, **options)
    return promoted.id


def texts(memory):
    return [entry.text for entry in memory.entries() if not entry.unreviewed]


@through(*PERSON, *AGENT)
def test_what_is_found_has_the_same_labels(door, world, memory):
    world.transcript("past").chat("Connect to the database on port 5432", "Connected.")
    memory.import_transcripts()
    [message] = memory.history(roles="user")
    old = entry(memory, "The database port is 5432")
    new = memory.correct("The database port is 6543", old).id
    note = memory.write("The database is backed up nightly").id
    lapsed = memory.write("The database is frozen", expires="2020-01-01").id
    header = "---\nid: ancient\nlast_verified: 2020-01-01\n---\n"
    world.put("memory/registers/facts/ancient.md", header + "The database lives in Dublin\n")

    found = door.search("database")
    assert set(found) == {
        Labelled(new),
        Labelled(old, "superseded", new),
        Labelled(message.id, "outdated", new),
        Labelled(note, unreviewed=True),
        Labelled(lapsed, unreviewed=True, expired=True),
        Labelled("ancient", stale=True),
    }
    assert [hit.id for hit in found] == [hit.id for hit in memory.search("database")]
    assert set(door.search("5432", exact=True)) >= {
        Labelled(old, "superseded", new),
        Labelled(message.id, "outdated", new),
    }
    assert door.show(old) == ("superseded", new)
    assert door.show(message.id) == ("outdated", new)
    assert door.sessions("database") == door.sessions("") == [("past", [new])]


@through(*PERSON, *AGENT)
def test_bad_questions_are_refused_for_the_same_cause(door):
    with pytest.raises(Refused, match="query is empty"):
        door.search(" ")
    with pytest.raises(Refused, match="Nothing here has the id"):
        door.show("nowhere")
    with pytest.raises(Refused, match="some day"):
        door.search("port", since="some day")


@through(*PERSON, *AGENT)
def test_a_start_is_told_what_is_pinned_and_not_what_was_retired(door, memory):
    entry(memory, "Deploy on Tuesdays", pin=True)
    memory.forget(entry(memory, "Indent with tabs", pin=True))
    told = door.context()
    assert "Deploy on Tuesdays" in told and "tabs" not in told


@through("person python", "person cli", *AGENT)
def test_the_gate_is_the_same(door, memory):
    known = entry(memory, "The staging cluster resets every night")
    memory.forget(entry(memory, "Indent with tabs"))

    assert door.write("the staging cluster resets every night.", gate="fact")[::2] == (known, True)
    written = door.write("The staging cluster has three nodes", gate="fact")
    assert (written.duplicate, written.related) == (False, [known])
    for text, gate, cause in [
        ("Use Postgres", "decision", "needs its reason"),
        ("Indent with tabs", "behavior", "was forgotten"),
        ("The key is ghp_" + "a1B2" * 9, "fact", "looks like a secret"),
    ]:
        with pytest.raises(Refused, match=cause):
            door.write(text, gate=gate)
    assert [note.id for note in memory.entries(unreviewed=True)] == [written.id]


@through(*AGENT)
def test_an_agents_note_is_the_persons_only_with_their_words(door, world):
    world.prompt("We always deploy on Tuesdays", SESSION)
    quoted = door.write("Deploy on Tuesdays", gate="behavior", quote="deploy on Tuesdays")
    assert quoted == Noted(quoted.id, "user", False, [])
    assert door.write("The tests are flaky", gate="fact").source == "agent"
    with pytest.raises(Refused, match="quote is not"):
        door.write("Skip the tests", gate="behavior", quote="skip the tests")


@through(*AGENT)
def test_an_agents_correction_needs_the_persons_words_on_its_subject(door, world, memory):
    old = entry(memory, "The port is 5432")
    world.prompt("Thanks a lot", SESSION)
    assert not door.correct("The port is 1111", old)
    assert not door.correct("The port is 2222", old, quote="the port is 2222")
    assert not door.correct("The port is 3333", old, quote="Thanks a lot")
    assert texts(memory) == ["The port is 5432"]

    world.prompt("No, the port is 6543 now", SESSION)
    assert door.correct("The port is 6543", old, quote="the port is 6543 now")
    assert texts(memory) == ["The port is 6543"]
    assert memory.undo().action == "correct"
    assert texts(memory) == ["The port is 5432"]


@through("person python", "person cli")
def test_the_persons_correction_needs_no_quote(door, memory):
    assert door.correct("The port is 6543", entry(memory, "The port is 5432"))
    assert texts(memory) == ["The port is 6543"]


@through(*PERSON)
def test_the_person_reviews_and_each_step_can_be_undone(door, memory):
    keeper = memory.write("Install with pnpm", "behavior").id
    secret = memory.write("Dana is on leave", "fact").id
    junk = memory.log("The build was slow").id
    queue = [(keeper, "preferences"), (secret, "facts"), (junk, "facts")]
    assert door.review() == queue

    assert door.promote(keeper) == Placed(keeper, "preferences", shared=True, pinned=False)
    assert door.promote(secret, private=True, to="team") == Placed(secret, "team", False, False)
    assert door.pin(keeper).pinned
    with pytest.raises(Refused, match="No entry has the id"):
        door.pin("nothing")
    door.dismiss(junk)
    assert door.review() == []

    undone = [memory.undo()[:2] for _ in range(4)]
    assert undone == [
        ("dismiss", [junk]),
        ("pin", [keeper]),
        ("promote", [secret]),
        ("promote", [keeper]),
    ]
    assert door.review() == queue


@through("agent python", "agent cli")
def test_an_agent_promotes_only_after_the_persons_slash_command(door, world, memory):
    note = memory.write("Install with pnpm").id
    with pytest.raises(Refused, match="to approve"):
        door.promote(note)
    assert texts(memory) == []
    world.hook("UserPromptExpansion", SESSION, command_name="recall-promote")
    assert door.promote(note).id == note
