"""Whether a shell line changes the files of a pattern."""

import os
import shutil
import sys

import pytest

from recall_md.context.effects import disk
from recall_md.context.rules.act import Act
from recall_md.context.rules.checkouts import Checkouts
from recall_md.model.hook import ToolCall
from recall_md.store.project import Project

MIGRATIONS = "db/migrations/**"
FILES = "db/migrations/001.sql db/seeds.sql web/yarn.lock web/app.js node_modules/a/index.js a.sql"

CHANGE_A_MIGRATION = [
    "cd db && rm migrations/001.sql",
    "cd web; rm ../db/migrations/001.sql",
    "(cd db/migrations && echo x >> 001.sql)",
    "{ echo x; } > db/migrations/002.sql",
    "> db/migrations/001.sql",
    "sh -c 'cd db && rm -r migrations'",
    "git rm db/migrations/001.sql",
    "git -C db rm -rq .",
    "git rm '*.sql'",
    "git mv db/migrations/001.sql b.sql",
    "git mv a.sql db/migrations",
    "git mv db data",
    "find db/migrations -depth -delete",
    "find . -name '0*.sql' -delete",
    "find db -type f -exec rm {} +",
    "find . -name migrations -prune -exec rm -rf {} ';'",
    "find db -name '*.sql' -exec sh -c 'echo x > b; rm \"$1\"' _ {} ';'",
    "find db -name '*.sql' -print0 | xargs -0 sed -i.bak s/old/new/",
    "ls db/migrations/*.sql | xargs -I% mv % web",
    "find db -name '*.sql' | while read -r f; do rm \"$f\"; done",
    "rm $(find db -name '0*')",
    "for f in `ls db/migrations/*`; do git rm $f; done",
    "rm -rf db",
    "rm -r ./*",
    "rm -rf {web,db}",
    "rm d*/*/001.sql",
    "mv db data",
    "mv backup/db/migrations/002.sql db/migrations",
    "cp a.sql db/migrations/",
    "cp -t db/migrations a.sql",
    "cp -r backup/db .",
    "cp -r backup/. .",
    "ln -s ../../a.sql db/migrations/002.sql",
    "touch db/migrations/002.sql",
    "sed -i -e s/old/new/ db/migrations/001.sql",
    "perl -pi -e s/old/new/ db/migrations/001.sql",
    "echo x | tee -a db/migrations/001.sql",
    "dd if=a.sql of=db/migrations/002.sql",
    "sort -o db/migrations/002.sql a.sql",
    'for f in db/*/*.sql; do rm "$f"; done',
    'D=db/migrations; rm -r "$PWD/$D"',
    "rm -f " + "b " * 60 + "db/migrations/001.sql",
]
LEAVE_THE_MIGRATIONS = [
    "cat db/migrations/001.sql > b.sql",
    "cp -r db copy",
    "cp -r web db",
    "cp db/migrations/001.sql .",
    "mv a.sql db",
    "rm db/seeds.sql",
    "rm -f db/*",
    "rm -rf node_modules 'd*'",
    "cd web && rm -rf db",
    "(cd db); rm -f migrations/001.sql",
    "sed s/old/new/ db/migrations/001.sql",
    "sed -i db/migrations/d a.sql",
    "perl -Mstrict -ne print db/migrations/001.sql",
    "touch -r db/migrations/001.sql a.sql",
    "[[ a > db/migrations/001.sql ]]",
    "git log -- db/migrations; git diff db; git add db",
    "git rm -n db/migrations/001.sql",
    "git rm --cached db/migrations/001.sql",
    "git restore --staged db/migrations/001.sql",
    "git checkout -b db",
    "git checkout -- .",
    "git reset --hard",
    "git clean -fdx",
    "git clean -nd db",
    "find db/migrations -name '*.sql' -exec cat {} +",
    "find db -name '*.sql' -exec cp {} web ';'",
    "find . -name '*.js' -delete",
    "find . -maxdepth 2 -name '*.sql' -delete",
    "find . -type d -empty -delete",
    "find . -name '*.sql' ! -path './db/*' -delete",
    "find . -path ./db -prune -o -name '*.sql' -exec rm {} +",
    "find db -name '*.sql' | xargs grep old",
    "find db -name '*.sql' | while read f; do cp $f web; done",
    "rm $(find . -name '*.js')",
]


@pytest.fixture
def project(world):
    for name in [*FILES.split(), "backup/db/migrations/002.sql"]:
        world.put(name, "old\n")
    world.commit()
    return world


def changes(world, line, pattern=MIGRATIONS):
    act = Act(ToolCall("Bash", line), str(world.root), Checkouts(Project(world.root)))
    return any(deed.edits_among((pattern,)) for deed in act.deeds)


@pytest.mark.parametrize("line", CHANGE_A_MIGRATION + LEAVE_THE_MIGRATIONS)
def test_a_line_is_judged_by_what_running_it_does(project, line):
    assert changes(project, line) == (line in CHANGE_A_MIGRATION)
    if sys.platform == "linux" and shutil.which("perl"):  # some options are GNU's
        before = project.files(project.root / "db/migrations")
        project.call("bash", "-c", line)
        after = project.files(project.root / "db/migrations")
        assert (before != after) == (line in CHANGE_A_MIGRATION)


@pytest.mark.parametrize(
    "line",
    [
        "git checkout -- db/migrations/001.sql",
        "git checkout db/migrations/001.sql",
        "git checkout HEAD .",
        "git restore .",
        "cd web && git restore :/",
        "cd web && git reset --hard",
    ],
)
def test_git_changes_a_file_by_discarding_its_edits(project, line):
    project.put("db/migrations/001.sql", "new\n")
    assert changes(project, line)
    assert not changes(project, line, "*.lock")


def test_git_changes_a_file_by_bringing_back_another_version(project):
    project.put("db/migrations/001.sql", "new\n")
    project.commit()
    assert changes(project, "git restore --source HEAD~1 .")
    assert not changes(project, "git restore --source HEAD~1 . ':!db'")


def test_checking_out_a_branch_is_no_change_to_the_folder_of_that_name(project):
    assert changes(project, "git checkout db")
    project.git("branch", "db")
    assert not changes(project, "git checkout db")


def test_git_clean_changes_what_it_would_remove(project):
    project.put(".gitignore", ".env\n")
    project.put(".env", "")
    project.put("db/migrations/002.sql", "")
    assert changes(project, "git clean -fd")
    assert not changes(project, "cd web && git clean -fd")
    assert not changes(project, "git clean -fd", ".env")
    assert changes(project, "git clean -fdx", ".env")
    assert not changes(project, "git clean -fdx -e .env", ".env")


def test_asking_git_passes_it_no_option_of_the_lines(project):
    changes(project, "git restore --source=--output=made .; git reset --hard -- --output=made")
    assert not (project.root / "made").exists()


def test_a_pattern_for_any_depth_guards_the_folders_that_really_hold_such_a_file(project):
    assert changes(project, "rm -rf web", "*.lock")
    assert not changes(project, "rm -rf node_modules absent", "*.lock")


def test_a_look_into_a_folder_is_bounded_but_starts_where_the_pattern_points(project, monkeypatch):
    monkeypatch.setattr(disk, "MOST_PATHS", 3)
    assert len(list(disk.walk(str(project.root)))) == 3
    assert changes(project, "rm -rf ../shop")


def test_a_folder_that_the_pattern_spells_out_need_not_exist(world):
    assert changes(world, "rm -rf db")
    assert changes(world, "cd db; rm migrations/001.sql")


def test_a_path_that_the_line_does_not_tell_is_not_judged(project):
    assert not changes(project, 'cd "$(mktemp -d)" && rm -rf db "$OUT/a.lock"')
    assert not changes(project, 'rm "$OUT/a.lock"', "*.lock")
    assert changes(project, 'rm "db/migrations/$NAME"')


def test_the_home_folder_is_known(world):
    inside = world.at("home/code")
    assert changes(inside, "cd ~/code && rm -r db")
    assert changes(inside, 'rm -r "$HOME/code/db"')


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_is_followed_as_the_program_would(project):
    (project.root / "latest.sql").symlink_to("db/migrations/001.sql")
    (project.root / "data").symlink_to("db")
    assert changes(project, "echo x > latest.sql")
    assert changes(project, "rm data/migrations/001.sql")
    assert not changes(project, "rm -rf latest.sql data")


@pytest.mark.parametrize("word", ["\0", "~\0", "\ud800", "*/\0", "~nobody-at-all/*", "''", "["])
def test_a_word_that_is_no_path_does_no_harm(project, word):
    line = f"cp -r {word} {word}; git restore {word}; find {word} -delete; rm -r {word} db"
    assert changes(project, line)
    assert not changes(project, line, "*.absent")
