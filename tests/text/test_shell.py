"""Reading a command line without running it."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.text import shell
from recall_md.text.shell_syntax import Link


def programs(line):
    return [call[0] for call in shell.invocations(line)]


def words(line):
    return [command.words for command in shell.parse(line).commands]


def folder_of_last(line):
    folder = shell.parse(line, "/shop", repository="/top").commands[-1].folder
    return folder and folder.replace(os.sep, "/")


def test_quotes_and_escapes_are_taken_off():
    line = shell.parse(r"""echo 'a $b' "c \"d\"" e\ f""")
    assert line.commands == [shell.Command(["echo", "a $b", 'c "d"', "e f"])]
    assert line.plain


def test_a_backslash_continues_the_line():
    assert shell.parse("ls \\\n -l") == shell.parse("ls -l")


def test_operators_part_commands():
    assert words("a 1 && b | c; d") == [["a", "1"], ["b"], ["c"], ["d"]]


def test_a_comment_runs_nothing():
    assert words("echo a#b # ; rm x") == [["echo", "a#b"]]


def test_redirections_are_not_arguments():
    [command] = shell.parse("sort < in > out 2>> log 2>&1 &> all").commands
    redirections = {"inputs": ("in",), "outputs": ("out", "log", "all"), "appended": ("log",)}
    assert command == shell.Command(["sort"], **redirections)


def test_a_quoted_heredoc_is_only_text():
    line = shell.parse("cat <<'EOF'\n$(date)\nls\nEOF")
    assert line.commands == [shell.Command(["cat"], stdin="$(date)\nls")]
    assert line.plain


@pytest.mark.parametrize(
    "line",
    [
        "",
        "a; b",
        "a &",
        "a;",
        "(a)",
        "{ a; }",
        "! a",
        "A=1 a",
        "a {b,c}",
        "a $'b'",
        "a <(b)",
        "a <<< b",
        "a b=(c)",
        "a () { b; }",
        "a 3<<'EOF'\ntext\nEOF",
        "a <<'EOF'\ntext\n\tEOF",
        "a > file",
        "a $HOME",
        'a "$HOME"',
        "a *.py",
        "a ~",
        "a 'open",
        "a \r",
        "a # why",
        "a <<EOF\ntext\nEOF",
        "a <<'EOF'",
        "a <<'EOF'\nnever closed",
        "a <<'EOF'\ntext\nEOF\nb",
        "a <<'A' <<'B'\nA\nB",
    ],
)
def test_anything_but_one_literal_command_is_not_plain(line):
    assert not shell.parse(line).plain


PIECES = [
    " ",
    "x",
    "'",
    '"',
    "\\",
    "\n",
    "$",
    "`",
    ";",
    "#",
    "<<'E'",
    "\nE",
    "E",
    "\t",
    "(",
    ")",
    "-",
    "é",
    "!",
]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs bash")
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_bash_agrees_with_what_we_call_plain(rest):
    line = shell.parse(f"recall {rest}")
    if line.plain:
        script = f"recall() {{ printf '%s\\0' recall \"$@\"; }}\nrecall {rest}"
        done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
        assert (done.stdout.split("\0")[:-1], done.stderr) == (line.commands[0].words, "")


@pytest.mark.parametrize(
    "line", ["echo $(date)", 'echo "$(date)"', 'echo "`date`"', "echo <<EOF\n$(date)\nEOF"]
)
def test_substituted_commands_are_found(line):
    assert programs(line) == ["date", "echo"]


@pytest.mark.parametrize(
    "line",
    [
        "CI=1 pytest -q",
        "/opt/bin/pytest.exe -q",
        "if ! pytest -q",
        "sudo -u app pytest -q",
        "timeout -s KILL 30 pytest -q",
        "uv run --with rich pytest -q",
        "python3 -m pytest -q",
        "bash -c 'cd app && pytest -q'",
        "bash -o pipefail -lc 'pytest \"$1\"' sh -q",
        "bash <<'EOF'\npytest -q\nEOF",
        "echo pytest -q | sh",
        "sudo -Eu app env -u A B=1 pytest -q",
        "find . -name x -exec pytest -q ';'",
        "RUN='pytest -q'; $RUN",
        "time { pytest -q; }",
    ],
)
def test_a_program_is_seen_through_what_stands_before_it(line):
    assert shell.invocations(line)[-1] == ["pytest", "-q"]


def test_a_wrapper_is_a_program_too():
    assert programs("sudo nice make") == ["sudo", "nice", "make"]


@pytest.mark.parametrize(
    "line",
    [
        "command -v npm",
        "bash -n -c npm",
        "bash -c 'echo $0' npm",
        "python tool.py -m npm",
        "tools=(yarn npm)",
        "case $1 in yarn | npm) echo;; (npm) echo;; esac",
        "[[ a && npm ]]",
        "echo $((npm + 1)) ${npm}",
        "for npm in npm; do echo; done",
        "echo {npm} }npm",
        "git commit -m \"$(cat <<'EOF'\nfix(docs): drop `npm`, it's \"slow\nEOF\n)\"",
        "x=$(cat <<'EOF'\n1) npm\nEOF)",
        "cat <<EOF\n\\`npm\\` \\$(npm)\nEOF",
        "cat <<'EOF'\n\tEOF\nnpm\nEOF",
        "echo \"$(echo ')' '`npm`')\"",
        "echo $'it\\'s; npm'",
    ],
)
def test_a_program_that_is_only_mentioned_is_not_run(line):
    assert "npm" not in programs(line)


@pytest.mark.parametrize(
    "line",
    [
        'echo "$(echo ")"; npm)"',
        "echo $(# it's a comment )\nnpm\n)",
        "echo $((1 << 2))\nnpm",
        "echo ${a:-$(npm)}",
        "echo $(case a in a) npm;; esac)",
        "diff <(npm) b",
        "x=$(cat <<'EOF'\nit's\nEOF\n) && npm",
        "((cd a); npm)",
        "f() { npm; }; f",
        "(" * 100 + "npm",
    ],
)
def test_a_program_is_found_wherever_it_is_nested(line):
    assert "npm" in programs(line)


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("cd a && cd ../b; ls", "/shop/b"),
        ("cd -P -- 'a b' || exit 1; ls", "/shop/a b"),
        ("cd a || ls", "/shop"),
        ("(cd a); ls", "/shop"),
        ("{ cd a; }; ls", "/shop/a"),
        ("cd a | cat; cd b & ls", "/shop"),
        ("echo $(cd a); sh -c 'cd b'; ls", "/shop"),
        ("cd a; cd b; cd -; ls", "/shop/a"),
        ("pushd a; pushd b; popd; ls", "/shop/a"),
        ("if x; then cd a; else cd b; ls; fi", "/shop/b"),
        ("cd a; git -C b -C c status", "/shop/a/b/c"),
        ("git -C b status; git commit -C HEAD", "/shop"),
        ("env -C a sh -c 'cd b; ls'", "/shop/a/b"),
        ('here=$PWD; cd /tmp; cd "$here/a"; ls', "/shop/a"),
        ('cd "$(git rev-parse --show-toplevel)"; ls', "/top"),
        ("cd; ls", "~"),
        ('cd "$(mktemp -d)"; cd a; ls', None),
        ("cd $ELSEWHERE; cd /a; ls", "/a"),
    ],
)
def test_a_command_knows_its_folder(line, folder):
    assert folder_of_last(line) == folder


def test_a_command_knows_how_it_follows_another():
    lint, branch, sudo, push, tail, echo, ls = shell.parse(
        "lint &&\n sudo push $(branch) | tail || echo; ls"
    ).commands
    assert (lint.link, lint.previous) == (Link.NONE, None)
    assert {(each.link, each.previous is lint) for each in (branch, sudo, push)} == {
        (Link.AND, True)
    }
    assert (tail.link, tail.previous) == (Link.PIPE, push)
    assert (echo.link, ls.link) == (Link.OR, Link.NONE)


@pytest.mark.parametrize(
    "line",
    [
        "a=b;" + "a=$a$a$a;" * 100 + "echo $a",
        "for a in 1 2 3 4 5 6 7 8 9; do " * 25 + "ls",
        "echo " + "{a,b}" * 100,
        '"$(' * 2000,
        "${a:-" * 2000,
        "a=(" * 2000,
        "a='eval $a; eval $a; eval $a; eval $a'; eval $a",
        "a='" + "{ " * 40 + 'eval "$a"\'; eval "$a"',
    ],
    ids=range(8),
)
def test_a_line_that_multiplies_or_nests_without_end_is_cut_short(line):
    assert programs(f"first; {line}")[0] == "first"


@pytest.mark.parametrize("wrapper", ["sudo ", "eval "])
def test_endless_wrapping_is_cut_short(wrapper):
    assert len(programs(wrapper * 1000 + "ls")) <= 20
