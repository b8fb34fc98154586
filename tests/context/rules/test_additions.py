"""`--contains`: what a call adds."""

import json

import pytest


@pytest.fixture(autouse=True)
def no_casts(scene):
    scene.entry("No casts to any", paths="*.ts", contains="as any", guard=True)
    scene.world.put("old.ts", "let a = b as any\n")


@pytest.mark.parametrize(
    ("old", "new", "stopped"),
    [
        ("x", "x as any", True),
        ("x", "x AS Any", True),
        ("x as any", "x as any, y as any", True),
        ("x as any", "x", False),
        ("x as any", "renamed as any", False),
        ("x", "y", False),
    ],
)
def test_an_edit_is_stopped_only_if_it_adds_the_text(agent, old, new, stopped):
    assert agent.edit("src/a.ts", old, new).stopped is stopped


def test_the_agent_is_told_what_was_found_and_other_files_pass(agent):
    assert "It adds `as any` to src/a.ts." in agent.edit("src/a.ts", "x", "x as any").text
    assert agent.edit("notes.md", "x", "x as any").text == ""
    assert agent.call("Read", file_path="old.ts").text == ""


def test_a_file_that_is_written_whole_is_compared_with_the_one_there(agent):
    assert not agent.write("old.ts", "// why\nlet a = b as any\n").stopped
    assert agent.write("old.ts", "let a = b as any as any\n").stopped
    assert agent.write("new.ts", "let a = b as any\n").stopped


def test_several_edits_in_one_call_count_together(agent):
    adds, removes = {"old_string": "y", "new_string": "y as any"}, {"old_string": "b as any"}
    assert agent.call("MultiEdit", file_path="old.ts", edits=[adds]).stopped
    assert not agent.call("MultiEdit", file_path="old.ts", edits=[removes, adds]).stopped


def test_a_cell_is_compared_with_the_one_that_it_replaces(scene, agent):
    scene.entry("No installs in notebooks", contains="!pip", guard=True)
    cells = [{"id": "a", "source": ["!pip list"]}, {"id": "b", "source": ["1"]}]
    scene.world.put("n.ipynb", json.dumps({"cells": cells}))
    given = {"notebook_path": "n.ipynb", "new_source": "!pip freeze"}
    assert not agent.call("NotebookEdit", cell_id="a", **given).stopped
    assert agent.call("NotebookEdit", cell_id="b", **given).stopped
    assert agent.call("NotebookEdit", cell_id="a", edit_mode="insert", **given).stopped


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("echo 'c as any' >> old.ts", True),
        ("cat > new.ts <<'EOF'\nc as any\nEOF", True),
        ("printf 'c as any' | tee -a old.ts", True),
        ("echo 'c as any' | tee -a old.ts", True),
        ("sed -i 's/b/c as any/' old.ts", True),
        ("perl -pi -e 's|b|c as any|g' old.ts", True),
        ("sed -i '1a c as any' old.ts", True),
        ("cat > old.ts <<'EOF'\nc as any\nEOF", False),
        ("sed -i 's/ as any//' old.ts", False),
        ("sed -i '/as any/d' old.ts", False),
        ("sed -i '/a as any/d' old.ts", False),
        ("sed -i '/^x/,/c as any/d' old.ts", False),
        ("sed -i 's/x/y/; /b/a c as any' old.ts", True),
        ("sed -i '$i\\\nc as any' old.ts", True),
        ("sed -i 's/b as any/c as any/' old.ts", False),
        ("grep -v 'as any' old.ts > new.ts", False),
        ("grep -rn 'as any' old.ts", False),
        ("echo 'as any' > notes.md && touch old.ts", False),
    ],
)
def test_the_shell_is_held_to_it_too(agent, line, stopped):
    assert agent.run(line).stopped is stopped


def test_alone_it_is_about_any_edit_in_the_project(scene, agent):
    scene.entry("No debugger", contains="debugger;", guard=True)
    assert agent.edit("web/app.js", "x", "debugger;").stopped
    assert not agent.edit("../scratch.js", "x", "debugger;").stopped
    assert not agent.run("grep -r 'debugger;' .").stopped


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("git commit -m 'Add tax\n\nco-authored-by: A'", True),
        ("git commit -m \"$(cat <<'EOF'\nAdd tax\n\nCo-Authored-By: A\nEOF\n)\"", True),
        ("echo 'Co-Authored-By: A' > /tmp/m && git commit -F /tmp/m", True),
        ("git log | grep Co-Authored-By; git commit -m 'Add tax'", False),
        ("git commit -m 'Add tax'", False),
    ],
)
def test_with_a_command_it_looks_at_the_command(scene, agent, line, stopped):
    scene.entry("No trailers", commands="git commit", contains="Co-Authored-By", guard=True)
    assert agent.run(line).stopped is stopped


def test_the_text_is_plain_and_its_spaces_count(scene, agent):
    scene.entry("No var", contains=["var ", "a.*b, [c]"], guard=True)
    assert not agent.edit("a.js", "x", "variable aXb, c").stopped
    assert agent.edit("a.js", "x", "var x").stopped
    assert agent.edit("a.js", "x", "a.*b, [c]").stopped
