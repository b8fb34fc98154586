"""The hosts' instruction files: found by a search, shown beside a note, and never injected."""

import shutil

import pytest

from recall_md.store import tree

CLAUDE_MD = """\
---
paths: ["zebra/**"]
---
# Shop

## Git
Never:
- commit on main
- force-push a shared branch
  - not even with a lease

Install packages with pnpm.
The staging database is on port 5433.
<!-- a zebra in a comment -->

| Command | Does |
|---|---|
| `make seed` | Fills the catalogue |
"""


def places(scene, query, **options):
    hits = scene.person.search(query, **options)
    return [(scene.person.short_path(hit.path), hit.line) for hit in hits if hit.instruction]


@pytest.fixture
def shop(scene):
    scene.world.put("CLAUDE.md", CLAUDE_MD)
    return scene


@pytest.mark.parametrize(
    "name",
    [
        *("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "AGENTS.override.md"),
        *(".claude/rules/a/b.md", "web/CLAUDE.md", "web/CLAUDE.local.md", "wéb app/AGENTS.md"),
        *("web/.claude/rules/b.md", "~/.claude/CLAUDE.md", "~/.claude/rules/b.md"),
        "~/.codex/AGENTS.md",
    ],
)
@pytest.mark.parametrize("in_git", [True, False])
def test_every_kind_of_file_is_found(scene, name, in_git):
    world = scene.world
    world.put(".gitignore", "CLAUDE.local.md\n.claude/rules/a/\nnode_modules/\n")
    world.put("node_modules/left-pad/CLAUDE.md", "A stranger's heron\n")
    world.put(name.replace("~", str(world.home)), "# Birds\n\nThe mascot is a heron\n")
    if not in_git:
        shutil.rmtree(world.root / ".git")
    assert places(scene, "heron") == [(name, 3)]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("word", "line"), [("main", 8), ("lease", 10), ("pnpm", 12), ("5433", 13), ("catalogue", 18)]
)
def test_a_hit_has_its_line(shop, word, line, exact):
    assert places(shop, word, exact=exact) == [("CLAUDE.md", line)]


def test_a_bullet_has_its_lead_in_and_can_be_opened(shop):
    [hit] = shop.world.hits("commit on main", "--tier", "instructions")
    assert (hit["tier"], hit["text"]) == ("instructions", "Shop > Git > Never: commit on main")
    assert shop.world.json("show", hit["id"])["line"] == 8
    assert "instructions · CLAUDE.md:8" in shop.world.run("search", "commit on main")
    assert "Never: commit on main" in shop.world.run("show", hit["id"])


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same(shop, codec):
    shop.world.put("CLAUDE.md", CLAUDE_MD.replace("\n", "\r\n").encode(codec))
    assert places(shop, "5433") == [("CLAUDE.md", 13)]


def test_an_edit_is_seen_at_once(shop):
    assert places(shop, "pnpm")
    shop.world.put("CLAUDE.md", "Use bun\n")
    assert (places(shop, "pnpm"), places(shop, "bun")) == ([], [("CLAUDE.md", 1)])
    (shop.world.root / "CLAUDE.md").unlink()
    assert places(shop, "bun") == []


def test_other_tiers_and_a_period_leave_them_out(shop):
    assert places(shop, "pnpm", tiers="register,history") == places(shop, "pnpm", days=1) == []


def test_what_is_hidden_or_secret_is_not_kept(shop):
    token = "ghp_" + "a1B2" * 9
    shop.world.put("CLAUDE.local.md", f"Deploy with {token}\n<private>\n\nzebra\n\n</private>\n")
    assert "[redacted" in shop.person.search("deploy")[0].text
    assert places(shop, "zebra") == places(shop, "zebra", exact=True) == []
    assert shop.world.holding(token) == []


def test_imports_and_links_are_followed_but_not_out_of_the_project(scene):
    world = scene.world
    world.put("AGENTS.md", "A heron. See @docs/style.md and @../outside.md, not `@docs/old.md`\n")
    for name in ("docs/style.md", "docs/old.md", "../outside.md"):
        world.put(name, f"The heron of {name}. @style.md\n")
    (world.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (world.root / "CLAUDE.local.md").symlink_to("../outside.md")
    assert sorted(places(scene, "heron")) == [("AGENTS.md", 1), ("docs/style.md", 1)]


@pytest.mark.parametrize("to", ["claude", "agents"])
def test_our_own_files_are_left_out(scene, to):
    scene.person.init()
    scene.person.install()
    scene.world.put("AGENTS.md", "Herons wade\n")
    old = scene.entry("The mascot is a heron", pin=True)
    scene.person.publish(to)
    for exact in (False, True):
        found = places(scene, "heron", exact=exact, ignore_case=exact)
        assert (found, places(scene, "recall", exact=exact)) == ([("AGENTS.md", 1)], [])
    done = scene.person.correct("Not: The mascot is a heron. It is an egret", old)
    assert done.also_found == []


def test_an_entry_with_the_same_text_hides_none(scene):
    scene.world.put("CLAUDE.md", "Use pnpm\n")
    scene.entry("Use pnpm")
    assert [hit.tier for hit in scene.person.search("pnpm")] == ["register", "instructions"]


def test_one_that_a_correction_has_overtaken_is_labelled(shop):
    new = shop.person.correct("Install packages with bun", was="Install packages with pnpm").id
    assert [hit.corrected_by for hit in shop.person.search("pnpm") if hit.instruction] == [new]


def test_they_are_never_injected(shop):
    assert places(shop, "5433")
    told = shop.world.start() + shop.world.prompt("Which port is the staging database on?")
    assert "5433" not in told


def test_a_note_is_shown_what_may_say_the_same_or_the_opposite(shop):
    world = shop.world
    [differs] = world.json("write", "The staging database is on port 5432")["instructions"]
    assert (differs["line"], "5433" in differs["text"]) == (13, True)
    assert world.json("write", "The mascot is a heron")["instructions"] == []
    printed = world.run("write", "Do not commit on main", "--gate", "behavior")
    for text in (printed, world.run("review")):
        assert "CLAUDE.md:8  Never: commit on main" in text
        assert "--command 'git commit' --branch main" in text
    found = {each["text"]: each["instructions"] for each in world.json("review")["candidates"]}
    assert [each["line"] for each in found["Do not commit on main"]] == [8]


def test_a_trigger_is_suggested_only_for_the_persons_rule_that_lacks_one(shop):
    notes = [
        shop.person.write("Never commit on main", "behavior", commands="git commit"),
        shop.person.write("The last commit on main broke it", "fact"),
        shop.agent().write("Avoid a commit on main", "behavior"),
    ]
    assert [(bool(note.instructions), note.suggestion) for note in notes] == [(True, "")] * 3


def test_learn_shows_the_instruction_that_a_message_repeats(shop):
    shop.talk("I told you, do not commit on main", "Sorry.", "Now add the cart page", "Done.")
    repeated, task = shop.world.json("learn")["messages"]
    assert ([each["line"] for each in repeated["instructions"]], "instructions" in task) == (
        [8],
        False,
    )
    printed = shop.world.run("learn")
    assert f"CLAUDE.md:8  Never: commit on main (near {repeated['id']})" in printed
    assert "trigger" in printed


def test_a_long_look_for_nested_files_is_not_repeated_at_once(scene, monkeypatch):
    monkeypatch.setattr(tree, "_SECONDS_OF_A_LONG_LOOK", -1)
    first = scene.world.put("web/CLAUDE.md", "A heron\n")
    assert tree.at_any_depth(scene.project, ["CLAUDE.md"]) == [first]
    second = scene.world.put("www/CLAUDE.md", "An egret\n")
    assert tree.at_any_depth(scene.project, ["CLAUDE.md"]) == [first]
    monkeypatch.setattr(tree, "_SECONDS_KEPT", 0)
    assert tree.at_any_depth(scene.project, ["CLAUDE.md"]) == [first, second]


def test_an_import_that_can_name_no_file_stops_no_search(scene):
    scene.world.put("CLAUDE.md", "Feed the zebra\n\nSee @a\0b.md\n")
    assert places(scene, "zebra") == [("CLAUDE.md", 1)]
