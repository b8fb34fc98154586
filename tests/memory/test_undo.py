"""`undo` takes a change back whole, or refuses."""

import shutil
from pathlib import Path

import pytest

from recall_md import Recall, RecallError
from recall_md.memory.change import Change
from tests.support.world import needs

CHANGES = {
    "promote": lambda memory: memory.promote("a-note", pin=True),
    "dismiss": lambda memory: memory.dismiss("a-note"),
    "pin": lambda memory: memory.pin("shared", "bullet"),
    "unpin": lambda memory: memory.unpin("private"),
    "edit": lambda memory: memory.edit("private", "Reworded", to="other", private=False),
    "correct": lambda memory: memory.correct("The port is 6543", ["shared", "a-note"], was="5432"),
    "forget": lambda memory: memory.forget("shared", "private", "bullet", "a-note", "yours"),
    "archive": lambda memory: memory.archive("private", "a-note", reason="over"),
    "restore": lambda memory: memory.restore("retired"),
    "verify": lambda memory: memory.verify("shared", "a-note"),
    "done": lambda memory: memory.done("a-loop", "a-promise"),
}


@pytest.fixture
def memory(world):
    memory = Recall()
    memory.init()
    for name, text in {
        "registers/facts/shared.md": "---\r\nid: shared # mine\r\n---\r\nThe port is 5432\r\n",
        "private/facts/private.md": "---\nid: private\npinned: true\n---\nDana is on leave\n",
        "archive/facts/retired.md": "---\nid: retired\nstatus: archived\n---\nWe used SVN\n",
        "registers/page.md": "* Water the plants ^bullet\n* [ ] Send the audit ^a-loop\n",
        "daily/2026-03-02.md": "- 09:00 [fact] Staging resets nightly ^a-note\n"
        "- 09:01 [commitment] Call Sam ^a-promise\n",
    }.items():
        world.put(world.memory / name, text)
    world.put(world.store / "memory/registers/facts/yours.md", "---\nid: yours\n---\nUse vim\n")
    return memory


def state(world, memory):
    """The standing of each entry, and each file but today's log, which only grows."""
    files = world.files(world.memory) | world.files(world.store / "memory")
    return (
        sorted(entry._replace(time=0) for entry in memory.entries(all=True)),
        {p: c for p, c in files.items() if p.parent.name != "daily" or p.stem == "2026-03-02"},
    )


@pytest.mark.parametrize("action", CHANGES)
def test_each_change_is_taken_back_to_the_byte(world, memory, action):
    before = state(world, memory)
    CHANGES[action](memory)
    assert state(world, memory) != before
    assert memory.undo().action == action
    assert state(world, memory) == before
    assert "lost-files" not in [problem.kind for problem in memory.status().problems]

    shutil.rmtree(world.store / "cache")
    assert state(world, memory) == before
    CHANGES[action](memory)
    assert state(world, memory) != before


def test_repeated_it_goes_back_step_by_step(world, memory):
    steps = ["pin", "unpin", "dismiss", "restore", "edit", "promote", "done", "correct", "forget"]
    states = []
    for action in steps:
        states.append(state(world, memory))
        CHANGES[action](memory)
    for action in reversed(steps):
        assert memory.undo().action == action
        assert state(world, memory) == states.pop()
    with pytest.raises(RecallError, match="nothing to undo"):
        memory.undo()


def test_an_undone_correction_labels_and_refuses_nothing(world, memory):
    world.transcript().chat("Use port 5432 for the database", "Done.")
    memory.import_transcripts()
    new = memory.correct("The port is 6543", "shared", was="5432").id
    assert memory.undo().ids == [new, "shared"]
    assert {hit.status for hit in memory.search("port")} == {"active"}
    assert [hit for hit in memory.search("6543", exact=True) if hit.entry] == []
    assert memory.write("The port is 5432").id == "shared"
    assert "6543" not in memory.context().text
    assert memory.count_pending() == 2


def test_a_restore_that_retired_a_correction_is_taken_back(world, memory):
    memory.correct("The port is 6543", "shared")
    before = state(world, memory)
    memory.restore("shared")
    memory.undo()
    assert state(world, memory) == before


def test_the_notes_that_were_settled_with_it_come_back_too(memory):
    twin = memory.log("Staging resets nightly.").id
    memory.promote("a-note")
    assert twin not in [note.id for note in memory.entries()]
    assert memory.undo().ids == ["a-note", twin]
    assert {"a-note", twin} <= {note.id for note in memory.entries(unreviewed=True)}


def test_notes_written_since_are_kept(memory):
    first = memory.write("One")
    memory.edit(first.id, "Uno")
    memory.write("Two")
    memory.undo()
    assert [note.text for note in memory.entries(unreviewed=True)][-2:] == ["One", "Two"]


def test_a_refusal_or_a_change_of_nothing_is_no_step(memory):
    memory.pin("shared")
    memory.pin("shared")
    memory.edit("shared", "The port is 5432")
    with pytest.raises(RecallError):
        memory.pin("retired")
    memory.undo()
    with pytest.raises(RecallError, match="nothing to undo"):
        memory.undo()


def test_a_later_hand_edit_is_named_and_kept_and_the_step_can_be_passed_over(world, memory):
    memory.dismiss("a-note")
    memory.pin("shared", "bullet")
    page = world.memory / "registers/page.md"
    page.write_text(page.read_text() + "* Added by hand\n")
    before = state(world, memory)
    refusal = world.refused("undo")
    assert "memory/registers/page.md" in refusal and "recall undo --skip" in refusal
    assert state(world, memory) == before

    assert world.json("undo", "--skip")["skipped"]["action"] == "pin"
    assert world.json("undo") == {"undone": {"action": "dismiss", "ids": ["a-note"]}}
    assert {"shared", "bullet"} <= {entry.id for entry in memory.entries(pinned=True)}


def test_a_file_that_now_stands_in_the_old_place_is_not_overwritten(world, memory):
    memory.archive("shared")
    newcomer = world.put("memory/registers/facts/shared.md", "Something else\n")
    with pytest.raises(RecallError, match=r"registers/facts/shared\.md"):
        memory.undo()
    assert newcomer.read_text() == "Something else\n"


def test_a_later_line_about_the_same_note_is_not_overruled(world, memory):
    memory.dismiss("a-note")
    world.put("memory/daily/2999-01-01.md", "- 09:00 [forgotten] ^a-note\n")
    with pytest.raises(RecallError, match=r"daily/2999-01-01\.md"):
        memory.undo()


def test_stopped_half_way_it_can_be_run_again(world, memory, monkeypatch):
    before = state(world, memory)
    CHANGES["forget"](memory)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Change, "mark", lambda *arguments: 1 / 0)
        memory.undo()
    assert memory.undo().action == "forget"
    assert state(world, memory) == before


def test_each_project_has_its_own_steps_and_they_survive_a_rename(world, memory, monkeypatch):
    needs("git")  # by which a renamed project is known
    memory.forget("shared")
    with pytest.raises(RecallError, match="nothing to undo"):
        Recall(world.at("other").root).undo()
    monkeypatch.chdir(world.folder)  # Windows does not rename a folder that a process is in
    renamed = world.root.rename(world.folder / "store-front")
    [entry] = Recall(renamed).undo().entries
    assert entry.active and Path(entry.path).is_relative_to(renamed)


def test_a_purge_clears_what_undo_keeps_in_every_project(world, memory):
    other = Recall(world.at("other").root)
    other.edit("yours", "Use emacs")
    memory.edit("shared", "The port is 6543")
    assert world.holding("Use vim")
    memory.purge(memory.plan_purge(text="Use vim"))
    assert world.holding("Use vim") == []
    with pytest.raises(RecallError, match="nothing to undo"):
        memory.undo()


def test_the_command_says_what_it_took_back_and_an_agent_is_asked(world, memory):
    memory.forget("shared")
    answer = world.bash("recall undo")
    assert answer["permissionDecision"] == "ask"
    assert "forget shared: The port is 5432" in answer["permissionDecisionReason"]
    assert world.run("undo").startswith("Undid forget:\n  shared  The port is 5432\n")


def test_a_change_on_another_branch_is_not_taken_for_undone(world, memory):
    world.commit()
    world.git("switch", "-qc", "feature")
    memory.promote("a-note", pin=True)
    world.commit()
    world.git("switch", "-q", "main")
    with pytest.raises(RecallError, match=r"a-note\.md, on the branch feature"):
        memory.undo()
    world.git("switch", "-q", "feature")
    assert memory.undo().action == "promote"


def test_verifying_what_was_promoted_today_is_a_step_of_its_own(memory):
    memory.promote("a-note")
    memory.verify("a-note")
    assert memory.undo().action == "verify"
    assert not memory.show("a-note").entry.unreviewed


def test_an_undone_correction_is_shown_as_it_was(world, memory):
    memory.correct("The port is 6543", "shared")
    assert "The port is 6543\n    is gone" in world.run("undo")


def test_a_secret_that_was_edited_out_is_not_kept(world, memory):
    token = "ghp_" + "a1B2" * 9
    world.put("memory/registers/facts/ci.md", f"---\nid: tokens\n---\nThe token is {token}\n")
    memory.pin("tokens")
    memory.edit("tokens", "The token is in the vault")
    assert [path for path in world.holding(token) if "cache" not in path.parts] == []
