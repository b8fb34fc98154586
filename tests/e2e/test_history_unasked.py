"""History comes back unasked in the real hosts, judged by what the model is sent."""

from tests.support.codex import Codex, shell
from tests.support.host import as_plugin, bash
from tests.support.world import World

RAISED = "The thumbnail worker runs out of memory on panorama uploads. Look at the resizer."
SETTLED = "The resizer now decodes a panorama in strips of 256 rows."
AGAIN = "Panorama uploads crash the thumbnail worker again, out of memory in the resizer"
BUILD = "test -e built/stamp || { echo 'fatal: the assets are missing' >&2; exit 2; }\n"
MEND = "mkdir built && touch built/stamp"
ON_A_PROMPT = "From history (recall-md): a lead"
ON_A_FAILURE = "From history (recall-md): this has failed the same way before"


def mending(run):
    return [run("sh build.sh"), run(MEND), run("sh build.sh"), run("rm -r built"), SETTLED]


def failing_twice(run):
    return [run("sh build.sh"), run("sh build.sh"), "It fails."]


def check(requests):
    on_the_prompt, on_the_failure, on_the_next = requests
    assert SETTLED in on_the_prompt.partition(ON_A_PROMPT)[2]
    assert ON_A_FAILURE not in on_the_prompt
    assert MEND in on_the_failure.partition(ON_A_FAILURE)[2]
    assert on_the_next.count(ON_A_FAILURE) == 1


def test_claude_code_is_told_on_a_prompt_and_on_a_failure_but_a_fork_is_not(tmp_path):
    world = World(tmp_path / "First Last")
    world.put("build.sh", BUILD)
    claude = as_plugin(world)
    claude.arguments += ["--allowedTools", "Bash"]
    first = claude.talk([RAISED], mending(bash))

    fork = claude.talk([AGAIN], failing_twice(bash), "--resume", first.id, "--fork-session")
    assert SETTLED in fork.requests[-1] and "From history" not in fork.requests[-1]
    world.run("purge", "--session", fork.id, "--yes")

    check(claude.talk([AGAIN], failing_twice(bash)).requests)
    assert "hook-failure" not in world.problems()


def test_codex_is_told_on_a_prompt_and_on_a_failure(tmp_path):
    world = World(tmp_path / "First Last")
    world.put("build.sh", BUILD)
    world.run("install", "--host", "codex")
    codex = Codex(world)
    first = codex.talk(RAISED, mending(shell))
    fork = codex.talk(AGAIN, ["Again?"], "fork", first.id)
    assert SETTLED in fork.requests[-1] and "From history" not in fork.requests[-1]
    world.run("purge", "--session", fork.id, "--yes")

    run = codex.talk(AGAIN, failing_twice(shell))
    check(run.requests)
    assert "hooks.json" not in run.log and "hook-failure" not in world.problems()
