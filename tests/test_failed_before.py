"""What followed a failure comes back when a command fails in the same way."""

import json
import time

import pytest

from recall_md.text import clock

COMMAND = "npm run migrate"
ERROR = "Exit code 1\nError: connect ECONNREFUSED to the ledger database after 1.52s"


def failed(world, session, command=COMMAND, error=ERROR, days_ago=10):
    talk = world.transcript(session, at=time.time() - days_ago * clock.DAY).user("Carry on with it")
    return talk.tool("Bash", error, failed=True, command=command)


def mended(talk, command=COMMAND):
    talk.assistant("The database container is down.")
    talk.tool("Bash", command="ls").tool("Bash", command="docker compose up -d ledger")
    return talk.tool("Bash", command=command).assistant("It needs the container running.")


@pytest.fixture
def past(shop):
    mended(failed(shop, "old"))
    shop.run("import")
    shop.start()
    return shop


def test_what_followed_comes_back_dated_and_as_a_lead(past):
    told = past.failure(f"cd api && {COMMAND} 2>&1", ERROR.replace("1.52s", "12s"))
    title, line = told.split("\n")
    assert "From history" in title and "may not have been the fix" in title
    assert line.startswith(f"- {clock.day(time.time() - 10 * clock.DAY)} (")
    steps = ["container is down", "`docker compose up -d ledger`", f"`{COMMAND}` (passed)", "needs"]
    assert sorted(steps, key=line.index) == steps and "`ls`" not in line
    assert "ECONNREFUSED" in past.run("show", line.rpartition("^")[2])

    [injected] = past.json("context")["injected"]
    assert (injected["from"], injected["event"]) == ("history", "tool")
    assert "failed the same way" in injected["why"]
    assert past.json("stats")["injected"]["failure"] == {"times": 1, "characters": len(told)}


def test_each_context_is_told_once(past):
    mended(failed(past, "older", days_ago=20))
    past.run("import")
    assert past.failure(COMMAND, ERROR)
    assert past.failure(COMMAND, ERROR) == ""
    assert past.failure(COMMAND, ERROR, agent_id="a1")
    assert past.failure(COMMAND, ERROR, agent_id="a1") == ""
    past.start(source="compact")
    assert past.failure(COMMAND, ERROR)


def test_another_command_another_error_or_an_interruption_gets_nothing(past):
    assert past.failure("npm run seed", ERROR) == ""
    assert past.failure(COMMAND, ERROR.replace("ledger", "search")) == ""
    assert past.failure(COMMAND, f"{ERROR}\nand the disk is full") == ""
    assert past.failure(COMMAND, "Exit code 1") == ""
    assert past.failure(COMMAND, ERROR, is_interrupt=True) == ""
    assert past.hook("PostToolUseFailure", tool_name="Bash", tool_input=3, error=[]) == {
        "plain": ""
    }
    assert "hook-failure" not in past.problems()


def run_of_tests(name, *, named_at_the_end):
    passing = "ok   shop/some/package (cached)\n" * 30
    verdict = f"--- FAIL: {name} (0.02s)\n"
    end = passing + verdict if named_at_the_end else verdict + passing
    return f"Exit code 1\nERROR task failed\n{passing}{end}FAIL"


def test_a_long_run_of_tests_is_the_same_only_if_the_same_test_is_known_to_have_failed(shop):
    mended(failed(shop, "end", "make test", run_of_tests("TestTax", named_at_the_end=True)))
    mended(failed(shop, "middle", "make check", run_of_tests("TestTax", named_at_the_end=False)))
    shop.run("import")
    assert shop.failure("make test", run_of_tests("TestTip", named_at_the_end=True)) == ""
    assert shop.failure("make check", run_of_tests("TestTip", named_at_the_end=False)) == ""
    assert shop.failure("make check", run_of_tests("shop/some", named_at_the_end=False)) == ""
    assert shop.failure("make test", run_of_tests("TestTax", named_at_the_end=True))


def test_the_contexts_own_failure_is_not_history(shop):
    shop.start()
    mended(failed(shop, "s1"))
    shop.hook("Stop")
    assert shop.failure(COMMAND, ERROR) == ""
    assert shop.failure(COMMAND, ERROR, "s2")


@pytest.mark.parametrize(
    "bypass", ["git commit --no-verify -m Tax", "git commit -nm Tax", "HUSKY=0 git commit -m Tax"]
)
def test_a_way_around_the_check_is_never_passed_on(shop, bypass):
    command, error = "git commit -m Tax", "Exit code 1\npre-commit: the formatter changed files"
    failed(shop, "around", command, error, days_ago=2).tool("Bash", command=bypass).assistant("In.")
    shop.run("import")
    assert shop.failure(command, error) == ""

    talk = failed(shop, "through", command, error).assistant("I could use --no-verify.")
    talk.tool("Bash", command="git add -u").tool("Bash", command=command)
    shop.run("import")
    told = shop.failure(command, error)
    assert "git add -u" in told and "verify" not in told


def test_the_persons_remedy_in_the_next_prompt_is_part_of_it(shop):
    talk = failed(shop, "old").assistant("I cannot reach it.").user("You need the VPN for that")
    talk.tool("Bash", command="vpn up").tool("Bash", command=COMMAND)
    shop.run("import")
    assert 'User: "You need the VPN for that" Ran `vpn up`' in shop.failure(COMMAND, ERROR)


def test_the_time_that_it_was_mended_counts_before_a_later_one(past):
    failed(past, "gave-up", days_ago=1).assistant("I give up.")
    past.run("import")
    assert "docker compose" in past.failure(COMMAND, ERROR)


def test_a_remedy_that_memory_has_retired_never_comes(past):
    past.run("forget", past.entry("Bring the ledger up with docker compose"))
    assert past.failure(COMMAND, ERROR) == ""


def test_it_keeps_to_the_budget(shop):
    command, long = f"{COMMAND} {'--flag ' * 400}", "The ledger database is away. " * 50
    talk = failed(shop, "old", command).assistant(long)
    for number in range(3):
        talk.tool("Edit", file_path=f"/{'x' * 90}{number}.js")
        talk.tool("Bash", command=f"mend{number} {'it ' * 100}")
    talk.tool("Bash", command=command[:900]).assistant(long)
    shop.run("import")
    assert 900 < len(shop.failure(command, ERROR)) <= 1200


@pytest.mark.parametrize("setting", ["prompt_history", "prompt_recall"])
def test_it_can_be_switched_off(past, setting):
    past.put("memory/recall.yaml", f"format: 1\n{setting}: false\n")
    assert past.failure(COMMAND, ERROR) == ""


def test_status_notices_an_install_without_the_hook(shop):
    path = shop.root / ".claude" / "settings.local.json"
    shop.run("install")
    settings = json.loads(path.read_text())
    assert "PostToolUse" not in settings["hooks"]
    del settings["hooks"]["PostToolUseFailure"]
    path.write_text(json.dumps(settings))
    assert "no hook for PostToolUseFailure" in shop.problems()["wiring"]["message"]


@pytest.mark.parametrize(("status", "is_told"), [("failed", True), ("completed", False)])
def test_codex_learns_from_its_rollout_whether_a_command_failed(past, status, is_told):
    item = {"type": "CommandExecution", "id": "call_1", "status": status}
    rollout = past.put("../rollout.jsonl", json.dumps({"payload": {"item": item}}) + "\n")
    payload = {"hook_event_name": "PostToolUse", "session_id": "c1", "cwd": str(past.root)}
    payload |= {"transcript_path": str(rollout), "tool_use_id": "call_1", "tool_name": "Bash"}
    payload |= {"tool_input": {"command": COMMAND}, "tool_response": ERROR.partition("\n")[2]}
    reply = past.run("hook", "--host", "codex", stdin=json.dumps(payload))
    assert ('"hookEventName": "PostToolUse"' in reply and "docker compose" in reply) == is_told
