"""The real Claude Code, from npm, against a scripted model on loopback."""

import json
import os
import subprocess
import sys
import threading

import pytest

from tests.support.scripted_api import ScriptedAPI
from tests.support.world import REPOSITORY, copy_of_plugin


def program(name):
    """Our own pinned copy of a host. The machine's own is never used."""
    path = REPOSITORY / "tests" / "hosts" / "node_modules" / ".bin" / name
    if not path.exists():
        reason = f"{name} is not installed in tests/hosts: scripts/test does that, given Node.js"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return str(path)


def uses(tool, **given):
    """A scripted turn that calls a tool."""
    return {"content": [{"tool": tool, "input": given}]}


def bash(command, **turn):
    """A scripted turn that runs a shell command."""
    return uses("Bash", command=command) | turn


def text_of(value):
    """All the text in a request, however it is nested."""
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(text_of, value)) if isinstance(value, list) else str(value)


class Session:
    """What one run sent to the model."""

    def __init__(self, requests, events):
        self.requests = [text_of(r["messages"]) for r in requests if r.get("tools")]
        self.events = events
        self.id = events[-1]["session_id"]


class Claude:
    def __init__(self, world, *arguments, **variables):
        self.world, self.arguments = world, list(arguments)
        (world.home / "tmp").mkdir(exist_ok=True)
        # Nothing is inherited, and `recall` is not on this PATH: the hooks have to put it there.
        own = ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "RECALL_HOME", "TZ")
        self.env = {key: world.env[key] for key in own} | {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "TMPDIR": str(world.home / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": "sk-dummy-not-a-key",
            "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "RECALL_PYTHON": sys.executable,
            **variables,
        }

    def command(self, *arguments):
        """Run one of the host's own subcommands, which must succeed."""
        done = subprocess.run(
            [program("claude"), *map(str, arguments)], cwd=self.world.root, env=self.env,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def talk(self, prompts, script, *arguments):
        """One session. Nobody answers permission prompts, so a call that would prompt fails."""
        command = [program("claude"), "-p", "--verbose", "--permission-mode", "manual"]
        command += ["--input-format=stream-json", "--output-format=stream-json"]
        events = []
        with ScriptedAPI(script) as api, subprocess.Popen(
            [*command, *self.arguments, *arguments], cwd=self.world.root, encoding="utf-8",
            env=self.env | {"ANTHROPIC_BASE_URL": api.url},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        ) as host:  # fmt: skip
            watchdog = threading.Timer(240, host.kill)
            watchdog.start()
            for prompt in prompts:
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message), file=host.stdin, flush=True)
                for line in host.stdout:
                    events.append(json.loads(line))
                    if events[-1]["type"] == "result":
                        break
            host.stdin.close()
            host.stdout.read()
            watchdog.cancel()
        assert not api.unused, "scripted turns were never asked for"
        return Session(api.requests, events)


def as_plugin(world):
    return Claude(world, f"--plugin-dir={copy_of_plugin(world.folder / 'plugin')}")
