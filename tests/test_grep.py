"""The three engines that match lines give the same results."""

import os
import shutil
import sys

import pytest

from recall_md.errors import RecallError
from recall_md.store import grep

FILES = {
    "plain.md": "one two\n\nStraße a-b/c: 12\n  padded  \nlast TWO é".encode(),
    "empty.md": b"",
    "windows.md": b"\xef\xbb\xbfone\r\ntwo\r\n",
    "stray bytes.md": b"caf\xe9 two\nnul \0 two\n",
    "wide.md": "αβγ\ntwo\n".encode("utf-16"),
}
TWO = {
    "plain.md": {1: "one two"},
    "windows.md": {2: "two"},
    "stray bytes.md": {1: "café two", 2: "nul \0 two"},
    "wide.md": {2: "two"},
}


def use_engine(name, monkeypatch):
    """Take away the engines that are preferred to this one."""
    if name == "Binding" and sys.version_info >= (3, 14):
        pytest.skip("the binding is not used on this Python")
    if name == "Program" and not shutil.which("rg") and not os.environ.get("CI"):
        pytest.skip("there is no rg")
    if name != "Binding":
        monkeypatch.setitem(sys.modules, "pyripgrep", None)
    if name == "Scan":
        monkeypatch.setenv("PATH", "")
    assert type(grep.choose_engine("a", ignore_case=False)).__name__ == name


@pytest.fixture(params=["Binding", "Program", "Scan"])
def search(request, world, monkeypatch):
    use_engine(request.param, monkeypatch)
    paths = [str(world.put(name, content)) for name, content in FILES.items()]

    def search(pattern, **options):
        found = grep.search(pattern, [*paths, "missing.md"], **options)
        return {os.path.basename(path): lines for path, lines in found}

    return search


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("two$", TWO),
        (r"\<two\>", TWO),
        ("^one$", {"windows.md": {1: "one"}}),
        ("^$", {"plain.md": {2: ""}}),
        ("padded", {"plain.md": {4: "  padded"}}),
        (r"-b\/c: \d+", {"plain.md": {3: "Straße a-b/c: 12"}}),
        (r"\p{Greek}{3}", {"wide.md": {1: "αβγ"}}),
        (r"[[:upper:]]{3} \x{e9}", {"plain.md": {5: "last TWO é"}}),
        ("nul \0", {"stray bytes.md": {2: "nul \0 two"}}),
        (r"one\ntwo", {}),
    ],
)
def test_each_engine_finds_the_same_lines(search, pattern, expected):
    assert search(pattern) == expected


def test_each_engine_folds_case_alike(search):
    assert search("two É", ignore_case=True) == {"plain.md": {5: "last TWO é"}}
    assert search("STRASSE", ignore_case=True) == {}


def test_each_engine_keeps_the_order_of_the_files(search):
    assert list(search("two$")) == list(TWO)


@pytest.mark.parametrize("pattern", ["(", "[a", "(?<=one) two", r"(o)\1"])
def test_each_engine_refuses_a_bad_pattern(search, pattern):
    with pytest.raises(RecallError, match="not a valid regex"):
        search(pattern)


def test_a_literal_is_text_to_each_engine(search, world):
    text = r"--flag (?=a) [b]* \1 $5 ^ {c} | d+ && ~~"
    path = str(world.put("odd.md", f"before\n{text}\n"))
    assert list(grep.search(grep.literal(text), [path])) == [(path, {2: text})]


def test_lines_keep_their_numbers_across_batches(world, monkeypatch):
    use_engine("Program", monkeypatch)
    paths = [str(world.put(f"{n}.md", "filler\n" * 200_000 + "needle")) for n in range(3)]
    assert list(grep.search("needle", paths)) == [(path, {200_001: "needle"}) for path in paths]


def test_the_commands_that_match_lines_work_on_this_python(shop):
    shop.entry("The port is 5432")
    assert shop.json("correct", "The port is 6543", "--was", "5432")["superseded"]
    assert shop.found("--exact", "is 6543") == ["The port is 6543"]
