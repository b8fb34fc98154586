"""`recall mcp` as a real process, driven by the SDK's client."""

import json
import re

from tests.support.mcp import serving
from tests.support.world import RECALL, REPOSITORY


def test_the_instructions_are_the_protocol_worded_for_tools(world):
    with serving(world) as server:
        tools = {tool.name: tool for tool in server.portal.call(server.client.list_tools).tools}
        instructions = server.client.instructions
        assert "Nothing is pinned" in server.text("context")
    assert list(tools) == ["context", "search", "show", "sessions", "write", "correct", "learn"]
    writing = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
    assert writing == ["write", "correct", "learn"]
    rules = (REPOSITORY / "rules" / "recall.md").read_text()
    assert all(heading in instructions for heading in re.findall(r"(?m)^#.*", rules))
    assert len(instructions) <= 2048
    assert not re.search(r"--\w|heredoc|/recall-|recall (write|search|show|correct)", instructions)
    calls = re.findall(r"`(\w+)\(([^`]*)\)`", instructions)
    assert {tool for tool, _ in calls} == {"show", "write", "search", "correct"}
    for tool, arguments in calls:
        assert (
            set(re.findall(r"(\w+)=", arguments)) <= tools[tool].input_schema["properties"].keys()
        )
    assert "Staging resets every night" in tools["write"].description
    assert list(world.root.iterdir()) == [world.root / ".git"]


def test_a_client_started_elsewhere_reads_the_named_project_and_sees_hand_edits(shop):
    id = shop.entry("Deploy with `make ship --why`, 日本 too", "--pin")
    other = shop.at("other").note("The other project deploys on Fridays")
    with serving(shop.at("desktop"), "--project", shop.root) as server:
        assert f"Deploy with `make ship --why`, 日本 too ^{id}" in server.text("context")
        assert [hit["id"] for hit in server.json("search", query="deploy")["hits"]] == [id]
        assert server.json("search", query="ship --why", exact=True)["hits"][0]["pinned"]
        assert not server.json("search", query="deploy", tiers=["history"])["hits"]
        assert server.json("show", id=id[:5])["register"]
        assert "--global" not in server.refused("show", id=other)
        shop.put("memory/registers/facts/heron.md", "The mascot is a heron.")
        assert server.json("search", query="mascot")["hits"][0]["text"] == "The mascot is a heron."


def test_notes_pass_the_gate_as_an_agents_and_refusals_name_arguments(shop):
    with serving(shop) as server:
        note = server.json("write", text="Staging resets nightly", gate="fact", quote="it resets")
        assert note["source"] == "agent"
        assert server.json("write", text="Staging resets nightly", gate="fact")["duplicate"]
        assert "with `gate`:" in server.refused("write", text="Be brief", gate="")
        assert "Add `why`." in server.refused("write", text="Use Postgres", gate="decision")
        assert "secret" in server.refused("write", text="Key ghp_" + "a1B2" * 9, gate="fact")
        assert "8 KB" in server.refused("write", text="word " * 2000, gate="fact")
        assert "empty" in server.refused("search", query=" ")
        assert "blue moon" in server.refused("sessions", since="blue moon")
        assert "limit" in server.refused("search", query="x", limit=0)
        assert "Unknown tool" in server.refused("promote", id=note["id"])
    assert [found["id"] for found in shop.json("review")["candidates"]] == [note["id"]]


def test_an_unverified_correction_waits_for_the_person(shop):
    old = shop.entry("The database port is 5432", "--pin")
    with serving(shop) as server:
        change = {"text": "The database port is 6543", "replaces": [old], "was": ["5432"]}
        note = server.json("correct", **change, quote="the port is 6543")
        assert not note["applied"]
        assert shop.json("show", old)["status"] == "active"
        shop.run("promote", note["id"])
        assert server.json("show", id=old)["corrected_by"] == note["id"]
        assert "5432" not in server.text("context").partition("6543")[0]
        refusal = server.refused("write", text="The database port is 5432", gate="fact")
        assert f"`correct(text=TEXT, replaces=[{note['id']}])`" in refusal


def test_quotes_are_checked_where_hooks_hear_the_person(shop):
    old = shop.entry("The database port is 5432")
    shop.prompt("No, the port is 6543 now. Never use npm.")
    with serving(shop.agent()) as server:
        note = {"text": "Avoid npm", "gate": "behavior"}
        assert "leave `quote` out" in server.refused("write", **note, quote="I hate npm")
        assert server.json("write", **note, quote="Never use npm")["source"] == "user"
        assert not server.json("correct", text="Use npm", quote="use npm")["applied"]
        change = {"text": "The database port is 6543", "replaces": [old]}
        done = server.json("correct", **change, quote="the port is 6543 now")
    assert (done["applied"], done["superseded"]) == (True, [old])


def test_a_long_session_and_a_long_message_come_in_pages_with_nothing_lost(world):
    texts = [f"Step {n} of the email filter. " + "More words. " * 60 for n in range(60)]
    texts = [text.strip() for text in [*texts, "Finale " + "and on " * 5000]]
    records = [
        {"type": "user", "uuid": f"u{n}", "sessionId": "long", "cwd": str(world.root)}
        | {"timestamp": "2026-03-02T10:00:00Z", "message": {"content": text}}
        for n, text in enumerate(texts)
    ]
    world.run("import", world.put("long.jsonl", "".join(json.dumps(r) + "\n" for r in records)))

    def pages(server, id):
        offset = 0
        while offset is not None:
            yield (page := server.json("show", id=id, offset=offset))
            assert len(json.dumps(page)) < 30_000
            offset = page.get("next_offset")

    with serving(world) as server:
        [session] = server.json("sessions", query="email filter")["sessions"]
        *said, last = [m for page in pages(server, session["id"]) for m in page["messages"]]
        assert [message["text"] for message in said] == texts[:-1]
        assert "".join(page["text"] for page in pages(server, last["id"])) == texts[-1]


def test_a_missing_project_or_extra_is_refused_in_one_line(world):
    assert "is not a folder" in world.refused("mcp", "--project", "nowhere")
    assert "Add --project" in world.at(world.root.anchor).refused("mcp")
    hidden = "import sys; sys.modules['mcp'] = None; from recall_md.__main__ import main; main()"
    done = world.call(RECALL[0], "-c", hidden, "mcp")
    assert done.returncode == 1
    assert "recall-md[mcp]" in done.stderr


def test_a_client_learns_from_history_and_cites_it(shop):
    for n in range(150):
        shop.transcript("past").chat(
            f"Look at the page number {n} " + "closely " * 9, "Seen. " * 30
        )
    shop.transcript("later").chat("We sign every tag here")
    shop.run("import")
    with serving(shop) as server:
        messages, batch = [], server.json("learn")
        while batch["mark"]:
            assert len(json.dumps(batch)) < 25_000
            messages += batch["messages"]
            batch = server.json("learn", done=batch["mark"])
        assert len(messages) == 151
        [id] = [message["id"] for message in messages if "sign" in message["text"]]
        rule = {"text": "Sign tags", "gate": "behavior"}
        assert "leave `said` out" in server.refused("write", **rule, said="last")
        note = server.json("write", **rule, said=[id], cues="gpg, release", commands=["git tag"])
        assert (note["source"], note["said"]) == ("user", [id])
        assert "We sign every tag here" in server.text("context")
        assert server.json("search", query="gpg")["hits"][0]["id"] == note["id"]
