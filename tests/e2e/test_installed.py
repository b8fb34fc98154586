"""The main job in the real Claude Code, with recall-md installed as a user would install it."""

import json
import shutil
import sys

import pytest

from tests.support.host import Claude, bash, program
from tests.support.packages import UV, online_world
from tests.support.world import REPOSITORY

RULE = "Deploy only on Tuesdays"


def succeed(world, *command):
    done = world.call(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository_of_tracked_files(world):
    """What a clone would hold if the checkout were committed as it stands."""
    clone = world.at("clone")
    for name in world.git("-C", REPOSITORY, "ls-files", "-z").split("\0"):
        if (REPOSITORY / name).is_file():
            clone.put(name, (REPOSITORY / name).read_bytes())
    clone.git("init", "-q")
    clone.commit()
    return clone.root


def wheel(world, clone):
    succeed(world, UV, "build", "--python", sys.executable, clone)  # by way of the sdist
    [built] = clone.glob("dist/*.whl")
    return built


def git_url(world, clone):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_note_that_the_person_promotes_is_told_to_the_next_session(tmp_path, source):
    program("claude")  # skip before building anything
    world = online_world(tmp_path)
    world.env.pop("PYTHONPATH", None)
    clone, environment = repository_of_tracked_files(world), world.folder / "env"
    python, recall = environment / "bin/python", environment / "bin/recall"
    succeed(world, UV, "venv", "--python", sys.executable, environment)
    succeed(world, UV, "pip", "install", "--python", python, source(world, clone))
    shutil.rmtree(clone)
    succeed(world, recall, "install")
    succeed(world, recall, "init")
    claude = Claude(world)
    del claude.env["RECALL_PYTHON"]

    script = [bash(f"recall write '{RULE}' --gate behavior"), "Noted."]
    claude.talk(["Remember when we deploy."], script)
    [note] = json.loads(succeed(world, recall, "review", "--json"))["candidates"]
    assert (note["text"], note["source"]) == (RULE, "agent")
    succeed(world, recall, "promote", note["id"], "--pin")

    script = [bash("recall status --json"), "All is well."]
    first, second = claude.talk(["Hello."], script).requests
    assert f"{RULE} ^{note['id']}" in first.partition("# Working memory")[2]
    assert first.count("# Memory protocol") == 1
    assert '"problems": []' in second

    # The hooks and the model's shell ran this installation, and it is not the checkout.
    assert str(python) in (world.store / "bin/recall").read_text()
    loaded = succeed(world, python, "-c", "import recall_md; print(recall_md.__file__)")
    assert loaded.startswith(str(environment))
