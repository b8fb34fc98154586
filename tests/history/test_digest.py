"""What a digest says that a session was about, what came of it, and what is left."""

import pytest

from tests.history.story import Story

EXPORT, COMMAS = "Add a CSV export to the orders page", "Also quote the commas"


@pytest.mark.parametrize(
    "greeting",
    [
        *("Good morning! How are you today?", "hey claude, hope you had a nice weekend", "yo"),
        *("Hola, buenos días", "你好", "Morning, champ, slept okay?", "/model opus", "👋"),
    ],
)
def test_a_greeting_is_not_the_goal(greeting):
    digest = Story().turn(greeting, "Hello!").turn(EXPORT).turn(COMMAS).digest
    assert (digest["Goal"], digest["Last request"]) == (EXPORT, COMMAS)
    assert greeting not in str(digest)


@pytest.mark.parametrize(
    "closing",
    [
        *("commit", "ok commit and push", "lgtm", "continue", "approved", "merged", "Proceed."),
        *("looks great, I merged the PR", "create a feature branch and open a PR", "ship it 🚀"),
        *("thanks, that's all for today", "the limit is reset, carry on", "/commit", "/cost"),
        *("push to origin main", "merge #12", "yes please", "继续"),
    ],
)
def test_an_acknowledgement_or_housekeeping_is_not_the_last_request(closing):
    story = Story().turn(EXPORT).turn(COMMAS, "Quoted. Shall I commit?").turn(closing)
    assert story.digest["Last request"] == COMMAS


@pytest.mark.parametrize(
    "request_",
    [
        *("push notifications are broken", "merge the two config files", "it doesn't work"),
        *("commit, then add paging", "reset the rate limit", "continue with the PDF export"),
        *("/srv/shop/app.py crashes", "把导出改成分号分隔"),
    ],
)
def test_a_request_that_only_sounds_like_one_is_kept(request_):
    assert Story().turn(EXPORT).turn(request_).digest["Last request"] == request_


def test_a_yes_is_given_with_the_work_that_was_offered():
    story = Story().turn(EXPORT, "Added. Shall I add tests?")
    assert story.digest["Open"] == 'the agent asked "Shall I add tests?"'
    digest = story.turn("yes").digest
    assert digest["Last request"] == 'yes [in answer to "Shall I add tests?"]'
    assert "Open" not in digest


def test_the_goal_is_where_the_work_went():
    story = Story().turn("Fix the typo in the README", edits=1)
    story.turn("Now migrate the orders table to UUID keys", "The keys are UUIDs.", edits=9)
    story.turn("/release patch", "Released.", edits=2).turn("what is a UUID?", "An id.")
    digest = story.digest
    assert digest["Goal"] == "Now migrate the orders table to UUID keys"
    assert digest["Also"] == "Fix the typo in the README | /release patch"
    assert (digest["Outcome"], digest["Last answer"]) == ("The keys are UUIDs.", "An id.")


def test_work_that_grew_out_of_a_discussion_is_named_by_its_opening():
    opening = "Customers abandon baskets because shipping costs appear late during checkout"
    story = Story().turn(opening, "There are two ways.")
    story.turn("I lean towards a banner with flat rates per country", "It is up.", edits=5)
    assert (story.digest["Goal"], story.digest["Outcome"]) == (opening, "It is up.")


def test_the_outcome_is_the_report_on_the_work_and_not_on_handing_it_in():
    report = (
        "Perfect! Here's a summary:\n\n## Summary\n\n---\nOrders **export** as [CSV](http://x).\n"
        "| File | Change |\n|---|---|\n| a.py | new |\n\nLet me know what you think."
    )
    story = Story().turn(EXPORT, report, edits=2).add("user", "commit")
    for commit in ("1111111 Initial commit", "2222222 Add the export", "3333333 chore: bump"):
        story.add("commit", commit)
    story.add("assistant", "Committed.").add("assistant", "Let me check the log.")
    assert story.digest["Outcome"] == (
        "Committed 2222222 Add the export and 1 more. Orders export as CSV. a.py, new;"
    )


def test_work_that_was_cut_off_says_so():
    story = Story().add("user", EXPORT).add("assistant", "Let me look at the page.")
    assert story.digest == {"Goal": EXPORT, "Last answer": "none since the last request or edit"}


def test_a_title_is_shown_and_stands_in_for_a_goal():
    assert Story().turn(EXPORT).add("title", "csv-export").digest["Title"] == "csv-export"
    story = Story().turn('<pasted_content id="1">\nKeyError\n</pasted_content id="1">', edits=1)
    assert "Goal" not in story.digest
    assert story.add("title", "Mend a KeyError").digest["Goal"] == "Mend a KeyError"


def failing(story):
    return story.digest.get("Open", "")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("pyest -q", "Exit code 127\nbash: pyest: command not found"),
        ("pyest -q", "pyest : The term 'pyest' is not recognized as the name of a cmdlet"),
        ("python -m pyest", "Exit code 1\n/usr/bin/python3: No module named pyest"),
        ("npm run tset", 'Exit code 1\nnpm error Missing script: "tset"'),
        ("pytest --verbos", "Exit code 4\npytest: error: unrecognized arguments: --verbos"),
        ("cd srcc && make", "Exit code 1\nbash: cd: srcc: No such file or directory"),
        ("cd src && grep -rn OLD_FLAG .", "Exit code 1"),
        ("pwd && ls docs/", "Exit code 2"),
        ("cd src; git diff --quiet", "Exit code 1"),
        ("find . -name '*.py' | xargs grep -l flag", "Exit code 123"),
        ("npm run build 2>&1 | grep error", "Exit code 1"),
        ("[ -f .env ] && cat .env", "Exit code 1"),
        ("node --version", "Exit code 1"),
        ("Get-ChildItem -Recurse src | Select-String OLD_FLAG", "Exit code 1"),
        ("Set-Location src; Test-Path .env", "Exit code 1"),
    ],
)
def test_typos_and_looking_around_are_no_failure_and_displace_none(line, error):
    assert not failing(Story().turn(EXPORT).ran(line, "failed", error))
    story = Story().turn(EXPORT).ran("pytest tests/a.py", "failed", "Exit code 1")
    assert failing(story.ran(line, "failed", error)) == "`pytest tests/a.py` was failing"


@pytest.mark.parametrize(
    ("failed", "passed", "is_settled"),
    [
        ("pytest tests/a.py -x", "cd /shop && uv run python -m pytest -q", True),
        ("go test ./cart/...", "go test ./...", True),
        ("go test ./cart", "make test", True),
        ("make fmt && make lint", "make lint 2>&1", True),
        ("pytest -q", "pytest tests/a.py", False),
        ("npm run build", "npm run lint", False),
        ("pytest -q", "pytest --version", False),
    ],
)
def test_a_failure_is_settled_by_the_same_run_or_a_wider_one(failed, passed, is_settled):
    story = Story().turn(EXPORT).ran(failed, "failed").ran(passed)
    assert failing(story) == ("" if is_settled else f"`{failed}` was failing")


def test_a_failing_check_outlasts_other_failures_and_a_commit():
    story = Story().turn(EXPORT).ran("npm test", "failed", "Exit code 127\nsh: jest: not found")
    story.ran("./seed.sh", "failed")
    assert failing(story) == "`npm test` was failing; `./seed.sh` was failing"
    assert failing(story.add("commit", "1111111 Add it")) == "`npm test` was failing"


@pytest.mark.parametrize("outcome", ["interrupted", "unfinished", "refused"])
def test_a_command_with_no_result_neither_failed_nor_worked(outcome):
    story = Story().turn(EXPORT).ran("pytest", "failed").ran("pytest", outcome)
    story.ran("make build", outcome)
    assert failing(story) == "`pytest` was failing"
    assert "make build" not in story.page()
