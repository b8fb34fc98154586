"""A glance at a tool call never lets one pass that a closer look would act on."""

import json
import os
import re
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.hooks import glance
from recall_md.hooks.main import handle
from recall_md.store import files, inventory, watchlist

RULES = {
    "pnpm01": {"commands": ["npm run release"], "guard": True},
    "force1": {"commands": ["git push --force"], "guard": True},
    "pytest": {"commands": ["pytest tests/slow*"]},
    "wild01": {"commands": ["deploy-* prod"], "guard": True},
    "locked": {"paths": ["*.lock"], "guard": True},
    "schema": {"paths": ["db/[sS]chema/**"]},
    "anyany": {"when_paths": ["*.ts"], "contains": ["as any"], "guard": True},
}
PROGRAMS = """ls|cat|echo|npm|NPM.cmd|n"p"m|n\\pm|git|git push|pytest|python -m pytest|
deploy-eu|sudo npm|npx|sh -c|rm|/bin/rm|r''m|sed -i|tee|find|git rm|git checkout|cmd /c del|eval|
python -mpytest|recall|env -C db cat|X=npm; $X|xargs""".replace("\n", "").split("|")
WORDS = """run release|test|-f|--force|prod|tests/slow_a.py|yarn.lock|link|'my link'|db|
Schema/a.sql|forget|'npm run release'|
db/Schema/a.sql|inner|memory|memory/registers/facts/locked.md|-delete|*|y*|{yarn,a}.lock|.|
> yarn.lock|>yarn.lock|2>&1|>/dev/null|<yarn.lock|$(npm run release)|README.md"""
WORDS = WORDS.replace("\n", "").split("|")
FILES = [
    "README.md",
    "yarn.lock",
    "link",
    "db/Schema/a.sql",
    "db/inner",
    "a.ts",
    "docs/../yarn.lock",
]
FILES += ["memory/WORKING.md", "memory/recall.yaml", "to-memory/WORKING.md", ".recall/recall.yaml"]

commands = st.builds(
    lambda program, words: " ".join([program, *words]),
    st.sampled_from(PROGRAMS),
    st.lists(st.sampled_from(WORDS), max_size=2),
)
lines = st.builds("{}{}".format, st.sampled_from(["", "", "cd db && ", "ls | ", "ls\n"]), commands)
calls = st.one_of(
    st.builds(lambda line: ("Bash", {"command": line}), lines),
    st.builds(lambda line: ("Bash", {"command": line}), lines),
    st.tuples(
        st.sampled_from(["Read", "Edit", "Write"]),
        st.builds(lambda name: {"file_path": name, "content": "as any"}, st.sampled_from(FILES)),
    ),
)


@pytest.fixture(autouse=True)
def keep_patience(monkeypatch):
    monkeypatch.setattr(files, "patience", files.patience)  # a hook lowers it


def payload(world, tool, given, session="s1"):
    call = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(world.root)}
    return json.dumps(call | {"tool_name": tool, "tool_input": given}).encode()


def bash(world, line):
    return payload(world, "Bash", {"command": line})


def is_clear_by_now(data):
    handle(data)
    return glance.is_clear(data)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links")
def test_what_it_clears_would_get_no_answer(scene):
    world = scene.world
    for id, keys in RULES.items():
        scene.file(id, f"Rule {id}", **keys)
    for name in ("yarn.lock", "README.md", "db/Schema/a.sql", "a.ts", "memory/WORKING.md"):
        world.put(name, "")
    links = {"link": "yarn.lock", "my link": "yarn.lock", "db/inner": "Schema/a.sql"}
    for name, target in (links | {"to-memory": "memory"}).items():
        (world.root / name).symlink_to(target)
    handle(bash(world, "ls"))
    cleared = []

    @settings(max_examples=1500)
    @given(calls)
    def check(call):
        data = payload(world, *call, session=f"s{len(cleared)}")  # that has had no reminder
        if glance.is_clear(data):
            cleared.append(call)
            assert handle(data, host_name="claude") == ""

    check()
    assert len(cleared) > 100


@pytest.mark.parametrize(
    "line", ["cd web && npm test", "git status", "grep -rn 'a b' src 2>&1 | head", "pytest -q"]
)
def test_a_call_that_no_rule_is_about_loads_nothing_slow(scene, line):
    for id, keys in RULES.items():
        scene.file(id, f"Rule {id}", **keys)
    scene.world.bash(line)
    command = [sys.executable, "-X", "importtime", "-m", "recall_md", "hook"]
    done = scene.world.call(*command, stdin=bash(scene.world, line).decode())
    imported = set(re.findall(r"\| +([\w.]+)", done.stderr))
    assert "recall_md.api.glance" in imported and not done.stdout
    assert not imported & {"json", "recall_md.store.files", "recall_md.api.session"}


def test_a_rule_holds_from_the_call_after_it_was_typed(scene):
    page = scene.page("WORKING.md", "- Use pnpm")
    call = bash(scene.world, "npm test")
    assert is_clear_by_now(call)
    page.write_text('- Use pnpm\n  - commands: ["npm test"]\n  - guard: true\n')
    assert '"deny"' in handle(call)

    other = bash(scene.world, "make")
    assert is_clear_by_now(other)
    scene.file("make01", "Use just", folder="registers/new", commands=["make"], guard=True)
    assert '"deny"' in handle(other)


def test_rules_hold_once_a_pull_has_brought_the_memory_folder(world):
    call = bash(world, "make")
    assert is_clear_by_now(call)
    world.put("memory/recall.yaml", "format: 1\n")
    rule = '---\nid: make01\ncommands: ["make"]\nguard: true\n---\nUse just\n'
    world.put("memory/registers/facts/just.md", rule)
    assert '"deny"' in handle(call)


def test_what_may_excuse_a_later_call_is_looked_at(scene):
    scene.file("linted", "Lint first", when_commands=["git push"], unless_ran=["pnpm lint"])
    assert is_clear_by_now(bash(scene.world, "ls"))
    assert not glance.is_clear(bash(scene.world, "pnpm run lint"))
    assert not glance.is_clear(payload(scene.world, "Edit", {"file_path": "a.py"}))


def test_a_watchlist_that_is_damaged_or_old_is_made_again(scene):
    call = bash(scene.world, "ls")
    assert is_clear_by_now(call)
    [path] = inventory.WATCHLISTS.path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"recall", b"rebell"))
    assert not glance.is_clear(call) and is_clear_by_now(call)
    os.utime(path, (0, time.time() - watchlist.SECONDS - 5))
    assert not glance.is_clear(call) and is_clear_by_now(call)


def test_a_purge_takes_a_triggers_words_out_of_the_watchlist(shop):
    shop.entry("Never call the heron", "--command", "heron9000 --call")
    shop.bash("ls")
    assert any("watchlists" in path.parts for path in shop.holding("heron9000"))
    shop.run("purge", "--text", "heron9000", "--yes")
    assert shop.holding("heron9000") == []
