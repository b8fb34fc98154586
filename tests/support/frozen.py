"""A machine in the middle of its work, frozen as a fixture for later versions to open.

Run it once for each release: python -m tests.support.frozen NAME
"""

import json
import sys
import tempfile

from tests.support.world import FIXTURES, World

_SETTINGS = """capture: true
prompt_recall: true
working_words: 1200
briefing_chars: 5000
stale_days: {default: 0, facts: 0}
daily_days: 0
private_registers: [people, clients]
summarize: false
semantic: false
embedding_model: models/embedder
rerank_model: none
sync_history: false
"""


def thaw(fixture, world):
    """Put a frozen machine's files in place."""
    for path in fixture.rglob("*"):
        if path.is_file():
            content = path.read_bytes()
            for placeholder, real in _places(world).items():
                content = content.replace(placeholder, real)
            world.put(world.folder / path.relative_to(fixture), content)


def transcript(world, session):
    """One that holds no real path, as filling in a placeholder would move the cursor's offset."""
    talk = world.transcript(session)
    talk.path = world.folder / "transcripts" / f"{session}.jsonl"
    talk.common["cwd"] = "/home/dev/shop"
    return talk


def hook(world, event, session, **fields):
    path = transcript(world, session).path
    return world.hook(event, session, transcript_path=str(path), **fields)


def _finished_sessions(world):
    transcript(world, "purged").chat("Draft the layoff letter", "Drafted.")
    hook(world, "SessionEnd", "purged")
    world.run("purge", "--session", "purged", "--yes")
    talk = transcript(world, "ended").user("The database port is 5432. Never use npm here.")
    talk.tool("Edit", file_path="db.py").tool("Bash", "Exit code 1", failed=True, command="psql")
    talk.assistant("The database is connected.")
    hook(world, "PreCompact", "ended", trigger="auto")
    hook(world, "SessionEnd", "ended")


def _memory(world):
    world.put("memory/WORKING.md", "## Now\n- Rewriting the checkout\n- [ ] Renew the domain\n")
    world.put("memory/registers/infra.md", "- The build box is pve-01\n- Backups go to tape\n")
    world.put("memory/registers/open-loops.md", "- [ ] Order the stickers ^stickers\n")
    world.run("done", "stickers")
    world.run("correct", "Backups go to S3", "--replaces", world.hits("tape")[0]["id"])
    rule = world.agent("ended").note(
        "Install with pnpm", "--gate", "behavior", "--quote", "Never use npm here"
    )
    world.run("promote", rule, "--command", "npm install", "--guard")
    world.entry("Migrations must be reversible", "--path", "migrations/**")
    world.entry("Dana owns billing", "--to", "people")
    world.entry("Answer in British English", "--user", "--pin")
    port = world.entry("The database port is 5432", "--pin")
    world.run("correct", "The database port is 6543", "--replaces", port, "--was", "5432")
    world.run("forget", world.entry("We host on Heroku"), "--reason", "moved")
    world.run("archive", world.entry("The shop had a kiosk"))
    world.run("dismiss", world.note("Lunch is at noon"))
    world.run("done", world.note("Send the audit", "--gate", "commitment"))
    world.note("Refunds take a week", "--gate", "fact", "--why", "the bank is slow")
    world.at("blog").entry("Posts are written in AsciiDoc", "--pin")


def _since_release_02(world):
    """Evidence, a batch that was read, conditions, published copies, and a change to undo."""
    [said] = world.json("history", "--session", "ended", "--role", "user")["messages"]
    note = world.note(
        "Never use npm in this repository", "--gate", "behavior", "--said", said["id"]
    )
    world.run("promote", note, "--pin")
    world.run("edit", note, "--cues", "package manager")
    world.run("learn", "--done", world.json("learn")["mark"])
    world.entry(
        "Lint before you push", "--command", "git push", "--unless-ran", "make lint", "--guard"
    )
    world.entry("No `as any`", "--path", "*.ts", "--contains", "as any", "--guard")
    world.entry(
        "Test new code", "--path", "src/**", "--at", "finish", "--unless-edited", "tests/**"
    )
    world.put("AGENTS.md", "# Ours\n")
    world.run("publish", "--to", "agents")
    world.run("forget", world.entry("The warehouse is in Leeds"))
    world.run("undo")
    world.run("archive", world.entry("The courier calls at four"))


def _running_session(world):
    talk = transcript(world, "running")
    world.start("running", transcript_path=str(talk.path))
    hook(world, "UserPromptSubmit", "running", prompt="Add the basket")
    talk.user("Add the basket")
    hook(world, "PreToolUse", "running", tool_name="Bash", tool_input={"command": "npm install"})
    # As often happens, the transcript does not have the answer yet.
    hook(world, "Stop", "running", last_assistant_message="The basket is added.")
    world.run("handoff", "Next, the receipts")


def freeze(fixture, world):
    world.put(world.store / "recall.yaml", _SETTINGS)
    world.run("init")
    _finished_sessions(world)
    _memory(world)
    _since_release_02(world)
    _running_session(world)
    world.put(world.folder / "export.json", json.dumps(world.json("export"), indent=1) + "\n")
    fixture.mkdir()  # fails rather than change one that exists
    for path in world.folder.rglob("*"):
        if path.is_file() and ".git" not in path.parts and not _is_disposable(path):
            content = path.read_bytes()
            for placeholder, real in _places(world).items():
                content = content.replace(real, placeholder)
            world.put(fixture / path.relative_to(world.folder), content)


def _places(world):
    return {b"/MACHINE": bytes(world.folder), b"/ENVIRONMENT": sys.prefix.encode()}


def _is_disposable(path):
    return ".db" in path.name or path.name == ".lock" or path.parent.name == "watchlists"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(FIXTURES / sys.argv[1], World(folder))
