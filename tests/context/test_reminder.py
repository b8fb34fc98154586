"""The one-line reminder on a prompt."""

import pytest

INSTRUCTION = "From now on, always install with pnpm"


def test_an_instruction_gets_one_line_and_nothing_is_written(shop):
    told = shop.prompt(INSTRUCTION)
    assert "\n" not in told and "`recall write 'RULE' --gate behavior --said last`" in told
    assert shop.json("list")["entries"] == []
    assert shop.json("stats")["injected"]["reminder"] == {"times": 1, "characters": len(told)}


@pytest.mark.parametrize(
    "prompt",
    [
        "Add a login page",
        f"/recall-write {INSTRUCTION}",
        f'Read this <pasted_content id="1">{INSTRUCTION}</pasted_content id="1">',
        f"<system_instruction>{INSTRUCTION}</system_instruction>\nAdd a login page",
        f"<task-notification>{INSTRUCTION}</task-notification>",
        f'<teammate-message teammate_id="a">{INSTRUCTION}</teammate-message>',
    ],
)
def test_a_task_or_anothers_words_get_none(shop, prompt):
    assert shop.prompt(prompt) == ""


def test_it_follows_the_settings(scene):
    scene.set(prompt_history=False)
    assert "--said last" in scene.world.prompt(INSTRUCTION)
    scene.set(capture=False)
    assert "--gate behavior`" in scene.world.prompt(INSTRUCTION)
    scene.set(prompt_recall=False)
    assert scene.world.prompt(INSTRUCTION) == ""


def test_it_shares_the_budget_with_notes(scene):
    for n in range(3):
        scene.entry(f"Install {n} with pnpm from the kestrel mirror. " + "It is so. " * 80)
    told = scene.world.prompt(f"{INSTRUCTION} from the kestrel mirror")
    assert "From memory" in told and "--said last" in told and len(told) <= 1200
