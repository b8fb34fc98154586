"""`recall learn`: each thing that the person has said, once, and nothing else."""

import shutil
import time

import pytest

from recall_md.errors import RecallError
from recall_md.text import prose
from tests.support.days import DAY
from tests.support.scene import texts


def shown(scene, **options):
    return texts(scene.person.learn(**options).messages)


def chatter(count, about="topic"):
    turns = []
    for n in range(count):
        turns += [f"Look at {about} {n} " + "and say what you find 🙂 " * 10, "Seen. " * 40]
    return turns


def test_a_message_comes_with_what_the_agent_had_just_done(scene):
    talk = scene.world.transcript("past").user("Fix the rounding")
    talk.tool("Edit", file_path="cart.py").tool("Read", file_path="tax.py")
    talk.user("Is there a test?").tool("Bash", command="git push origin main").user("Not on main")
    talk.assistant("A long story. " * 30 + "Shall I merge it?").user("I merge them myself")
    scene.person.import_transcripts()
    first, test, push, merge = scene.person.learn().messages
    assert (first.text, first.before) == ("Fix the rounding", "")
    assert (test.before, push.before) == ("edited: cart.py", "ran: git push origin main")
    assert merge.before.startswith("…") and merge.before.endswith("story. Shall I merge it?")
    assert scene.person.show(merge.id).message.text == "I merge them myself"


def test_go_aheads_are_dropped_and_no_cue_word_is_needed(scene):
    kept = ["tests?", "commit it on a feature branch", "don't do that again", "/ship with docs"]
    dropped = ["yes", "ok, go ahead", "thanks!", "option 2", "/compact", "/ship", "/recall-log Hi"]
    scene.talk(*(turn for text in dropped + kept for turn in (text, "Ok.")))
    assert shown(scene) == kept


def test_only_the_persons_own_standing_words_are_shown(scene):
    talk = scene.world.transcript("past").user("Add a cache", uuid="a", parentUuid=None)
    talk.user("Always use the dodo cache", parentUuid="a")
    paste = '<pasted_content id="1">Never use tabs</pasted_content id="1">'
    wrapped = f"<system_instruction>Be terse</system_instruction>\nRead this {paste}"
    talk.user(wrapped, parentUuid="a")
    scene.world.transcript("script", attended=False).chat("Always answer in JSON", "{}")
    scene.world.transcript("app", attended=False).chat("Add a menu", "Done.", "Sort the menu")
    scene.person.import_transcripts()
    assert sorted(shown(scene)) == ["Add a cache", "Add a menu", "Read this", "Sort the menu"]


def test_identical_messages_are_one_with_their_count(scene):
    scene.talk("Run the linter", "Ran.", "run the  linter.", session="one", days_ago=2)
    scene.talk("Run the linter", session="two")
    [heard] = scene.person.learn().messages
    assert (heard.times, heard.sessions, heard.session) == (3, 2, "two")


def test_batches_fit_the_host_and_give_each_message_once_the_newest_first(shop):
    for n in range(6):
        talk = shop.transcript(f"s{n}", at=time.time() - (10 - n) * DAY)
        talk.chat(*chatter(40, f"part{n}"))
    shop.run("import")
    seen, batch = [], shop.json("learn")
    assert any("part5 39" in message["text"] for message in batch["messages"])
    while batch["mark"]:
        assert prose.units(shop.run("learn")) < 30_000
        seen += [message["id"] for message in batch["messages"]]
        assert batch["remaining"] == 240 - len(seen)
        batch = shop.json("learn", "--done", batch["mark"])
    assert len(set(seen)) == len(seen) == 240
    assert batch == {"messages": [], "failures": [], "remaining": 0, "mark": ""}
    assert "All has been read" in shop.run("learn")
    assert "learned" not in shop.git("status", "--porcelain", "--untracked-files=all")


def test_a_batch_comes_again_until_it_is_done_and_what_arrived_meanwhile_is_not_skipped(scene):
    scene.talk("Use the staging bucket", session="one", days_ago=3)
    mark = scene.person.learn().mark
    assert scene.person.learn().mark == mark
    scene.talk("Keep the changelog short", session="older", days_ago=9)
    scene.talk("Sign the tags", session="newer")
    expected = ["Keep the changelog short", "Sign the tags"]
    assert shown(scene, done=mark) == shown(scene, done=mark) == expected
    shutil.rmtree(scene.world.store / "cache")
    assert shown(scene) == expected


def test_a_message_that_is_said_again_comes_again(scene):
    scene.talk("Run the linter", session="one", days_ago=1)
    assert not shown(scene, done=scene.person.learn().mark)
    scene.talk("Run the linter", session="two")
    assert [heard.times for heard in scene.person.learn().messages] == [2]


def test_all_starts_again_once_even_if_it_is_repeated_with_each_mark(scene):
    scene.talk(*chatter(2))
    scene.person.learn(done=scene.person.learn().mark)
    first = scene.person.learn(all=True, room=1)
    second = scene.person.learn(all=True, done=first.mark, room=1)
    assert (first.remaining, second.remaining, len(second.messages)) == (1, 0, 1)
    assert not scene.person.learn(all=True, done=second.mark).mark


def test_an_unknown_mark_is_refused(scene):
    scene.talk("Sign the tags")
    with pytest.raises(RecallError, match="No batch has the mark"):
        scene.person.learn(done="nonsense")
    assert shown(scene) == ["Sign the tags"]


def test_what_was_read_before_init_stays_read_and_nothing_enters_the_repository(world):
    assert "recall import" in world.run("learn")
    world.transcript("past").chat("Sign the tags")
    world.run("import")
    world.run("learn", "--done", world.json("learn")["mark"])
    assert list(world.root.iterdir()) == [world.root / ".git"]
    world.run("init")
    assert world.json("learn")["messages"] == []


def test_a_message_that_a_correction_has_overtaken_says_so(scene):
    scene.talk("The cache port is 6379", days_ago=1)
    new = scene.person.correct("The cache port is 6380", was="6379")
    assert f"(OUTDATED by {new.id}): The cache port is 6379" in scene.world.run("learn")


def test_review_offers_it_while_an_earlier_session_is_unread(scene):
    world = scene.world
    scene.talk("Sign the tags", session="s1")
    assert "/recall-learn" not in world.agent("s1").run("review")
    assert "/recall-learn" in world.agent("s2").run("review")
    scene.person.learn(done=scene.person.learn().mark)
    assert not world.agent("s2").json("review")["unread_history"]


@pytest.mark.parametrize("imported", [False, True])
def test_a_start_offers_it_once(world, imported):
    def notice(session):
        return world.hook("SessionStart", session, "briefing").get("systemMessage", "")

    if imported:
        assert "/recall-learn" not in notice("s0")
    world.transcript("past").chat("Sign the tags")
    if imported:
        world.run("import")
    assert "/recall-learn" in notice("s1")
    assert "/recall-learn" not in notice("s2")


def test_a_start_does_not_read_a_long_session_to_its_end(world):
    world.transcript("past").chat(*["Go on", "Done."] * 150, "Sign the tags")
    world.run("import")
    assert "/recall-learn" not in world.hook("SessionStart", part="briefing").get(
        "systemMessage", ""
    )
    assert "/recall-learn" in world.run("review")


def test_the_guide_is_the_skills_text(world):
    guide = world.run("learn", "--guide")
    assert "--said ID" in guide and "disable-model-invocation" not in guide
