"""`from recall_md import Recall`, as a program uses it."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

import recall_md
from recall_md import Actor, NotAllowed, NotFound, Recall, RecallError
from tests.support.world import REPOSITORY


def test_importing_the_package_loads_nothing_else(world):
    script = "import sys; old = set(sys.modules); import recall_md; print(*set(sys.modules) - old)"
    assert world.call(sys.executable, "-c", script).stdout.split() == ["recall_md"]


def test_every_export_is_there_and_nothing_else_is():
    for name in set(recall_md.__all__) - {"__version__"}:
        assert getattr(recall_md, name).__name__ == name
    assert not hasattr(recall_md, "Catalog")


def test_a_type_checker_knows_the_results(world):
    pytest.importorskip("mypy")
    script = world.put(
        "use.py",
        "from recall_md import Recall\n"
        "reveal_type(Recall().search('port')[0].text)\n"
        "Recall().write('A note').identifier\n",
    )
    checker = world.with_env(MYPYPATH=str(REPOSITORY))
    said = checker.call(sys.executable, "-m", "mypy", "--follow-imports=silent", script).stdout
    assert re.search(r'Revealed type is "(builtins\.)?str"', said)
    assert 'has no attribute "identifier"' in said
    assert (REPOSITORY / "recall_md" / "py.typed").exists()


def test_it_works_on_its_folder_from_anywhere(world, monkeypatch):
    (world.home / "code" / "blog").mkdir(parents=True)
    memory = Recall("~/code/blog")
    monkeypatch.chdir(world.folder)
    note = memory.write("Posts go out on Mondays")
    assert [entry.id for entry in Recall(world.home / "code" / "blog").entries()] == [note.id]
    assert Recall(world.root).entries() == []


def test_one_object_sees_hand_edits_and_a_later_init(world):
    memory = Recall()
    assert memory.search("heron") == []
    world.run("init")
    world.put("memory/registers/birds.md", "- The heron fishes\n")
    assert [hit.text for hit in memory.search("heron")] == ["The heron fishes"]


def test_changing_a_result_changes_no_memory(shop):
    memory = Recall()
    memory.write("One").entry.extra["seen"] = "yes"
    memory.entries()[0].extra["seen"] = "yes"
    assert memory.write("Two").entry.text == "Two"
    assert [entry.extra for entry in memory.entries()] == [{}, {}]


def test_threads_can_share_one(world):
    memory = Recall()
    with ThreadPoolExecutor(4) as pool:
        notes = list(pool.map(memory.write, ["The same claim"] * 4 + ["One", "Two", "Three"]))
    assert [note.duplicate for note in notes].count(True) == 3
    assert len(memory.entries()) == 4


def test_a_lone_text_is_not_taken_for_its_characters(shop):
    memory = Recall()
    [entry] = memory.promote([memory.write("Use pnpm").id], commands="npm install", paths="*.lock")
    assert (entry.commands, entry.paths) == (("npm install",), ("*.lock",))
    assert memory.correct("Use yarn", entry.id, was="pnpm").entry.was == ("pnpm",)


def test_what_a_correction_has_retired_is_returned_as_retired(shop):
    memory = Recall()
    done = memory.correct("The port is 6543", memory.write("The port is 5432").id)
    assert [(old.status, old.superseded_by) for old in done.superseded] == [
        ("superseded", (done.id,))
    ]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Recall("nowhere"), RecallError, "is not a folder"),
        (lambda: Recall("~nobody-here/x"), RecallError, "is not a folder"),
        (lambda: Recall("x" * 300), RecallError, "is not a folder"),
        (lambda: Recall().review(limit=-1), RecallError, "0 or more"),
        (lambda: Recall().forget(Recall().log("A note")), TypeError, "as text.*not Entry"),
        (lambda: Recall().search("x", since=date(2026, 3, 2)), TypeError, "as text.*not date"),
        (lambda: Recall().forget("nothing"), NotFound, "recall search"),
        (lambda: Recall().search("x", limit=-1), RecallError, "0 or more"),
        (lambda: Recall().search("x", tiers="attic"), RecallError, "no tier 'attic'"),
        (lambda: Recall().plan_purge(), RecallError, "Name one thing"),
        (lambda: Recall(actor=Actor.agent()).undo(), NotAllowed, "`recall undo`"),
        (lambda: Recall(actor=Actor.agent()).write("A note"), RecallError, "Name the check"),
    ],
)
def test_a_failure_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_so_is_what_the_system_refuses(shop):
    (shop.memory / "daily").write_text("A file is in the way")
    with pytest.raises(RecallError, match="Mend that") as refusal:
        Recall().write("A note")
    assert isinstance(refusal.value.__cause__, OSError)


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID"])
def test_a_script_that_an_agent_runs_is_that_agent(monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    note = Recall().write("The tests are flaky", "fact")
    assert note.entry.source == "agent"
    with pytest.raises(NotAllowed):
        Recall().promote(note.id)
    with pytest.raises(NotAllowed, match="--global"):
        Recall().search("flaky", everywhere=True)
