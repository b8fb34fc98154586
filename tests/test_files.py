"""Memory files as people save, edit, merge and lose them."""

import codecs
import json
import shutil
import subprocess

import pytest

from recall_md.store import files
from tests.support.days import today
from tests.support.world import RECALL

SAVED = {
    "lf": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "two-boms": lambda text: codecs.BOM_UTF8 * 2 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}


@pytest.fixture(params=SAVED)
def saved(request):
    return SAVED[request.param]


def test_verify_changes_one_value_and_no_other_byte(shop, saved):
    text = (
        "---\nid: k7m2qx4a\nv: 1.10\nok: no\nsha: 0123456\nat: 12:30 # mine\n"
        "last_verified: {}  # by Zoë\ncontent: x\n---\nThe café opens at nine\n"
    )
    path = shop.put("memory/registers/facts/cafe.MD", saved(text.format("2020-01-01")))
    for query in (["cafe"], ["--exact", "café"], ["--regex", "nine$"]):
        assert shop.found(*query) == ["The café opens at nine"]
    shop.run("verify", "k7m2")
    assert path.read_bytes() == saved(text.format(today()))


def test_a_note_is_added_to_a_log_in_the_way_it_was_saved(shop, saved):
    before = saved("# Today\n\n* 9:05 am Café is closed")
    path = shop.put(f"memory/daily/{today()}.md", before)
    shop.note("Cafe opens tomorrow")
    assert sorted(shop.found("cafe")) == ["Cafe opens tomorrow", "Café is closed"]
    assert path.read_bytes().startswith(before)


def test_settings_and_transcripts_however_they_were_saved(shop, saved):
    shop.put("memory/recall.yaml", saved("format: 1\n# café\nWorking-Words:\t1,200\n"))
    assert shop.json("status")["working_budget"] == 1200
    path = shop.transcript().chat("Open the café", "It is open.").path
    lines = [
        json.dumps(json.loads(line), ensure_ascii=False) for line in path.read_text().splitlines()
    ]
    path.write_bytes(saved("\n".join(lines)))
    shop.run("import")
    [history] = shop.store.glob("projects/*/history/*.md")
    history.write_bytes(saved(history.read_text()))
    assert shop.found("cafe") == ["Open the café"]


def test_a_setting_given_twice_is_named_and_capture_stays_off(shop):
    shop.put("memory/recall.yaml", "format: 1\ncapture: false\nCapture: true\n")
    assert "`capture` is set twice" in shop.problems()["settings"]["message"]
    assert shop.json("status")["capture"] is False


def test_backups_that_editors_leave_are_not_memory(shop):
    for name in (
        "a.md",
        "a.md~",
        ".a.md.swp",
        "#a.md#",
        "a.md.bak",
        "a.md.orig",
        ".#a.md",
        "~$a.md",
    ):
        shop.put(f"memory/registers/facts/{name}", f"Heron in {name}")
    assert shop.found("heron") == ["Heron in a.md"]


def test_frontmatter_that_does_not_parse_is_searched_reported_and_left_alone(shop):
    path = shop.put(
        "memory/registers/facts/a.md", "---\nid: k7m2qx4a\nnote: Rule: x\n---\nHerons fish"
    )
    before = shop.files()
    assert shop.found("herons") == ["Herons fish"]
    assert "a.md:3" in shop.refused("pin", "k7m2")
    assert "a.md:3" in shop.run("status")
    assert shop.problems()["unparsable"]["path"] == str(path)
    assert shop.files() == before


def test_a_hand_edit_survives_twenty_parallel_writes(shop):
    shop.note("First")
    commands = [[*RECALL, "write", f"Parallel note {n}"] for n in range(20)]
    writers = [subprocess.Popen(c, env=shop.env, stdout=subprocess.DEVNULL) for c in commands]
    writers[0].wait()
    with open(shop.memory / "daily" / f"{today()}.md", "a") as log:
        log.write("- Parallel note by hand\n")
    assert [writer.wait() for writer in writers] == [0] * 20
    assert len(set(shop.found("--exact", "Parallel note", "--limit", "0"))) == 21


def test_an_editor_that_saves_during_our_edit_is_not_overwritten(world):
    path = world.put("page.md", "one\n")

    def change(text):
        if "theirs" not in text:
            path.write_text(text + "theirs\n")
        return text + "ours\n"

    files.update(path, change)
    assert path.read_text() == "one\ntheirs\nours\n"


def test_two_clones_promote_on_one_day_and_merge(shop):
    shop.commit()
    shop.git("clone", "-q", ".", "../clone")
    clone = shop.at("clone")
    for world, text in ((shop, "Deploy on Tuesdays"), (clone, "Staging resets nightly")):
        world.note("Left unreviewed")
        id = world.entry(text)
        [line] = world.git("status", "--porcelain", "-uall").splitlines()
        assert line.startswith("?? memory/registers/") and id in line
        world.commit()
    shop.git("pull", "-q", "--no-rebase", "--no-edit", "../clone")
    assert shop.found("staging") == ["Staging resets nightly"]


def test_conflict_markers_are_reported_and_never_injected(shop):
    conflict = "<<<<<<< HEAD\n- Ours\n=======\n- Theirs\n>>>>>>> other\n"
    shop.put("memory/WORKING.md", f"- Before\n{conflict}- After\n")
    shop.put("memory/registers/facts/a.md", f"---\npinned: true\n---\n{conflict}")
    told = shop.start()
    assert "- Before" in told and "- After" in told
    assert not any(text in told for text in ("Ours", "Theirs", "<<<", "==="))
    assert [p["kind"] for p in shop.json("status")["problems"]].count("conflict") == 2


def test_a_branch_older_than_init(world):
    world.commit()
    world.git("branch", "old")
    world.run("init")
    id = world.entry("Deploy on Tuesdays")
    world.commit()
    world.git("checkout", "-q", "old")
    world.note("Written on the old branch")
    world.git("add", "-A")
    assert world.git("status", "--porcelain") == ""
    assert world.json("show", id)["elsewhere"] == "the branch main"


def test_git_clean_is_noticed_and_undone(shop):
    shop.commit()
    shop.put("memory/WORKING.md", "- My own page\n")
    shop.entry("Dana likes herons", "--private")
    shop.note("Before the clean")
    shop.git("clean", "-fdxq")
    shop.note("After the clean")
    assert "import --from backup" in shop.hook("SessionStart", source="startup")["systemMessage"]
    assert "lost-files" in shop.problems()
    shop.run("import", "--from", "backup")
    assert sorted(shop.found("clean")) == ["After the clean", "Before the clean"]
    assert [hit["tier"] for hit in shop.hits("herons") + shop.hits("page")] == [
        "register",
        "working",
    ]
    assert "lost-files" not in shop.problems()


def test_moving_local_files_is_no_loss(shop):
    shop.put("memory/daily/2020-01-01.md", "- An old note\n")
    id = shop.entry("Dana likes herons", "--private")
    shop.run("promote", id)
    shop.run("maintain", "--apply")
    assert "lost-files" not in shop.problems()


def test_a_note_outlives_the_worktree_that_it_was_promoted_in(shop):
    shop.commit()
    shop.git("worktree", "add", "-q", "../tree")
    id = shop.at("tree").entry("Found in the worktree")
    assert list((shop.folder / "tree/memory/registers").rglob(f"*{id}.md"))
    shop.git("worktree", "remove", "--force", "../tree")
    assert [note["id"] for note in shop.json("review")["candidates"]] == [id]


@pytest.mark.parametrize("git", [True, False])
def test_a_project_is_the_same_from_a_subfolder_and_after_a_rename(world, git):
    if not git:
        shutil.rmtree(world.root / ".git")
    world.note("Known here")
    assert world.at("shop/src/deep").found("known") == ["Known here"]
    if not git:
        world.git("init", "-q")
    world.commit()
    world.git("remote", "add", "origin", "../elsewhere")
    world.root.rename(world.folder / "store")
    assert world.at("store").found("known") == ["Known here"]


def test_unrelated_folders_are_different_projects(world):
    world.at("a/api").note("Known here")
    assert world.at("b/api").found("known") == []
    shutil.rmtree(world.folder / "a/api")
    assert world.at("a/reuses-the-inode").found("known") == []


def test_init_makes_earlier_entries_private_until_promoted_again(world):
    id = world.entry("Noted before init", "--pin")
    assert world.git("status", "--porcelain") == ""
    world.run("init")
    assert "/memory/private/" in world.json("show", id)["path"]
    world.run("promote", id, "--command", "make")
    assert not world.json("show", id)["shared"]
    world.run("promote", id)
    assert id in world.git("status", "--porcelain", "-uall")


def test_a_memory_folder_that_holds_source_is_left_alone(world):
    world.put("memory/pool.c", "int x;")
    world.run("init")
    assert "/.recall/registers/" in world.json("show", world.entry("Kept aside"))["path"]
    assert [path.name for path in world.memory.iterdir()] == ["pool.c"]


def test_a_chosen_folder_is_found_by_a_clone(world):
    assert "inside" in world.refused("init", "--dir", "../out")
    world.run("init", "--dir", "docs/agent notes")
    world.entry("Kept in the docs")
    world.commit()
    world.git("clone", "-q", ".", "../clone")
    assert [hit["tier"] for hit in world.at("clone").hits("docs")] == ["register"]


def test_tracked_logs_merge_by_union(world):
    assert "quotes" in world.call(*RECALL, "init", "--track-daily").stderr
    world.note("Shared log")
    assert "memory/daily/" in world.git("status", "--porcelain", "-uall")
    assert "union" in world.git("check-attr", "merge", f"memory/daily/{today()}.md")
    assert "union" not in world.git("check-attr", "merge", "memory/registers/facts.md")


def test_links_are_followed_neither_for_reading_nor_for_writing(shop):
    outside = shop.at("outside").put("secret.md", "Heron from elsewhere")
    (shop.memory / "registers/linked.md").symlink_to(outside)
    (shop.memory / "registers/facts").symlink_to(outside.parent)
    assert shop.found("heron") == shop.found("--exact", "Heron") == []
    assert "symbolic link" in shop.refused("promote", shop.note("A fact"), "--to", "facts")
    assert list(outside.parent.iterdir()) == [outside]
    assert "symlink" in shop.problems()


def test_a_repository_cannot_widen_what_the_user_allows(shop):
    (shop.store / "recall.yaml").write_text("capture: false\n")
    shop.put("memory/recall.yaml", "format: 1\ncapture: true\nsummarize: true\ndir: ../elsewhere\n")
    status = shop.json("status")
    assert (status["capture"], status["memory"]) == (False, str(shop.memory))
    assert "summarize" in shop.problems()["settings"]["message"]


def test_a_newer_format_is_read_but_not_written(shop):
    id = shop.entry("Still readable")
    shop.put("memory/recall.yaml", "format: 2\n")
    for command in (["write", "New"], ["forget", id], ["init"], ["maintain", "--apply"]):
        assert "format 2" in shop.refused(*command)
    assert shop.found("readable") == ["Still readable"]
