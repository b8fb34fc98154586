"""Capture, import, working state, digests, and the commands that read or erase them."""

import os
import re
import shutil
import subprocess
import time
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.history import follow, transcript, writer
from recall_md.hosts.registry import reader_for
from recall_md.importers import transcript_plan
from recall_md.importers import transcripts as backfill
from recall_md.index.history import HistoryIndex
from recall_md.store.project import locate
from tests.support.days import stay_clear_of_midnight
from tests.support.world import FIXTURES

RECORDED = FIXTURES / "transcripts"
TYPED = {
    "plain": ["What does cart.py do?", "Thanks. We always keep prices in cents."],
    "tools": ["Add tax to the cart total and commit it.", "List what is left."],
    "slash-interactive": [
        "/recall:recall-write Use tabs, not spaces.",
        "List the files.",
        "Also, when do we deploy?",
    ],
    "compact-clear": [
        *("We chose SQLite over Postgres.", "Why again?", "/compact focus on storage"),
        *("Carry on.", "And now?", "New topic."),
    ],
    "resume-fork": [
        "Name the module checkout.",
        "Add a docstring later.",
        "Try the name basket instead.",
    ],
    "subagent": ["Have a subagent find the total function."],
}


def said(world, *roles):
    options = [word for role in roles for word in ("--role", role)]
    return [m["text"] for m in world.json("history", "--last", "0", *options)["messages"]]


def history_file(world, session="s1"):
    [path] = world.store.glob(f"projects/*/history/{session}*.md")
    return path


@pytest.mark.parametrize("scenario", TYPED)
def test_each_human_message_is_imported_once(world, scenario):
    for _ in range(2):
        world.run("import", RECORDED / scenario)
        assert sorted(said(world, "user")) == sorted(TYPED[scenario])
        shutil.rmtree(world.store / "cache")


def test_what_a_session_did(world):
    world.run("import", RECORDED / "tools", RECORDED / "subagent")
    session = world.json("show", "fb0b2dbe")
    failed, committed = [m for m in session["messages"] if m["kind"] == "command"]
    assert (failed["detail"], committed["detail"]) == ("failed", "ok")
    assert failed["text"].endswith("Exit code 1\nno tests")
    assert session["files_touched"] == ["/home/dev/shop/NOTES.md", "/home/dev/shop/cart.py"]
    assert (session["input_tokens"], session["models_used"]) == (900, ["claude-sonnet-4-5"])
    assert "Committed 0afc41d Add tax to cart total" in session["summary"]
    assert "Open: Write tests" in session["summary"]
    assert said(world, "subagent") == ["It is on line 1 of cart.py."]
    assert world.holding("return sum(items)") == world.holding("Plan first") == []


def test_a_fork_counts_only_its_own_tokens(world):
    world.run("import", RECORDED / "resume-fork")
    assert [s["input_tokens"] for s in world.json("sessions")["sessions"]] == [100, 200]


@settings(max_examples=40)
@given(
    st.sampled_from(
        sorted(RECORDED.glob("[!c]*/*-*-*.jsonl")) + sorted(RECORDED.glob("compact*/c*.jsonl"))
    ),
    st.data(),
)
def test_capture_in_steps_cut_anywhere_equals_capture_at_once(world, monkeypatch, recorded, data):
    content, source, project = recorded.read_bytes(), world.folder / "t.jsonl", locate()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(content)), max_size=6)))
    monkeypatch.setattr(writer, "_REWRITE_BYTES", data.draw(st.sampled_from([1, 1 << 20])))
    results = []
    for ends in ([], cuts):
        shutil.rmtree(world.store, ignore_errors=True)
        for end in ends:
            source.write_bytes(content[:end])
            follow.catch_up(project, "s1", follow.Marker(str(source), ""), reader_for)
            if data.draw(st.booleans()):
                shutil.rmtree(world.store / "cache", ignore_errors=True)
        source.write_bytes(content)
        follow.catch_up(project, "s1", follow.Marker(str(source), ""), reader_for, final=True)
        results.append(history_file(world).read_text())
    assert results[0] == results[1]


def test_repeated_records_and_a_replaced_transcript_lose_and_double_nothing(world):
    path = world.transcript().chat("First question", "First answer").path
    path.write_text(path.read_text() * 2)
    world.hook("Stop")
    assert world.json("stats")["total_input_tokens"] == 10
    path.unlink()
    world.transcript(at=time.time()).chat("Second question")
    world.hook("Stop")
    assert said(world) == ["First question", "First answer", "Second question"]


@pytest.mark.parametrize("lose_cache", [False, True])
def test_a_final_answer_that_the_transcript_lags_behind_is_captured_once(world, lose_cache):
    talk = world.transcript(at=time.time() - 3).user("Is it done?")
    world.hook("Stop", last_assistant_message="All done.")
    assert said(world, "assistant") == ["All done."]
    if lose_cache:
        shutil.rmtree(world.store / "cache")
    talk.assistant("All done.").chat("And the docs?", "All done.")
    world.hook("Stop", last_assistant_message="All done.")
    assert said(world, "assistant") == ["All done."] * 2


def test_secrets_reach_no_file_of_ours(shop):
    secrets = ["ghp_" + "a1B2" * 9, "hunter2pass", "MIIEowIBAAKCAQ", "my diagnosis"]
    text = (
        f"Use {secrets[0]} and https://me:{secrets[1]}@host/x. "
        f"Never print <private>{secrets[3]}</private>\n"
        f"-----BEGIN PRIVATE KEY-----\n{secrets[2]}\n-----END PRIVATE KEY-----\nat "
        "3f2a9c1d5e7b8a6f4c2d"
    )
    shop.prompt(text)
    shop.transcript().user(text).tool("Bash", text, failed=True, command=text).assistant(text)
    for event in ("Stop", "PreCompact", "SessionEnd"):
        shop.hook(event, last_assistant_message=text)
    assert shop.found("3f2a9c1d5e7b8a6f4c2d")
    assert [shop.holding(secret) for secret in secrets] == [[]] * 4


def test_memory_does_not_feed_on_itself(shop):
    shop.entry("The mascot is a heron", "--pin")
    before = shop.hits("mascot")
    for session in "abcde":
        told, talk = shop.start(session), shop.transcript(session)
        talk.add("attachment", attachment={"type": "hook_additional_context", "content": [told]})
        talk.user(f"<system-reminder>{told}</system-reminder>Look it up")
        talk.tool("Bash", shop.run("search", "mascot"), command="recall search mascot | head")
        shop.hook("SessionEnd", session)
    assert [(hit["id"], hit["copies"]) for hit in shop.hits("mascot")] == [(before[0]["id"], 1)]


def test_with_capture_off_transcripts_are_never_opened(shop):
    shop.put("memory/recall.yaml", "format: 1\ncapture: off\n")
    path = shop.transcript().chat("x").path
    path.unlink()
    os.mkfifo(path)  # opening it would hang
    shop.start()
    shop.prompt("A private heron")
    for event in ("Stop", "PreCompact", "SessionEnd"):
        shop.hook(event, last_assistant_message="A private heron")
    assert "Capture is off" in shop.refused("import")
    assert shop.at("other").json("import", "--global")["transcripts"] == 0
    assert shop.holding("heron") == []
    assert (
        shop.agent().json("write", "Rule", "--gate", "fact", "--quote", "any")["source"] == "agent"
    )


def test_a_hook_reads_a_bounded_step_and_banks_it(world):
    talk = world.transcript()
    for n in range(12):
        talk.user(f"Question {n}").tool("Bash", "x" * 1_000_000, command="make")
    counts = []
    for _ in range(3):
        world.hook("Stop")
        counts.append(len(said(world, "user")))
    assert counts == [3, 6, 9]
    world.run("import")
    assert len(said(world, "user")) == 12


def test_import_names_the_lines_that_it_cannot_read(world):
    talk = world.transcript().user("Before")
    talk.path.write_text(talk.path.read_text() + '{"type": "assi\n')
    talk.user("After")
    assert "1 line(s) are not JSON" in world.run("import")
    assert said(world) == ["Before", "After"]


def test_a_line_over_the_limit_is_skipped_and_named(world, monkeypatch):
    monkeypatch.setattr(transcript, "MAX_LINE", 1000)
    path = world.transcript().chat("Before", "x" * 2000, "After").path
    with pytest.raises(follow.Misread, match="64 MB"):
        follow.catch_up(locate(), "s1", follow.Marker(str(path), ""), reader_for)
    assert said(world) == ["Before", "After"]


def test_compaction_restores_this_sessions_state_first_and_no_others(shop):
    talk = shop.transcript("a").chat(
        "hi", "Hello.", "Build the email filter. Do not add dependencies."
    )
    talk.tool("Edit", file_path=f"{shop.root}/mail.py").tool("Bash", command="pytest -q")
    talk.assistant("It works. Shall I add tests?").user("yes")
    for n in range(40):
        talk.chat(f"Now polish corner case number {n} of the parser " + "and so on " * 30, "Done.")
    talk.chat("do it", "Done.")
    shop.transcript("b").chat("Repaint the heron logo", "Done.")
    shop.hook("Stop", "b")
    shop.hook("PreCompact", "a")
    state = shop.start("a", "compact").partition("\n## ")[2].partition("\n## ")[0]
    assert "Task, in the user's words\n- Build the email filter." in state
    assert "\n- Do not add dependencies.\n" in state
    assert "mail.py (edited)" in state and "`pytest -q`" in state and "branch main" in state
    assert "heron" not in state
    assert "number 39" in (shop.memory / "state/a.md").read_text()


def test_digests(shop):
    def digests():
        logs = "".join(path.read_text() for path in shop.memory.glob("daily/*.md"))
        return re.findall(r"(?s)\[digest\] (.*?)\n  - session: (\w+)", logs)

    dead = subprocess.Popen(["true"])
    dead.wait()
    for session, pid in (("killed", dead.pid), ("alive", os.getpid()), ("empty", dead.pid)):
        shop.with_env(CLAUDE_PID=str(pid)).start(session)
        if session != "empty":
            shop.transcript(session).chat(f"Build the {session} filter", "Built.")
    shop.agent("alive").note("Use regexes", "--gate", "decision", "--why", "simple")
    assert "Goal: Build the" in shop.start("next")
    assert [session for _, session in digests()] == ["killed"]
    for _ in range(2):
        shop.hook("SessionEnd", "alive")
    assert [session for _, session in digests()] == ["killed", "alive"]
    assert "Outcome: Built.\n  Decisions: Use regexes" in digests()[1][0]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('test "$RECALL_HOOKS_OFF" && echo "Goal: by the model"', "by the model"),
        ("exit 1", "Build the filter"),
    ],
)
def test_a_model_writes_the_digest_if_the_user_asks(shop, script, expected):
    (shop.store / "recall.yaml").write_text("summarize: true\n")
    shop.at("bin").put("claude", f"#!/bin/sh\n{script}\n").chmod(0o755)
    shop.transcript().chat("Build the filter", "Built.")
    shop.with_env(PATH=f"{shop.folder}/bin:/usr/bin:/bin").hook("SessionEnd")
    assert shop.found("goal")[0].startswith(f"Goal: {expected}")


def test_the_briefing_prefers_attended_sessions_and_this_branch(world):
    now = time.time()
    world.transcript("old", at=now - 30 * 86400).chat("Fix the ancient bug")
    world.transcript("week", at=now - 3.5 * 86400).chat("Fix the weekly report")
    world.transcript("side", at=now - 2 * 86400, branch="side").chat("Fix the side branch")
    world.transcript("last", at=now - 7300).chat("Fix the login form")
    world.transcript("cron", attended=False).chat("Run the nightly script")
    world.run("import")
    told = world.start()
    assert "The last session\n- 2 hours ago, on main ^last\n  Goal: Fix the login form" in told
    assert "past week\n- Fix the weekly report (3 days ago) ^week" in told
    assert not re.search("ancient|side branch|nightly script", told)


def test_history_by_local_time_and_sessions_by_filter(world):
    noon = (datetime.now(UTC) - timedelta(1)).replace(hour=12, minute=0).timestamp()
    world.transcript("early", at=noon - 6 * 3600).user("Sort the mail").tool(
        "Edit", file_path="/p/mail.py"
    )
    world.transcript("late", at=noon + 2 * 3600).user("Deploy it now").tool(
        "Bash", command="make deploy"
    )
    world.run("import")

    def texts(world, *options):
        return [m["text"] for m in world.json("history", *options)["messages"]]

    assert texts(world, "--around", "yesterday afternoon", "--role", "command") == ["make deploy"]
    assert texts(world, "--until", "yesterday morning") == ["Sort the mail", "/p/mail.py"]
    assert texts(world, "--last", "1") == ["make deploy"]
    assert "There are more" in world.run("history", "--last", "1")
    for options in (
        ["mail"],
        ["--tools", "edit,Write"],
        ["--file-pattern", "*.py"],
        ["--file-pattern", "mail"],
    ):
        [session] = world.json("sessions", *options)["sessions"]
        assert (session["id"], session["user_messages"]) == ("early", ["Sort the mail"])
    assert [len(s["messages"]) for s in world.json("export")["sessions"]] == [2, 2]
    assert "make deploy" in world.run("export", "--session", "late")
    assert "2 sessions" in world.run("stats")


@pytest.mark.parametrize("hours_east", [13, -11])  # at any hour, one is on another day than UTC
def test_yesterday_is_the_persons_own(world, hours_east):
    stay_clear_of_midnight(hours_east)
    now = datetime.now(timezone(timedelta(hours=hours_east)))
    for days_ago in range(3):
        five = (now - timedelta(days_ago)).replace(hour=17, minute=0)
        world.transcript(f"s{days_ago}", at=five.timestamp()).user(f"Said {days_ago} days ago")
    abroad = world.with_env(TZ=f"XXX{-hours_east:+}")
    abroad.run("import")
    [message] = abroad.json("history", "--around", "yesterday 5pm")["messages"]
    assert message["text"] == "Said 1 days ago"


def test_history_outlives_the_transcript_and_the_cache(world):
    path = world.transcript().chat("Remember the heron").path
    world.hook("Stop")
    path.unlink()
    shutil.rmtree(world.store / "cache")
    assert world.found("heron") == ["Remember the heron"]


@pytest.mark.parametrize(
    "what", [["--session", "s1"], ["--before", "yesterday"], ["--project"], ["--text", "ZEBRAFISH"]]
)
def test_purge_asks_leaves_no_trace_and_holds_against_import(shop, what):
    text = "Never mention zebrafish again"
    shop.prompt(text)
    shop.transcript(at=time.time() - 5 * 86400).chat(text, "I will not say zebrafish.")
    shop.hook("Stop")
    shop.agent().note("Avoid that word", "--gate", "behavior", "--quote", text)
    shop.hook("SessionEnd")
    if "--text" in what:
        shop.entry("Zebrafish are striped", "--private")
    assert shop.found("zebrafish")
    before = shop.files()
    assert "--yes" in shop.refused("purge", *what)
    assert shop.files() == before
    shop.run("purge", *what, "--yes")
    for _ in range(2):
        assert shop.holding("zebrafish") == list(shop.folder.rglob("*zebrafish*")) == []
        shop.run("import")
        shop.start("next")
    assert shop.found("avoid") == ["Avoid that word"]


def test_a_purged_parent_does_not_return_through_its_fork(world):
    for path in sorted(RECORDED.glob("resume-fork/*-*-*.jsonl"), reverse=True):
        world.hook("SessionEnd", path.stem, transcript_path=str(path))
    world.run("purge", "--session", "f0a2eaa6", "--yes")
    world.run("import", RECORDED / "resume-fork")
    assert said(world, "user") == TYPED["resume-fork"][2:]
    assert world.holding("checkout") == []


def test_a_large_import_is_indexed_by_a_second_process(world, monkeypatch):
    monkeypatch.setattr(backfill, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(HistoryIndex, "add", None)  # in this one
    project = locate()
    assert (
        backfill.run(transcript_plan.plan_paths(project, [RECORDED / "resume-fork"])).sessions == 2
    )
    assert len(HistoryIndex.open(project).sessions()) == 2
