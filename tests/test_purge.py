"""`purge --text` takes the person's text from every place, and nothing of ours."""

import shutil
from pathlib import Path

import pytest

from recall_md.model.entry import Gate, Kind, Source, Status
from recall_md.model.log import Mark
from recall_md.store import fields, historyfile, inventory
from tests.support.scene import day


def purge(scene, text):
    plans = scene.person.plan_purge(text=text)
    assert plans
    scene.person.purge(plans)
    assert scene.person.plan_purge(text=text) == []


def named(world, part):
    paths = [*world.memory.rglob("*"), *world.store.rglob("*")]
    return [path for path in paths if part in path.name.lower()]


def standings(scene):
    return {
        entry.id: (entry.status, entry.promoted, entry.dismissed, entry.pinned, entry.guard)
        for entry in scene.catalog.all()
    }


def test_a_name_goes_and_the_pin_that_it_is_part_of_stays(shop):
    shop.entry("Never run npm install", "--pin")
    shop.run("log", "Ned called, and Eve")
    shop.run("purge", "--text", "Ned", "--yes")
    shop.run("purge", "--text", "Eve", "--yes")
    assert "Never run npm install" in shop.start()
    assert shop.found("called") == ["[purged] called, and [purged]"]


def test_a_loop_stays_done(scene):
    scene.person.done(id := scene.note("Pay Don", "commitment"))
    purge(scene, "Don")
    assert (scene.get(id).text, scene.get(id).status) == ("Pay [purged]", Status.DONE)


def test_a_guard_holds_when_the_whole_word_is_purged(scene):
    id = scene.entry("Guard says use pnpm", commands="npm install", guard=True)
    purge(scene, "Guard")
    assert scene.get(id).text == "[purged] says use pnpm"
    assert scene.world.bash("npm install")["permissionDecision"] == "deny"


def test_no_key_tag_id_or_value_of_ours_is_ever_found(scene):
    person = scene.person
    rule = scene.entry("Qa", "behavior", pin=True, commands="qq", paths="*.qq", guard=True)
    old = scene.entry("Qb 1", private=True)
    person.correct("Qb 2", was="Qb 1", replaces=old)
    person.done(scene.note("Qc", "commitment", due="tomorrow", why="qq"))
    person.dismiss(scene.note("Qd"), duration="3d")
    person.forget(scene.entry("Qe"))
    person.restore(*[entry.id for entry in person.archive(scene.note("Qf"))])
    person.verify(scene.note("Qg"))
    person.undo()
    scene.page("registers/people.md", "- [x] Qh", "  - **Last verified**: 2026-01-02")
    scene.world.transcript().chat("Qi qj qk ql qm", "Qn").tool(
        "Bash", "qq", failed=True, command="q"
    )
    scene.world.transcript().tool("Bash", command="q")
    scene.world.hook("SessionEnd")

    shutil.rmtree(inventory.UNDO_RECORDS.of(scene.project))
    words = [*fields.KEYS, *Gate, *Kind, *Mark, *Source, *Status, "facts", "people", rule, old]
    words += ["true", "high", "stated", "private", "registers", "daily", "Goal", str(day())]
    words += ["pinned: true", "Working state", "Bash", "model-a", "error", "attended", "[x]"]
    assert [word for word in words if len(word) > 2 and person.plan_purge(text=word)] == []


def test_a_time_of_ours_stays_under_any_key(scene):
    lines = ["- 10:00 [dismissed] ^abcdefgh", "  - logged: 2031-05-06T10:00:00+00:00"]
    lines += ["  - until: 2031-05-06T12:00:00+00:00", "  - reason: away until 2031-05-06"]
    log = scene.log(*lines)
    purge(scene, "2031-05-06")
    assert log.read_text().splitlines() == [*lines[:-1], "  - reason: away until [purged]"]


def test_a_remark_that_was_typed_after_an_id_loses_it_too(scene):
    lines = ["- 10:00 [fact] Kim left ^abcdefgh says Kim", "- 10:01 [done] ^bcdefghj with Kim"]
    log = scene.log(*lines)
    purge(scene, "Kim")
    assert scene.world.holding("kim") == []
    assert "[fact] [purged] left ^abcdefgh says [purged]" in log.read_text()


def test_an_id_that_holds_the_text_stays_and_is_named(scene):
    scene.file("zorblatt-terms", "Zorblatt pays late")
    assert "never change: zorblatt-terms" in scene.world.run("purge", "--text", "Zorblatt", "--yes")
    assert scene.get("zorblatt-terms").text == "[purged] pays late"


@pytest.mark.parametrize(
    ("said", "reworded", "text", "slug"),
    [
        ("Zorblatt pays late", "Zorblatt pays early", "Zorblatt", "zorblatt"),
        ("open-cli -x tiger-lily ping", "open-cli ping", "tiger-lily", "tiger"),
        ("The new office door is Kestrel Nine", "The door", "Kestrel Nine", "kestrel"),
        ("Ask Zoë O'Brien first", "Ask first", "Zoë O'Brien", "brien"),
    ],
)
@pytest.mark.parametrize("private", [False, True])
def test_a_files_name_loses_the_text_after_a_rewording(scene, said, reworded, text, slug, private):
    path = Path(scene.get(id := scene.entry(said, private=private)).path)
    path.write_text(path.read_text().replace(said, reworded))
    purge(scene, text)
    assert named(scene.world, slug) == scene.world.holding(slug) == []
    assert scene.get(id).text == reworded.replace(text, "[purged]")


def test_registers_and_files_that_the_person_has_named(scene):
    world = scene.world
    old = scene.entry("Invoices are monthly", to="zorblatt")
    scene.person.correct("Invoices are weekly", replaces=old)
    scene.entry("The contact is Kim", to="zorblatt-team", private=True)
    scene.page("registers/facts/zorblatt.md", "They pay late")
    scene.page("registers/Zorblatt.md", "- They pay in cash")
    world.put("memory/registers/zorblatt/ZorblattLogo.png", b"\x89PNG")
    world.put("memory/registers/zorblatt/.gitkeep", "")
    (world.memory / "registers/old/zorblatt").mkdir(parents=True)
    before = standings(scene)

    purge(scene, "Zorblatt")
    assert named(world, "zorblatt") == world.holding("zorblatt") == []
    assert standings(scene) == before
    assert (world.memory / "registers/purged/purgedLogo.png").read_bytes() == b"\x89PNG"
    shutil.rmtree(world.memory / "registers/purged")  # so that the correction's note speaks
    assert [entry.text for entry in scene.person.entries(to="purged") if entry.is_note]


def test_a_rename_overwrites_nothing(scene):
    for name in ("purged", "zorblatt", "quuxcorp"):
        scene.page(f"registers/{name}.md", "- The same words")
        scene.page(f"registers/facts/{name}.md", f"Fact {len(name)}")
        scene.world.put(f"memory/registers/facts/{name}.png", name[0])
    before = standings(scene)
    purge(scene, "zorblatt")
    purge(scene, "quuxcorp")
    assert standings(scene) == before
    assert len(list(scene.world.memory.glob("registers/purged*.md"))) == 3
    assert sorted(path.read_text() for path in scene.world.memory.rglob("*.png")) == ["p", "q", "z"]


def test_entries_with_derived_ids_keep_their_ids_and_their_standing(scene):
    notes = ["[commitment] Call Zorblatt", "Zorblatt is new", "Zorblatt is big", "Zorblatt"]
    scene.log(*(f"- 10:00 {note}" for note in notes), "- 10:01 [purged] is new")
    scene.page("registers/facts/a.md", "Zorblatt is in Bonn")
    scene.page("registers/zorblatt.md", "- One", "- One", "- Two lines", "unindented", "", "Prose")
    scene.world.put(scene.world.store / "memory/WORKING.md", "- Ask Zorblatt\n")
    id = {entry.text: entry.id for entry in scene.catalog.all()}
    scene.person.done(id["Call Zorblatt"])
    scene.person.forget(id["Zorblatt is new"])
    scene.person.promote(id["Zorblatt is big"])
    scene.file("successor", "They moved", supersedes=[id["Zorblatt is in Bonn"], id["Prose"]])
    before = standings(scene)
    purge(scene, "Zorblatt")
    assert standings(scene) == before
    assert scene.get(id["Two lines\nunindented"]).text == "Two lines\nunindented"
    assert scene.world.holding("zorblatt") == []


@pytest.mark.parametrize("text", [r"CORP\jdoe", 'the "jdoe" login', "jdoe's\tlogin", "jdoe\x85é"])
def test_old_wording_goes_however_we_had_escaped_it(scene, text):
    scene.person.correct("The client is Initech", was=text)
    purge(scene, text)
    assert scene.world.holding("jdoe") == []
    assert {entry.was for entry in scene.catalog.correcting()} == {("[purged]",)}


def test_a_trigger_loses_the_text_that_yaml_had_quoted(scene):
    id = scene.entry("Greet nobody", commands=["echo O'Brien: hi", "npm install"])
    purge(scene, "O'Brien")
    assert scene.world.holding("brien") == []
    assert scene.get(id).commands == ("echo [purged]: hi", "npm install")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("title: Acme Corp pays # ask Acme Corp", 'title: "[purged] pays" # ask [purged]'),
        ("title: >\n  Ask Acme\n  Corp\nv: 1.10", 'title: "Ask [purged]\\n"\nv: 1.10'),
        ('title: "Ac\\\n  me \\x43orp"', 'title: "[purged]"'),
        ("tags: [é, Acme Corp, x]", 'tags: [é, "[purged]", x]'),
        ("commands: acme corp, yarn add", 'commands: ["[purged]", "yarn add"]'),
        ("acme_corp: 1\nv:\n\tAcme Corp: 2", "purged: 1\nv:\n\tpurged: 2"),
        ("purged: 1\nacme-corp: 2", "purged: 1\npurged_2: 2"),
        ("gate: Acme Corp\nsource: acme corp", 'gate: "[purged]"\nsource: "[purged]"'),
        ("title: 'Acme Corp\nwhy: acme corp", "title: '[purged]\nwhy: [purged]"),
    ],
)
def test_frontmatter_changes_only_where_the_text_is(scene, old, new):
    def file(keys):
        return f"---\nid: abcdefgh\npinned: yes\n{keys}\n---\nBody\n".replace("\n", "\r\n").encode()

    path = scene.world.put("memory/registers/facts/a.md", file(old))
    purge(scene, "Acme Corp")
    assert path.read_bytes() == file(new)
    assert scene.get("abcdefgh").pinned


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("pays Zorblatt", "- Kim pays ^abcdef\n  Zorblatt well", "- Kim [purged] well ^abcdef"),
        ("Rejected", "- A ^abcdef\n  Status: Rejected", "- A ^abcdef\n  Status: [purged]"),
        ("Done", "- Done ^abcdef\n  - status: done", "- [purged] ^abcdef\n  - status: done"),
        ("Kim", "- A ^abcdef\n  - id: kim", "- A ^abcdef\n  - id: [purged]"),
        ("Kim", "- A ^abcdef\n  * session: Kim", "- A ^abcdef\n  * session: [purged]"),
        ("Kim", "## Kim\n<!-- Kim -->\n- [Kim]", "## [purged]\n<!-- [purged] -->\n- [[purged]]"),
        ("A B - C", "- A B ^abcdef\n- C D ^bcdefg", "- [purged] ^abcdef\n- [purged] D ^bcdefg"),
        ("one\n\ntwo", "## Part one\n\ntwo ^abcdef", "## Part [purged]\n\n[purged] ^abcdef"),
    ],
)
def test_a_page_changes_only_where_the_text_is(scene, text, old, new):
    page = scene.page("registers/infra.md", old)
    purge(scene, text)
    assert page.read_text() == new + "\n"


def test_history_state_and_digests_lose_it_and_keep_their_form(scene):
    world = scene.world
    said = "Please rename CORP\\jdoe everywhere, as that login is gone"
    session = world.transcript(branch="CORP\\jdoe").chat(said, "Done.")
    session.tool("Bash", r'{"user": "CORP\\jdoe"}', failed=True, command="whoami")
    world.hook("SessionEnd")
    [path] = scene.project.history.glob("*.md")
    path.write_text(path.read_text().replace("---\n\n", 'title: "CORP\\\\jdoe"\n---\nMine\n\n', 1))
    before = [(message.id, message.kind) for message in historyfile.messages(path)]
    purge(scene, r"corp\jdoe")
    assert world.holding("jdoe") == []
    assert [(message.id, message.kind) for message in historyfile.messages(path)] == before
    assert "\n---\nMine\n\n## user" in path.read_text()


def test_the_start_of_a_long_text_goes_from_a_digest(scene):
    text = "Kim has told me about her illness. " + "It is a long story. " * 50
    scene.world.transcript().chat(text, "I see.")
    scene.world.hook("SessionEnd")
    purge(scene, text)
    assert scene.world.holding("illness") == scene.world.holding("long story") == []


def test_it_goes_from_what_only_undo_or_the_backup_still_has(scene):
    scene.person.edit(scene.file("abcdefgh", "Hi", commands=["echo é\\jdoe"]).stem, commands="x")
    purge(scene, "é\\jdoe")
    assert scene.world.holding("jdoe") == []

    scene.page("private/zorblatt/zorblatt.md", "Zorblatt pays late")
    scene.note("Before")
    shutil.rmtree(scene.world.memory / "private")
    scene.note("After")
    purge(scene, "Zorblatt")
    assert named(scene.world, "zorblatt") == scene.world.holding("zorblatt") == []
    scene.person.import_backup()
    assert scene.world.found("pays") == ["[purged] pays late"]


def test_it_goes_from_every_worktree(shop):
    shop.entry("Zorblatt pays late")
    shop.commit()
    shop.git("worktree", "add", "-q", "../second")
    shop.git("worktree", "add", "-q", "../third")
    shop.at("second").run("purge", "--text", "Zorblatt", "--yes")
    for each in (shop, shop.at("second"), shop.at("third")):
        assert each.holding("zorblatt") == named(each, "zorblatt") == []


@pytest.mark.parametrize("written_in", ["s1", "s2"])
def test_a_note_whose_quote_goes_with_a_session_is_the_agents(scene, written_in):
    said = "Never deploy on a Friday afternoon"
    scene.talk(said, "Understood.", session="s1")
    agent = scene.agent(written_in)
    quoted = agent.write("No Friday deploys", "behavior", quote=said).id
    own = scene.note("Deploy on weekdays")
    agent.write("Deploy on weekdays", "fact", quote=said)
    assert scene.get(quoted).source is Source.USER
    scene.person.purge(scene.person.plan_purge(session="s1"))
    assert (scene.get(quoted).source, scene.get(quoted).quote) == (Source.AGENT, "")
    assert (scene.get(own).source, scene.get(own).quote) == (Source.USER, "")
