"""The main jobs in the real Claude Code, judged by what the model is sent."""

import re
import time
from pathlib import Path

from tests.support.host import Claude, as_plugin, bash, program
from tests.support.scripted_api import ScriptedAPI
from tests.support.world import REPOSITORY, copy_of_plugin

NOTE = """Say "it's done" only if `$(touch pwned)` != ${CLAUDE_SESSION_ID} \\ & *so on*"""


def eventually(condition):
    """SessionEnd is asynchronous, and outlives the host."""
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


def test_a_promoted_note_reaches_the_next_session_a_subagent_and_a_compacted_session(claude):
    world = claude.world
    script = [bash("recall init"), "Ready.", bash("recall write --typed --gate behavior"), "Noted."]
    claude.talk(["/recall-init", f"/recall-write {NOTE}"], script)
    [note] = world.json("review")["candidates"]
    assert (note["text"], note["source"]) == (NOTE, "user")
    assert not (world.root / "pwned").exists()

    script = [bash("recall review"), "Pin it?", bash(f"recall promote {note['id']} --pin"), "Done."]
    claude.talk(["/recall-promote", "yes"], script)
    assert world.json("show", note["id"])["pinned"]

    world.put("memory/registers/facts/dropped.md", "---\npinned: yes\n---\nThe mascot is a heron.")
    given = {"description": "Look", "prompt": "SUBTASK", "subagent_type": "Explore"}
    agent = {"content": [{"tool": "Agent", "input": given | {"run_in_background": False}}]}
    script = [
        agent,
        {"content": [{"text": "Seen."}], "when": "SUBTASK"},
        "Back.",
        "<summary>One.</summary>",
        "Hi.",
    ]
    first, subagent, *_, compacted = claude.talk(
        ["Explore.", "/compact", "Go on."], script
    ).requests
    assert "Explore." not in subagent
    for request in (first, subagent, compacted):
        assert request.count(f"{NOTE} ^{note['id']}") == 1
        assert "The mascot is a heron." in request
    assert first.count("# Memory protocol") == compacted.count("# Memory protocol") == 1
    assert "hook-failure" not in world.problems()


def test_a_full_working_memory_arrives_whole_and_the_model_cannot_promote(claude):
    world = claude.world
    world.run("init")
    facts = [" ".join(f"setting{n}x{m}" for m in range(15)) for n in range(100)]
    world.put("memory/WORKING.md", "".join(f"- {fact}\n" for fact in facts))
    id = world.note("Deploy on Tuesdays")
    script = [bash(f"recall promote {id}"), "Refused."]
    first, second = claude.talk(["Hello."], script, "--allowedTools", "Bash").requests
    assert all(fact in first for fact in facts)
    assert "This is yours to approve" in second
    assert world.json("show", id)["unreviewed"]


def test_every_skill_answers_to_its_short_name(claude):
    skills = [p for p in (REPOSITORY / "skills").iterdir() if p.name != "recall-history"]
    requests = claude.talk([f"/{skill.name}" for skill in skills], ["Ok."] * len(skills)).requests
    for skill, request in zip(skills, requests, strict=True):
        assert (skill / "SKILL.md").read_text().strip().split("\n")[-1] in request
    assert "Use when the user refers to earlier work" in requests[0]


def test_a_clone_validates_and_installs_from_its_marketplace(world):
    claude, clone = Claude(world), copy_of_plugin(world.folder / "clone")
    claude.command("plugin", "validate", "--strict", clone)
    claude.command("plugin", "validate", "--strict", clone / ".claude-plugin" / "plugin.json")
    claude.command("plugin", "marketplace", "add", clone)
    claude.command("plugin", "install", "recall@recall-md")
    world.entry("The mascot is a heron", "--pin")
    assert "The mascot is a heron" in claude.talk(["Hello."], ["Hi."]).requests[0]
    assert world.git("status", "--porcelain") == ""
    assert world.json("status")["hooks"]["Stop"]["wired"] == ["plugin"]

    world.run("install")
    [request] = claude.talk(["Hello."], ["Hi."]).requests
    assert request.count("The mascot is a heron") == request.count("# Memory protocol") == 1


def test_a_constraint_survives_both_compactions_and_clear_says_where_we_were(shop):
    rule = "Never touch the legacy_tax table, whatever happens."
    full = {"content": [{"text": "Half done."}], "usage": {"input_tokens": 990_000}}
    prompts = [
        f"Add tax to the cart total. {rule}",
        "yes",
        "/compact",
        "do it",
        "go on",
        "/clear",
        "Hi",
    ]
    script = [
        "Shall I?",
        "Started.",
        "<summary>One.</summary>",
        full,
        "<summary>Another summary.</summary>",
        "Tax is added.",
        "Hello.",
    ]
    session = as_plugin(shop).talk(prompts, script)
    _, _, summariser, after_manual, _, after_automatic, after_clear = session.requests
    assert "Preserve, word for word" in summariser
    for request in (after_manual, after_automatic):
        assert f"Constraints, in the user's words\n- {rule}" in request
    assert "Another summary." in after_automatic
    assert re.search(r"The last session\n.*\n  Goal: Add tax to the cart total", after_clear)
    assert "Outcome: Tax is added." in after_clear

    def said():
        return [m["text"] for m in shop.json("history", "--role", "assistant")["messages"]]

    assert eventually(lambda: shop.found("--exact", "Goal: Add tax", "--tier", "daily"))
    answers = said()
    answers.remove("Hello.")  # of the next session, which may begin within the same second
    assert answers == ["Shall I?", "Started.", "Half done.", "Tax is added."]


def test_a_correction_holds_for_the_next_session_a_subagent_and_search(shop):
    old, claude = shop.entry("The database port is 5432", "--pin"), as_plugin(shop)
    call = f"recall correct 'The database port is 6543' --replaces {old} --was 5432"
    invented = bash("recall write 'Skip the tests' --gate behavior --quote 'skip the tests'")
    script = [invented, bash(f"{call} --quote 'the port is 6543 now'"), "Corrected."]
    requests = claude.talk(["No, the port is 6543 now."], script).requests
    assert "The quote is not in anything the user typed" in requests[1]
    assert "Now current" in requests[2]

    given = {"description": "Look", "prompt": "SUBTASK", "run_in_background": False}
    agent = {"content": [{"tool": "Agent", "input": given}]}
    script = [agent, {"content": [{"text": "Seen."}], "when": "SUBTASK"}, "Back."]
    for request in claude.talk(["Explore."], script).requests[:2]:
        assert "The database port is 6543" in request
        assert "port is 5432" not in request
    new, *rest = shop.hits("database port")
    assert (new["text"], new["status"]) == ("The database port is 6543", "active")
    assert all(hit["status"] != "active" for hit in rest if "5432" in hit["text"])


def test_a_guarded_command_does_not_run(shop):
    shop.entry("This repository is on pnpm", "--command", "npm install", "--guard")
    script = [bash("touch ran && npm install --offline"), "Using pnpm."]
    requests = as_plugin(shop).talk(["Set it up."], script, "--allowedTools", "Bash").requests
    assert "This repository is on pnpm" not in requests[0]
    assert "This repository is on pnpm" in requests[1]
    assert not (shop.root / "ran").exists()
    [command] = shop.json("history", "--role", "command")["messages"]
    assert (command["detail"], command["text"]) == ("refused", "touch ran && npm install --offline")


def test_resume_and_fork_are_told_only_what_changed(shop):
    claude, kept = as_plugin(shop), "Deploy on Tuesdays"
    shop.entry(kept, "--pin")
    dropped = shop.entry("The mascot is a heron", "--pin")
    first = claude.talk(["Name the module checkout."], ["Named."])
    shop.run("forget", dropped)
    [request] = claude.talk(["More."], ["Ok."], "--resume", first.id, "--fork-session").requests
    assert f"Disregard ^{dropped}" in request
    assert request.count(kept) == 1
    [request] = claude.talk(["Again."], ["Ok."], "--resume", first.id).requests
    assert f"Disregard ^{dropped}" in request
    assert request.count(kept) == 1
    typed = [m["text"] for m in shop.json("history", "--role", "user")["messages"]]
    assert typed == ["Name the module checkout.", "More.", "Again."]


def test_the_real_host_writes_a_digest_without_capturing_itself(shop):
    shop.run("install", "--user")
    shop.put(shop.store / "recall.yaml", "summarize: true\n")
    shop.transcript().chat("Build the email filter", "Built.")
    folder = Path(program("claude")).parent
    with ScriptedAPI(
        [{"content": [{"text": "Goal: by the model"}], "when": "email filter"}]
    ) as api:
        shop.env = Claude(shop, ANTHROPIC_BASE_URL=api.url, PATH=f"{folder}:/usr/bin:/bin").env
        shop.hook("SessionEnd")
    assert shop.found("goal") == ["Goal: by the model"]
    assert [session["id"] for session in shop.json("sessions")["sessions"]] == ["s1"]
