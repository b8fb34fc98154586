"""A floor under the quality of search and of prompt recall, by words alone.

The floors stand just under what is measured on the coding sets, which are model-labelled. Raise
them when ranking improves. In each of the smaller cases, one part of the ranking has to overturn
the order that words alone would give.
"""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from statistics import mean

import pytest

from tests.support.web import serving
from tests.support.world import REPOSITORY, World

# Percentages. For each kind of question, the figure is the mean reciprocal rank.
SEARCH_FLOORS = {
    "tuning": {
        "first": 72,
        "in three": 81,
        "plain": 96,
        "paraphrase": 41,
        "identifier": 99,
        "typo": 86,
    },
    "held-out": {
        "first": 66,
        "in three": 69,
        "plain": 96,
        "paraphrase": 17,
        "identifier": 94,
        "typo": 99,
    },
    "tuning, with cues": {"first": 89, "in three": 97, "plain": 99, "paraphrase": 85},
    "held-out, with cues": {"first": 90, "in three": 92, "plain": 96, "paraphrase": 83},
}
PROMPT_FLOORS = {
    "tuning": {"served": 79, "notes that belong": 77, "left alone": 97},
    "held-out": {"served": 79, "notes that belong": 76, "left alone": 97},
    "tuning, with cues": {"served": 86, "notes that belong": 74, "left alone": 98},
    "held-out, with cues": {"served": 86, "notes that belong": 80, "left alone": 96},
}


def by_words_alone(world):
    world.put(world.store / "recall.yaml", "semantic: false\n")
    world.run("init")
    return world


def coding_set(world, name):
    """Fill a project with a set's notes. Ids and dates break ties, so both are fixed."""
    name, _, with_cues = name.partition(", ")
    data = json.loads((REPOSITORY / f"benchmarks/data/coding-{name}.json").read_bytes())
    by_words_alone(world)
    keys = {}
    for number, note in enumerate(data["notes"]):
        id = f"note{number:04}"
        keys[id] = note["key"]
        header = f"id: {id}\ngate: {note['gate']}\ncreated: 2020-01-01\n"
        if with_cues:
            header += f"cues: {json.dumps(note['cues'].split(', '))}\n"
        text = f"---\n{header}---\n{note['text']}\n"
        if "why" in note:
            text += f"\nWhy: {note['why']}\n"
        world.put(f"memory/registers/{note['register']}/{id}.md", text)
    world.run("reindex")
    return data, keys


def recalled(world, prompt, session):
    """The ids that a prompt brings up in a session that has been told nothing."""
    return re.findall(r"\^(\w+)", world.prompt(prompt, session))


def assert_above(floors, marks):
    figures = {name: round(100 * mean(values), 1) for name, values in marks.items()}
    below = [name for name, floor in floors.items() if figures[name] < floor]
    assert not below, str(figures)


@pytest.mark.parametrize("name", SEARCH_FLOORS)
def test_notes_are_found_as_well_as_ever(world, name):
    data, keys = coding_set(world, name)
    marks = defaultdict(list)
    with serving(world) as server:
        for question in data["questions"]:
            hits = server.data("/search", q=question["text"], limit=10)
            right = [keys[hit["id"]] in question["answers"] for hit in hits]
            marks["first"].append(any(right[:1]))
            marks["in three"].append(any(right[:3]))
            reciprocal_rank = 1 / (right.index(True) + 1) if any(right) else 0
            marks[question["kind"]].append(reciprocal_rank)
    assert_above(SEARCH_FLOORS[name], marks)


@pytest.mark.parametrize("name", PROMPT_FLOORS)
def test_prompts_recall_notes_as_well_as_ever(world, name):
    data, keys = coding_set(world, name)
    marks = defaultdict(list)
    for number, prompt in enumerate(data["relevant_prompts"]):
        ids = recalled(world, prompt["text"], f"relevant{number}")
        right = [keys[id] in prompt["answers"] for id in ids]
        marks["served"].append(any(right))
        marks["notes that belong"] += right
    for number, prompt in enumerate(data["unrelated_prompts"]):
        marks["left alone"].append(not recalled(world, prompt, f"unrelated{number}"))
    assert_above(PROMPT_FLOORS[name], marks)


def moment(month, day):
    return datetime(2025, month, day, 12, tzinfo=UTC).timestamp()


SMALL_TALK = ("Carry on", "Done.", "And the next", "Also done.")
# Of equal hits the newest comes first, so each rival is newer than what should beat it.
CONVERSATIONS = {
    "answered": (moment(1, 10), ["Which broker suits the invoices?", "RabbitMQ, for its routing."]),
    "adjacent": (moment(1, 11), ["The thumbnails look blurry", "Retina needs more.", *SMALL_TALK]),
    "distant": (moment(1, 12), ["The thumbnails look grainy", *SMALL_TALK, "Retina needs less."]),
    "dwelling": (
        moment(2, 10),
        [text for n in range(4) for text in (f"Tune the throttle, step {n}", *SMALL_TALK[1:])],
    ),
    "passing": (moment(2, 11), ["Tune the throttle, step 9", *SMALL_TALK * 4]),
    "march": (moment(3, 10), ["We looked at the slow payroll export again and gave up on it"]),
    "april": (moment(4, 2), ["We looked at the slow payroll export again and kept at it"]),
    "june": (moment(6, 10), ["Payroll export"]),
    "chat": (moment(7, 10), ["Sitemap nightly"]),
    "standing": (moment(7, 11), ["The pipeline builds on every push"]),
    "overtaken": (moment(7, 12), ["Pipeline: we build on Jenkins"]),
}
ENTRIES = {
    "sitemap": ("created: 2025-01-01", "A job builds the sitemap nightly, from the product table"),
    "current": ("created: 2025-01-01", "Avatars are kept in the bucket in Frankfurt, near users"),
    "retired": ("created: 2025-06-01\nstatus: archived", "Avatars bucket: Ohio"),
    "reviewed": ("created: 2025-01-01", "Coupons lapse after ninety days"),
    "together": ("created: 2025-01-01", "The rate limit guards logins"),
    "apart": ("created: 2025-06-01", "The limit guards logins rate"),
    "verbatim": ("created: 2025-01-01", "Guests may sign in"),
    "nearly": ("created: 2025-06-01", "Guests may sign up"),
    "audit": ("created: 2025-01-01", "The audit is done by an outside firm. " + "It is slow. " * 5),
    "october": ("created: 2025-06-01", "October is quiet"),
    "claim": ("created: 2025-01-01", "Prefer Redis\n\nWhy: Valkey lags"),
    "reason": ("created: 2025-06-01", "Prefer Postgres\n\nWhy: Redis forgets"),
    "worded": ("created: 2025-01-01", "Thanks to a contractor, each night we rotate the keystore"),
    "cued": ("created: 2025-06-01\ncues: [keystore, vault]", "Secrets expire"),
    "jenkins": ("created: 2025-01-01", "We build on Jenkins"),
}
LOG = """- 09:00 [fact] Coupons lapse after sixty days ^unreviewed
- 09:01 [digest] Goal: coupons lapse ^digest
"""


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    world = by_words_alone(World(tmp_path_factory.mktemp("past")))
    for session, (start, turns) in CONVERSATIONS.items():
        world.transcript(session, at=start).chat(*turns)
    world.transcript("spoken", at=moment(8, 1)).user("Now the changelog generator")
    world.transcript("edited", at=moment(8, 2)).user("Go").tool("Edit", file_path="changelog.py")
    world.run("import")
    for id, (fields, text) in ENTRIES.items():
        world.put(f"memory/registers/facts/{id}.md", f"---\nid: {id}\n{fields}\n---\n{text}\n")
    world.put("memory/daily/2025-06-01.md", LOG)
    world.run("correct", "We build on Buildkite", "--replaces", "jenkins", "--was", "Jenkins")
    return world


def order(world, query):
    """The sessions and entries that are found, each by its best hit."""
    return list(dict.fromkeys(hit.get("session", hit["id"]) for hit in world.hits(query)))


def test_a_question_finds_the_answer_that_has_none_of_its_words(past):
    assert "RabbitMQ, for its routing." in past.found("which broker did we pick for invoices?")[:2]


def test_words_in_neighbouring_turns_beat_the_same_words_far_apart(past):
    assert order(past, "thumbnails retina") == ["adjacent", "distant"]


def test_a_session_that_dwells_on_a_topic_beats_one_that_mentions_it(past):
    assert order(past, "throttle") == ["dwelling", "passing"]


def test_a_named_period_and_the_days_after_it_beat_a_closer_match(past):
    assert order(past, "payroll export")[0] == "june"
    assert order(past, "payroll export in March") == ["march", "april", "june"]


def test_what_was_said_beats_the_name_of_an_edited_file(past):
    assert order(past, "changelog") == ["spoken", "edited"]


def test_an_entry_beats_a_closer_match_in_history(past):
    assert order(past, "sitemap nightly") == ["sitemap", "chat"]


def test_an_entry_beats_a_note_and_a_note_beats_a_digest(past):
    assert order(past, "coupons lapse") == ["reviewed", "unreviewed", "digest"]


def test_a_current_entry_beats_a_closer_match_that_is_retired(past):
    assert order(past, "avatars bucket") == ["current", "retired"]


def test_what_still_stands_beats_a_closer_match_that_was_corrected(past):
    found = order(past, "pipeline")
    assert found.index("standing") < found.index("overtaken")


def test_words_side_by_side_beat_the_same_words_apart(past):
    assert order(past, "rate limits") == ["together", "apart"]


def test_the_very_words_beat_those_that_differ_in_a_stop_word(past):
    assert order(past, "sign in") == ["verbatim", "nearly"]


def test_the_topic_beats_the_name_of_the_month(past):
    assert order(past, "audit in October") == ["audit", "october"]


def test_a_word_in_the_claim_beats_one_in_the_reason(past):
    assert order(past, "redis") == ["claim", "reason"]


def test_a_cue_alone_finds_a_note_and_counts_for_less_than_a_word_in_the_text(past):
    assert order(past, "vault") == ["cued"]
    assert order(past, "keystore") == ["worded", "cued"]


def test_among_many_notes_a_short_question_needs_only_its_one_word(world):
    _, keys = coding_set(world, "tuning")
    assert "pnpm-only" in [keys[id] for id in recalled(world, "What about pnpm?", "s1")]


def test_among_three_notes_two_shared_words_are_enough(world):
    notes = ("Stripe webhooks arrive twice", "Stripe payouts are weekly", "Webhooks are signed")
    by_words_alone(world).put("memory/registers/facts.md", "".join(f"- {n}\n" for n in notes))
    assert notes[0] in world.prompt("Add a retry queue and a dashboard for webhooks from stripe")
