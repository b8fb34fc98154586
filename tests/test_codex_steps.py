"""The steps that are read from Codex's rollouts."""

import json
import os

import pytest

from recall_md.history import steps, transcript
from recall_md.hosts.codex import family
from recall_md.hosts.codex import steps as reader
from recall_md.model.hook import Rewrite
from tests.support.rollout import BareRollout, Rollout
from tests.support.world import FIXTURES

PASSED, FAILED = (f"Process exited with code {code}\nOutput:\n" for code in (0, 1))
RUNNING = "Process running with session ID 7\nOutput:\n"
PATCHED = "Success. Updated the following files:\nM a.ts\n"
PATCH = "*** Begin Patch\n*** Update File: a.ts\n@@\n one\n-two\n+three\n*** End Patch"
BY_SHELL = f"apply_patch <<'EOF'\n{PATCH}\nEOF"


@pytest.fixture
def rollout(world):
    return Rollout(world, "s1", git={"branch": "main"})


def read(rollout):
    return steps.in_order(reader, rollout.path)


def kinds(rollout):
    return [step.kind.name for step in read(rollout)]


def outcomes(rollout):
    return [(step.call.command or "edit", step.outcome) for step in read(rollout) if step.call.tool]


def test_a_recorded_rollout():
    [path] = (FIXTURES / "transcripts" / "codex").glob("rollout-*.jsonl")
    prompt, call, finish = steps.in_order(reader, path)
    assert [step.kind.name for step in (prompt, call, finish)] == ["PROMPT", "CALL", "FINISH"]
    assert (call.call.command, call.cwd, call.outcome) == ("echo hi", "/home/dev/shop", "ok")


def test_a_command_has_its_folder_and_outcome_and_only_the_first_has_the_branch(world, rollout):
    rollout.call("a", "exec_command", PASSED, cmd="git switch -c x")
    rollout.call("b", "shell", FAILED, command=["bash", "-lc", "make"], workdir="web")
    rollout.add("turn_context", {"cwd": "/elsewhere"})
    rollout.call("c", "exec_command", "Command blocked by PreToolUse hook: no", cmd="git push")
    rollout.call("d", "exec_command", "aborted by user after 2s", cmd="sleep 9", workdir="/tmp")
    rollout.completed("CommandExecution", "d", status="failed")
    rollout.call("e", "exec_command", cmd="ls")
    assert [(s.call.command, s.cwd, s.branch, s.outcome) for s in read(rollout)] == [
        ("git switch -c x", str(world.root), "main", "ok"),
        ("make", str(world.root / "web"), "", "failed"),
        ("git push", "/elsewhere", "", "refused"),
        ("sleep 9", "/tmp", "", "interrupted"),
        ("ls", "/elsewhere", "", None),
    ]


def test_a_long_command_ends_when_its_event_or_a_poll_says_so(rollout):
    rollout.call("a", "exec_command", RUNNING, cmd="git commit -m x && make")
    rollout.call("p", "write_stdin", "aborted", session_id=7)
    assert outcomes(rollout) == [("git commit -m x && make", "unfinished")]
    rollout.call("q", "write_stdin", FAILED + "[main 1234abc] x\n", session_id=7)
    [step] = read(rollout)
    assert (step.outcome, step.committed) == ("failed", True)
    assert step.ended == pytest.approx(rollout.time)

    rollout.call("b", "exec_command", RUNNING, cmd="lint").call("c", "shell", RUNNING, cmd="serve")
    rollout.completed("CommandExecution", "b", status="completed")
    rollout.completed("CommandExecution", "c", status="failed", exit_code=-1)
    assert outcomes(rollout)[1:] == [("lint", "ok"), ("serve", "interrupted")]


def test_a_patch_is_the_same_edit_however_it_is_sent(world, rollout):
    rollout.add("turn_context", {"cwd": str(world.root / "web")})
    rollout.item("custom_tool_call", call_id="a", name="apply_patch", input=PATCH)
    rollout.item("custom_tool_call_output", call_id="a", output=PATCHED)
    rollout.call("b", "apply_patch", input=PATCH).event(
        "patch_apply_end", call_id="b", success=True
    )
    rollout.call("c", "shell", PATCHED, command=["apply_patch", PATCH])
    rollout.call("d", "exec_command", cmd=f"cd web && {BY_SHELL}", workdir=str(world.root))
    rollout.completed("FileChange", "d", status="completed")
    change = {"type": "update", "unified_diff": "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"}
    path = str(world.root / "web" / "a.ts")
    rollout.event("patch_apply_end", call_id="of-the-parent", success=True, changes={path: change})
    rollout.item("custom_tool_call", call_id="e", name="exec", input="await tools.apply_patch(p)")
    rollout.completed("FileChange", "of-a-script", status="completed", changes={path: change})
    edits = [(step.call.edited, step.call.rewrites, step.outcome) for step in read(rollout)]
    assert edits == [((path,), (Rewrite(path, "one\nthree", "one\ntwo"),), "ok")] * 5


def test_a_patch_stands_though_the_rest_of_its_line_fails(rollout):
    after, before = f"{BY_SHELL}\npnpm lint", f"pnpm lint && {BY_SHELL}"
    rollout.call("a", "exec_command", FAILED + PATCHED, cmd=after)
    rollout.call("b", "exec_command", FAILED, cmd=before)
    rollout.call("c", "exec_command", "apply_patch verification failed: no lines", cmd=BY_SHELL)
    assert outcomes(rollout) == [
        *[("edit", "ok"), (after, "failed")],
        *[(before, "failed"), ("edit", "failed")],
        ("edit", "refused"),
    ]


def test_a_command_that_a_script_runs_is_known_by_its_event(rollout):
    ran = {"command": ["bash", "-lc", "make"], "cwd": "file:///a%20b", "status": "completed"}
    rollout.completed("CommandExecution", "a", **ran)
    rollout.completed("CommandExecution", "b", source="user_shell", **ran)
    assert [(s.call.command, s.cwd, s.outcome) for s in read(rollout)] == [("make", "/a b", "ok")]


def test_neither_a_hook_nor_a_word_in_mid_turn_begins_a_turn(world, rollout):
    rollout.event("task_started", turn_id="t1")
    rollout.add("turn_context", {"turn_id": "t1", "cwd": str(world.root)})
    rollout.chat("Build it", "Looking.").call("a", "spawn_agent", message="Help")
    rollout.chat("And be quick", "Done.")
    rollout.sent("user", '<hook_prompt hook_run_id="stop:4">Add tests</hook_prompt>')
    rollout.sent("assistant", "No need.").event("task_complete")
    rollout.event("task_started", turn_id="t2").chat("More", "Well,").event("turn_aborted")
    assert kinds(rollout) == ["PROMPT", "DELEGATION", "FINISH", "FINISH", "PROMPT", "INTERRUPTION"]
    fork = rollout.fork("s2")
    assert [step.id for step in read(fork)][:2] == [step.id for step in read(rollout)][:2]


@pytest.mark.parametrize("form", [Rollout, BareRollout])
def test_older_rollouts_name_no_turns(world, form):
    rollout = form(world, "s1")
    rollout.sent("user", f"<environment_context><cwd>{world.root}</cwd></environment_context>")
    rollout.chat("Build it", "Looking.")
    rollout.call("a", "shell", json.dumps({"metadata": {"exit_code": 0}}), command=["make"])
    rollout.sent("assistant", "Built.").chat("Thanks", "Welcome.")
    assert kinds(rollout) == ["PROMPT", "CALL", "FINISH", "PROMPT", "FINISH"]
    assert (read(rollout)[1].cwd, read(rollout)[1].outcome) == (str(world.root), "ok")


def spawned(world, id, parent, day):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}
    child = Rollout(world, id, source=source, git={"branch": "cart"})
    path = world.home / ".codex" / "sessions" / day / child.path.name
    path.parent.mkdir(parents=True, exist_ok=True)
    child.path = child.path.rename(path)
    return child


def test_subagents_are_found_on_later_days_and_find_their_session(world, rollout):
    child = spawned(world, "s2", "s1", "2026/03/02")
    grandchild = spawned(world, "s3", "s2", "2026/04/01")
    spawned(world, "s4", "another", "2026/03/02")
    Rollout(world, "s5", source={"subagent": "review"})
    world.put(rollout.path.with_name("rollout-2026-s6.jsonl"), "")
    os.utime(rollout.path, (1_775_000_000, 1_775_040_000))  # 1 April 2026
    assert reader.subagents(rollout.path) == {"s2": child.path, "s3": grandchild.path}
    assert family.main(grandchild.path, "s1") == rollout.path
    assert family.main(grandchild.path, "gone") is None

    child.begin(rollout.records[0]["payload"])  # as when it is given its parent's context
    child.call("a", "exec_command", PASSED, cmd="make")
    [step] = reader.read(transcript.records(child.path), "s2")
    assert (step.agent, step.branch) == ("s2", "cart")
