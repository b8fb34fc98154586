"""The three ways in: install.sh, the plugin's launcher, and pip."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest

from recall_md import __version__
from tests.support.packages import UV, online_world
from tests.support.world import REPOSITORY, copy_of_plugin

FIRST_RELEASE = "91f4cd0"
THEIRS = (
    '{\n\t"model": "opus",\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": '
    '"say é"}]}], "Setup": []}\n}'
)


@pytest.fixture
def online(tmp_path):
    return online_world(tmp_path)


def tools(world, **scripts):
    """A world whose PATH has the basic commands, and these."""
    folder = world.folder / "bin"
    folder.mkdir(exist_ok=True)
    for name in ("sh", "dirname", "git", "cat", "uname", "realpath"):
        if not (folder / name).exists():
            (folder / name).symlink_to(shutil.which(name))
    for name, script in scripts.items():
        world.put(folder / name.replace("_", "."), f"#!/bin/sh\n{script}\n").chmod(0o755)
    return world.with_env(PATH=str(folder))


def start_plugin(world, plugin):
    """Run the plugin's SessionStart hooks side by side, as the host does."""
    env = world.env | {
        "CLAUDE_PLUGIN_ROOT": str(plugin),
        "CLAUDE_PLUGIN_DATA": str(world.home / "data"),
    }
    [group] = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    payload = world.put(
        "../payload",
        json.dumps({"hook_event_name": "SessionStart", "session_id": str(time.time())}),
    )
    hooks = []
    for hook in group["hooks"]:
        with open(payload) as stdin:
            options = {"env": env, "cwd": world.root, "stdin": stdin, "stdout": subprocess.PIPE}
            hooks.append(subprocess.Popen(hook["command"], shell=True, text=True, **options))
    outputs = [hook.communicate()[0] for hook in hooks]
    assert [hook.returncode for hook in hooks] == [0] * 4
    return [json.loads(output) for output in outputs if output]


@pytest.mark.parametrize("original", [THEIRS, None])
@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_install_twice_and_uninstall_once_leaves_settings_as_they_were(shop, original, scope):
    path = (
        shop.home / ".claude/settings.json" if scope else shop.root / ".claude/settings.local.json"
    )
    if original:
        shop.put(path, original)
    shop.entry("Kept through it all")
    shop.commit()
    before = {
        path: content for path, content in shop.files().items() if path.name != "project.json"
    }
    for _ in range(2):
        shop.run("install", *scope)
    assert len(json.loads(path.read_text())["hooks"]["Stop"]) == 1 + bool(original)
    assert shop.git("status", "--porcelain") in ("", " M .claude/settings.local.json\n")
    assert shop.problems() == {}
    assert "# Memory protocol" not in shop.start()
    shop.run("uninstall", *scope)
    after = shop.files()
    assert {p: after[p] for p in before} == before
    assert not [p for p in after.keys() - before.keys() if ".claude" in p.parts]


def test_uninstall_keeps_what_the_user_has_added_since(world):
    world.run("install")
    path = world.root / ".claude/settings.local.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"model": "opus"}))
    world.run("uninstall")
    assert json.loads(path.read_text()) == {"model": "opus"}


@pytest.mark.parametrize("content", ['{"hooks": ', "[]", '{"hooks": {"Stop": "x"}}'])
def test_settings_that_do_not_parse_are_refused(world, content):
    world.put(".claude/settings.local.json", content)
    before = world.files()
    assert "settings.local.json" in world.refused("install")
    assert world.files() == before


def test_link_leaves_a_strangers_command_alone(world):
    path = world.put(world.home / ".local/bin/recall", "#!/bin/sh\n")
    assert "not ours" in world.refused("link")
    path.unlink()
    world.run("link")
    assert world.call(path, "--version").stdout.startswith("recall-md")


def test_install_sh_with_venv_and_pip_and_a_useless_python3(online):
    world = tools(online, python3="exit 9", python3_11=f'exec "{sys.executable}" "$@"')
    world.transcript("earlier").chat("Build the email filter", "Built.")
    done = world.call("sh", copy_of_plugin(world.folder / "clone") / "install.sh", "--link", ".")
    assert done.returncode == 0, done.stderr
    assert (
        "The next session will be told" in done.stdout
        and "Goal: Build the email filter" in done.stdout
    )
    shutil.rmtree(world.folder / "clone")
    assert "No problems" in world.call(world.home / ".local/bin/recall", "status").stdout
    assert world.store.stat().st_mode & 0o777 == 0o700


def test_the_launcher_builds_once_when_hooks_race_and_again_after_an_update(online):
    log = online.folder / "builds"
    uv = f'[ "$1" = venv ] && echo >> "{log}"\nexec "{UV}" "$@"'
    world = tools(online, python3=f'exec "{sys.executable}" "$@"', uv=uv)
    plugin = copy_of_plugin(world.folder / "plugin")
    for builds, root in (
        (1, plugin),
        (1, plugin),
        (2, shutil.copytree(plugin, world.folder / "v2")),
    ):
        [answer] = start_plugin(world, root)
        assert "# Memory protocol" in answer["hookSpecificOutput"]["additionalContext"]
        assert len(log.read_text()) == builds


def test_the_plugin_is_updated_from_the_first_release_with_memory_in_place(online):
    first = online.folder / "0.1.0"
    packed = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=REPOSITORY, capture_output=True)
    if packed.returncode:
        pytest.skip("this clone does not have the first release")
    first.mkdir()
    subprocess.run(["tar", "-x", "-C", first], input=packed.stdout, check=True)
    world = tools(online, python3=f'exec "{sys.executable}" "$@"', uv=f'exec "{UV}" "$@"')

    def recall(*arguments):
        done = world.call(world.home / "data/env/bin/recall", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    start_plugin(world, first)
    assert recall("--version") == "recall-md 0.1.0\n"
    recall("init")
    id = json.loads(recall("write", "Install with pnpm", "--json"))["id"]
    recall("promote", id, "--pin", "--command", "npm install", "--guard")
    recall("write", "Refunds take a week")
    recall(
        "import", world.transcript("old").chat("Where does the heron nest?", "At the mill.").path
    )
    stored = world.files(world.memory)

    told = json.dumps(start_plugin(world, copy_of_plugin(world.folder / "new")))
    assert recall("--version") == f"recall-md {__version__}\n"
    for text in ("Install with pnpm", "Refunds take a week", "heron"):
        assert text in told
    assert "At the mill" in recall("search", "heron nest?")
    assert world.bash("npm install")["permissionDecision"] == "deny"
    assert world.files(world.memory) == stored and "hook-failure" not in world.problems()


def test_the_launcher_says_once_why_it_cannot_build(world):
    plugin = copy_of_plugin(world.folder / "plugin")
    offline = tools(world, python3=f'exec "{sys.executable}" "$@"').with_env(
        PIP_NO_INDEX="1", PIP_FIND_LINKS=""
    )
    [answer] = start_plugin(offline, plugin)
    assert "could not build its environment" in answer["systemMessage"]
    [answer] = start_plugin(world.with_env(RECALL_PYTHON="/bin/false"), plugin)
    assert "RECALL_PYTHON" in answer["systemMessage"]


def test_without_python_or_uv_there_is_one_clear_message(world):
    world, plugin = without_a_python(world, uv="")
    (world.folder / "bin/uv").unlink()
    [answer] = start_plugin(world, plugin)
    assert "Python 3.11 or newer, and found none" in answer["systemMessage"]


def without_a_python(world, uv):
    """As on a machine whose only Python is too old, wherever the launcher looks."""
    plugin = copy_of_plugin(world.folder / "plugin")
    script = plugin / "hooks/python.sh"
    script.write_text(re.sub(r"/\S+/bin/python3", "python3", script.read_text()))
    return tools(world, python3="exit 9", uv=uv), plugin


def test_with_no_python_uv_fetches_one(online):
    fetched = online.folder / "fetched"
    uv = f"""case "$1 $2" in
        "python install") echo "$3" > "{fetched}" ;;
        "python find") [ -f "{fetched}" ] && echo "{sys.executable}" ;;
        *) exec "{UV}" "$@" ;;
    esac"""
    [answer] = start_plugin(*without_a_python(online, uv))
    assert "# Memory protocol" in answer["hookSpecificOutput"]["additionalContext"]
    assert fetched.read_text() == "3.13\n"


def test_if_uv_cannot_fetch_one_that_is_said_once_and_no_tool_call_waits_for_it(world):
    calls = world.folder / "calls"
    world, plugin = without_a_python(world, f'echo "$2" >> "{calls}"; exit 2')
    [answer] = start_plugin(world, plugin)
    assert "uv could not fetch one" in answer["systemMessage"]
    calls.unlink()
    assert world.call("sh", plugin / "hooks/launch.sh", stdin="{}").stdout == ""
    assert "install" not in calls.read_text()


def test_an_extra_survives_updates_and_one_that_fails_is_told_and_tried_again(online):
    broken = online.folder / "broken"
    uv = f'case "$*" in *"[mcp]") [ -f "{broken}" ] && exit 1;; esac\nexec "{UV}" "$@"'
    world = tools(online, python3=f'exec "{sys.executable}" "$@"', uv=uv)
    python = world.home / "data/env/bin/python"

    def update(version):
        [answer] = start_plugin(world, copy_of_plugin(world.folder / version))
        has_it = world.call(python, "-c", "import mcp").returncode == 0
        return has_it, "extras again: mcp" in answer.get("systemMessage", "")

    assert update("v1") == (False, False)
    advice = world.call(python, "-P", "-m", "recall_md", "mcp").stderr.partition("Install it: ")[2]
    assert world.call("sh", "-c", advice).returncode == 0
    assert update("v2") == (True, False)
    broken.touch()
    assert update("v3") == (False, True)
    broken.unlink()
    assert update("v4") == (True, False)


def test_pip_install_from_a_git_url_ships_rules_skills_and_templates(online):
    clone = online.at("clone")
    copy_of_plugin(clone.root)
    clone.git("init", "-q")
    clone.commit()
    python = online.folder / "env/bin/python"
    for command in (
        ["venv", "--python", sys.executable, "../env"],
        ["pip", "install", "--python", python, f"git+{clone.root.as_uri()}"],
    ):
        done = online.call(UV, *command)
        assert done.returncode == 0, done.stderr
    shutil.rmtree(clone.root)
    for command in ("install", "init"):
        assert online.call(python.with_name("recall"), command).returncode == 0
    assert len(list(online.root.glob(".claude/skills/*/SKILL.md"))) == len(
        os.listdir(REPOSITORY / "skills")
    )
    assert (online.memory / "README.md").read_text() == (
        REPOSITORY / "templates/README.md"
    ).read_text()
    assert online.call(python.with_name("recall"), "status").stdout.endswith("No problems.\n")


def rewire(path, matcher):
    settings = json.loads(path.read_text())
    settings["hooks"]["PreToolUse"][0]["matcher"] = matcher
    path.write_text(json.dumps(settings))


def test_status_tells_of_a_matcher_that_leaves_tools_out(world):
    world.run("install")
    world.run("install", "--host", "codex")
    assert "wiring" not in world.problems()
    path = world.root / ".claude" / "settings.local.json"
    rewire(path, ".*")
    assert "wiring" not in world.problems()

    rewire(path, "Bash|Read|Edit|MultiEdit|Write|NotebookEdit")
    status = world.run("status")
    assert "the PreToolUse hook is not called for PowerShell, Monitor" in status
    assert "Run `recall install --host claude`." in status
    world.run("install")
    assert "wiring" not in world.problems()
