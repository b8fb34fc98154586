"""Corrections, retirement and upkeep."""

import shutil
import time
from pathlib import Path

import pytest

from recall_md import Recall
from recall_md.memory.change import Change
from tests.support.world import RECALL


def current(world, query):
    return [h["text"] for h in world.hits(query, "--limit", "0") if h["status"] == "active"]


def test_nothing_shows_the_old_port_as_current_even_after_a_rebuild(shop):
    shop.transcript().chat(
        "Write the database config. The port is 5432", "Ok.", "Ticket 5432 is closed", "Good."
    )
    shop.hook("SessionEnd")
    old = shop.entry("Port is 5432", "--pin", "--to", "tech-stack", "--command", "psql")
    note = shop.json("log", "port is 5432.")["id"]
    unrelated = shop.entry("Invoice 5432 is disputed")
    instructions = shop.put("CLAUDE.md", "# Notes\nThe port is 5432.\n")
    done = shop.json("correct", "Port is 6543", "--replaces", old, "--was", "5432")
    assert set(done["superseded"]) == {old, note}
    assert [(f.get("id"), f["line"]) for f in done["also_found"]] == [(unrelated, 11), (None, 2)]
    assert instructions.read_text() == "# Notes\nThe port is 5432.\n"

    new, retired = shop.json("show", done["id"]), shop.json("show", old)
    assert (new["register"], new["pinned"], new["commands"]) == ("tech-stack", True, ["psql"])
    assert (retired["superseded_by"], retired["reason"]) == ([done["id"]], "corrected")
    assert [entry["id"] for entry in new["lineage"]][-1] == done["id"]
    for _ in range(2):
        assert set(current(shop, "5432")) == {
            "Port is 6543",
            "Ticket 5432 is closed",
            "Invoice 5432 is disputed",
        }
        overtaken = [hit for hit in shop.hits("port") if "5432" in hit["text"]]
        assert {hit["corrected_by"] for hit in overtaken} == {done["id"]}
        assert {hit["tier"] for hit in overtaken} == {
            "register",
            "daily",
            "history",
            "instructions",
        }
        assert shop.found("the port is 5432")[0] == "Port is 6543"
        for told in (shop.start("next"), shop.start("s1", "compact")):
            assert all(
                "outdated" in line for line in told.split("\n") if "port is 5432" in line.lower()
            )
        shutil.rmtree(shop.store / "cache")


def test_what_is_said_after_a_correction_is_not_outdated_by_it(shop):
    shop.run("correct", "Port is 6543", "--was", "5432")
    shop.transcript(at=time.time() + 60).chat("The old box still has port 5432")
    shop.run("import")
    assert "The old box still has port 5432" in current(shop, "5432")


@pytest.mark.parametrize("kind", ["entry", "private", "bullet", "working", "note", "unwritten"])
def test_any_old_claim_can_be_corrected_and_is_then_refused(shop, kind):
    text = "The port is 5432"
    if kind in ("bullet", "working"):
        page = "registers/infra.md" if kind == "bullet" else "WORKING.md"
        shop.put(f"memory/{page}", f"- Before\n- {text}\n- After\n")
    elif kind != "unwritten":
        shop.note(text) if kind == "note" else shop.entry(
            text, *["--private"] * (kind == "private")
        )
    id = shop.json("correct", "The port is 6543", "--was", "5432")["id"]
    assert current(shop, "port") == ["The port is 6543"]
    assert shop.json("show", id)["shared"] == (kind in ("entry", "bullet"))
    assert ("6543" in shop.start()) == (kind in ("working", "note"))
    assert id in shop.refused("write", "the port is 5432.")
    assert id in shop.refused("promote", shop.json("log", text)["id"])
    assert current(shop, "port") == ["The port is 6543"]
    shop.note("The legacy replica still listens on port 5432")


@pytest.mark.parametrize(
    ("new", "was", "true"),
    [
        ("The production database port is 6543", "5432", "The staging database port is 5432"),
        ("Install packages with pnpm", "npm", "Publish packages to the npm registry"),
        ("Use bun for packages", "yarn", "Never use yarn for packages"),
        ("The port is 6543", "5432", "We deploy on Fridays. The port is 5432. Dana owns billing."),
    ],
)
def test_the_sweep_only_reports_an_entry_that_makes_another_claim(shop, new, was, true):
    id = shop.entry(true)
    done = shop.json("correct", new, "--was", was)
    assert (done["superseded"], [found["id"] for found in done["also_found"]]) == ([], [id])


def test_correcting_a_private_entry_leaves_the_teams_alone(shop):
    shop.entry("The API port is 80")
    mine = shop.entry("The API port is 80 on my laptop", "--private")
    shop.commit()
    done = shop.json("correct", "The API port is 81 on my laptop", "--replaces", mine)
    assert (done["superseded"], shop.git("status", "--porcelain")) == ([mine], "")


def test_history_is_labelled_by_what_it_asserts(shop):
    shop.transcript().chat(
        "use npm for installs, not pnpm",
        "never use npm for installs",
        "so the API listens on port 8080",
    )
    shop.run("import")
    shop.run("correct", "Use pnpm for installs", "--was", "npm")
    shop.run(
        "correct",
        "The API now uses port 9090",
        "--replaces",
        shop.entry("The API listens on port 8080"),
    )
    said = shop.json("history")["messages"]
    assert [message["status"] for message in said] == ["outdated", "active", "outdated"]


def test_a_person_can_change_their_mind_back(shop):
    shop.transcript().chat("I think the port is 5432")
    shop.run("import")
    first = shop.entry("The port is 5432", "--pin")
    second = shop.json("correct", "The port is 6543", "--replaces", first)["id"]
    third = shop.json("correct", "The port is 5432", "--replaces", second)["id"]
    assert current(shop, "port") == ["The port is 5432", "I think the port is 5432"]
    assert shop.note("The port is 5432") == third
    assert third in shop.refused("write", "The port is 6543")


def test_a_correction_holds_on_every_branch_and_in_a_clone(shop):
    old = shop.entry("The port is 5432", "--pin")
    shop.commit()
    shop.git("branch", "before")
    shop.run("correct", "The port is 6543", "--replaces", old)
    shop.commit()
    shop.git("clone", "-q", ".", "../clone")
    shop.git("checkout", "-q", "before")
    for world in (shop, shop.at("clone")):
        told = world.start()
        assert "The port is 6543" in told and "5432" not in told


@pytest.mark.parametrize("step", ["create", "set_fields"])
def test_a_crash_leaves_the_new_state_and_a_repeat_finishes_the_files(shop, monkeypatch, step):
    old = shop.entry("The port is 5432", "--pin")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Change, step, lambda *arguments, **keys: 1 / 0)
        Recall().correct("The port is 6543", old)
    assert current(shop, "port") == ["The port is 6543"]
    assert "6543" in shop.start()
    shop.run("correct", "The port is 6543", "--replaces", old)
    shutil.rmtree(shop.memory / "daily")
    assert current(shop, "port") == ["The port is 6543"]


@pytest.mark.parametrize("retirement", ["forget", "archive", "done", "correct"])
@pytest.mark.parametrize("kind", ["entry", "bullet", "note"])
def test_restore_undoes_each_retirement(shop, kind, retirement):
    text = "Send the audit to Dana"
    if kind == "bullet":
        shop.put("memory/registers/open-loops.md", f"- [ ] {text}\n")
    else:
        id = shop.note(text, "--gate", "commitment")
        shop.run(*(["promote", id] if kind == "entry" else ["show", id]))
    [hit] = shop.hits("audit")
    before = Path(hit["path"]).read_text()
    shop.run(
        *(
            ["correct", "Send the audit to Kim", "--replaces"]
            if retirement == "correct"
            else [retirement]
        ),
        hit["id"],
    )
    shop.run("maintain", "--apply")
    assert text not in shop.start() and text in shop.found("audit")
    shop.run("restore", hit["id"])
    assert text in shop.start("s2") and current(shop, "audit") == [text]
    if kind != "note" and retirement != "correct":
        assert Path(hit["path"]).read_text() == before


def test_a_forgotten_claim_is_refused_but_an_archived_one_is_not(shop):
    forgotten, archived = shop.entry("Herons are pets"), shop.entry("Otters are pets")
    shop.run("forget", forgotten)
    shop.run("archive", archived)
    assert f"recall restore {forgotten}" in shop.refused("write", "Herons are pets")
    assert shop.note("Otters are pets") != archived
    assert "/memory/archive/facts/" in shop.json("show", forgotten)["path"]


def test_a_box_ticked_by_hand_closes_a_loop(shop):
    page = shop.put("memory/registers/open-loops.md", "- [ ] Renew the domain\n")
    assert "Renew" in shop.start()
    page.write_text("- [X] Renew the domain\n")
    assert "Renew" not in shop.start("s2")


def test_maintain_finds_each_kind_and_applies_only_the_safe_part(shop):
    entries = {
        "stale": ("last_verified: 2020-01-01", "Builds run on Jenkins"),
        "pinned": ("last_verified: 2020-01-01\npinned: true", "The office has a red door"),
        "expired": ("expires: 2020-01-01\npinned: true", "Code freeze is on"),
        "overdue": ("due: 2020-01-01\ngate: commitment", "Send the audit"),
        "missing": ("paths: gone.py", "That module is fragile"),
        "changed": (
            "paths: src/*.py\nlast_verified: "
            + time.strftime("%F", time.gmtime(time.time() - 200_000)),
            "Prices are cents",
        ),
        "twin1": ("created: 2099-01-01", "Staging resets every night"),
        "twin2": ("created: 2099-01-02", "Staging always resets every night"),
        "twin3": ("created: 2099-01-03", "staging resets every night."),
        "fork1": ("supersedes: gone1234\ncreated: 2099-01-01", "Logs go to Loki"),
        "fork2": ("supersedes: gone1234\ncreated: 2099-01-02", "Datadog has what we emit"),
        "done": ("status: done", "Buy milk"),
    }
    for id, (fields, text) in entries.items():
        shop.put(f"memory/registers/facts/{id}.md", f"---\nid: {id}\n{fields}\n---\n{text}")
    shop.put("memory/daily/2020-01-01.md", "- 09:00 [commitment] Call the bank ^oldloop1\n")
    shop.put("src/cart.py", "")
    shop.commit()

    def findings(*options):
        return {(f["kind"], f["id"]) for f in shop.json("maintain", *options)["findings"]}

    judgement = {
        ("stale", "pinned"),
        ("overdue", "overdue"),
        ("similar", "twin2"),
        ("duplicate", "twin3"),
        ("similar", "twin3"),
        ("contradiction", "fork2"),
    }
    judgement |= {("path-missing", "missing"), ("path-changed", "changed")}
    safe = {("expired", "expired"), ("retired", "done"), ("old-log", "2020-01-01")}
    assert findings() == judgement | safe | {("stale", "stale")}
    told = shop.start()
    assert "red door (stale" in told and "Code freeze" not in told
    assert "stale" in shop.run("search", "jenkins")
    assert findings("--apply") == judgement | {("stale", "stale")}
    assert findings("--apply", "--stale") == judgement
    assert "Call the bank" in shop.start("s2")
    assert all(text in shop.found("--exact", text) for _, text in entries.values())


def test_over_budget_names_the_cheapest_pin_to_lose(shop):
    shop.put("memory/recall.yaml", "format: 1\nworking_words: 10\n")
    shop.entry("Use pnpm", "--pin")
    long = shop.entry("A long and winding remark that takes up most of the budget", "--pin")
    assert [(f["kind"], f["id"]) for f in shop.json("maintain")["findings"]] == [
        ("over-budget", long)
    ]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("token: ghp_" + "a1B2" * 9, "secret"),
        ("---\nid: k7m2qx4a\n---\nAnother text", "duplicate-id"),
        ("<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b", "conflict"),
        ("---\na: b: c\n---\nText", "unparsable"),
    ],
    ids=range(4),
)
def test_check_fails_on_faults_in_tracked_memory_only(shop, content, kind):
    shop.put("memory/registers/facts/a.md", "---\nid: k7m2qx4a\n---\nFine")
    shop.put("memory/private/facts/b.md", content.replace("k7m2", "zzzz"))
    shop.run("status", "--check")
    shop.put("memory/registers/facts/b.md", content)
    done = shop.call(*RECALL, "status", "--check", "--json")
    assert done.returncode == 1 and f'"kind": "{kind}"' in done.stdout and "ghp_" not in done.stdout
