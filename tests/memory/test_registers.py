"""Where an entry goes."""

import pytest

from recall_md.errors import RecallError
from recall_md.memory import registers
from recall_md.memory.registers import Destination
from recall_md.model.entry import Audience, Entry, Form, Gate


def suggested(text, gate=Gate.FACT, neighbours=()):
    related = [Entry("other", text, register=register, shared=True) for register in neighbours]
    return registers.suggest(Entry("", text, gate=gate, form=Form.NOTE), lambda text: related)


def test_a_name_is_folded_into_a_folders():
    assert registers.checked_name(" Tech Stack ") == "tech-stack"


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".git", "-x", "Archive", "nul", "x" * 61])
def test_a_name_that_is_ours_or_is_no_plain_folder_is_refused(name):
    with pytest.raises(RecallError, match="cannot name a register"):
        registers.checked_name(name)


@pytest.mark.parametrize(
    ("gate", "register"),
    [(Gate.COMMITMENT, "open-loops"), (Gate.BEHAVIOR, "preferences"), (Gate.DECISION, "decisions")],
)
def test_the_gate_decides_first(gate, register):
    assert suggested("Dana is our team lead", gate, neighbours=["billing"]) == register


def test_a_fact_joins_its_like_but_not_among_decisions_or_loops():
    neighbours = ["decisions", "open-loops", "billing"]
    assert suggested("Always round up", neighbours=neighbours) == "billing"


@pytest.mark.parametrize(
    ("text", "register"),
    [
        ("Dana is our team lead", "people"),
        ("Never squash commits", "preferences"),
        ("The shop is built with Django", "tech-stack"),
        ("The port is 5432", "facts"),
    ],
)
def test_a_fact_without_a_like_goes_by_its_words(text, register):
    assert suggested(text) == register


@pytest.mark.parametrize("audience", Audience)
def test_an_entry_is_read_back_as_being_where_it_was_put(scene, audience):
    where = Destination("billing", audience)
    scene.world.put(where.folder(scene.project) / "rate.md", "The rate is 500")
    [entry] = scene.catalog.all()
    assert Destination.of(entry, scene.project) == where
    assert entry.shared is (audience is Audience.SHARED)
