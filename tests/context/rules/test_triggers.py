"""The entries that a tool call is about."""

import pytest

from recall_md.context.ledger import Reason
from recall_md.context.rules import triggers
from recall_md.context.rules.act import Act
from recall_md.context.rules.checkouts import Checkouts
from recall_md.model.hook import ToolCall
from tests.support.scene import day

GUARDS, ABOUT = Reason.GUARDS_CALL, Reason.ABOUT_CALL


def set_off(scene, cwd=".", **call):
    act = Act(
        ToolCall("Tool", **call), str(scene.world.root / cwd), Checkouts(scene.catalog.project)
    )
    return {item.entry.id: item.reason for item in triggers.matching(scene.catalog, act, None)}


@pytest.fixture
def guarded(scene):
    scene.world.put("db/schema.sql", "")
    scene.file("schema", "The schema is generated", paths=["db/**"], guard=True)
    return scene


def test_a_command_sets_off_guards_and_reminders_wherever_it_stands_in_the_line(scene):
    scene.file("guard1", "Use pnpm", commands=["yarn", "npm install"], guard=True)
    scene.file("remind", "Mind the lockfile", commands=["npm"])
    assert set_off(scene, command="cd web && npm install") == {"guard1": GUARDS, "remind": ABOUT}
    assert set_off(scene, command="echo 'npm install'") == {}


def test_only_a_current_promoted_entry_is_set_off(scene):
    rule = {"commands": ["npm"], "guard": True}
    scene.file("expired", "Use yarn", expires=day(-1), **rule)
    scene.file("forgotten", "Use bun", status="forgotten", **rule)
    scene.log("- [behavior] Use pnpm ^note11", "  - commands: npm", "  - guard: true")
    assert set_off(scene, command="npm install") == {}


def test_a_guard_on_a_path_stops_an_edit_but_only_reminds_on_a_read(guarded):
    assert set_off(guarded, edited=("db/new.sql",)) == {"schema": GUARDS}
    assert set_off(guarded, read=("db/schema.sql",)) == {"schema": ABOUT}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo x > db/new.sql", {"schema": GUARDS}),
        ("rm ./web/../db/schema.sql", {"schema": GUARDS}),
        ("cp db/schema.sql copy.sql", {"schema": ABOUT}),
        ("echo db/absent.sql", {}),
        ("cd db && wc -l < schema.sql", {"schema": ABOUT}),
    ],
)
def test_a_command_is_judged_by_the_files_that_it_changes_or_reads(guarded, command, expected):
    assert set_off(guarded, command=command) == expected


def test_a_path_is_taken_from_the_working_folder_and_matched_from_the_root(guarded):
    assert set_off(guarded, "db", command="rm schema.sql") == {"schema": GUARDS}
    assert set_off(guarded, edited=(str(guarded.world.root / "db/a.sql"),)) == {"schema": GUARDS}
    assert set_off(guarded, edited=("../other/db/schema.sql",)) == {}


def test_a_word_too_long_for_a_file_name_does_no_harm(guarded):
    assert set_off(guarded, command=f"rm {'x' * 5000} db/schema.sql") == {"schema": GUARDS}
