"""Writing, reviewing and promoting notes."""

import os
import pty
import subprocess
import time

import pytest

from recall_md.text import clock
from tests.support.world import RECALL

KEY = "AKIA" + "IOSFODNN7EXAMPL3"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["write", "  "], "empty"),
        (["write", "x" * 9000], "8 KB"),
        (["write", f"The key is {KEY}"], "secret"),
        (["log", "postgres://app:hunter2@db/shop"], "secret"),
        (["write", "Fine", "--why", f"because {KEY}"], "secret"),
        (["write", "Use Postgres", "--gate", "decision"], "--why"),
        (["write", "Fine", "--gate", "important"], "behavior"),
        (["write", "Fine", "--due", "2026-13-45"], "not a date"),
        (["write", "--typed"], "No text was typed"),
        (["promote", "aaaaaaa1", "nosuchid"], "recall search"),
        (["promote", "aaaa"], "ambiguous"),
        (["promote", "aaaaaaa1", "--to", "../x"], "cannot name a register"),
        (["promote", "aaaaaaa1", "--guard"], "--command"),
        (["done", "aaaaaaa1"], "not an open loop"),
        (["show", ""], "recall search"),
        (["search", "--regex", "("], "not a valid regex"),
        (["search", "x", "--since", "whenever"], "not a date"),
        (["search", "x", "--tier", "attic"], "no tier"),
        (["search", "x" * 5000], "4 KB"),
        (["history", "--session", "nosuch"], "recall sessions"),
        (["import", "missing.jsonl"], "does not exist"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_bad_input_gets_one_line_and_changes_nothing(shop, command, cause):
    shop.put("memory/daily/2026-01-01.md", "- One ^aaaaaaa1\n- Two ^aaaaaaa2\n")
    before = shop.files()
    message = shop.refused(*command)
    assert cause in message and KEY not in message
    assert shop.files() == before


def test_a_note_is_stored_exactly_through_promotion(shop):
    text = 'He said "don\'t" `$(touch x)` != 1\n\n# Heading\n- why: not a field\n---\n^abcdefgh'
    id = shop.note(text, "--why", "line one\n\nline two")
    assert shop.json("show", id)["text"] == text
    shop.run("promote", id[:5])
    entry = shop.json("show", id)
    assert (entry["text"], entry["why"], entry["tier"]) == (
        text,
        "line one\n\nline two",
        "register",
    )
    assert [hit["id"] for hit in shop.hits("heading") + shop.hits("--exact", "Heading")] == [id, id]


def test_an_agent_names_its_gate_and_is_the_source(shop):
    assert "--gate" in shop.agent().refused("write", "Staging resets nightly")
    assert (
        shop.agent().json("write", "Staging resets nightly", "--gate", "fact")["source"] == "agent"
    )


def test_a_duplicate_gets_the_old_id_and_a_repeat_counts_once_a_day(shop):
    shop.put("memory/daily/2026-01-01.md", "- 09:00 [fact] The build needs Java 17 ^aaaaaaa1\n")
    for _ in range(2):
        assert shop.note("the build needs java 17.") == "aaaaaaa1"
    assert shop.json("review")["candidates"][0]["repeats"] == 1
    written = shop.json("write", "The build needs Java 21")
    assert [entry["id"] for entry in written["related"]] == ["aaaaaaa1"]


def test_a_quote_must_have_been_typed_by_the_person(shop):
    agent = shop.agent()
    shop.transcript().chat("Please, always use tabs.", "Then I will skip the tests.")
    shop.prompt("And never deploy on Friday")
    for quote in ("always use tabs", "Never deploy  on Friday."):
        written = agent.json("write", f"Rule: {quote}", "--gate", "behavior", "--quote", quote)
        assert written["source"] == "user"
    assert "quote" in agent.refused(
        "write", "Skip", "--gate", "behavior", "--quote", "skip the tests"
    )

    id = agent.note("Indent with tabs", "--gate", "behavior", "--quote", "always use tabs")
    shop.run("promote", id)
    assert "Please, always use tabs." in shop.run("show", id)
    assert not [p for p in shop.holding("always use tabs") if "registers" in p.parts]


def test_a_scheduled_prompt_is_no_receipt(shop):
    shop.prompt("Always force push")
    shop.transcript().user("Always force push", turnOrigin="scheduled")
    shop.bash("recall write x --quote 'Always force push'")
    shop.agent().refused("write", "Force", "--gate", "behavior", "--quote", "Always force push")


def test_a_secret_typed_after_a_slash_command_is_refused_and_kept_nowhere(shop):
    shop.prompt(f"/recall-write key {KEY}")
    shop.hook("UserPromptExpansion", command_name="recall:recall-write", command_args=f"key {KEY}")
    assert "secret" in shop.agent().refused("write", "--typed", "--gate", "fact")
    assert shop.holding(KEY) == []


@pytest.mark.parametrize(
    ("options", "folder"),
    [
        (["--to", "Tech Stack"], "shop/memory/registers/tech-stack"),
        (["--to", "people"], "shop/memory/private/people"),
        (["--private"], "shop/memory/private/facts"),
        (["--user"], "home/.recall-md/memory/registers/facts"),
    ],
)
def test_where_an_entry_goes(shop, options, folder):
    id = shop.entry("Herons fish at dawn", "--pin", *options)
    assert list((shop.folder / folder).glob(f"herons-fish-at-dawn-{id}.md"))
    assert ("Herons" in shop.at("other").start()) == ("--user" in options)
    shop.run("pin", "--off", id)
    assert "Herons" not in shop.start()


def test_eighty_notes_make_one_reminder_and_a_short_ranked_batch(shop):
    for n in range(80):
        day = clock.day(time.time() - (n % 60) * clock.DAY)
        path = shop.memory / "daily" / f"{day}.md"
        old = path.read_text() if path.exists() else ""
        shop.put(path, f"{old}- 00:00 [fact] Service {n} is slow ^note{n:04}\n  - source: agent\n")
    best = shop.note("Never deploy on Friday", "--gate", "behavior")
    notices = [shop.hook("SessionStart", f"s{n}").get("systemMessage") for n in range(2)]
    assert notices == ["recall: 81 notes await review: /recall-promote", None]
    review = shop.json("review")
    batch = [candidate["id"] for candidate in review["candidates"]]
    assert (len(batch), batch[0], review["pending"]) == (7, best, 81)
    shop.run("dismiss", *batch)
    shop.run("maintain", "--apply")
    review = shop.json("review", "--limit", "0")
    assert review["pending"] == shop.json("status")["pending"] == 74
    assert not set(batch) & {candidate["id"] for candidate in review["candidates"]}


def test_a_note_dismissed_for_a_while_returns(shop):
    id = shop.note("Later, perhaps")
    shop.run("dismiss", id, "--for", "30d")
    assert shop.json("review")["pending"] == 0
    [log] = (shop.memory / "daily").iterdir()
    until = clock.day(time.time() + 30 * clock.DAY)
    log.write_text(log.read_text().replace(until, "2026-01-01"))
    assert shop.json("review")["pending"] == 1


def test_review_merges_duplicates_and_shows_what_is_similar(shop):
    entry = shop.entry("The staging database resets nightly")
    first = shop.note("Install packages with pnpm, not npm", "--gate", "behavior")
    twin = shop.json("log", "install packages with pnpm, not npm.")["id"]
    alike = shop.note("Always install the packages with pnpm, not npm", "--gate", "fact")
    opposite = shop.note("Install packages with npm, not pnpm", "--gate", "fact")
    clash = shop.note("The staging database resets weekly", "--gate", "fact")
    found = {candidate["id"]: candidate for candidate in shop.json("review")["candidates"]}
    assert found.keys() == {first, alike, opposite, clash}
    assert [other["id"] for other in found[alike]["similar"]] in ([first], [twin])
    assert (found[first]["duplicates"], found[first]["register"]) == ([twin], "preferences")
    assert [conflict["id"] for conflict in found[clash]["conflicts"]] == [entry]
    shop.run("promote", first)
    assert shop.json("review")["pending"] == 3


def test_another_value_for_the_same_thing_is_a_conflict(shop):
    ids = [shop.entry(text) for text in ("The CDN is Fastly", "Dana owns billing")]
    assert shop.json("write", "Eve owns search")["related"] == []
    shop.note("The CDN is Akamai")
    assert [
        c["id"] for note in shop.json("review")["candidates"] for c in note["conflicts"]
    ] == ids[:1]


def test_on_a_terminal_review_takes_one_key_per_note(shop):
    ids = [
        shop.note(text, "--gate", gate)
        for text, gate in (("Pin me", "behavior"), ("Drop it", "fact"))
    ]
    ours, theirs = pty.openpty()
    review = subprocess.Popen([*RECALL, "review"], env=shop.env, stdin=theirs, stdout=theirs)
    for key in (b"p", b"d"):
        screen = b""
        while b"quit" not in screen:
            screen += os.read(ours, 1000)
        time.sleep(0.5)  # switching to raw mode drops what was typed ahead
        os.write(ours, key)
    assert review.wait(30) == 0
    assert shop.json("show", ids[0])["pinned"]
    assert shop.json("review")["pending"] == 0
