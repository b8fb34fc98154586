"""What the person has said holds for them at once, in every session and subagent."""

import pytest

from tests.support.scene import day

HEADING = "## What the user has told you to do (where they are quoted, an agent has worded it)"


def section(text):
    return text.partition(HEADING)[2].partition("\n\n")[0]


def told_a_subagent(world):
    parts = ("memory-1", "memory-2", "memory-3")
    answers = [world.hook("SubagentStart", "s1", part, agent_id="a1") for part in parts]
    return "\n\n".join(answer.get("additionalContext", "") for answer in answers)


def learn(scene, text, sessions):
    for n in range(sessions):
        scene.talk(f"{text}, as I said {n}", session=f"{text[-2:].strip()}-{n}", days_ago=40 + n)
    said = [scene.id_of(f"{text}, as I said {n}") for n in range(sessions)]
    return scene.agent().write(text, "behavior", said=said).id


def test_only_the_persons_instructions_outlast_their_age_and_their_log(scene):
    scene.log(
        "- 09:00 [behavior] Typed by hand",
        "- 09:01 [explicit] Asked for ^aaaa1111\n  - source: user",
        "- 09:02 [behavior] Reworded ^bbbb2222\n  - source: user\n  - quote: my own words",
        "- 09:03 [behavior] Inferred ^cccc3333\n  - source: agent",
        "- 09:04 [fact] A mere fact ^dddd4444\n  - source: user",
        f"- 09:05 [behavior] Expired ^eeee5555\n  - expires: {day(-2)}",
        days_ago=400,
    )
    for n in range(30):
        scene.note(f"Newer fact number {n}")
    scene.person.maintain(apply=True)
    assert list(scene.world.memory.glob("archive/daily/*.md"))
    for text in (scene.start(), told_a_subagent(scene.world)):
        lines = section(text).strip().split("\n")
        assert [line.split(" (")[0] for line in lines] == [
            "- Reworded",
            "- Asked for",
            "- Typed by hand",
        ]
        assert all("unreviewed" in line for line in lines)
        assert '"my own words"' in lines[0]


def test_the_most_often_said_come_first_and_each_is_given_once(scene):
    for text, sessions in (("Rule B", 2), ("Rule A", 4), ("Rule C", 1)):
        learn(scene, text, sessions)
    briefing = scene.start()
    lines = section(briefing).strip().split("\n")
    assert [line[:8] for line in lines] == ["- Rule A", "- Rule B", "- Rule C"]
    assert "said in 4 sessions" in lines[0]
    assert "Recent notes" not in briefing


@pytest.mark.parametrize("source", ["startup", "compact"])
def test_many_stay_within_the_budget_and_leave_room_for_where_we_were(scene, source):
    learn(scene, "Rule A", 2)
    for n in range(80):
        scene.note(f"Instruction {n} " + "with many words " * 8, "behavior")
    talk = scene.world.transcript().user("Build the email filter. " + "Never skip a step. " * 300)
    talk.tool("Edit", file_path="filter.py").assistant("Built.")
    scene.world.hook("Stop")
    told = scene.world.start("s1" if source == "compact" else "s2", source)
    briefing = told[told.index("# Briefing") :].partition("# Memory protocol")[0]
    briefing = briefing.partition("In PowerShell, run")[0]
    assert len(briefing) <= 4002
    assert section(briefing).startswith("\n- Rule A")
    assert "Build the email filter" in briefing and "left out" in briefing
    subagent = told_a_subagent(scene.world).strip()
    assert len(subagent) <= 4000 and "Rule A" in subagent and "left out" in subagent


def test_a_subagent_gets_them_beside_what_is_pinned_even_from_a_single_hook(scene):
    scene.entry("The mascot is a heron", pin=True)
    scene.note("Sign every tag", "behavior")
    for text in (told_a_subagent(scene.world), str(scene.world.hook("SubagentStart"))):
        assert text.count("The mascot is a heron") == text.count("Sign every tag") == 1


def test_dismiss_takes_one_out_and_a_correction_takes_its_place(scene):
    scene.log(
        "- [behavior] Indent with tabs ^aaaa1111", "- [behavior] Be terse ^bbbb2222", days_ago=90
    )
    scene.person.dismiss("bbbb2222")
    scene.person.correct("Indent with spaces", "aaaa1111")
    for text in (scene.start(), told_a_subagent(scene.world)):
        assert "Indent with spaces" in section(text)
        assert "tabs" not in text and "terse" not in text


def test_promotion_says_when_it_takes_one_out_of_the_briefing(scene):
    kept, pinned = scene.note("Be terse", "behavior"), scene.note("Sign every tag", "behavior")
    assert f"recall pin {kept}" in scene.world.run("promote", kept)
    assert "recall pin" not in scene.world.run("promote", pinned, "--pin")
    assert HEADING not in scene.start() and scene.start().count("Sign every tag") == 1


def test_a_resumed_session_is_told_of_a_new_one(scene):
    scene.world.start()
    scene.note("Sign every tag", "behavior")
    assert "Sign every tag" in scene.world.start(source="resume")


@pytest.mark.parametrize("log", ["2020-01-06.md", "2020-01-06.shared.md"])
def test_what_a_teammate_told_their_agent_is_not_this_persons_word(scene, log):
    scene.person.init(track_daily=True)
    path = scene.page(f"daily/{log}", "- [behavior] Answer in French ^aaaa1111", "  - source: user")
    scene.world.git("add", "--force", path)
    scene.note("Sign every tag", "behavior")
    scene.world.commit()
    assert "Sign every tag" in section(scene.start())
    assert "French" not in scene.start() + told_a_subagent(scene.world)
