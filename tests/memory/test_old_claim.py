"""Recognising the claim that a correction has put an end to."""

import pytest

from recall_md.memory.old_claim import OldClaim, mentions

OLD, NEW = "The database port is 5432", "The database port is 6543"
NAMED = OldClaim(NEW, [], [OLD])
BY_WORDING = OldClaim(NEW, ["5432"], [])


@pytest.mark.parametrize("text", ["Run NPM first", "Run `npm`.", "npm"])
def test_a_wording_is_mentioned_in_any_case_and_markup(text):
    assert mentions(text, "npm")


@pytest.mark.parametrize("text", ["port 15432", "port 54321", "version 1.5432", "5432.1", "a_5432"])
def test_a_wording_is_not_mentioned_inside_a_word_or_number(text):
    assert not mentions(text, "5432")


@pytest.mark.parametrize(
    ("new", "was", "text", "expected"),
    [
        (NEW, "5432", OLD, True),
        (NEW, "5432", "the  database port is 5432.", True),
        (NEW, "port is 5432", OLD, True),
        (NEW, OLD, OLD, True),
        ("CI runs on GitHub Actions", "Jenkins", "CI runs on Jenkins", True),
        ("Dana reviews billing", "Kim", "Kim reviews billing", True),
        ("Deploy on Fridays", "never", "Never deploy on Fridays", True),
        (NEW, "5432", NEW, False),
        (NEW, "5432", "The old database port is 5432", False),
        (NEW, "5432", f"{OLD} on staging", False),
        (NEW, "5432", "The database port is 15432", False),
        ("Use pnpm", "npm", "Use pnpm", False),
        ("Use pnpm for installs", "npm", "Use npm for install", False),
        ("The limit is 20 MB", "10 MB", "The limit is 10 Mb", False),
    ],
)
def test_the_old_claim_is_the_new_one_but_for_one_span(new, was, text, expected):
    assert OldClaim(new, [was], []).is_restated_by(text) is expected


@pytest.mark.parametrize("old", [NAMED, BY_WORDING])
@pytest.mark.parametrize(
    "text",
    [
        f"I looked it up. {OLD}. Shall I go on?",
        "Remember that the database port is 5432",
        "ok so database port is `5432` and we deploy on Fridays",
        "- **The database port is 5432**, right?",
        "The database\n  port is 5432",
        "Connect to the database on port 5432",
        "Set up the database. The port is 5432.",
        f"Decisions: {OLD} ^k7m2qx4a; Use Postgres ^p4w9hd6e",
    ],
)
def test_a_passage_that_says_the_old_claim_repeats_it(old, text):
    assert old.is_repeated_in(text)


@pytest.mark.parametrize("old", [NAMED, BY_WORDING])
@pytest.mark.parametrize(
    "text",
    [
        NEW,
        "Invoice 5432 is paid",
        "The database is fine. Next we set up the proxy for the shop. The port is 5432.",
        "Set up the proxy. The port is 5432.",
        "The database is fine. The proxy port is 5432.",
        "We moved the database port from 5432 to 6543",
        "The production database port is 5432",
        "The database port is 5432 in production",
        "I don't think the database port is 5432",
        f"{OLD}. No, wait: {NEW}",
    ],
)
def test_one_that_narrows_denies_or_only_shares_words_does_not(old, text):
    assert not old.is_repeated_in(text)


@pytest.mark.parametrize(
    ("old", "new", "other"),
    [
        ("Billing calls auth", "Billing calls the gateway", "Auth calls billing"),
        ("Turn caching on in staging", "Turn caching on in CI", "Turn caching off in staging"),
        ("Migrate before the deploy", "Migrate at night", "Migrate after the deploy"),
        ("Never use tabs", "Use spaces", "I never said so. Use tabs."),
        ("Dana reviews billing", "Kim reviews billing", "Dana is away. Who reviews billing?"),
    ],
)
def test_order_and_small_words_count(old, new, other):
    assert OldClaim(new, [], [old]).is_repeated_in(old)
    assert not OldClaim(new, [], [old]).is_repeated_in(other)


@pytest.mark.parametrize(
    ("new", "old", "changed"),
    [
        (NEW, OLD, ["5432"]),
        ("The CDN is Akamai", "The CDN is Fastly", ["fastly"]),
        ("Connect on 6543 from now on", OLD, ["5432"]),
        ("Retry 5 times in 60 seconds", "Retry 3 times in 30 seconds", []),
        (f"{OLD} everywhere", OLD, []),
    ],
)
def test_with_no_wording_given_the_one_word_that_changed_is_looked_for(new, old, changed):
    assert OldClaim(new, [], [old]).wordings == [*changed, old]
