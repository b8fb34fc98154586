"""What we write to start recall does not depend on the shell."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from recall_md.hosts import shim, wiring

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="It is about Windows")
AWKWARD = 'Use "a" & b | c, 100% of the time ^ (é)'


def first_hook(path, event="SessionStart"):
    return json.loads(path.read_text(encoding="utf-8"))["hooks"][event][0]["hooks"][0]


def test_an_installed_hook_starts_with_no_shell(scene):
    scene.entry("Use pnpm, never npm: größer", commands="npm install", guard=True)
    [settings, *_] = scene.person.install().paths
    hook = first_hook(settings, "PreToolUse")
    payload = {"hook_event_name": "PreToolUse", "cwd": str(scene.world.root), "session_id": "s1"}
    payload |= {"tool_name": "PowerShell", "tool_input": {"command": "npm install"}}
    done = scene.world.call(hook["command"], *hook["args"], stdin=json.dumps(payload))
    assert "größer" in json.loads(done.stdout)["hookSpecificOutput"]["permissionDecisionReason"]


def test_the_lines_of_release_0_1_are_still_known(scene):
    [settings, *_] = scene.person.install().paths
    hooks = wiring.template()
    for _, hook in wiring.each_hook(hooks):
        hook["command"] = " ".join([shim.quoted(hook["command"]), *hook.pop("args")])
    old = json.dumps({"hooks": hooks})

    settings.write_text(old)
    problems = [problem.message for problem in scene.person.status().problems]
    assert problems == ["the hooks start only where there is Git Bash"] * (sys.platform == "win32")
    scene.person.install()
    assert json.loads(settings.read_text(encoding="utf-8")) == {"hooks": wiring.template()}
    settings.write_text(old)
    scene.person.uninstall()
    assert not settings.exists()


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_python_that_is_gone_is_noticed(scene, monkeypatch, host):
    monkeypatch.setattr(shim, "WORDS", (str(scene.world.home / "a b" / "python"), *shim.WORDS[1:]))
    scene.person.install(host)
    [problem] = scene.person.status().problems
    assert problem.message == "the hooks call a Python that is gone"


def test_a_line_for_codex_runs_in_this_systems_shells(scene):
    [settings] = scene.person.install("codex").paths
    line = first_hook(settings)["command"]
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s1"})
    ways = [{"args": line, "shell": True}]
    if shutil.which("pwsh") and " " not in sys.executable:
        ways.append({"args": ["pwsh", "-NoProfile", "-c", line]})
    for number, way in enumerate(ways):
        sent = payload.replace("s1", f"s{number}").encode()
        assert b"Memory protocol" in subprocess.run(**way, input=sent, capture_output=True).stdout


@on_windows
def test_cmd_starts_a_program_whose_path_has_spaces(world):
    program = world.put("First Last/hello.cmd", "@echo %*\r\n")
    line = f"{shim.for_any_shell(str(program))} -m x"
    assert subprocess.run(line, shell=True, capture_output=True).stdout.strip() == b"-m x"


@on_windows
def test_a_linked_recall_runs_in_cmd_and_gets_its_text_whole(scene):
    path = scene.person.link()
    assert scene.person.link() == path
    world = scene.world.with_env(PATH=f"{path.parent}{os.pathsep}{os.environ['PATH']}")
    for name in ("recall", "recall.cmd"):
        assert "No problems" in world.call("cmd", "/c", name, "status", "--check").stdout
    assert path.name == "recall.exe"
    assert world.call(path, "write", AWKWARD).returncode == 0
    assert scene.person.entries()[0].text == AWKWARD


@on_windows
def test_link_leaves_another_installers_program_alone(scene):
    theirs = scene.world.put(scene.world.home / ".local/bin/recall.exe", "MZ")
    assert "not ours" in scene.world.refused("link")
    assert list(theirs.parent.iterdir()) == [theirs]
