"""Reading a transcript from its end, and waiting for one that is behind."""

import json
import tempfile
import time
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.history import steps, transcript
from recall_md.hosts.claude import steps as claude
from recall_md.hosts.codex import steps as codex
from tests.support.world import FIXTURES

RECORDED = sorted(set((FIXTURES / "transcripts").rglob("*.jsonl")))
RECORDED = [path for path in RECORDED if path.name != "hook-payloads.jsonl"]
PATCH = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nEOF"


def said(role, content, **fields):
    return {"type": role, "message": {"content": content}, "cwd": "/shop", **fields}


def of_claude_code(id, earlier):
    """What may come next. A result is for an `earlier` call, which need not be the last."""

    def call(tool, **given):
        return said("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": given}])

    def result(failed=False, **details):
        block = {"type": "tool_result", "tool_use_id": earlier, "is_error": failed}
        return said("user", [block], toolUseResult=details)

    ended = f"<task-notification><tool-use-id>{earlier}</tool-use-id><status>failed</status>"
    return [
        *[said("user", "Go on"), said("user", "[Request interrupted by user]")],
        *[said("user", "Stop hook feedback: no"), said("user", ended), said("assistant", "Done.")],
        *[call("Bash", command="make"), call("Write", file_path="/a"), call("Agent")],
        *[result(), result(failed=True), result(backgroundTaskId="b1"), result(originalFile="x")],
        {"type": "system", "subtype": "stop_hook_summary"},
        {"type": "user", "message": 7},
    ]


def of_codex(id, earlier):
    def event(kind, **fields):
        return {"type": "event_msg", "payload": {"type": kind, **fields}}

    def item(kind, **fields):
        return {"type": "response_item", "payload": {"type": kind, **fields}}

    def call(tool, **given):
        return item("function_call", call_id=id, name=tool, arguments=json.dumps(given))

    def result(text):
        return item("function_call_output", call_id=earlier, output=text)

    def ran(id, **event_fields):
        ended = {"type": "CommandExecution", "id": id, "status": "completed", "command": "make"}
        return event("item_completed", item=ended, **event_fields)

    return [
        *[{"type": "turn_context", "payload": {"cwd": f"/{id}", "turn_id": t}} for t in (id, None)],
        *[event("task_started", turn_id=id), event("task_complete"), event("turn_aborted")],
        *[event("user_message", message="Go on"), event("agent_message", message="Done.")],
        item("message", role="user", content="<hook_prompt hook_run_id=''>No</hook_prompt>"),
        *[call("exec_command", cmd=line, workdir="web") for line in ("make", f"{PATCH}\nmake")],
        *[call("shell", command=["ls"]), call("spawn_agent"), call("exec")],
        call("write_stdin", session_id=7),
        *[result(f"Process exited with code {code}") for code in (0, 1)],
        result("Process running with session ID 7"),
        *[ran(earlier), ran(id, started_at_ms=4e12)],
        event("patch_apply_end", call_id=id, success=True, changes={"/a": {"type": "add"}}),
        {"type": "event_msg", "payload": 7},
    ]


def session(start, choices, picks):
    records = [start]
    for number, (pick, back) in enumerate(picks, 1):
        offered = choices(f"c{number}", f"c{number - back}")
        records.append(offered[pick % len(offered)] | {"uuid": f"u{number}"})
    for number, record in enumerate(records):
        record["timestamp"] = f"2026-03-02T10:{number // 60:02}:{number % 60:02}Z"
    return records


def backwards(reader, path, first_look):
    with patch.object(steps, "_FIRST_LOOK", first_look), patch.object(steps, "_GROWTH", 2):
        return list(steps.latest_first(reader, path, {}))


META = {"type": "session_meta", "payload": {"id": "s", "cwd": "/shop", "git": {"branch": "main"}}}


@pytest.mark.parametrize(
    ("reader", "start", "choices"),
    [(claude, said("user", "Begin"), of_claude_code), (codex, META, of_codex)],
    ids=["claude", "codex"],
)
@settings(max_examples=150, derandomize=True, deadline=None)
@given(seed=st.randoms(use_true_random=True), first_look=st.integers(1, 2000))
def test_backwards_gives_the_steps_that_forwards_does(reader, start, choices, seed, first_look):
    picks = [(seed.randrange(1000), seed.randint(1, 4)) for _ in range(60)]
    records = session(start, choices, picks)
    whole = reader.read(records, "")
    for cut in range(len(records)):
        last = reader.read(records[cut:], "")
        assert last == whole[len(whole) - len(last) :]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "s.jsonl")
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        assert backwards(reader, path, first_look) == whole[::-1]


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.parent.name)
def test_so_it_does_in_recorded_sessions(path):
    reader = codex if path.parent.name == "codex" else claude
    forwards = steps.in_order(reader, path)
    assert forwards
    assert backwards(reader, path, 500) == forwards[::-1]


def bash(id):
    return {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": id}}


def test_a_call_is_waited_for_until_its_result_is_there(world):
    main = world.transcript().user("Push it")
    batches = [
        lambda: main.assistant(bash("lint")),
        lambda: main.assistant(bash("push")),
        lambda: main.user([{"type": "tool_result", "tool_use_id": "lint"}]),
        pytest.fail,
    ]
    with patch("time.sleep", lambda seconds: batches.pop(0)()):
        steps.wait_for(claude, main.path, "", "lint", time.time())
    found = claude.read(transcript.records(main.path), "")
    assert [step.outcome for step in found[1:]] == ["ok", None]


@pytest.mark.parametrize(("call", "looks"), [("lint", 3), ("long-gone", 0)])
def test_it_is_not_waited_for_in_vain(world, call, looks):
    main = world.transcript().user("Push it").assistant(bash("lint"))
    with patch("time.monotonic", count(step=0.3).__next__), patch("time.sleep") as sleep:
        steps.wait_for(claude, main.path, "", call, time.time() - 60)
    assert sleep.call_count == looks
