"""From what was said long ago to a later session and its subagent, in the real hosts."""

import time

from tests.support.codex import Codex, shell
from tests.support.days import DAY
from tests.support.host import bash

RULE = "Add a test with every fix"
WORDINGS = ["is there a test for this?", "you forgot the test again"]


def lay_down_history(world):
    for n, wording in enumerate(WORDINGS):
        talk = world.transcript(f"past{n}", at=time.time() - (60 - n) * DAY)
        talk.chat(f"Fix bug number {n}", "It is fixed.", wording, "Added.", "yes")


def as_an_agent_would_read_it(world):
    """The options that cite the rule, and the batch's mark. Ids are the same on any machine."""
    elsewhere = world.with_env(RECALL_HOME=str(world.folder / "another-machine")).at("copy")
    elsewhere.run("import", world.transcript().path.parent)
    batch = elsewhere.json("learn")
    ids = [message["id"] for message in batch["messages"] if message["text"] in WORDINGS]
    return " ".join(f"--said {id}" for id in ids), batch["mark"]


def test_what_is_learned_from_history_reaches_a_later_session_and_its_subagent(claude):
    world = claude.world
    lay_down_history(world)
    said, mark = as_an_agent_would_read_it(world)
    script = [
        bash("recall import"),
        bash("recall learn"),
        bash(f"recall write '{RULE}' --gate behavior {said} --cues 'coverage, spec'"),
        bash(f"recall learn --done {mark}"),
        bash("recall review --limit 20"),
        "You have told your agent these things.",
    ]
    skill, _, batch, written, done, review = claude.talk(["/recall-learn"], script).requests
    assert "Find what the user keeps having to tell" in skill
    assert "[It is fixed.]" in batch and all(wording in batch for wording in WORDINGS)
    assert "(source: user, said in 2 sessions)" in written
    assert "All has been read" in done
    assert f"quote: {WORDINGS[1]}" in review

    given = {"description": "Look", "prompt": "SUBTASK", "subagent_type": "Explore"}
    agent = {"content": [{"tool": "Agent", "input": given | {"run_in_background": False}}]}
    script = [agent, {"content": [{"text": "Seen."}], "when": "SUBTASK"}, "Back."]
    for request in claude.talk(["Explore."], script).requests[:2]:
        assert request.count(f'{RULE} (unreviewed; said in 2 sessions: "{WORDINGS[0]}")') == 1
        assert "coverage, spec" not in request
    assert RULE not in world.git("status", "--porcelain") + world.git("diff")
    assert "hook-failure" not in world.problems()


def test_learning_lets_the_agent_promote_only_after_the_persons_answer(claude):
    id = claude.world.note(RULE)
    promote = bash(f"recall promote {id} --pin")
    script = [promote, "Promote it?", promote, "Done."]
    requests = claude.talk(["/recall-learn", "yes"], script, "--allowedTools", "Bash").requests
    assert "This is yours to approve" in requests[1]
    assert claude.world.json("show", id)["pinned"]


def test_an_instruction_brings_the_reminder_and_holds_in_the_next_session(claude):
    script = [bash("recall write 'Install with uv' --gate behavior --said last"), "Saved."]
    reminded, _ = claude.talk(["From now on, always use uv here."], script).requests
    assert "sounds like a lasting rule" in reminded
    [request] = claude.talk(["Hello."], ["Hi."]).requests
    assert 'Install with uv (unreviewed; said: "From now on, always use uv here.")' in request
    assert "sounds like a lasting rule" not in request


def test_codex_learns_and_is_reminded_too(world):
    world.run("install", "--host", "codex")
    lay_down_history(world)
    world.run("import")
    said, mark = as_an_agent_would_read_it(world)
    codex = Codex(world)
    script = [
        shell("recall learn --guide"),
        shell("recall learn"),
        shell(f"recall write '{RULE}' --gate behavior {said}"),
        shell(f"recall learn --done {mark}"),
        shell("recall write 'Install with uv' --gate behavior --said last"),
        "Saved.",
    ]
    run = codex.talk("Learn from my history. And always use uv.", script)
    assert "recall learn --guide" in run.requests[0]
    assert "sounds like a lasting rule" in run.requests[0]
    assert WORDINGS[0] in run.outputs[1]
    [request] = codex.talk("Hello.", ["Hi."]).requests
    assert f"{RULE} (unreviewed; said in 2 sessions" in request
    assert 'Install with uv (unreviewed; said: "Learn from my history.' in request
