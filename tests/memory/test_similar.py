"""The guesses that two entries repeat or contradict each other."""

import pytest

from recall_md.memory.similar import may_disagree, may_repeat
from recall_md.model.entry import Entry, Gate


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The port is 5432", "The port is 6543", True),
        ("The CDN is Fastly", "The CDN is Akamai", True),
        ("Deploy on Fridays", "Never deploy on Fridays", True),
        ("Use pnpm, not npm", "Use npm, not pnpm", True),
        ("The port is 5432", "The port is 5432", False),
        ("The port is 5432", "Invoices go to Acme", False),
        ("The port is 5432", "The port is 5432 on every machine", False),
        ("Dana reviews billing", "Dana likes strong coffee", False),
        ("The staging port is 5432", "The production port is 5432", False),
    ],
)
def test_one_sentence_with_another_value_or_a_denial_disagrees(first, second, expected):
    assert may_disagree(Entry("a", first), Entry("b", second)) is expected
    assert may_disagree(Entry("b", second), Entry("a", first)) is expected


def test_a_task_contradicts_nothing():
    task = Entry("a", "Pay invoice 17", gate=Gate.COMMITMENT)
    other = Entry("b", "Pay invoice 18")
    assert not may_disagree(task, other)
    assert not may_disagree(other, task)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Staging resets every night", "Staging always resets every night", True),
        ("Billing calls auth", "Auth calls billing", False),
        ("Turn caching on in staging", "Turn caching off in staging", False),
        ("Deploy the shop on Fridays", "Never deploy the shop on Fridays", False),
        ("The shop backend runs on Python", "The shop backend runs on Python 3", False),
        ("Use tabs", "Use tabs in makefiles and shell scripts", False),
    ],
)
def test_a_text_with_a_word_added_may_be_a_repeat(first, second, expected):
    assert may_repeat(Entry("a", first), Entry("b", second)) is expected
    assert may_repeat(Entry("b", second), Entry("a", first)) is expected
