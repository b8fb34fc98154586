"""Giving a project its memory folder."""

import pytest

from recall_md.api.recall import Recall
from recall_md.errors import RecallError
from recall_md.memory import scaffold
from recall_md.store.project import locate
from tests.support.scene import day, texts


def init(folder="", **options):
    return scaffold.init(locate(), folder, **options)


def seen_by_git(world):
    return set(world.git("ls-files", "--others", "--exclude-standard").split())


def test_git_sees_the_settings_but_nothing_local(world):
    init()
    Recall().promote(Recall().write("Dana is ill").id, private=True)
    assert seen_by_git(world) == {"memory/.gitignore", "memory/README.md", "memory/recall.yaml"}


def test_a_second_run_keeps_edits_and_makes_only_what_is_missing(world):
    assert init().created
    world.put("memory/WORKING.md", "- Be brief\n")
    before = world.files(world.root)
    (world.memory / "README.md").unlink()
    assert not init().created
    assert world.files(world.root) == before


def test_a_memory_folder_that_is_somebody_elses_is_left_alone(world):
    theirs = world.put("memory/allocator.c", "")
    assert init().project.folder == ".recall"
    assert list(world.memory.iterdir()) == [theirs]


def test_a_chosen_folder_is_found_again_and_cannot_be_changed(world):
    init("docs/notes")
    assert locate().folder == "docs/notes"
    with pytest.raises(RecallError, match="already in docs/notes/"):
        init("elsewhere")


@pytest.mark.parametrize("folder", ["..", ".", "../beside", ".git/memory", "two\nlines"])
def test_a_folder_that_is_not_plainly_inside_the_project_is_refused(world, folder):
    with pytest.raises(RecallError, match="inside"):
        init(folder)
    assert seen_by_git(world) == set()


def test_a_folder_with_other_files_is_taken_only_as_occupied(world):
    world.put("docs/guide.md", "")
    with pytest.raises(RecallError, match="holds other files"):
        init("docs")
    assert init("docs", occupied=True).project.folder == "docs"


def test_tracked_logs_are_seen_by_git_and_merge_by_union(world):
    init(track_daily=True)
    Recall().log("Builds are slow")
    log = f"memory/daily/{day()}.shared.md"
    assert log in seen_by_git(world)
    assert world.git("check-attr", "merge", log).split()[-1] == "union"


def test_what_was_noted_before_moves_in_and_stays_private(world):
    Recall().promote(Recall().write("Invoices go to Acme").id)
    Recall().write("Builds are slow")
    assert init().moved == 2
    entries = Recall().entries()
    assert sorted(texts(entries)) == ["Builds are slow", "Invoices go to Acme"]
    assert all(entry.path.startswith(str(world.memory)) for entry in entries)
    assert not any(entry.shared for entry in entries)


def test_an_early_log_is_added_to_a_log_of_the_same_day(scene):
    log = scene.log("- Use tabs")
    early = scene.world.put(scene.project.early.local / "daily" / log.name, "- Use pnpm\n")
    scaffold.move_in(scene.project)
    assert texts(scene.catalog.in_file(str(log))) == ["Use tabs", "Use pnpm"]
    assert not early.exists()


def test_settings_from_before_are_kept(world):
    world.put(locate().early.shared / "recall.yaml", "working_words: 99\n")
    init()
    assert "\nworking_words: 99\n" in (world.memory / "recall.yaml").read_text()


@pytest.mark.parametrize(
    "layout", ["---\n{}", "# Ours\n---\n{}", "%YAML 1.1\n---\n{}...\n", "{}...\n# The end\n"]
)
def test_a_setting_joins_the_others_between_the_marks_of_a_yaml_document(world, layout):
    init()
    world.put("memory/recall.yaml", layout.format("working_words: 900\n"))
    world.run("publish")
    init(track_daily=True)
    settings = locate().settings
    assert (settings.working_words, settings.publish, settings.track_daily) == (900, "claude", True)
    assert settings.problems == []


def test_no_setting_is_added_to_a_file_that_does_not_parse(world):
    init()
    path = world.put("memory/recall.yaml", broken := "```yaml\nworking_words: 900\n```\n")
    for change in (Recall().publish, lambda: init(track_daily=True)):
        with pytest.raises(RecallError, match=r"recall\.yaml.*does not parse"):
            change()
    assert path.read_text() == broken
    assert not (world.root / ".claude").exists()
