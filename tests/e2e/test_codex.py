"""The real Codex, judged by what its model is sent."""

import json
import shutil

import pytest

from tests.support.codex import Codex, call, patch, shell
from tests.support.host import Claude, bash
from tests.support.mcp import serving
from tests.support.world import RECALL, World

# The temporary folder is writable by default, and here it holds the home.
SANDBOX = 'sandbox_mode = "workspace-write"\nsandbox_workspace_write.exclude_slash_tmp = true\n'


@pytest.fixture
def codex(tmp_path):
    world = World(tmp_path / "First Last" / "é (x)")
    world.run("install", "--host", "codex")
    return Codex(world)


def test_claude_code_codex_and_an_mcp_client_share_one_memory(codex):
    world, fact = codex.world, "The mascot is a heron"
    world.run("install")
    claude, id = Claude(world), world.note(fact)
    claude.talk([f"/recall-promote {id}"], [bash(f"recall promote {id} --pin"), "Done."])
    with serving(world) as server:
        assert f"{fact} ^{id}" in server.text("context")

    script = [patch("retry.py", "x"), shell("exit 3"), "Retries use jittered backoff."]
    run = codex.talk("Why do the webhooks flap?", script)
    assert run.requests[0].count(f"{fact} ^{id}") == run.requests[0].count("# Memory protocol") == 1
    assert f"it is '{world.store}/bin/recall'" in run.requests[0]
    assert "hooks.json" not in run.log  # no warning about them

    found = claude.talk(["Look."], [bash("recall search 'jittered retries'"), "Found."]).requests
    assert f"session {run.id[:8]}" in found[-1]
    assert "Retries use jittered backoff." in found[-1].removeprefix(found[0])
    live = world.json("show", run.id)
    assert [m["kind"] for m in live["messages"]] == ["user", "edit", "command", "assistant"]
    assert (live["host"], live["input_tokens"], live["cache_read_tokens"]) == ("codex", 120, 180)
    assert "hook-failure" not in world.problems()

    shutil.rmtree(world.store)
    world.run("import")
    imported = world.json("show", run.id)["messages"]
    assert [m["text"] for m in imported] == [m["text"] for m in live["messages"]]


def test_codex_writes_as_an_agent_but_cannot_promote_or_pass_a_guard(codex):
    world = codex.world
    world.run("init")
    note = world.note("Staging resets nightly")
    world.entry("Never touch the flag", "--command", "touch flag", "--path", "gen/*", "--guard")
    world.entry("Listing is slow here", "--command", "ls")
    world.put("gen/kept", "")
    script = [
        shell("recall write 'Use pnpm'"),
        shell("recall write - --gate behavior --quote 'always use pnpm' <<'EOF'\nUse `pnpm`\nEOF"),
        shell(f"recall promote {note}"),
        patch("memory/registers/facts/mine.md", "Mine"),
        shell("touch flag"),
        shell("touch flag"),
        patch("made", "x", folder="gen"),
        shell("ls"),
        "Done.",
    ]
    run = codex.talk("Please, always use pnpm.", script)
    ungated, written, promoted, edited, *guarded, _ = run.outputs
    assert "Name the check" in ungated
    assert "(source: user)" in written
    assert "own terminal" in promoted
    assert "past review" in edited
    assert all("Never touch the flag" in output for output in guarded), guarded
    assert "Listing is slow here" in run.requests[-1]
    pending = {found["text"] for found in world.json("review")["candidates"]}
    assert pending == {"Staging resets nightly", "Use `pnpm`"}
    assert not [p for p in world.root.rglob("*") if p.name in ("flag", "made", "mine.md")]


def test_a_large_memory_arrives_whole_once_and_again_after_compaction(codex):
    world, line = codex.world, "日本語の覚え書き" * 25
    world.run("init")
    world.put("memory/WORKING.md", "".join(f"- {line} {n}号\n" for n in range(30)))
    first = codex.talk("One", ["Yes."])
    forked = codex.talk("Two", ["Yes."], "fork", first.id)
    codex.settings += "\nmodel_auto_compact_token_limit = 50"
    compacted = codex.talk("Three", ["We counted.", "Yes."], "resume", first.id)
    assert [run.requests[-1].count(line) for run in (first, forked, compacted)] == [30] * 3
    messages = world.json("show", first.id)["messages"]
    assert [m["text"] for m in messages] == ["One", "Yes.", "We counted.", "Three", "Yes."]


def test_the_sandbox_lets_it_write_once_the_installers_advice_is_taken(codex):
    world, write = codex.world, "recall write 'Staging resets' --gate fact"
    world.note("The mascot is a heron")
    codex.settings = SANDBOX
    script = [shell("echo works"), shell("recall search mascot"), shell(write), "No."]
    works, found, refused = codex.talk("Try.", script).outputs
    if "code 0" not in works:
        pytest.skip("Codex's sandbox does not start on this machine")
    assert "heron" in found
    assert str(world.store) in refused
    advice = world.run("install", "--host", "codex")
    codex.settings += "sandbox_workspace_write." + advice.splitlines()[-1].strip()
    assert "Noted" in codex.talk("Again.", [shell(write), "Yes."]).outputs[0]


def test_untrusted_hooks_do_not_run_but_the_mcp_server_does(codex):
    codex.world.entry("The mascot is a heron", "--pin")
    program, *arguments = map(json.dumps, [*RECALL, "mcp"])
    server = f"command = {program}, args = [{', '.join(arguments)}], required = true"
    codex.settings += f'\nmcp_servers.recall = {{ {server}, env_vars = ["RECALL_HOME"] }}'
    run = codex.talk("Hi", [call("context") | {"namespace": "mcp__recall"}, "Hi."], trusted=False)
    assert "heron" not in run.requests[0]
    assert "The mascot is a heron" in run.outputs[0]


def conversation(world, session):
    messages = world.json("show", session)["messages"]
    return [(message["kind"], message["text"], message["status"]) for message in messages]


def test_answers_plans_names_reverts_and_legacy_forks_are_read_as_codex_writes_them(world):
    options = [{"label": name, "description": name} for name in ("Kafka", "SQS")]
    question = {"id": "q", "header": "Queue", "question": "Which queue?", "options": options}
    planning = [
        call("request_user_input", questions=[question]),
        "<proposed_plan>\n# Cart\n</proposed_plan>",
    ]
    with Codex(world).app() as app:
        parent = app.ask("thread/start", historyMode="legacy")["thread"]["id"]
        answers = {"q": {"answers": ["Kafka", "user_note: on port 6543"]}}
        app.turn(parent, "Plan the cart", planning, answers=answers, mode="plan")
        app.turn(parent, "continue", [patch("cart.py", "x"), "Built."])
        fork = app.ask("thread/fork", threadId=parent)["thread"]["id"]
        app.ask("thread/name/set", threadId=fork, name="checkout")
        app.turn(fork, "continue", ["Checkout is next."])

        reverted = app.ask("thread/start", historyMode="paginated")["thread"]["id"]
        first = app.turn(reverted, "Always use the moa cache", ["Moa."])
        app.ask("thread/revert", threadId=reverted, beforeTurnId=first)
        app.turn(reverted, "Add a cache", ["Which?"])
        last = app.turn(reverted, "Always use the dodo cache", ["Dodo."])
        app.ask("thread/revert", threadId=reverted, beforeTurnId=last)
        app.turn(reverted, "Use the heron cache", ["Heron."])

    assert world.json("import")["problems"] == []
    assert [(kind, text) for kind, text, _ in conversation(world, parent)[:6]] == [
        ("user", "Plan the cart"),
        ("question", "Which queue?"),
        ("user", "Kafka\n\non port 6543"),
        ("plan", "# Cart"),
        ("user", "continue"),
        ("edit", str(world.root / "cart.py")),
    ]
    forked = [text for _, text, _ in conversation(world, fork)]
    assert forked == ["continue", "checkout", "Checkout is next."]
    standing = [text for _, text, status in conversation(world, reverted) if status == "active"]
    assert standing == ["Add a cache", "Which?", "Use the heron cache", "Heron."]
    assert world.json("import")["messages"] == 0
