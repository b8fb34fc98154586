"""File patterns."""

import pytest

from recall_md.text import globs


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("package.json", "web/package.json", True),
        ("/package.json", "web/package.json", False),
        ("src/*.py", "src/deep/a.py", False),
        ("infra/", "infra/a/b.tf", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
    ],
)
def test_paths_are_read_as_in_gitignore(pattern, path, matches):
    assert globs.matches(pattern, path) == matches


@pytest.mark.parametrize("path", ["src/a.py", "src/one/a.py", "src/one/two/a.py"])
def test_two_stars_are_any_number_of_folders(path):
    assert globs.matches("src/**/*.py", path)
    assert not globs.matches("lib/**/*.py", path)


@pytest.mark.parametrize("pattern", ["./src/a.py", "src\\a.py", "src/[ab].py"])
def test_other_spellings_of_a_path_match(pattern):
    assert globs.matches(pattern, "src/a.py")


@pytest.mark.parametrize(
    ("pattern", "stem"),
    [("db/migrations/**", "db/migrations"), ("/a.txt", "a.txt"), ("a/*/c", "a"), ("a.txt", "")],
)
def test_the_stem_is_where_all_matches_lie(pattern, stem):
    assert globs.stem(pattern) == stem


def test_a_name_matches_whole_and_in_its_own_case():
    assert not globs.matches("src", "src2/a.py")
    assert not globs.matches("src", "Src/a.py")
