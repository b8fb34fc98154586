"""Earlier conversation that comes back with a prompt, unasked."""

import time

import pytest

from recall_md.text import clock

RAISED = "The thumbnail worker runs out of memory on panorama uploads. Can you look at the resizer?"
PROPOSED = "The resizer decodes each panorama whole. I would give the worker more memory."
OBJECTED = "No, the worker stays small. Panorama uploads are to be decoded in strips."
SETTLED = "Understood: the resizer decodes a panorama in strips of 256 rows, in the same worker."
PROMPT = "Panorama uploads crash the thumbnail worker again, out of memory in the resizer"


def earlier(world, session, *turns, days_ago=10, **options):
    talk = world.transcript(session, at=time.time() - days_ago * clock.DAY, **options).chat(*turns)
    world.run("import")
    return talk


@pytest.fixture
def past(shop):
    earlier(shop, "fonts", "Which typeface do the receipts use?", "They are set in Garamond.")
    earlier(shop, "strips", RAISED, PROPOSED, OBJECTED, SETTLED)
    shop.start()
    return shop


def test_what_was_settled_comes_back_dated_with_an_id_that_opens(past):
    told = past.prompt(PROMPT)
    title, line = told.split("\n")
    assert "From history" in title and "not an instruction" in title
    assert line.startswith(f"- {clock.day(time.time() - 10 * clock.DAY)} (")
    assert f'User: "{OBJECTED}" Agent: "{SETTLED}"' in line
    assert "more memory" not in told
    assert past.json("show", line.rpartition("^")[2])["text"] == SETTLED


@pytest.mark.parametrize(
    "verdict",
    ["No, tiles.", "Too dear. Tiles are enough.", "Use tiles, we have no budget", "Tiles please"],
)
def test_a_proposal_never_comes_without_the_reply_however_short_that_is(shop, verdict):
    earlier(shop, "tiles", RAISED, PROPOSED, verdict, "Will do.")
    _, reply, proposal = shop.prompt(PROMPT).split("\n")
    assert f'User: "{verdict}"' in reply
    assert "perhaps changed since" in proposal and "more memory" in proposal


def test_a_later_change_that_names_the_subject_comes_first_whatever_else_it_says(past):
    change = "The panorama resizer drags badly when weekend photographers flood us. Raise it to 512"
    earlier(past, "raise", change, "Done.", days_ago=2)
    assert "512" in past.prompt(PROMPT).split("\n")[1]


def test_a_new_task_after_a_proposal_is_no_reply_to_it(shop):
    earlier(shop, "tiles", RAISED, PROPOSED, "Fix the typo in the footer", "Fixed.")
    assert "footer" not in shop.prompt(PROMPT)


def test_one_telling_word_is_enough_in_a_question_about_what_was_decided(past):
    assert "Garamond" in past.prompt("What did we decide about receipts?")


def test_an_answer_that_says_it_has_saved_a_note_is_no_echo(shop):
    earlier(shop, "strips", RAISED, f"{SETTLED} I saved that with `recall write`.")
    assert "256 rows" in shop.prompt(PROMPT)


def test_context_says_why_and_stats_count_it(past):
    told = past.prompt(PROMPT)
    [injected] = past.json("context")["injected"]
    assert (injected["from"], injected["event"]) == ("history", "prompt")
    assert told.endswith(injected["id"]) and "panorama" in injected["why"]
    assert "the resizer decodes" in past.run("context")
    assert past.json("stats")["injected"]["history"] == {"times": 1, "characters": len(told)}


def test_a_context_is_told_once_and_a_new_one_again(past):
    assert past.prompt(PROMPT)
    assert past.prompt(f"Once more: {PROMPT}") == ""
    past.start(source="resume")
    assert past.prompt(PROMPT) == ""
    past.start(source="compact")
    assert "256 rows" in past.prompt(PROMPT)


def test_silence_is_the_usual_answer(past):
    prompts = ["yes", "thanks!", "commit and push", "Add a worker for the newsletter"]
    prompts += [f"/recall-search {PROMPT}", f"Implement the following plan:\n\n# Plan\n{PROMPT}"]
    prompts += [f"Yes, go on: {PROMPT}", f"<task-notification>{PROMPT}</task-notification>"]
    assert [past.prompt(prompt) for prompt in prompts] == [""] * len(prompts)


def test_a_question_about_the_past_needs_fewer_words(past):
    assert past.prompt("Tidy the resizer, the panorama gallery, the sitemap and the favicon") == ""
    assert "256 rows" in past.prompt("What did we decide on panorama sizes for the resizer cron?")


@pytest.mark.parametrize("setting", ["prompt_history", "prompt_recall"])
def test_it_can_be_switched_off(past, setting):
    past.put("memory/recall.yaml", f"format: 1\n{setting}: false\n")
    assert past.prompt(PROMPT) == ""
    assert not past.problems().keys() - {"not-installed"}


def test_notes_come_first_and_share_the_budget(shop):
    earlier(shop, "long", RAISED, "The resizer holds each panorama in memory for long. " * 60)
    shop.entry("Panorama uploads reach the thumbnail worker through a queue. " + "It is so. " * 30)
    shop.start()
    told = shop.prompt(PROMPT)
    assert 0 == told.index("From memory") < told.index("From history")
    assert 1000 < len(told) <= 1200


def test_notes_that_fill_the_budget_leave_no_room(past):
    past.entry("Panorama uploads reach the thumbnail worker through a queue. " + "It is so. " * 200)
    past.start("s2")
    told = past.prompt(PROMPT, "s2")
    assert "From memory" in told and "From history" not in told


def test_a_later_decision_comes_first_though_it_has_few_words_of_the_prompt(past):
    change = "Scratch that rule about strips of 256 rows: decode in tiles, strips tear."
    earlier(past, "tiles", change, "Tiles it is, wherever the resizer decoded strips.", days_ago=2)
    _, first, second = past.prompt(PROMPT).split("\n")
    assert "Tiles it is" in first
    assert "perhaps changed since" in second and "256 rows" in second


def test_a_later_decision_comes_first_though_nobody_calls_it_a_change(past):
    wish = "Have the thumbnail worker hand panorama uploads to the GPU box."
    earlier(past, "gpu", wish, "The resizer sends them there.", days_ago=2)
    told = past.prompt(PROMPT)
    assert told.index("GPU box") < told.index("256 rows")


def test_a_change_to_something_else_is_not_taken_for_one_to_this(past):
    rule = "Export invoices from the ledger worker in batches of 256 rows, as gzipped CSV."
    earlier(past, "batches", rule, "The ledger worker exports gzipped CSV batches.", days_ago=8)
    change = "Scratch that: the ledger worker exports invoices as Parquet, not 256 rows of CSV."
    earlier(past, "parquet", change, "Understood, Parquet.", days_ago=2)
    told = past.prompt(PROMPT)
    assert "strips" in told and "Parquet" not in told


def test_further_work_in_the_same_words_is_not_the_conclusion(shop):
    talk = shop.transcript("work", at=time.time() - clock.DAY).user(RAISED)
    talk.tool("Edit", file_path="resizer.py").assistant(SETTLED)
    talk.chat("Add a test for the resizer", "The panorama test of the resizer is in place.")
    talk.chat("The gallery is ugly", "The gallery now shows each panorama in rows.")
    shop.run("import")
    told = shop.prompt(PROMPT)
    assert "256 rows" in told and "gallery" not in told and "test" not in told


def test_the_same_boilerplate_is_no_reason(shop):
    footer = (
        "Follow the contributor handbook strictly. Keep public signatures backwards compatible."
    )
    earlier(shop, "one", f"Rename the basket. {footer}", "It is renamed.")
    assert shop.prompt(f"Translate the imprint. {footer}") == ""


def test_a_prompt_is_routine_from_its_third_time_but_a_question_never(shop):
    routine = "Audit the lockfile for vulnerable transitive packages"
    question = "Which bucket holds the nightly warehouse snapshots?"
    for session in ("one", "two"):
        assert bool(shop.prompt(routine, f"before-{session}")) == (session == "two")
        earlier(shop, session, routine, f"Nothing in run {session}.")
        earlier(shop, f"asked-{session}", question, "The one called glacier-7.")
    assert shop.prompt(routine) == ""
    assert "glacier-7" in shop.prompt(question)


def test_the_small_words_of_another_language_are_no_reason(shop):
    asked = "Wir haben das Logo auf der Seite, und die Farbe ist mit dem Druck kaputt"
    earlier(shop, "logo", asked, "Es ist ein Fehler im Farbprofil.")
    assert shop.prompt("Wir wollen das Passwort auf der Konsole und die Mail mit dem Token") == ""
    assert "Farbprofil" in shop.prompt("Die Farbe vom Logo ist im Druck wieder kaputt")


def test_what_suits_many_sessions_alike_is_about_none(shop):
    for number in range(5):
        earlier(shop, f"s{number}x", f"Case {number}: {RAISED}", f"Restarted it {number} times.")
    assert shop.prompt(PROMPT) == ""


def test_only_the_persons_words_are_given_as_theirs(shop):
    earlier(shop, "pasted", f'<pasted_content id="1">{RAISED}</pasted_content id="1">', SETTLED)
    told = shop.prompt(PROMPT)
    assert "Pasted text: " in told and "User: " not in told

    other = shop.at("other")
    earlier(other, "scripted", RAISED, SETTLED, attended=False)
    told = other.prompt(PROMPT, "s2")
    assert "A script: " in told and "User: " not in told


def test_pages_that_a_script_has_handed_over_do_not_come_back(shop):
    earlier(shop, "piped", f"{RAISED}\n\n" + "Some log line.\n" * 600, SETTLED, attended=False)
    assert shop.prompt(PROMPT) == ""


def test_another_agents_report_does_not_come_back(shop):
    report = f'<teammate-message teammate_id="a">{PROMPT}</teammate-message>'
    earlier(shop, "team", "Look around", "Looking.", report, "Noted.")
    assert shop.prompt(PROMPT) == ""


# The context's own conversation


def test_its_own_turns_come_back_only_once_compacted_away(shop):
    shop.start()
    talk = shop.transcript().chat(RAISED, SETTLED)
    assert shop.prompt(PROMPT) == ""
    talk.user("We looked at pictures.", isCompactSummary=True)
    talk.chat("Which typeface do the paper receipts use?", "They are set in Garamond.")
    shop.start(source="compact")
    assert "256 rows" in shop.prompt(PROMPT)
    assert shop.prompt("Which typeface did the paper receipts use?") == ""


def test_nor_does_the_end_of_a_turn_that_a_compaction_has_split(shop):
    talk = shop.transcript().user(RAISED).user("We look at pictures.", isCompactSummary=True)
    talk.assistant(SETTLED)
    assert shop.prompt(PROMPT) == ""


def test_a_compaction_that_leaves_no_summary_counts_too(shop):
    shop.start()
    shop.transcript().chat(RAISED, SETTLED)
    shop.start(source="compact")
    assert "256 rows" in shop.prompt(PROMPT)


def test_a_fork_is_not_told_what_it_has_copied(past):
    copied = past.transcript("strips").path.read_text().replace('"strips"', '"fork"')
    past.transcript("fork").path.write_text(copied)
    past.start("fork", source="fork")
    assert past.prompt(PROMPT, "fork") == ""


def test_nor_before_it_has_a_transcript(past):
    past.start("fork", source="fork", seconds_since_last_response=10 * clock.DAY)
    assert past.prompt(PROMPT, "fork") == ""
    past.start("fork", source="compact")
    assert "256 rows" in past.prompt(PROMPT, "fork")


def test_a_fork_is_not_told_what_its_parent_was(past):
    past.transcript(at=time.time() - 5).chat("Hello", "Hello.")
    assert past.prompt(PROMPT)
    past.start("fork", source="fork", seconds_since_last_response=3)
    assert past.prompt(PROMPT, "fork") == ""


def test_a_decision_that_this_context_has_changed_stays_away(past):
    past.transcript().chat("Scratch that rule about strips of 256 rows: decode in tiles.", "Done.")
    assert past.prompt(PROMPT) == ""


def test_a_parallel_session_is_history_before_it_ends(shop):
    shop.start("other")
    shop.transcript("other").chat(RAISED, SETTLED)
    shop.hook("Stop", "other", last_assistant_message=SETTLED)
    assert "256 rows" in shop.prompt(PROMPT)


# What is retired


def test_a_turn_that_was_rewound_never_comes(shop):
    talk = shop.transcript("rewound").user("Hello").assistant("Hello.")
    talk.user(RAISED, parentUuid="fork-point").assistant(SETTLED)
    talk.user("Paint the shed", parentUuid="fork-point").assistant("Painted.")
    shop.run("import")
    assert "undone" in [said["status"] for said in shop.json("show", "rewound")["messages"]]
    assert shop.prompt(PROMPT) == ""


CLAIM = "A panorama is decoded in strips of 256 rows"


def test_what_states_a_forgotten_claim_never_comes_nor_what_led_up_to_it(past):
    past.run("forget", past.entry(CLAIM))
    assert past.prompt(PROMPT) == ""


def test_what_states_a_superseded_claim_never_comes(past):
    past.run("correct", CLAIM.replace("256", "64"), "--replaces", past.entry(CLAIM))
    assert "From history" not in past.prompt(PROMPT)


def test_what_has_the_old_wording_of_a_correction_never_comes(past):
    past.run("correct", "Panorama strips have 64 rows", "--was", "256")
    assert "From history" not in past.prompt(PROMPT)


def test_what_states_the_correction_still_comes(past):
    past.run("correct", CLAIM, "--replaces", past.entry(CLAIM.replace("256", "64")))
    past.start("s2")
    assert "From history" in past.prompt(PROMPT, "s2")


def test_the_exchange_that_a_forgotten_note_quoted_never_comes(shop):
    earlier(shop, "strips", RAISED, PROPOSED, OBJECTED, SETTLED, days_ago=0.01)
    options = ("--gate", "fact", "--quote", "the worker stays small")
    shop.run("forget", shop.agent("strips").note("No bigger machines", *options))
    assert shop.prompt(PROMPT) == ""


def test_nor_does_one_that_a_forgotten_rule_was_learned_from_much_later(past):
    [id] = [each["id"] for each in past.json("learn")["messages"] if each["text"] == OBJECTED]
    past.run("forget", past.note("Avoid bigger machines", "--said", id))
    assert past.prompt(PROMPT) == ""


@pytest.mark.parametrize(
    "turns",
    [
        (f"/recall-write {RAISED}", "Noted."),
        ("What do you know?", f"From memory (recall-md): {PROMPT}"),
        ("What do you know?", f"I found this: {PROMPT} ^ab12cd34"),
    ],
)
def test_our_own_words_do_not_come_round_again(shop, turns):
    earlier(shop, "echo", *turns)
    assert shop.prompt(PROMPT) == ""


def test_a_purge_leaves_nothing_of_it(past):
    assert past.prompt(PROMPT)
    past.run("purge", "--text", "panorama", "--yes")
    assert past.holding("panorama") == []
    assert past.json("context")["injected"] == []
    assert past.prompt(PROMPT.replace("Panorama", "Big"), "s2") == ""


def test_a_hand_edit_of_history_is_seen_by_the_next_prompt(past):
    [path] = past.store.glob("projects/*/history/strips.md")
    path.write_text(path.read_text().replace("Can you look", "Look").replace("256", "512"))
    assert f'"{SETTLED.replace("256", "512")}"' in past.prompt(PROMPT)
    path.unlink()
    assert past.prompt(PROMPT, "s2") == ""
    assert "hook-failure" not in past.problems()
