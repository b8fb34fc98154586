"""The steps that are read from Claude Code's transcripts."""

import pytest

from recall_md.history import steps
from recall_md.hosts.claude import steps as reader
from recall_md.model.hook import Rewrite
from tests.support.world import FIXTURES


def recorded(name):
    [main] = (FIXTURES / "transcripts" / name).glob("*-*-*.jsonl")
    return steps.in_order(reader, main)


def outline(found):
    return [f"{s.call.tool} {s.outcome}" if s.call.tool else s.kind.name for s in found]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("plain", "PROMPT, FINISH, PROMPT, FINISH"),
        ("subagent", "PROMPT, DELEGATION, PROMPT, Bash ok, FINISH, FINISH"),
        (
            "tools",
            "PROMPT, Read ok, Edit ok, Write ok, Bash failed, Bash ok, FINISH, PROMPT, FINISH",
        ),
        (
            "feedback",
            "PROMPT, FINISH, PROMPT, Bash failed, FINISH, PROMPT, Bash refused, Bash failed, "
            "FINISH, PROMPT, Bash ok, FINISH, PROMPT, Write refused, FINISH, "
            "PROMPT, Bash interrupted, INTERRUPTION, PROMPT, FINISH, PROMPT, FINISH",
        ),
        (
            "powershell",
            "PROMPT, Bash refused, PowerShell ok, PowerShell failed, PowerShell ok, PowerShell ok, "
            "Monitor refused, FINISH",
        ),
    ],
)
def test_recorded_sessions(name, expected):
    assert outline(recorded(name)) == expected.split(", ")


def test_a_subagents_steps_lie_within_its_parents():
    found = recorded("subagent")
    agents = [step.agent for step in found]
    assert set(agents) == {"", "ae73e1924bfb1bb27"}
    assert outline(found)[:2] == ["PROMPT", "DELEGATION"]
    assert (outline(found)[-1], agents[-1]) == ("FINISH", "")


def test_a_commit_is_known_and_has_its_folder_and_branch():
    [step] = [step for step in recorded("tools") if step.committed]
    assert (step.cwd, step.branch, step.outcome) == ("/home/dev/shop", "main", "ok")


@pytest.mark.parametrize(
    ("details", "old"),
    [
        ({"type": "create", "originalFile": None}, ""),
        ({"type": "update", "originalFile": "one\n"}, "one\n"),
        ({"type": "update"}, None),
    ],
)
def test_the_result_of_a_write_says_what_it_replaced(world, details, old):
    transcript, given = world.transcript(), {"file_path": "/a.ts", "content": "two\n"}
    transcript.assistant({"type": "tool_use", "id": "a", "name": "Write", "input": given})
    transcript.user([{"type": "tool_result", "tool_use_id": "a"}], toolUseResult=details)
    [step] = steps.in_order(reader, transcript.path)
    assert step.call.rewrites == (Rewrite("/a.ts", "two\n", old),)


def test_a_subagent_in_its_own_worktree_is_not_on_the_sessions_branch(world):
    transcript, worktree = world.transcript(), str(world.root / ".claude/worktrees/agent-a1")
    transcript.common |= {"isSidechain": True}
    transcript.tool("Bash", command="ls")
    transcript.common |= {"cwd": worktree}
    transcript.tool("Bash", command="git commit")
    found = steps.in_order(reader, transcript.path)
    assert [(step.branch, step.worktree) for step in found] == [("main", ""), ("", worktree)]
