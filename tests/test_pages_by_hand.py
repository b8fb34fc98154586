"""A page that a person has written keeps its sense."""

import pytest

from tests.support.scene import ids

BULLET = "Run migrations on the production database"
STEPS = ["1. Freeze the branch", "2. Tag the commit", "3. Upload the wheel"]


@pytest.mark.parametrize(
    "above",
    [
        "Never do these:",
        "Never do these:\n",
        "Never do these",
        "**Never do these**\n",
        "We learnt it the hard way. Never do these things below.\n",
        "Never do these. They broke things before.\n",
        "Never do these (see ADR 4, e.g. the outage):",
        "Never do these\n",
        "- Never do these:",
        "Never do these:\n\n### Data\n",
        "---\ntitle: Never do these\n---",
        "## Never do these\n### A\n#### B\n##### C",
        "# Never do these",
        "## Never do these",
        "Never do these\n---",
        "## Never do these\n\n### Data\n",
    ],
)
def test_a_bullet_comes_with_what_stands_above_it(scene, above):
    scene.page("registers/rules.md", above, "- Force-push", f"- {BULLET}")
    [hit] = scene.person.search("production migrations")
    told = scene.world.prompt("Should I run migrations on the production database?")
    for text in (hit.text, hit.snippet, told):
        assert "Never do these" in text and BULLET in text
    assert not scene.person.write(BULLET).duplicate


@pytest.mark.parametrize("above", ["# Never do these", "Never do these:"])
def test_so_does_one_in_working_memory(scene, above):
    scene.page("WORKING.md", above, "- Deploy on Friday", "", "# Working memory", "- Use pnpm")
    before, _, after = scene.start().partition("- Deploy on Friday")
    assert before.count("Never do these") == 1 and "Never" not in after
    assert after.index("\n## ") < after.index("Use pnpm")


def test_a_lead_in_reaches_no_further_than_its_list(scene):
    lines = ["Avoid:", "- Tabs", "", "The wiki has more.", "", "- Spaces", "## Tools", "- Ruff"]
    scene.page("registers/style.md", *lines)
    assert [entry.whole for entry in scene.person.entries()] == [
        "Avoid: Tabs",
        "The wiki has more.",
        "Spaces",
        "Tools: Ruff",
    ]


def test_a_note_takes_its_lead_in_along_when_it_is_promoted(scene):
    scene.log("# 2026-03-02", "Never do these:", "- Deploy on Friday")
    [note] = scene.pending()
    assert scene.person.promote(note)[0].text == "Never do these: Deploy on Friday"


def test_context_does_not_enter_the_id(scene):
    scene.page("registers/release.md", "Never do these:", "", "## Other", *STEPS)
    before = {entry.text: entry.id for entry in scene.person.entries()}
    scene.page("registers/release.md", "Never do these:", *STEPS)
    assert {text: scene.get(id).text for text, id in before.items()} == {t: t for t in before}


@pytest.mark.parametrize("query", ["release runbook", "upload wheel"])
def test_a_runbook_is_one_hit_with_its_steps_in_order(scene, query):
    scene.page("registers/release.md", "## Release runbook", *STEPS)
    [hit] = scene.person.search(query)
    assert hit.text.split("\n") == ["Release runbook:", *STEPS]


def test_a_runbook_has_its_steps_as_they_now_stand(scene):
    scene.page("registers/release.md", "## Release runbook", "1. Freeze", "1. Tag", "1. Upload")
    freeze, tag, upload = ids(scene.person.entries())
    scene.person.forget(freeze)
    scene.person.correct("Sign and tag", tag)
    assert scene.get(upload).whole == "Release runbook:\n2. Sign and tag\n3. Upload"
    assert scene.get(freeze).status == "forgotten"


def test_working_memory_gives_each_step_once_with_its_number(scene):
    scene.page("WORKING.md", "## Release runbook", *STEPS)
    lines = [line.partition(" ^")[0] for line in scene.start().split("\n")[-3:]]
    assert lines == [f"- {step}" for step in STEPS]


RECORD = "{}# Use MongoDB\n\n{}\n\n## Decision\n\nOrders are stored in MongoDB.\n"


@pytest.mark.parametrize("name", ["registers/decisions/0001-mongo.md", "registers/mongo.md"])
@pytest.mark.parametrize(
    ("header", "status", "expected"),
    [
        ("", "Status: Superseded by 0002", "superseded"),
        ("", "Date: 2026-03-02\n**Status:** superseded by [ADR 2](0002.md)", "superseded"),
        ("", "## Status\n\nDeprecated", "archived"),
        ("", "## Status\n\n~~Accepted~~\n\nSuperceded by 7", "superseded"),
        ("", "- **Status**: Rejected", "archived"),
        ("", "| Status | ❌ Rejected |", "archived"),
        ("", "Status: Rejected because it is slow", "archived"),
        ("", "Date: 2020-01-01 | Status: Rejected", "archived"),
        ("", "## Status\n\nAccepted, superseded by 0002", "superseded"),
        ("", "## Status\n\n2024-01-01: Accepted\n2024-01-02: Rejected", "archived"),
        ("", "Status: Accepted\n\n## Option: Redis\n\nStatus: Rejected", "active"),
        ("---\nstatus: rejected\n---\n", "", "archived"),
        ("---\nstatus: Superseded by ADR-5\n---\n", "", "superseded"),
        ("---\nstatus: accepted\n---\n", "", "active"),
        ("", "## Status\n\nAccepted\n\nSupersedes 0000", "active"),
        ("", "Status: rejected payments are retried", "active"),
        ("", "```yaml\nstatus: rejected\n```", "active"),
    ],
)
def test_a_decision_record_has_the_standing_that_it_states(scene, name, header, status, expected):
    scene.page(name, RECORD.format(header, status))
    assert {hit.status for hit in scene.person.search("orders stored")} == {expected}
    told = scene.world.prompt("Are orders stored in MongoDB?")
    assert ("Orders are" in told) is (expected == "active")
    assert scene.person.check() == []


def test_a_status_is_about_its_own_section_of_a_page(scene):
    lines = ["# Decisions", "## MongoDB", "Status: Rejected", "", "Use MongoDB.", "## Postgres"]
    scene.page(
        "registers/decisions.md", *lines, "- Use Postgres", "- Use ORMs\n  - Status: rejected"
    )
    assert [entry.text for entry in scene.person.entries()] == ["Use Postgres"]


@pytest.mark.parametrize(
    "lines",
    [
        ["## The v1 API", "- **Status**: deprecated"],
        ["# Payments", "- Refunds take five days", "- Status: declined, when the bank says no"],
        ["# Claims", "## Status", "- Pending: waiting", "- Rejected: closed with no payment"],
    ],
)
def test_the_status_of_a_thing_is_a_fact_that_holds(scene, lines):
    scene.page("registers/things.md", *lines)
    scene.page("registers/facts/thing.md", *lines)
    assert {entry.status for entry in scene.person.entries(all=True)} == {"active"}


def test_code_comes_with_its_lead_in(scene):
    scene.page("registers/rules.md", "Never run this:", "", "```sh", "make wipe", "```")
    assert scene.person.search("wipe")[0].text.startswith("Never run this:")


@pytest.mark.parametrize(
    ("above", "new", "told"),
    [
        ("# Never do these", "Deploy on Saturday", "Never do these: Deploy on Saturday"),
        ("## The blog", "Deploy on Saturday", "The blog: Deploy on Saturday"),
        ("# Never do these", "Any day will do for a deploy", "Any day will do for a deploy"),
    ],
)
def test_a_bullet_that_is_corrected_in_one_word_keeps_what_stood_above_it(scene, above, new, told):
    scene.page("WORKING.md", above, "- Deploy on Friday ^deploy")
    assert scene.person.correct(new, "deploy").entry.whole == told


def test_a_rejected_record_can_be_restored(scene):
    scene.file("mongo1", RECORD.format("", "Status: Rejected"), "registers/decisions")
    assert scene.person.restore("mongo1")[0].current
