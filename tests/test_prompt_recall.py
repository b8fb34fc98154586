"""Memory that arrives with a prompt, unasked."""

import pytest


@pytest.fixture
def memory(shop):
    notes = [
        "Stripe webhooks arrive out of order, so deduplicate them",
        "Deploy on Tuesdays",
        "Always run the tests before you commit",
        *(f"The invoice exporter has quirk {n}: " + "it is odd " * 100 for n in range(5)),
    ]
    shop.put("memory/registers/facts.md", "".join(f"- {note}\n" for note in notes))
    shop.start()
    return shop


def test_a_relevant_memory_comes_once_with_its_age_source_and_reason(memory):
    told = memory.prompt("Handle the refund webhook from Stripe")
    assert "deduplicate them (just now, the repository's memory) ^" in told
    assert memory.prompt("And the dispute webhook from Stripe too") == ""
    [injected] = memory.json("context")["injected"]
    assert "stripe" in injected["why"] and "Stripe webhooks" in memory.run("context")
    assert memory.json("stats")["injected"]["prompt"] == {"times": 1, "characters": len(told)}
    memory.start(source="compact")
    assert "deduplicate" in memory.prompt("Back to the Stripe webhook")


def test_a_short_question_needs_only_its_one_word(memory):
    assert "Tuesdays" in memory.prompt("When do we deploy?")


def test_silence_is_the_usual_answer(memory):
    for prompt in ("yes", "do it", "Fix this test", "Sort these in order", "What is a monad?", ""):
        assert memory.prompt(prompt) == ""


def test_at_most_three_memories_in_1200_characters(memory):
    told = memory.prompt("Why is the invoice exporter odd?")
    assert told.count("\n- ") == 3 and len(told) <= 1200


def test_what_the_context_holds_or_is_retired_never_comes(shop):
    shop.entry("Stripe webhooks arrive twice", "--pin")
    shop.run("forget", shop.entry("Stripe webhooks arrive late"))
    shop.start()
    shop.agent().note("Stripe webhooks are signed", "--gate", "fact")
    assert shop.prompt("Handle the Stripe webhooks") == ""


def test_it_can_be_switched_off(memory):
    memory.put("memory/recall.yaml", "format: 1\nprompt_recall: false\n")
    assert memory.prompt("Handle the refund webhook from Stripe") == ""


def test_among_few_notes_one_word_of_two_is_enough(memory):
    assert "Tuesdays" in memory.prompt("deploy to production")


def test_an_old_claim_brings_up_its_correction(shop):
    old = shop.entry("We host the API on Heroku")
    shop.run("correct", "Everything runs on Fly.io", "--replaces", old)
    shop.start()
    assert "Fly.io" in shop.prompt("We host the API on Heroku, so add a Procfile")
