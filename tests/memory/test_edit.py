"""`edit` changes what it is asked to, and no other byte."""

import shlex
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md import Recall, RecallError
from tests.test_formats import texts

SECRET = "ghp_" + "a1B2" * 9
FILE = """---
# Dana's own remark
id: k7m2qx4a
owner:   dana   # and another
evidence: 'stated on 2026-03-02'
---

Deploy on Tuesdays

Why: support is staffed then
"""
PAGE = """# Habits

*   Deploy on Tuesdays
    and never later
    * why: support is staffed then
*   Water the plants
"""


@pytest.fixture
def memory(world):
    memory = Recall()
    memory.init()
    return memory


@pytest.fixture
def file(world, memory):
    return world.put("memory/registers/facts/deploy.md", FILE)


def entry(memory, text, **options):
    return memory.promote(memory.write(text).id, **options)[0]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_rewording_changes_only_the_claim(memory, file, encoding, newline):
    saved = FILE.replace("\n", newline)
    file.write_bytes(saved.encode(encoding))
    edited = memory.edit("k7m2", "Deploy on Wednesdays")
    assert (edited.id, edited.why) == ("k7m2qx4a", "support is staffed then")
    assert file.read_bytes() == saved.replace("Tuesdays", "Wednesdays").encode(encoding)


def test_the_quote_still_leads_to_its_exchange(world, memory):
    world.transcript().chat("We deploy on Tuesdays", "Noted.")
    memory.import_transcripts()
    id = world.agent().note("Deploy on Tuesdays", "--gate", "fact", "--quote", "deploy on Tuesdays")
    memory.promote(id)
    memory.edit(id, "Deploy only on Tuesdays", to="decisions", private=True)
    shown = memory.show(id)
    assert (shown.entry.source, shown.exchange[0].text) == ("user", "We deploy on Tuesdays")
    assert [hit.text for hit in memory.search("deploy", tiers="register,daily")] == [
        "Deploy only on Tuesdays"
    ]


def test_a_bullet_keeps_its_id_its_fields_and_its_neighbours(world, memory):
    page = world.put("memory/registers/habits.md", PAGE)
    before = memory.entries()
    memory.edit(before[0].id, "Deploy on Wednesdays")
    claim = "Deploy on Tuesdays\n    and never later"
    assert page.read_text() == PAGE.replace(claim, f"Deploy on Wednesdays ^{before[0].id}")
    assert [e.id for e in memory.entries()] == [e.id for e in before]


def test_a_bare_file_keeps_the_id_that_came_from_its_words(world, memory):
    world.put("memory/registers/facts/bare.md", "Deploy on Tuesdays\n")
    [before] = memory.entries()
    assert memory.edit(before.id, "Deploy on Wednesdays", to="decisions").id == before.id


def test_a_note_is_reworded_in_its_log_and_promotion_carries_its_triggers(world, memory):
    note = memory.write("Use pnpm", "behavior", why="the lockfile")
    edited = memory.edit(note.id, "Use pnpm, not npm", to="tools", commands="npm", guard=True)
    assert edited.unreviewed
    assert "permissionDecision" not in world.bash("npm install")
    [promoted] = memory.promote(note.id)
    assert (promoted.full, promoted.register) == ("Use pnpm, not npm\n\nWhy: the lockfile", "tools")
    assert world.bash("npm install")["permissionDecision"] == "deny"
    assert "lost-files" not in world.problems()


@settings(max_examples=60)
@given(texts, st.sampled_from(["file", "item", "note"]))
def test_any_text_reads_back_or_is_refused_with_nothing_changed(world, memory, text, form):
    world.put("memory/registers/facts/a.md", "---\nid: as-file\n---\nOne\n")
    world.put("memory/registers/page.md", "- Two ^as-item\n  - pinned: true\n- Next ^neighbour\n")
    world.put("memory/daily/2026-03-02.md", "- 09:00 [fact] Three ^as-note\n- 09:01 Later\n")
    before, entries = world.files(world.memory), memory.entries()
    try:
        edited = memory.edit(f"as-{form}", text)
    except RecallError:
        assert world.files(world.memory) == before
        return
    assert edited.full.split() == text.split()
    others = {(e.id, e.text, e.pinned) for e in entries if e.id != edited.id}
    assert {(e.id, e.text, e.pinned) for e in memory.entries() if e.id != edited.id} == others


@pytest.mark.parametrize(
    ("start", "change", "folder"),
    [
        ({}, {"to": "decisions"}, "registers/decisions"),
        ({}, {"private": True}, "private/facts"),
        ({}, {"to": "people"}, "private/people"),
        ({}, {"to": "people", "private": False}, "registers/people"),
        ({"private": True}, {"to": "decisions"}, "private/decisions"),
        ({"private": True}, {"text": "Reworded", "commands": "make"}, "private/facts"),
        ({"private": True}, {"private": False}, "registers/facts"),
        ({"user": True}, {"private": False}, "registers/facts"),
    ],
)
def test_only_sharing_takes_an_entry_into_git(world, memory, start, change, folder):
    edited = memory.edit(entry(memory, "Dana owns billing", **start).id, **change)
    assert Path(edited.path).parent == world.memory / folder
    assert len(memory.entries(all=True)) == 1
    assert "lost-files" not in world.problems()


def test_triggers_are_replaced_and_cleared(memory):
    id = entry(memory, "Use pnpm", commands="npm", paths="*.lock", guard=True).id
    edited = memory.edit(id, commands=["yarn", "bun"])
    assert (edited.commands, edited.paths, edited.guard) == (("yarn", "bun"), ("*.lock",), True)
    assert not memory.edit(id, guard=False).guard
    assert memory.edit(id, guard=True).guard
    edited = memory.edit(id, commands="", paths=[])
    assert (edited.has_triggers, edited.guard) == (False, False)


@pytest.mark.parametrize("history", ["entry", "note", "repeated", "restored"])
def test_an_expiry_is_set_and_cleared(memory, history):
    id = memory.write("The office is closed", expires="2020-01-01").id
    if history == "entry":
        memory.promote(id)
    elif history == "repeated":
        memory.edit(id, expires="2099-01-01")
        memory.write("The office is closed", expires="2099-02-02")
    elif history == "restored":
        memory.restore(id)
    assert memory.edit(id, expires="2099-03-03").expires == date(2099, 3, 3)
    assert memory.edit(id, expires="never").expires is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": f"The token is {SECRET}"}, "looks like a secret"),
        ({"commands": f"curl -H 'token: {SECRET}'"}, "looks like a secret"),
        ({"text": " "}, "is empty"),
        ({"text": "x" * 9000}, "8 KB"),
        ({"text": "Indent with tabs"}, "was forgotten"),
        ({"text": "water the plants."}, "already says that"),
        ({"text": "Reworded", "to": "../up"}, "cannot name a register"),
        ({"text": "Reworded", "expires": "some day"}, "some day"),
        ({"guard": True}, "needs something to stop"),
    ],
)
def test_a_refusal_changes_nothing(world, memory, file, change, cause):
    memory.forget(entry(memory, "Indent with tabs").id)
    entry(memory, "Water the plants")
    before = world.files()
    with pytest.raises(RecallError, match=cause):
        memory.edit("k7m2", **change)
    assert world.files() == before


def test_what_cannot_be_edited_says_what_to_do(world, memory, file):
    world.put("memory/registers/habits.md", "- Water the plants ^plants\n")
    with pytest.raises(RecallError, match="page kept by hand"):
        memory.edit("plants", to="facts")
    with pytest.raises(RecallError, match="still a note"):
        memory.edit(memory.write("A note").id, private=False)
    memory.archive("k7m2")
    with pytest.raises(RecallError, match="recall restore"):
        memory.edit("k7m2", "Reworded")


def test_there_is_no_sharing_before_init(world):
    with pytest.raises(RecallError, match="recall init"):
        Recall().edit(entry(Recall(), "Dana owns billing").id, private=False)


def with_editor(world, code):
    """`code` makes `new` of `old`."""
    script = f"import sys; p = sys.argv[1]; old = open(p).read(); {code}; open(p, 'w').write(new)"
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    editor = join([sys.executable, str(world.put(world.folder / "editor.py", script))])
    return world.with_env(EDITOR=editor, VISUAL="", TMPDIR=str(world.home))


def test_the_editor_is_given_the_whole_file(world, file):
    editing = with_editor(world, "new = old.replace('Tuesdays', 'Fridays').replace('dana', 'sam')")
    assert editing.json("edit", "k7m2")["text"] == "Deploy on Fridays"
    assert file.read_text() == FILE.replace("Tuesdays", "Fridays").replace("dana", "sam")
    assert not list(world.home.glob("recall-*.md"))
    world.run("undo")
    assert file.read_text() == FILE


def test_bare_text_from_the_editor_is_the_new_wording(world, file):
    with_editor(world, "new = 'Deploy on Fridays'").run("edit", "k7m2")
    assert file.read_text() == FILE.replace("Tuesdays", "Fridays")


def test_the_editor_is_given_only_the_text_of_a_note(world, memory):
    note = memory.write("Use pnpm", why="the lockfile")
    edited = with_editor(world, "new = old.strip() + ', always'").json("edit", note.id)
    assert (edited["text"], edited["why"]) == ("Use pnpm, always", "the lockfile")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (f"new = old.replace('dana ', '{SECRET} ')", "looks like a secret"),
        ("new = old.replace('k7m2qx4a', 'another')", "id has to stay"),
        ("new = old.replace('owner:', 'due:')", "not a clear date"),
        ("new = ''", "is empty"),
    ],
)
def test_what_is_refused_from_the_editor_is_kept_aside(world, file, code, cause):
    refusal = with_editor(world, code).refused("edit", "k7m2")
    [draft] = world.home.glob("recall-*.md")
    assert cause in refusal and str(draft) in refusal
    assert file.read_text() == FILE


def test_a_change_made_while_the_editor_was_open_is_not_overwritten(world, file):
    code = f"open({str(file)!r}, 'a').write('By hand'); new = old.replace('Tuesdays', 'Fridays')"
    assert "while you were editing" in with_editor(world, code).refused("edit", "k7m2")
    assert file.read_text() == FILE + "By hand"


def test_an_editor_that_fails_or_cannot_open_changes_nothing(world, file):
    assert "code 3" in with_editor(world, "sys.exit(3)").refused("edit", "k7m2")
    assert "--text" in with_editor(world, "new = 'x'").agent().refused("edit", "k7m2")
    assert "--text" in world.with_env(EDITOR="", VISUAL="").refused("edit", "k7m2")
    assert (file.read_text(), list(world.home.glob("recall-*.md"))) == (FILE, [])


def test_an_agent_is_asked_and_the_person_sees_the_entry(world, file):
    answer = world.bash("recall edit k7m2 --text 'Deploy daily'")
    assert answer["permissionDecision"] == "ask"
    assert "Deploy on Tuesdays" in answer["permissionDecisionReason"]


def test_the_editor_is_no_way_to_reword_what_was_forgotten(world, memory, file):
    memory.forget("k7m2")
    assert "recall restore" in with_editor(world, "new = old + 'More'").refused("edit", "k7m2")


def test_a_comment_beside_a_bullet_stays(world, memory):
    page = world.put("memory/WORKING.md", "- Deploy on Friday <!-- ask Bob --> ^deploy\n")
    assert memory.edit("deploy", "Deploy on Monday").text == "Deploy on Monday"
    assert page.read_text() == "- Deploy on Monday <!-- ask Bob --> ^deploy\n"
