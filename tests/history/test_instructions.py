import subprocess
import sys

import pytest

from recall_md.history.instructions import sounds_lasting

LOG = "\n".join(f"12:00:{n} worker {n} took job {n} from the queue" for n in range(60))
TASK = (
    "Add an export page to the shop. It lists the orders of a month in a table, with a total at "
    "the foot, a filter by country at the top, and a button that downloads the rows as a file. "
    "Put a link to it in the side bar, under the reports, and give it the same look as those. "
)


@pytest.mark.parametrize(
    "prompt",
    [
        # For good
        "from now on…",
        "Going forward, commit messages are in the imperative.",
        "Next time ask me first",
        "In the future, open a draft",
        "Can you run the formatter every time you edit a file?",
        "Whenever we add a route, it gets a test.",
        "Before you push, run the type checker.",
        "Remember that staging is read-only",
        "put that in CLAUDE.md",
        # Orders
        "Always use pnpm",
        "ALWAYS use pnpm!!",
        "never commit on main",
        "Looks good, but please always squash.",
        "Could you always sort the imports?",
        "- **Never** embed credentials",
        "don't use npm here",
        "dont push",
        "Don’t mock the database.",
        "stop adding comments",
        "please stop doing that",
        "Avoid default exports",
        "Make sure to update the changelog",
        "no more emojis",
        "Keep commit messages short",
        "run the linter before committing",
        "No emojis in commit messages",
        # Customs
        "We use tabs here",
        "we don't use barrel files",
        "I prefer small commits",
        "I'd rather have named arguments",
        "Migrations must never drop a column.",
        "In this repo we rebase",
        "the retry is missing on purpose",
        # Corrections
        "No, use uv instead",
        "no, the port is 5433",
        "use pnpm not npm",
        "Use tabs for indentation",
        "put helpers in lib, not in utils",
        "can we use a set instead of a list?",
        "handlers shouldn't touch the database",
        "that's wrong, prices are in cents",
        # Reproaches
        "I told you to run the linter",
        "You forgot the changelog again",
        "you should have asked",
        "Why did you delete my test?",
        "you didn't run the tests",
        "You keep reformatting the imports",
        "How many times do I have to say it?",
        # Other languages
        "A partir de ahora usa pnpm",
        "Ab sofort bitte auf Deutsch",
        "以后不要提交到主分支",
    ],
)
def test_an_instruction_or_a_correction_sounds_lasting(prompt):
    assert sounds_lasting(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "  \n",
        "...",
        # Tasks and go-aheads
        "Add a CSV export to the orders page",
        "Fix the failing test, it does not pass on Windows",
        "stop the server",
        "can we use the new parser in the importer?",
        "commit and push",
        "no",
        "No thanks",
        "no, that's fine",
        "nope, still broken",
        "never mind",
        "keep going",
        "I prefer option 2",
        "/compact",
        TASK,
        # Questions
        "Should we always validate here?",
        "Why does the build never finish?",
        "Do we use Redis instead of Memcached?",
        "What should be in the release?",
        "we don't use that table, right?",
        "What does CLAUDE.md say about tests?",
        "Did you find the cause?",
        # Descriptions
        "The login test always fails on CI",
        "The handler is registered but never called.",
        "It starts and never returns",
        "I don't know why it hangs",
        "don't worry about it",
        "We may add Postgres in the future.",
        "I've never seen this error",
        "should be fixed now, try again",
        # For once
        "Don't run the tests for now",
        "don't commit yet",
        "Just this once, use npm instead",
        "Explain the bug, don't change anything",
        # Someone else's words
        'Change the banner to "Never share your password"',
        "Grep for `always use`",
        "What is this?\n> Always pin your versions",
        "Fix this:\n```\n# never call this twice\nDo not edit\n```",
        "It prints:\nwarning: do not use this in production",
    ],
)
def test_anything_else_does_not(prompt):
    assert not sounds_lasting(prompt)


def test_the_should_of_a_long_task_describes_that_task():
    assert sounds_lasting("Dates should be in UTC.")
    assert not sounds_lasting(TASK + "Dates should be in UTC.")
    assert sounds_lasting(TASK + "We never store local times.")


def test_only_the_words_around_a_long_paste_count():
    assert sounds_lasting(f"Never skip the queue.\n{LOG}")
    assert sounds_lasting(f"{LOG * 500}\nFrom now on read the log first.")
    assert not sounds_lasting(f"What is this?\n{LOG}\nNever skip the queue.\n{LOG}")


@pytest.mark.parametrize("piece", ['"', "`", "“", " -", "please ", "and ", ". ", "\n", "x"])
def test_a_huge_prompt_of_one_thing_is_read(piece):
    assert not sounds_lasting(piece * 1_000_000)


def test_it_imports_nothing_that_a_hook_must_avoid():
    code = "import sys, recall_md.history.instructions; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"dataclasses", "hashlib", "subprocess", "yaml"}.isdisjoint(loaded.stdout.split())
