"""PreToolUse: permission for our own commands, then reminders and guards."""

import json

import pytest

from recall_md.hooks.main import handle


def decision(world, command):
    payload = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(world.root)}
    payload |= {"tool_name": "Bash", "tool_input": {"command": command}}
    answer = json.loads(handle(json.dumps(payload).encode()) or "{}")
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


ANSWERS = {
    "allow": [
        "recall status",
        "recall search 'a; b $(c)' --limit 3",
        'recall write "it\'s \\$5" --gate fact',
        "recall write - --gate fact <<'EOF'\n`x` $(y)\nrecall promote z\nEOF\n",
        "recall maintain",
        "recall done abcd",
        "recall promote --help",
    ],
    "ask": [
        "recall promote abcd",
        "recall 'pro'mote abcd",
        "cd web && FOO=1 /usr/bin/recall promote abcd",
        "recall search x; recall forget abcd",
        'echo "$(recall promote abcd)"',
        "bash -c 'recall promote abcd'",
        "python -m recall_md promote abcd",
        "recall promote abcd --to --help",
        "recall maintain --apply",
        "recall search x --global",
        "recall search {--global,x}",
        "recall correct 'The port is 6543'",
        "recall purge --project --yes",
        "recall export --output x.md",
        "recall hook",
        "for id in abcd; do recall forget $id; done",
        "cd ../home/.recall-md/memory && rm WORKING.md",
        "uv run --project . recall promote abcd",
        "echo x >> ../home/.recall-md/memory/WORKING.md",
        "sed -i s/a/b/ ../home/.recall-md/memory/registers/facts/*.md",
    ],
    None: [
        "recall search x; rm -rf y",
        "recall search $(rm -rf y)",
        'recall search "`rm -rf y`"',
        "recall search x > y",
        "recall search x | sh",
        "recall search x & rm y",
        "recall search x\nrm y",
        "recall search $X",
        "recall search {a,b}",
        "recall search *",
        "recall search 'open",
        "recall search x # '\nrm y # '",
        "recall log - <<EOF\n$(rm y)\nEOF",
        "recall log - <<'EOF'\ntext\nEOF\nrm -rf y",
        "recall log - <<'EOF' && rm y\ntext\nEOF",
        "recall log - <<'EOF'\ntext",
        "PATH=. recall status",
        "./recall status",
        "echo 'recall promote abcd'",
        "recall export",
        "recall status;",
        "(recall status)",
        "time recall status",
        "A=status; recall $A",
        "recall search <(rm y)",
        "recall () { rm y; }",
        "git commit -m \"$(cat <<'EOF'\nfix(docs): drop `recall promote abcd`\nEOF\n)\"",
    ],
}


@pytest.mark.parametrize(("command", "answer"), [(c, a) for a in ANSWERS for c in ANSWERS[a]])
def test_only_a_single_plain_harmless_call_is_allowed(world, command, answer):
    assert decision(world, command) == answer


def test_the_question_shows_the_text(shop):
    id = shop.note("Deploy on Tuesdays")
    assert "Deploy on Tuesdays" in shop.bash(f"recall promote {id[:4]}")["permissionDecisionReason"]


def test_a_typed_command_lifts_the_question_for_its_turn_and_the_reply(shop):
    shop.prompt("/recall-promote")
    shop.hook("UserPromptExpansion", command_name="recall:recall-promote", command_args="")
    assert decision(shop, "recall promote abcd") == "allow"
    assert decision(shop, "recall forget abcd") == "ask"
    assert decision(shop, "recall promote abcd; rm y") is None
    assert shop.bash("recall promote abcd", session="other")["permissionDecision"] == "ask"
    shop.prompt("yes")
    assert decision(shop, "recall promote abcd") == "allow"
    shop.prompt("now something else")
    assert decision(shop, "recall promote abcd") == "ask"


@pytest.mark.parametrize(
    ("quote", "answer"),
    [
        ("never use npm", "allow"),
        ("We are on pnpm.", "allow"),
        ("use npm", "ask"),
        ("too long ago", "ask"),
        ("go on", "ask"),
    ],
)
def test_a_correction_needs_a_whole_recent_clause(shop, quote, answer):
    for prompt in ("too long ago", "No, never use npm. We are on pnpm", "ok", "go on"):
        shop.prompt(prompt)
    assert decision(shop, f"recall correct 'Use pnpm' --quote '{quote}'") == answer


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("memory/registers/facts/new.md", "ask"),
        ("src/../memory/WORKING.md", "ask"),
        ("memory/recall.yaml", "ask"),
        ("../home/.recall-md/recall.yaml", "ask"),
        ("memory/daily/2026-01-01.md", None),
        ("src/memory/registers/x.md", None),
    ],
)
def test_a_direct_edit_of_curated_memory_asks(shop, path, answer):
    given = {"file_path": str(shop.root / path), "content": "x"}
    assert (
        shop.hook("PreToolUse", tool_name="Write", tool_input=given).get("permissionDecision")
        == answer
    )


@pytest.mark.parametrize(
    ("trigger", "command", "stopped"),
    [
        ("npm install", "cd web && npm install x", True),
        ("npm install", "CI=1 sudo npm --prefix web install", True),
        ("npm install", "for d in a b; do (npm install); done", True),
        ("npm install", "pnpm install", False),
        ("npm install", 'echo "npm install"', False),
        ("npm install", "npm run install", False),
        ("npm install", "cat <<'EOF'\nnpm install\nEOF", False),
        ("git push --force", "git push origin main --force", True),
        ("git push --force", "git push --force-with-lease", False),
        ("rm -rf", "rm -f -r build", True),
        (
            "npm install",
            "git commit -m \"$(cat <<'E'\nfix(docs): drop `npm install`\nE\n)\"",
            False,
        ),
        ("find -delete", "find . -depth -ls", False),
        ("find -delete", "find . -depth -delete", True),
    ],
)
def test_guards_match_parsed_commands(world, trigger, command, stopped):
    world.put("memory/recall.yaml", "format: 1\n")
    world.put("memory/registers/rules/a.md", f"---\ncommands: {trigger}\nguard: true\n---\nNo.")
    assert decision(world, command) == ("deny" if stopped else None)


def test_a_guard_on_a_path_follows_the_line_into_folders(shop):
    shop.put("db/migrations/001.sql", "")
    shop.entry("Migrations are append-only", "--path", "db/migrations/**", "--guard")
    assert decision(shop, "cd db && cat migrations/001.sql") is None
    assert decision(shop, "cd db && rm migrations/001.sql") == "deny"


def test_a_repeat_asks_the_person_or_is_denied_when_nobody_attends(shop):
    shop.entry("Use pnpm", "--command", "npm install", "--guard")
    answers = [shop.bash("npm install") for _ in range(2)]
    assert [answer["permissionDecision"] for answer in answers] == ["deny", "ask"]
    assert all("Use pnpm" in answer["permissionDecisionReason"] for answer in answers)
    script = shop.with_env(CLAUDE_CODE_SESSION_ATTENDED="0")
    assert script.bash("npm install")["permissionDecision"] == "deny"


def test_a_reminder_comes_once_per_context(shop):
    shop.entry("Migrations are append-only", "--path", "db/**/*.sql")

    def reminded(**fields):
        given = {"file_path": str(shop.root / "db/001.sql")}
        return "additionalContext" in shop.hook(
            "PreToolUse", tool_name="Edit", tool_input=given, **fields
        )

    assert [reminded(), reminded(), reminded(agent_id="a1")] == [True, False, True]
    shop.start(source="compact")
    assert reminded()
    assert "is about" in shop.json("context", "--session", "s1")["injected"][0]["why"]
