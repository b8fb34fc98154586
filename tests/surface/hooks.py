"""The command lines that each host is given, and what they answer to each event.

A line stays in people's settings when they upgrade, so the events are sent through those lines.
"""

import json
import re
import shlex
import sys
from pathlib import Path

from tests.support.world import REPOSITORY
from tests.surface import store
from tests.surface.facts import about, shape


def observe(world):
    store.populate(world)
    plugin = _read(REPOSITORY / "hooks" / "hooks.json")
    found = _wiring("plugin", plugin)
    launched = world.with_env(CLAUDE_PLUGIN_ROOT=str(REPOSITORY), RECALL_PYTHON=sys.executable)
    found |= _send(launched, "plugin", plugin, "SessionStart", {"source": "startup"})
    for host in ("claude", "codex"):
        hooks = _read(world.json("install", "--host", host)["paths"][0])
        found |= _wiring(host, hooks)
        world.run("hook", stdin="{")  # a failure, which the next start tells the person of
        for case, fields in _events(host).items():
            found |= _send(world, host, hooks, case, fields)
    return found


def _read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))["hooks"]


def _wiring(host, hooks):
    found = set()
    for event, groups in hooks.items():
        case = f"{host} {event}"
        for group in groups:
            if "matcher" in group:
                found |= about(case, "matches", *group["matcher"].split("|"))
            for hook in group["hooks"]:
                line = re.sub(r"^.*?python[\d.]*'? ", "PYTHON ", _line(hook))
                found |= about(case, "runs", line)
                options = hook.keys() - {"command", "args"}
                found |= about(case, "with", *(f"{key}={hook[key]}" for key in options))
    return found


def _line(hook):
    return shlex.join([hook["command"], *hook["args"]]) if "args" in hook else hook["command"]


def _events(host):
    def shell(command):
        return {"tool_name": "Bash", "tool_input": {"command": command}}

    events = {
        "SessionStart": {"source": "startup"},
        "SubagentStart": {"agent_id": "a1"},
        "UserPromptSubmit": {"prompt": "Why do refund webhooks arrive late?"},
        "PreToolUse, a reminder": shell("make deploy"),
        "PreToolUse, a guard": shell("npm install"),
        "PreToolUse, a guard met again": shell("npm install"),
        "PreToolUse, a harmless call of ours": shell("recall search port"),
        "PreToolUse, a call of ours to approve": shell("recall promote note0001"),
        "Stop": {"last_assistant_message": "Done."},
        "PreCompact": {"trigger": "auto"},
        "PostCompact": {"trigger": "auto"},
        "SessionEnd": {"reason": "other"},
    }
    failed = shell("make docs") | {"error": "Exit code 2\nno theme", "tool_response": "no theme"}
    events["PostToolUseFailure" if host == "claude" else "PostToolUse"] = failed
    if host == "claude":
        events["UserPromptExpansion"] = {"command_name": "recall-write", "command_args": "Use tabs"}
    return events


def _send(world, host, hooks, case, fields):
    """Run every line that is wired to the event, as the host would."""
    event, case = case.partition(",")[0], f"{host} {case}"
    payload = {"hook_event_name": event, "session_id": host, "cwd": str(world.root)} | fields
    found, replies = set(), []
    for hook in (hook for group in hooks.get(event, []) for hook in group["hooks"]):
        done = world.call("sh", "-c", _line(hook), stdin=json.dumps(payload))
        assert (done.returncode, done.stderr) == (0, ""), case
        if done.stdout.startswith("{"):
            replies.append(json.loads(done.stdout))
        elif done.stdout:
            found |= about(case, "answers", "text")
    return found | shape(case, *replies)
