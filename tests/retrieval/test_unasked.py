"""What is recalled on a prompt, when nobody has asked."""

import pytest

from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.retriever import Retriever
from recall_md.retrieval.unasked import Unasked
from tests.support.scene import day, ids

RULE = "Stripe webhooks need the raw body"
PROMPT = "Why do the Stripe webhooks fail?"


def recalled(scene, prompt):
    return Retriever(Coverage.claims_in(scene.shelf), Unasked(prompt)).hits()


def test_telling_words_recall_an_entry_and_are_named(scene):
    scene.file("stripe", RULE)
    [hit] = recalled(scene, PROMPT)
    assert set(hit.matched) == {"stripe", "webhooks"}


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "Is it the one?",
        "I need a coffee",
        "Redraw the invoice footer, shrink its logo, and translate the body into Danish",
    ],
)
def test_a_word_shared_by_chance_recalls_nothing(scene, prompt):
    scene.file("stripe", RULE)
    assert recalled(scene, prompt) == []


def test_one_word_is_enough_if_the_prompt_has_no_other(scene):
    scene.file("deploy", "We deploy on Tuesdays")
    assert ids(recalled(scene, "When do we deploy?")) == ["deploy"]


def test_one_word_of_two_is_enough_only_among_few_notes(scene):
    scene.file("heron1", "The heron wades")
    assert ids(recalled(scene, "heron plumage")) == ["heron1"]
    scene.page("registers/other.md", *(f"- Invoice {n} paid" for n in range(50)))
    assert recalled(scene, "heron plumage") == []


def among_many(scene):
    scene.page(
        "registers/other.md", *(f"- Invoice {n} was paid by the shop in May" for n in range(99))
    )


def test_two_forms_of_a_word_are_one_piece_of_evidence(scene):
    among_many(scene)
    scene.file("birds1", "Dana's nightly cron counts the herons")
    assert recalled(scene, "Draw a heron beside the other herons, with reeds and frogs") == []


def test_among_many_notes_two_common_words_say_less_than_two_of_the_project(scene):
    among_many(scene)
    scene.file("common", "Dana's nightly cron wraps each object, or integer")
    scene.file("proper", "Dana's nightly cron wraps each voucher, or parcel")
    assert recalled(scene, "Redraw the integer beside the object in teal") == []
    assert ids(recalled(scene, "Redraw the parcel beside the voucher in teal")) == ["proper"]


def test_a_note_about_the_words_comes_before_one_that_mentions_them(scene):
    scene.file("passing", "Dana's nightly cron skips parcels and vouchers")
    scene.file("subject", "Parcels and vouchers skip Dana's nightly cron")
    first, second = recalled(scene, "Print the voucher on the parcel")
    assert first.id == "subject" and first.score > 1.2 * second.score


def test_cues_recall_an_entry_that_has_none_of_the_words(scene):
    scene.file("pnpm01", "Use pnpm", cues=["yarn", "lockfile"])
    assert ids(recalled(scene, "Regenerate the lockfile with yarn")) == ["pnpm01"]


def test_a_word_that_many_entries_have_tells_nothing(scene):
    scene.page("registers/birds.md", *(f"- Heron {n} wades" for n in range(60)))
    assert recalled(scene, "heron") == []


def test_a_far_weaker_hit_is_dropped_beside_a_strong_one(scene):
    prompt = "Do Stripe webhooks need the raw body?"
    scene.file("weaker", "Dana owns the Stripe webhooks")
    assert ids(recalled(scene, prompt)) == ["weaker"]
    scene.file("strong", RULE)
    assert ids(recalled(scene, prompt)) == ["strong"]


def test_only_current_claims_are_recalled(scene):
    scene.file("forgotten", "Stripe webhooks are slow", status="forgotten")
    scene.file("expired", "Stripe webhooks are off", expires=day(-1))
    scene.log("- [handoff] Stripe webhooks are next")
    scene.talk("Stripe webhooks are odd")
    assert recalled(scene, PROMPT) == []


def test_a_prompt_that_matches_an_old_claim_is_given_its_correction(scene):
    scene.file("old111", RULE)
    scene.file("new222", "Payments are polled now", supersedes=["old111"])
    [hit] = recalled(scene, PROMPT)
    assert hit.id == "new222"
    assert "stripe" in hit.matched
