"""Made-up lines are run by bash with programs that only log their call, and must read the same."""

import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.text import shell

# Each call is one write, so that those in a pipeline do not mix.
LOGGER = r"""log() { local IFS=$'\1'; local call="$PWD$IFS$*"
printf '%s\2' "${call//$'\n'/$'\3'}" >&9; }
export -f log; exec 9>>"$1"; eval "$2"; wait"""
WORDS = [
    *("a", "a#b", "done", "{", "}", "{a,b}c", "\\;", "\\\n", "''", "$v", '"$v"', "${v}x"),
    *("')'", "'`log no`'", "'$(log no)'", '"it\'s"', '"(#"', '"\\""', '"\\$(log no)"', "$'\\''"),
    *("2>&1", ">/dev/null", "<<< 'log no'"),
]
SIMPLE = st.lists(st.sampled_from(WORDS), max_size=3).map(lambda words: " ".join(["log", *words]))
# In all of these every command runs, as the parser takes every branch.
FRAMES = [
    "@; @",
    "@ &&\n @",
    "{ @; } | { @; }",
    "( @ )",
    "( cd sub && @ ); @",
    "pushd sub >/dev/null; @; popd >/dev/null",
    "@ # it's ) `log no`\n @",
    'x="$( @ )"',
    "x=$(\n@ # )\n)",
    ': "${unset:-$( @ )}"',
    ": $((1 << 2)); @",
    "cat <( @ )",
    "if @; then @; fi",
    "for v in 'p q' r; do @; done; v='s t'",
    "case a in (b|a) @;; esac",
    "[[ b > a && ( a ) ]] && @",
    "x=\"$(cat <<'E'\nfix(it's): `log no` \"\nE\n)\"; @",
    ": <<-E\n\t'$(log yes)' \\`log no\\`\n\tE\n@",
    "x=`log \\`: \\`yes`; @",
    "bash -c 'cd sub; log \"$1\"' zero one; @",
]


@st.composite
def framed(draw, inner):
    first, *rest = draw(st.sampled_from(FRAMES)).split("@")
    return first + "".join(draw(inner) + text for text in rest)


@pytest.mark.skipif(os.name == "nt", reason="bash names folders in its own way there")
@settings(max_examples=200)
@given(st.recursive(SIMPLE, framed, max_leaves=5))
def test_bash_runs_the_commands_that_we_find_in_the_folders_that_we_say(world, line):
    (world.root / ("sub/" * 12)).mkdir(parents=True, exist_ok=True)
    log = world.put("log", "")
    line = f"v='s t'; {line}"
    done = subprocess.run(["bash", "-c", LOGGER, "bash", log, line], capture_output=True, text=True)
    assert done.stderr == ""
    ran = [call.replace("\3", "\n").split("\1") for call in log.read_text().split("\2")[:-1]]

    found = []
    for command in shell.parse(line, str(world.root)).commands:
        # What a substitution prints is not known, so it stays as it was typed.
        arguments = [word.removeprefix("`: `") for word in command.arguments]
        if command.program == "log":
            found.append([command.folder, *(arguments or [""])])
    assert sorted(found) == sorted(ran)
