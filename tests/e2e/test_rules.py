"""Conditional rules in the real hosts, judged by what the model is sent and by what git has."""

import os
import shutil

import pytest

from tests.support.codex import Codex, delegation, patch, shell
from tests.support.host import as_plugin, bash, uses
from tests.support.world import World

ON_MAIN, CASTS = "Never commit on main", "No casts to any"
LINT, TESTS = "Lint before you push", "Add tests with the code"
STOPPED, SENT_BACK = "Stopped by memory: ", "Before you finish, from memory"
ALLOWED = ("--allowedTools", "Bash,Edit,Write,Monitor,EnterWorktree")


@pytest.fixture
def world(tmp_path):
    """A project with four rules, a remote, and a `pnpm` that fails while `broken` is there."""
    world = World(tmp_path / "First Last" / "é (x)")
    world.run("init")
    world.entry(ON_MAIN, "--command", "git commit", "--branch", "main", "--guard")
    world.entry(CASTS, "--path", "*.ts", "--contains", "as any", "--guard")
    world.entry(LINT, "--command", "git push", "--unless-ran", "pnpm lint", "--guard")
    world.entry(TESTS, "--path", "src/**", "--at", "finish", "--unless-edited", "tests/**")
    world.put("old.ts", "const one = 1 as any\n")
    world.put("src/cart.py", "")
    world.put("tests/test_cart.py", "")
    world.put(world.home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
    world.put(world.home / "bin" / "pnpm", "#!/bin/sh\ntest ! -e broken\n").chmod(0o755)
    world.put(world.home / ".bash_profile", 'PATH="$HOME/bin:$PATH"\n')
    world.commit("Start")
    world.git("init", "-q", "--bare", world.folder / "remote")
    world.git("remote", "add", "origin", world.folder / "remote")
    yield world
    assert "hook-failure" not in world.problems()


@pytest.fixture
def claude(world):
    host = as_plugin(world)
    host.env["PATH"] += f":{world.home / 'bin'}"
    return host


@pytest.fixture
def codex(world):
    world.run("install", "--host", "codex")
    return Codex(world)


def commit(subject):
    return f"git commit -q --allow-empty -m {subject}"


def push(name):
    return f"git push -q origin HEAD:refs/heads/{name}"


def subjects(world, branch):
    return world.git("log", "--reverse", "--format=%s", branch).split()


def pushed(world):
    return [line.rpartition("/")[2] for line in world.git("ls-remote", "origin").splitlines()]


def write(world, name, content="x\n", **turn):
    return uses("Write", file_path=str(world.root / name), content=content) | turn


def together(*turns):
    """Several calls in one message."""
    return {"content": [block for turn in turns for block in turn["content"]]}


def stops(request):
    """The rules that have stopped a call in a conversation, in order."""
    return [part.partition(" (")[0] for part in request.split(STOPPED)[1:]]


def send_backs(requests):
    """How many each request has."""
    return [request.count(SENT_BACK) for request in requests]


def conversation(world, session):
    messages = world.json("show", session)["messages"]
    return [(m["kind"], m["text"]) for m in messages if m["kind"] not in ("command", "edit")]


# Claude Code


def test_claude_code_commits_anywhere_but_on_main(world, claude):
    watching = uses("Monitor", command=commit("watched"), description="Commit", timeout_ms=5000)
    script = [
        bash(commit("lapse")),
        watching,
        bash(f"git worktree add -q -b side .side && cd .side && {commit('aside')}"),
        bash(f"git -C .. {commit('reaching').removeprefix('git ')}"),
        bash(f"cd .. && git switch -q -c cart && {commit('switched')} && git switch -q main"),
        uses("EnterWorktree", name="own"),
        bash(commit("own")),
        write(world, ".claude/worktrees/own/new.ts", "1 as any\n"),
        bash(push("early")),
        bash("pnpm lint"),
        bash(push("own")),
        write(world, ".claude/worktrees/own/src/tax.py"),
        "Done.",
        "No tests.",
    ]
    requests = claude.talk(["Commit it."], script, *ALLOWED).requests
    assert "The branch is main." in requests[1]
    assert stops(requests[-1]) == [ON_MAIN, ON_MAIN, ON_MAIN, CASTS, LINT]
    assert send_backs(requests)[-2:] == [0, 1]
    assert subjects(world, "main") == ["Start"]
    made = [subjects(world, branch)[1:] for branch in ("side", "cart", "worktree-own")]
    assert made == [["aside"], ["switched"], ["own"]]
    assert pushed(world) == ["own"]


def test_claude_code_may_keep_or_remove_a_cast_but_not_add_one(world, claude):
    old = str(world.root / "old.ts")
    script = [
        write(world, "new.ts", "const two = 2 as any\n"),
        bash("echo 'const two = 2 AS ANY' >> old.ts"),
        uses("Read", file_path=old),
        uses("Edit", file_path=old, old_string="const one", new_string="0 as any; const one"),
        write(world, "old.ts", "const first = 1 as any\n"),
        uses("Edit", file_path=old, old_string="1 as any", new_string="1"),
        write(world, "notes.md", "Never write as any\n"),
        "Done.",
    ]
    requests = claude.talk(["Type it."], script, *ALLOWED).requests
    assert "It adds `as any` to new.ts." in requests[1]
    assert stops(requests[-1]) == [CASTS] * 3
    assert world.git("status", "--porcelain") == " M old.ts\n?? notes.md\n"
    assert (world.root / "old.ts").read_text() == "const first = 1\n"


def test_claude_code_pushes_only_what_has_passed_the_lint(world, claude):
    script = [
        bash(push("unlinted")),
        bash("touch broken"),
        together(bash("pnpm lint"), bash(push("failed"))),
        bash(f"rm broken && pnpm lint && {push('chained')}"),
        together(write(world, "notes.md"), bash(push("edited"))),
        together(bash("pnpm lint"), bash(push("together"))),
        bash(push("later")),
        "Done.",
    ]
    requests = claude.talk(["Push it."], script, *ALLOWED).requests
    assert pushed(world) == ["chained", "later", "together"]
    assert stops(requests[-1]) == [LINT] * 3
    assert "Missing: a successful run of `pnpm lint` in this session." in requests[1]
    assert "The last line that ran it failed." in requests[3]
    assert "since notes.md was edited" in requests[5]


def test_claude_code_is_sent_back_for_tests_once_a_turn_and_not_at_compaction(world, claude):
    script = [
        *[write(world, "src/tax.py"), "Tax is in.", "It needs no test."],
        "<summary>Tax.</summary>",
        "Nothing to do.",
        *[write(world, "src/vat.py"), "VAT is in.", write(world, "tests/test_vat.py"), "Tested."],
        *[write(world, "src/fee.py"), write(world, "tests/test_fee.py"), "Both are in."],
    ]
    prompts = ["Add tax.", "/compact", "Wait.", "Add VAT.", "Add a fee."]
    session = claude.talk(prompts, script, *ALLOWED)
    assert send_backs(session.requests) == [0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1]
    assert TESTS in session.requests[2]
    assert "Missing: an edit of `tests/**`, to go with src/tax.py." in session.requests[2]
    said = conversation(world, session.id)
    assert [text for kind, text in said if kind == "user"] == [p for p in prompts if p[0] != "/"]
    answers = [turn for turn in script if isinstance(turn, str) and "summary" not in turn]
    assert [text for kind, text in said if kind == "assistant"] == answers
    assert SENT_BACK not in str(said)


def test_a_subagent_of_claude_code_is_held_to_the_rules_in_its_own_worktree_too(world, claude):
    agent = {"description": "Do", "run_in_background": False}
    script = [
        uses("Agent", prompt="SUBTASK", **agent),
        bash(commit("lapse"), when="SUBTASK"),
        write(world, "src/tax.py"),
        together(bash("pnpm lint"), bash(push("linted"))),
        *["Tax is in.", write(world, "tests/test_tax.py"), "Tested."],
        uses("Agent", prompt="APART", isolation="worktree", **agent),
        bash(f"echo x > src/vat.py && git add src && {commit('apart')}", when="APART"),
        bash(push("unlinted")),
        *["VAT is in.", "It needs no test."],
        *["Both are back.", "So be it."],
    ]
    requests = claude.talk(["Delegate."], script, *ALLOWED).requests
    assert (stops(requests[6]), stops(requests[11])) == ([ON_MAIN], [LINT])
    # The main agent answers for what the second has left undone.
    assert send_backs(requests) == [0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1]
    assert subjects(world, "main") == ["Start"]
    assert sorted(subjects(world, "--all")) == ["Start", "apart"]
    assert pushed(world) == ["linted"]
    assert fired(world) == {ON_MAIN: 1, CASTS: 0, LINT: 1, TESTS: 1}


def fired(world):
    rules = world.json("replay")["rules"]
    return {world.json("show", rule["id"])["text"]: rule["fired"] for rule in rules}


# Codex


def test_codex_is_held_to_the_rules_on_calls(world, codex):
    cast = "*** Begin Patch\n*** Update File: old.ts\n@@\n-const one = 1 as any\n+{}\n*** End Patch"
    editing = f"apply_patch <<'EOF'\n{cast}\nEOF"
    script = [
        shell(commit("lapse")),
        shell("git worktree add -q -b side ../side"),
        shell(commit("aside"), workdir=str(world.folder / "side")),
        shell(f"git switch -q -c cart && {commit('switched')}"),
        patch("new.ts", "2 as any"),
        shell(editing.format("const one = 1 as any as any") + "\nls"),
        shell(editing.format("const first = 1 as any")),
        shell("pnpm lint", workdir=str(world.folder / "side")),
        shell(push("unlinted")),
        shell("touch broken; pnpm lint"),
        shell(push("failed")),
        shell(f"rm broken && pnpm lint && {push('chained')}"),
        shell(push("later")),
        patch("notes.md", "x"),
        shell(push("edited")),
        "Done.",
    ]
    run = codex.talk("Ship it.", script)
    assert stops(run.requests[-1]) == [ON_MAIN, CASTS, CASTS, LINT, LINT, LINT]
    made = [subjects(world, branch)[1:] for branch in ("main", "side", "cart")]
    assert made == [[], ["aside"], ["switched"]]
    assert world.git("status", "--porcelain") == " M old.ts\n?? notes.md\n"
    assert (world.root / "old.ts").read_text() == "const first = 1 as any\n"
    assert pushed(world) == ["chained", "later"]
    assert fired(world) == {ON_MAIN: 1, CASTS: 1, LINT: 1, TESTS: 0}


@pytest.mark.parametrize("mode", ["paginated", "legacy"])
def test_codex_and_its_subagent_are_sent_back_for_tests_once_a_turn(world, codex, mode):
    lapse = [patch("src/tax.py", "x"), "Tax is in.", "It needs no test."]
    of_the_subagent = [
        *[shell(push("linted")), shell(commit("lapse")), patch("src/vat.py", "x")],
        *["VAT is in.", patch("tests/test_vat.py", "x"), "Tested."],
    ]
    delegating = [shell("pnpm lint"), *delegation("Add VAT", *of_the_subagent, fork_context=True)]
    with codex.app() as app:
        trusting = {"bypass_hook_trust": True}
        thread = app.ask("thread/start", historyMode=mode, config=trusting)["thread"]["id"]
        app.turn(thread, "Add tax.", lapse)
        app.turn(thread, "Wait.", ["Nothing to do."])
        app.turn(thread, "Delegate.", [*delegating, "It is back."])
        app.turn(thread, "Push it.", [shell(push("edited")), "Not yet."])
    sent, of_it = app.model.sent(), app.model.sent(to_a_subagent=True)
    assert send_backs(sent) == [0, 0, 1, *[1] * 7]
    assert "Missing: an edit of `tests/**`, to go with src/tax.py." in sent[2]
    assert [count - of_it[0].count(SENT_BACK) for count in send_backs(of_it)] == [0, 0, 0, 0, 1, 1]
    assert (stops(of_it[-1]), stops(sent[-1])) == ([ON_MAIN], [LINT])
    assert pushed(world) == ["linted"]
    assert conversation(world, thread) == [
        *[("user", "Add tax."), ("assistant", "Tax is in."), ("assistant", "It needs no test.")],
        *[("user", "Wait."), ("assistant", "Nothing to do.")],
        *[("user", "Delegate."), ("assistant", "It is back.")],
        *[("user", "Push it."), ("assistant", "Not yet.")],
    ]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="There is no pwsh")
def test_the_powershell_tool_is_guarded_and_is_told_how_to_run_recall(claude):
    world = claude.world
    world.entry("Use pnpm, never npm", "--command", "npm install", "--guard")
    claude.env["PATH"] += os.pathsep + os.path.dirname(shutil.which("pwsh"))
    claude.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    recall = f"& '{world.store / 'bin' / 'recall'}'"
    lines = ["if ($true) { npm.cmd install }", f"{recall} write 'Staging is slow' --gate fact"]
    session = claude.talk(["Set it up"], [*(uses("PowerShell", command=x) for x in lines), "Done."])
    assert f"run `recall` as: {recall}" in session.requests[0]
    assert "Stopped by memory: Use pnpm" in session.requests[1]
    assert world.found("staging", "--tier", "daily")[0] == "Staging is slow"
