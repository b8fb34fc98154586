"""Reading a command line without running it."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_md.text import shell


def programs(line):
    return [call[0] for call in shell.invocations(line)]


def test_quotes_and_escapes_are_taken_off():
    line = shell.parse(r"""echo 'a $b' "c \"d\"" e\ f""")
    assert line.commands == [["echo", "a $b", 'c "d"', "e f"]]
    assert line.plain


def test_a_backslash_continues_the_line():
    assert shell.parse("ls \\\n -l") == shell.parse("ls -l")


def test_operators_part_commands():
    assert shell.parse("a 1 && b | c; d").commands == [["a", "1"], ["b"], ["c"], ["d"]]


def test_a_comment_runs_nothing():
    assert shell.parse("echo a#b # ; rm x").commands == [["echo", "a#b"]]


def test_redirections_are_not_arguments():
    line = shell.parse("sort < in > out 2>> log")
    assert line.commands == [["sort"]]
    assert line.outputs == ["out", "log"]


def test_a_quoted_heredoc_is_only_text():
    line = shell.parse("cat <<'EOF'\n$(date)\nls\nEOF")
    assert line == shell.Line([["cat"]], plain=True, stdin="$(date)\nls", outputs=[])


@pytest.mark.parametrize(
    "line",
    [
        "",
        "a; b",
        "a &",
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


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_bash_agrees_with_what_we_call_plain(rest):
    line = shell.parse(f"recall {rest}")
    if line.plain:
        script = f"recall() {{ printf '%s\\0' recall \"$@\"; }}\nrecall {rest}"
        done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
        assert (done.stdout.split("\0")[:-1], done.stderr) == (line.commands[0], "")


@pytest.mark.parametrize(
    "line", ["echo $(date)", 'echo "$(date)"', 'echo "`date`"', "echo <<EOF\n$(date)\nEOF"]
)
def test_substituted_commands_are_found(line):
    assert programs(line) == ["echo", "date"]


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
    ],
)
def test_a_program_is_seen_through_what_stands_before_it(line):
    assert shell.invocations(line)[-1] == ["pytest", "-q"]


def test_a_wrapper_is_a_program_too():
    assert programs("sudo nice make") == ["sudo", "nice", "make"]


def test_looking_a_program_up_does_not_run_it():
    assert programs("command -v npm") == ["command"]


@pytest.mark.parametrize("wrapper", ["sudo ", "eval "])
def test_endless_wrapping_is_cut_short(wrapper):
    assert len(programs(wrapper * 1000 + "ls")) <= 20
