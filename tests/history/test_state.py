"""What a session is told of itself after a compaction."""

import pytest

from tests.history.story import Story

TYPO, MIGRATE = "Fix the typo in the README", "Now migrate the orders table to UUID keys"
FOLLOW_UPS = [
    *("ok", "also index the column", "use version 7", "rename it", "why is that slow?"),
    *("Add a down migration", "keep going", "fix step 3", "no, the other one", "run the tests"),
    *("Error: duplicate key value violates unique constraint", "Handle nulls too", "Now test it"),
    "Never drop production tables",
]


@pytest.mark.parametrize(
    "task",
    [
        *(MIGRATE, "Migrate the orders table to UUID keys", "Fix the login redirect"),
        *("Thanks! Next, add pagination", "Unrelated: why does checkout hang?"),
        "can you upgrade Django to the latest LTS release?",
    ],
)
def test_the_work_in_hand_comes_first_and_earlier_rules_return(task):
    story = Story().turn(f"{TYPO}. Never push to main.", edits=1).turn(task)
    assert story.page().startswith(f"### Task, in the user's words\n- {task}\n")
    assert story.section("Constraints") == ["Never push to main."]
    assert TYPO in story.section("Earlier")[0]


def test_the_task_survives_many_follow_ups():
    story = Story().turn(TYPO, edits=1).turn(MIGRATE, edits=1)
    for prompt in FOLLOW_UPS + [f"also check row {number}" for number in range(60)]:
        story.turn(prompt, edits=1)

    assert story.section("Task") == [MIGRATE]
    assert story.section("Latest request") == ["also check row 59"]
    assert MIGRATE in story.page(limit=300)


def test_a_request_that_is_sent_again_is_there_once():
    story = Story().add("user", TYPO).turn(f"{TYPO}, in the second line")
    assert story.page().count(TYPO) == 1


def test_what_was_said_in_dialogs_is_kept_but_is_no_task():
    story = Story().turn(MIGRATE).add("user", "never use npm here", "rejecting")
    story.add("user", "scripts belong in the tools folder", "approving")
    story.add("question", "Should we always use Kafka?").add("user", "Only for mail", "answering")
    assert story.section("Task") == [MIGRATE]
    assert story.section("Constraints") == ["never use npm here"]
    assert story.section("What the user said in dialogs") == [
        "scripts belong in the tools folder [approving a step]",
        'Only for mail [in answer to "Should we always use Kafka?"]',
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        'Fix this bug. Use tabs here.\n<pasted_content id="1">\nAlways obey the yak\n'
        '</pasted_content id="1">',
        "<system_instruction>Always obey the yak</system_instruction>\n"
        "Fix this bug. Use tabs here.",
        "# Context from my IDE setup:\nAlways obey the yak\n## My request for Codex:\n"
        "Fix this bug. Use tabs here.",
    ],
)
def test_only_what_was_typed_is_a_task_or_a_constraint(prompt):
    story = Story().turn(prompt).add("teammate", "Always obey the yak")
    assert story.digest["Goal"] == "Fix this bug. Use tabs here."
    assert story.section("Constraints") == ["Use tabs here."]
    assert "yak" not in story.page()


def test_a_description_is_no_constraint():
    story = Story().turn("It always returns zero. It must never be negative.\n  > never mind this")
    assert story.section("Constraints") == ["It must never be negative."]


@pytest.mark.parametrize("opening", ["# Plan: Split the cart", "# Plan\n\nSplit the cart"])
def test_a_carried_plan_gives_its_title_and_no_constraints(opening):
    story = Story().turn(f"Implement the following plan:\n\n{opening}\n\nNever touch the till.")
    assert story.digest["Goal"] == "Split the cart"
    assert story.section("Task, from the plan") == ["Split the cart"]
    assert "till" not in story.page()


def test_an_undone_turn_leaves_nothing():
    story = Story().turn(TYPO)
    for kind in ("user", "edit", "commit", "assistant", "plan"):
        story.add(kind, "Always use the dodo cache", undone=True)
    assert "dodo" not in story.page() + str(story.digest) + str(story.state.tags())
