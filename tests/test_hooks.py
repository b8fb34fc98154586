"""What the hooks tell the model, and how they behave when things are wrong."""

import json
import re
import sys

import pytest

from recall_md.store import files
from tests.support.world import FIXTURES, RECALL, REPOSITORY


def test_the_protocol_is_under_500_words():
    assert len((REPOSITORY / "rules/recall.md").read_text().split()) < 500


def test_a_start_gives_protocol_working_memory_and_briefing(shop):
    shop.put("memory/WORKING.md", "## Do not\n- Rebase main\n")
    shop.entry("Deploy on Tuesdays", "--pin")
    shop.entry("Not pinned, so not given")
    shop.note("Send the audit", "--gate", "commitment", "--due", "2099-01-01")
    shop.note("Renew the domain", "--gate", "commitment", "--due", "2020-01-01")
    shop.note("Staging is slow", "--gate", "fact")
    told = shop.start()
    assert told == shop.json("context")["text"]
    assert "# Memory protocol" in told and "3 notes await review" in told
    assert "in this project: Do not\n- Rebase main" in told
    assert re.search("The repository's memory.*\n- Deploy on Tuesdays", told)
    assert re.search("Renew the domain .*overdue.*\n- Send the audit", told)
    assert re.search("Staging is slow .*unreviewed", told)
    assert "Not pinned" not in told
    bare = shop.hook("SessionStart", "s2")["additionalContext"]
    assert sorted(bare.split("\n")) == sorted(told.split("\n"))
    subagent = shop.hook("SubagentStart")["additionalContext"]
    assert "Deploy on Tuesdays" in subagent and "Staging" not in subagent


def test_one_paragraph_of_1500_words_arrives_whole(shop):
    words = [f"w{n}😀😀😀" for n in range(1500)]
    shop.put("memory/WORKING.md", " ".join(words))
    assert re.findall(r"w\d+😀😀😀", shop.start()) == words


def test_500_pinned_entries_stay_within_the_limit_and_keep_the_newest_correction(shop):
    for n in range(500):
        text = "huge " * 16_000 if n == 0 else f"Fact number {n} is pinned and has a few words"
        shop.put(
            f"memory/registers/facts/{n}.md", f"---\nid: fact{n:04}\npinned: true\n---\n{text}"
        )
    shop.run("correct", "The freshest correction", "--replaces", "fact0007")
    for told in (shop.start(), shop.hook("SessionStart", "s2")["additionalContext"]):
        assert "The freshest correction" in told and "huge" not in told
        given = len(re.findall(r"\^\w{8}$", told, re.M))
        assert f"({500 - given} entries left out" in told
    assert len(told) <= 9500
    assert "over-budget" in shop.problems()


@pytest.mark.parametrize(
    "payload",
    ["", "{", "[]", "null", '{"hook_event_name": "Novel"}', '{"hook_event_name": ["x"]}'] + [
        json.dumps({"hook_event_name": event, "cwd": 7, "session_id": "../x", "tool_input": "y"})
        for event in ("SessionStart", "PreToolUse", "PreCompact", "Stop")
    ],
)  # fmt: skip
def test_a_broken_payload_exits_0(world, payload):
    done = world.call(*RECALL, "hook", stdin=payload)
    assert (done.returncode, done.stderr) == (0, "")
    assert not list(world.folder.rglob("x.*"))


def test_hooks_leave_an_uninitialised_repository_untouched(world):
    before = {path: path.stat().st_mtime_ns for path in world.root.rglob("*")}
    scenario = FIXTURES / "transcripts" / "compact-clear"
    for line in (scenario / "hook-payloads.jsonl").read_text().splitlines():
        payload = json.loads(line)
        path = scenario / payload["transcript_path"].rpartition("/")[2]
        world.run(
            "hook",
            stdin=json.dumps(payload | {"cwd": str(world.root), "transcript_path": str(path)}),
        )
    assert {path: path.stat().st_mtime_ns for path in world.root.rglob("*")} == before
    assert world.found("SQLite", "--tier", "daily")
    assert "hook-failure" not in world.problems()


def test_a_held_lock_does_not_block_compaction(shop):
    with files.locked(shop.memory):
        assert "Preserve" in shop.hook("PreCompact", trigger="auto")["plain"]
    shop.hook("PreCompact", trigger="auto")
    [log] = (shop.memory / "daily").iterdir()
    assert len(re.findall(r"(?m)^- \d\d:\d\d \[checkpoint\]", log.read_text())) == 1


def test_a_host_that_renames_its_fields_is_reported_and_backfilled(world):
    path = world.transcript().chat("Remember the heron", "I will.").path
    original = path.read_text()
    path.write_text(original.replace('"message"', '"payloadv2"'))
    world.hook("Stop")
    assert "capture failed" in world.hook("SessionStart", "s2")["systemMessage"]
    assert "systemMessage" not in world.hook("SessionStart", "s3")
    assert "hook-failure" in world.problems()
    path.write_text(original)
    world.run("import")
    assert world.found("heron") == ["Remember the heron"]


def test_recall_goes_on_the_path_without_our_python(world):
    env_file = world.folder / "env"
    world.with_env(CLAUDE_ENV_FILE=str(env_file)).hook("SessionStart")
    world.put("json.py", "raise SystemExit('a module of the project was imported')")
    shell = world.with_env(PATH="/usr/bin:/bin")
    done = shell.call("sh", "-c", f'. {env_file}; recall --version; ls "${{PATH%%:*}}"')
    assert re.fullmatch(r"recall-md \S+\nrecall\n", done.stdout)


SLOW_IMPORTS = {"typer", "yaml", "frontmatter", "dataclasses", "subprocess", "hashlib", "typing"}


@pytest.fixture
def warm(shop):
    """A session under way in a project with memory and history, all of it indexed."""
    shop.entry("Deploy on Tuesdays", "--pin")
    shop.entry("Stripe webhooks arrive out of order")
    shop.entry("Use pnpm here", "--command", "npm install", "--guard")
    shop.transcript("earlier").chat("Build the email filter", "Built.")
    shop.hook("SessionEnd", "earlier")
    shop.start()
    shop.transcript().chat("Good morning", "Hello.")
    shop.hook("Stop")
    shop.run("search", "warm")
    return shop


def shell_call(command):
    return {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }


START = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "s2"}
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Handle the Stripe webhooks"}
FAILURE = shell_call("make") | {"hook_event_name": "PostToolUseFailure", "error": "no rule for it"}
STOP = {"hook_event_name": "Stop", "last_assistant_message": "It is renamed."}


@pytest.mark.parametrize(
    ("part", "fields", "reply", "captures"),
    [
        pytest.param("briefing", START, "Build the email filter", False, id="briefing"),
        pytest.param("memory-1", START, "Deploy on Tuesdays", False, id="working-memory"),
        pytest.param(
            "memory-1", {"hook_event_name": "SubagentStart"}, "Tuesdays", False, id="subagent"
        ),
        pytest.param("", PROMPT, "arrive out of order", True, id="prompt"),
        pytest.param("", shell_call("npm install"), '"deny".*Use pnpm', False, id="guard"),
        pytest.param("", shell_call("recall search port"), '"allow"', False, id="our-own-call"),
        pytest.param("", FAILURE, "^$", False, id="failure"),
        pytest.param("", STOP, "^$", True, id="stop"),
    ],
)
def test_hooks_import_nothing_slow(warm, part, fields, reply, captures):
    warm.transcript().chat("Rename the basket module", "It is renamed.")
    payload = {"session_id": "s1", "cwd": str(warm.root)} | fields
    payload["transcript_path"] = str(warm.transcript(payload["session_id"]).path)
    command = [sys.executable, "-X", "importtime", "-m", "recall_md", "hook"]
    if part:
        command += ["--part", part]
    done = warm.call(*command, stdin=json.dumps(payload))
    assert re.search(reply, done.stdout)
    if captures:
        [history] = warm.store.glob("projects/*/history/s1.md")
        assert "Rename the basket module" in history.read_text()
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "recall_md" in imported
    assert imported & SLOW_IMPORTS == set()


def test_a_resume_is_told_only_changes_and_retractions(shop):
    shop.entry("Deploy on Tuesdays", "--pin")
    old = shop.entry("The port is 5432", "--pin")
    shop.start()
    assert shop.start(source="resume") == ""
    shop.run("correct", "The port is 6543", "--replaces", old)
    told = shop.start(source="resume")
    assert f"Disregard ^{old}" in told and told.count("The port is 6543") == 1
    assert "Tuesdays" not in told
    assert shop.start(source="resume") == ""
    assert "Tuesdays" in shop.start("unknown", source="resume")


def test_a_parallel_sessions_note_and_correction_arrive_once(shop):
    old = shop.entry("The port is 5432", "--pin")
    shop.start("a")
    shop.agent("a").note("Written by this very session", "--gate", "fact")
    shop.agent("b").note("Staging is down until noon", "--gate", "fact")
    shop.agent("b").run("correct", "The port is 6543", "--replaces", old)
    told = shop.prompt("ok", "a")
    assert re.search(f"The port is 6543.*replacing \\^{old}.*\n- Staging is down", told)
    assert "very session" not in told
    assert shop.prompt("ok", "a") == ""


def test_news_reaches_a_session_whose_start_was_missed(shop):
    shop.note("Known before the first prompt")
    assert shop.prompt("ok", "a") == ""
    shop.agent("b").note("Staging is down until noon", "--gate", "fact")
    assert re.findall("Known|Staging", shop.prompt("ok", "a")) == ["Staging"]


def test_a_handoff_goes_to_the_next_attended_session_on_its_branch(shop):
    shop.commit()
    id = shop.json("handoff", "Next, the heron tests")["id"]
    assert "heron" not in shop.with_env(CLAUDE_CODE_SESSION_ATTENDED="0").start("script")
    shop.git("checkout", "-qb", "other")
    assert "heron" not in shop.start("elsewhere")
    shop.git("checkout", "-q", "main")
    assert "heron" in shop.run("context") and "heron" in shop.start("next")
    shop.transcript("next").chat("Add those tests", "Added.")
    shop.hook("Stop", "next")
    assert "heron" not in shop.start("later")
    assert [hit["id"] for hit in shop.hits("heron")] == [id]


def test_import_is_offered_once(world):
    world.transcript("earlier").chat("Hello there")
    assert "recall import" in world.hook("SessionStart")["systemMessage"]
    assert "systemMessage" not in world.hook("SessionStart", "s2")


@pytest.mark.parametrize("end", ["forget", "archive"])
def test_a_running_session_is_told_once_that_an_entry_is_retired(shop, end):
    id = shop.entry("Deploy on Fridays", "--pin")
    shop.start()
    shop.run(end, id)
    assert f"Disregard ^{id}" in shop.prompt("Go on")
    assert shop.prompt("Go on") == ""
    shop.run("restore", id)
    assert "Deploy on Fridays" in shop.prompt("Go on")


def test_a_running_session_is_told_of_a_correction_that_git_has_brought(shop):
    shop.put("memory/registers/facts/a.md", "---\nid: old111\npinned: true\n---\nThe port is 80")
    shop.start()
    shop.put("memory/registers/facts/b.md", "---\nsupersedes: old111\n---\nThe port is 81")
    told = shop.prompt("Go on")
    assert "Disregard ^old111" in told and told.count("The port is 81") == 1


def test_only_transcripts_with_a_message_are_offered_for_import(shop):
    shop.transcript("said").chat("Hello")
    shop.transcript("bookkeeping").add("file-history-snapshot")
    shop.put(shop.transcript("empty").path, "")
    told = shop.hook("SessionStart", part="briefing", source="startup")["systemMessage"]
    assert "1 earlier session " in told


def test_a_session_that_a_guard_has_stopped_is_told_when_it_is_forgotten(shop):
    id = shop.entry("Use pnpm", "--command", "npm install", "--guard")
    shop.start()
    shop.bash("npm install")
    shop.run("forget", id)
    assert f"Disregard ^{id}" in shop.prompt("Go on")
