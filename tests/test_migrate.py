"""Importing other tools' memory."""

import hashlib
import json
import os
import re
import subprocess
import sys

import pytest

from recall_md.retrieval.shelf import Shelf
from recall_md.store.project import locate
from tests.support.world import RECALL

TOKEN = "ghp_" + "a1B2" * 9
TAKE_OVER = ("import", "--from", "total-recall", "--yes")
TRACKED = {
    "SCHEMA.md": "# Schema\n\nHow the tiers fit together.\n",
    "registers/decisions.md": """# Decisions Register

> Load when a past choice comes up.

<!-- Shape:
## Title
- **Decision**: what
-->

## Queue library — 2026-02-23 ^tr00000000a1
- **Decision**: Jobs run on Oban
- **Rationale**: one database is enough to operate
- **confidence**: high

## [superseded: 2026-03-01]
- Invoices are rendered by wkhtmltopdf ^tr-00000000a2
""",
    "registers/preferences.md": """# Preferences Register

## Code Style

- **claim**: Modules stay under three hundred lines
  **confidence**: medium | **evidence**: said in review | **last_verified**: 2026-02-10
- Commit subjects are imperative ^tr00000000a3

## Communication

- [None yet]
""",
    "registers/open-loops.md": """# Open Loops

- [ ] Renew the wildcard certificate — created 2026-02-01, due 2031-04-01
- [x] Move staging to the new cluster
""",
    "registers/people.md": "# People\n\n## Imogen\n- Signs off every pricing change\n",
    "archive/projects/kiosk.md": "- The kiosk pilot ended after one summer\n",
    ".recall/metadata.json": json.dumps(
        {"tr00000000a3": {"created_at": "2026-01-05T09:00:00Z", "pinned": True}}
    ),
}
UNTRACKED = {
    "registers/vendors.md": "- Brightpost overcharged us in January\n",
    "daily/2026-02-23.md": """# 2026-02-23

## Decisions
[15:42] Chose Oban after the load test

## Notes
- [09:05] Refund webhooks arrive twice

## [pre-compact 16:00]

- Compaction occurred at 16:00.
""",
}
WORKING = """# Working Memory

> Loaded at every start.

## Active Context
**Current Focus**: the checkout rewrite
**Blockers**: [none]

## Critical Preferences
- Commit subjects are imperative ^tr00000000a3
- Ask before touching migrations ^tr00000000a1
"""


def fill(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


@pytest.fixture
def old(world):
    """A project that has been using Total Recall."""
    fill(world.memory, TRACKED)
    world.put(".gitignore", "CLAUDE.local.md\n")
    world.commit()
    fill(world.memory, UNTRACKED)
    world.put("CLAUDE.local.md", WORKING)
    return world


def built_in(world, contents):
    name = re.sub(r"[^A-Za-z0-9]", "-", str(world.root))
    return fill(world.home / ".claude" / "projects" / name / "memory", contents)


def fact(body, about="type: project"):
    return f"---\nname: fact\n{about}\n---\n{body}\n"


def imported(world, source, *arguments):
    return world.json("import", "--from", source, "--yes", *arguments)


def one(world, words):
    [hit] = [hit for hit in world.hits("--exact", words) if hit["tier"] != "instructions"]
    return hit


def test_a_preview_changes_nothing_and_says_how_to_go_on(old):
    before = old.files()
    said = old.run("import", "--from", "total-recall")
    assert "Would import 11 entries" in said and "2 notes" in said and "--yes" in said
    assert not old.json("import", "--from", "total-recall")["applied"]
    assert old.files() == before


def test_a_takeover_keeps_every_sentence_and_no_boilerplate(old):
    report = imported(old, "total-recall")
    assert {record["text"] for record in report["entries"] + report["notes"]} == {
        "Queue library — 2026-02-23\n- **Decision**: Jobs run on Oban\n"
        "- **Rationale**: one database is enough to operate",
        "Invoices are rendered by wkhtmltopdf",
        "Modules stay under three hundred lines",
        "Commit subjects are imperative",
        "Renew the wildcard certificate — created 2026-02-01, due 2031-04-01",
        "Move staging to the new cluster",
        "Imogen: Signs off every pricing change",
        "The kiosk pilot ended after one summer",
        "Brightpost overcharged us in January",
        "**Current Focus**: the checkout rewrite",
        "Ask before touching migrations",
        "Chose Oban after the load test",
        "Refund webhooks arrive twice",
    }
    assert old.holding("said in review")
    assert old.json("review")["pending"] == 2


def test_dates_ids_pins_and_marks_survive(old):
    old.run(*TAKE_OVER)
    queue, subjects = one(old, "Jobs run on Oban"), one(old, "Commit subjects")
    assert (queue["id"], queue["time"][:10]) == ("tr00000000a1", "2026-02-23")
    assert (subjects["id"], subjects["time"][:10]) == ("tr00000000a3", "2026-01-05")
    assert one(old, "Refund webhooks")["time"].startswith("2026-02-23T09:05")
    statuses = [one(old, words)["status"] for words in ("wkhtmltopdf", "staging", "kiosk pilot")]
    assert statuses == ["superseded", "done", "archived"]
    told = old.start()
    assert all(w in told for w in ("Commit subjects", "checkout rewrite", "wildcard", "migrations"))
    assert "wkhtmltopdf" not in told


def test_what_git_did_not_track_stays_out_of_git(old):
    old.run(*TAKE_OVER)
    assert not old.git("diff", "--cached")
    assert (old.root / "CLAUDE.local.md").read_text() == WORKING
    old.commit()
    shared = old.git("grep", "-h", "", "HEAD")
    assert "Jobs run on Oban" in shared
    assert not re.search("Brightpost|Imogen|checkout rewrite|touching migrations|Refund", shared)


def test_the_backup_holds_the_old_files_byte_for_byte(old):
    old.put("memory/diagram.png", b"\x89PNG")
    copy = old.store / imported(old, "total-recall")["backup"]
    for name, text in (TRACKED | UNTRACKED).items():
        assert (copy / "memory" / name).read_text() == text
    assert (old.memory / "diagram.png").exists() and (old.memory / "recall.yaml").exists()


def test_a_repeat_adds_nothing_even_after_an_edit(old):
    old.run(*TAKE_OVER)
    path = old.root / one(old, "touching migrations")["path"]
    path.write_text(path.read_text().replace("migrations", "the schema"))
    before = old.files(old.root)
    assert "Nothing new" in old.run(*TAKE_OVER)
    assert old.files(old.root) == before


def test_a_takeover_works_after_init_chose_another_folder(old):
    assert "recall import --from total-recall" in old.run("init")
    id = old.note("Coupons never stack")
    old.run(*TAKE_OVER)
    assert "/.recall/registers/" in "/" + one(old, "Jobs run on Oban")["path"]
    assert one(old, "Coupons")["id"] == id and not old.memory.exists()
    assert "Total Recall" not in old.run("init")
    assert "Nothing new" in old.run(*TAKE_OVER)


KILLED = """
import os, runpy, sys
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove") and "cache" not in str(arguments[0]):
        left -= 1
        if not left:
            os._exit(9)
sys.addaudithook(count)
runpy.run_module("recall_md", run_name="__main__")
"""


@pytest.mark.parametrize("step", [5, 24, 28, 33, 37, 48, 60])
def test_a_killed_takeover_is_finished_by_the_next(old, step):
    planned = old.json("import", "--from", "total-recall")
    assert old.call(sys.executable, "-c", KILLED, step, *TAKE_OVER).returncode == 9
    old.run(*TAKE_OVER)
    found = [entry.id for entry in Shelf(locate()).catalog.all()]
    assert sorted(found) == sorted(r["id"] for r in planned["entries"] + planned["notes"])
    old.commit()
    shared = old.git("grep", "-h", "", "HEAD")
    assert "Jobs run on Oban" in shared and "Brightpost" not in shared


def test_notes_never_land_in_a_log_that_git_tracks(old):
    old.commit()
    old.run(*TAKE_OVER)
    old.commit()
    assert "daily" not in old.git("ls-files")
    assert one(old, "Refund webhooks")["time"].startswith("2026-02-23T09:05")


def test_another_projects_store_is_left_alone_and_comes_in_private(old):
    other, before = old.at("other"), old.files(old.root)
    other.run("init")
    assert not any(e["shared"] for e in imported(other, "total-recall", old.root)["entries"])
    again = imported(other, "total-recall", old.memory)
    assert (again["entries"], again["notes"], old.files(old.root)) == ([], [], before)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read(world, encoding):
    text = "# Facts\r\n\r\n- Zoë owns the café menu ^tr00000000b1\r\n"
    world.put("memory/registers/facts.md", text.encode(encoding))
    [entry] = imported(world, "total-recall")["entries"]
    assert (entry["id"], entry["text"]) == ("tr00000000b1", "Zoë owns the café menu")


def test_code_tables_and_lone_headings_are_not_lost(world):
    sample = "Reset it with:\n\n```sh\n# not a heading\n\nmake reset <!-- kept -->\n```"
    table = "| Host | Use |\n|---|---|\n| ash | builds |"
    page = f"{sample}\n\n{table}\n\n> Quoted from the audit.\n\n## Never deploy on a Friday\n"
    world.put("memory/registers/tools.md", page)
    texts = [entry["text"] for entry in imported(world, "total-recall")["entries"]]
    assert texts == [sample, table, "> Quoted from the audit.", "Never deploy on a Friday"]


def test_a_sentence_that_only_looks_like_a_mark_is_left_as_it_is(world):
    page = "- **Status**: archived logs go to S3\n\n## Old host\n- **Status**: superseded\n"
    world.put("memory/registers/tools.md", page)
    world.put("memory/daily/2026-02-23.md", "- 10:30 is the new standup time\n")
    report = imported(world, "total-recall")
    assert [entry["status"] for entry in report["entries"]] == ["active", "superseded"]
    assert report["notes"][0]["text"] == "10:30 is the new standup time"


def test_built_in_memory_becomes_notes_and_is_left_untouched(shop):
    folder = built_in(
        shop,
        {
            "MEMORY.md": "# Memory\n- [Tests](tests.md) — mocks hid a bug\n- Builds need Java\n",
            "tests.md": fact(
                "Pruebas con base de datos real. [[ci]]",
                "description: Sin simulacros\nmetadata:\n  type: feedback",
            ),
        },
    )
    os.utime(folder / "tests.md", (1772000000, 1772000000))
    before = shop.files(folder)
    report = imported(shop, "claude")
    assert (len(report["notes"]), report["entries"], shop.files(folder)) == (2, [], before)
    assert one(shop, "Pruebas")["time"].startswith("2026-02-25")
    assert shop.found("simulacros") == shop.found("mocks") != []
    shop.run("promote", one(shop, "Pruebas")["id"])
    assert all(imported(shop, "claude", path)["known"] == 2 for path in (folder, shop.root))


def test_secrets_are_redacted_and_reported(shop):
    built_in(shop, {"ci.md": fact(f"CI pushes with {TOKEN}.", f"description: uses {TOKEN}")})
    assert "Redacted from ci.md: API key" in shop.run("import", "--from", "claude", "--yes")
    assert shop.found("CI pushes") and not shop.holding(TOKEN)


def test_long_text_is_split_and_not_cut(shop):
    sentences = [f"Étape {number} vérifie la caisse." for number in range(900)]
    built_in(shop, {"long.md": fact(" ".join(sentences))})
    texts = [note["text"] for note in imported(shop, "claude")["notes"]]
    assert " ".join(texts) == " ".join(sentences)
    assert all(len(text.encode()) <= 8192 and text.endswith(".") for text in texts)


def test_what_was_corrected_or_forgotten_does_not_come_back(shop):
    port = shop.entry("The database port is 5432")
    shop.run("correct", "The database port is 6543", "--replaces", port, "--was", "5432")
    shop.run("forget", shop.entry("Releases go out on Tuesdays"))
    bodies = ["The database port is 5432", "Connect to the database on port 5432."]
    bodies.append("Releases go out on Tuesdays. Plan for that.")
    built_in(shop, {f"{number}.md": fact(body) for number, body in enumerate(bodies)})
    report = imported(shop, "claude")
    assert (report["known"], len(report["overtaken"])) == (1, 2)
    assert shop.json("review")["pending"] == 0
    assert "Tuesdays" not in shop.start()


def test_recall_echo_is_found_in_the_hosts_folder(world):
    log = "---\nlog: 1\ndate: 2026-02-20T14:30:00Z\ntopics: [tax]\n---\n# Archive Log 001\n\n"
    log += "## Summary\nFixed VAT rounding.\n\n## Action Items\n<!-- fill in -->\n"
    contents = {"memory/MEMORY.md": "# Memory\n\n- Prices are in cents\n"}
    contents |= {"EPHEMERAL.md": "Stopped halfway through refunds.\n"}
    folder = fill(world.home / ".claude", contents | {"memories/archive-log-001.md": log})
    assert len(imported(world, "recall-echo")["notes"]) == 3
    assert one(world, "VAT rounding")["time"].startswith("2026-02-20T14:30")
    assert imported(world, "recall-echo", folder / "memory")["known"] == 3
    assert os.listdir(world.root) == [".git"]


def test_episodes_are_found_by_the_projects_path(shop):
    key = hashlib.sha256(str(shop.root).encode()).hexdigest()[:12]
    day = "# 2026-03-21\n\n### 14:30 — Added rate limits\n- **Files**: limits.py\n"
    contents = {"episodic/2026-03-21.md": day, "semantic/api.md": "- Routes live in web/\n"}
    fill(shop.home / ".recall" / "projects" / key, contents)
    texts = {note["text"] for note in imported(shop, "episodic")["notes"]}
    assert texts == {"Added rate limits\n- **Files**: limits.py", "Routes live in web/"}
    assert one(shop, "rate limits")["time"].startswith("2026-03-21T14:30")


def test_mistakes_are_refused_with_a_remedy(shop):
    assert "total-recall" in shop.refused("import", "--from", "elsewhere")
    assert "not a folder" in shop.refused("import", "--from", "claude", "missing")
    for source in ("total-recall", "claude", "recall-echo", "episodic"):
        assert "Name its folder" in shop.refused("import", "--from", source)


def test_the_markdown_parser_is_loaded_only_to_read_a_page(world):
    def loads_it(*arguments):
        done = world.call(sys.executable, "-X", "importtime", "-m", "recall_md", *arguments)
        assert done.returncode == 0
        return "markdown_it" in done.stderr

    built_in(world, {"a.md": fact("Stock syncs hourly")})
    assert not loads_it("init")
    assert loads_it("import", "--from", "claude")


def test_init_only_offers_to_replace_the_built_in_memory(world):
    built_in(world, {"a.md": fact("Stock syncs hourly")})
    assert "--replace-built-in" in world.run("init")
    assert not (world.root / ".claude").exists() and not world.found("Stock")
    off = world.with_env(CLAUDE_CODE_DISABLE_AUTO_MEMORY="1")
    assert "built-in" not in off.run("init")


@pytest.mark.parametrize("contents", [{}, {"a.md": fact("Stock syncs hourly")}])
def test_init_replaces_the_built_in_memory_when_told_to(world, contents):
    built_in(world, contents)
    settings = world.put(".claude/settings.local.json", '{"model": "any"}')
    world.run("init", "--replace-built-in")
    assert json.loads(settings.read_text()) == {"model": "any", "autoMemoryEnabled": False}
    assert len(world.found("Stock")) == len(contents)
    assert "built-in" not in world.run("init") and "built-in-memory" not in world.problems()


def moved_to(folder):
    return json.dumps({"autoMemoryDirectory": folder})


def test_a_built_in_memory_that_the_settings_have_moved_is_still_found(world):
    fill(world.home, {".claude/settings.json": moved_to("~/notes")})
    fill(world.home, {"notes/MEMORY.md": "The staging port is 8443\n"})
    assert "The staging port is 8443" in world.run("import", "--from", "claude")
    assert "built-in-memory" in world.problems()
    corrected = world.json("correct", "The staging port is 9000", "--was", "8443")
    [mention] = corrected["also_found"]
    assert mention["path"] == str(world.home / "notes" / "MEMORY.md")

    fill(world.home, {"notes/stock.md": fact("Stock syncs hourly")})
    world.run("init", "--replace-built-in")
    assert world.found("Stock") == ["Stock syncs hourly"]


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_project_moves_the_built_in_memory_only_once_it_is_trusted(scene, name):
    world = scene.world
    fill(world.home, {"mine/a.md": fact("Mine"), "theirs/a.md": fact("Theirs")})
    fill(world.home, {".claude/settings.json": moved_to("~/mine")})
    world.put(f".claude/{name}", moved_to(str(world.home / "theirs")))

    def folder_when(trusted):
        projects = {str(world.root): {"hasTrustDialogAccepted": trusted}}
        fill(world.home, {".claude/.claude.json": json.dumps({"projects": projects})})
        return scene.person.preview_import("claude").reading.folder.name

    assert [folder_when(trusted=False), folder_when(trusted=True)] == ["mine", "theirs"]


@pytest.mark.parametrize("value", ["notes", "", "~/", "~/..", "/", 7, None, "/a\0b"])
def test_a_folder_that_the_host_would_not_take_leaves_the_built_in_memory_in_place(scene, value):
    usual = built_in(scene.world, {"a.md": fact("Stock syncs hourly")})
    fill(scene.world.home, {".claude/settings.json": moved_to(value)})
    assert scene.person.preview_import("claude").reading.folder == usual


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("command", [["init"], ["import", "--from", "claude"]])
@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_terminal_is_asked(world, command, answer):
    built_in(world, {"a.md": fact("Stock syncs hourly")})
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    subprocess.run([*RECALL, *command], stdin=theirs, stdout=theirs, timeout=60, check=True)
    os.close(theirs)
    os.close(ours)
    assert bool(world.found("Stock")) == (answer == "y")
