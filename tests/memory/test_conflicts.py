"""The guess that two entries contradict each other."""

import pytest

from recall_md.memory.conflicts import disagree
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
    ],
)
def test_one_sentence_with_another_value_or_a_denial_disagrees(first, second, expected):
    assert disagree(Entry("a", first), Entry("b", second)) is expected
    assert disagree(Entry("b", second), Entry("a", first)) is expected


def test_a_task_contradicts_nothing():
    task = Entry("a", "Pay invoice 17", gate=Gate.COMMITMENT)
    other = Entry("b", "Pay invoice 18")
    assert not disagree(task, other)
    assert not disagree(other, task)
