"""Without typer, a command is called exactly as typer would call it, or not at all."""

import re
import sys
from functools import wraps

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from recall_md.cli import commands, direct
from recall_md.cli.app import for_typer
from recall_md.cli.declare import Option, parameters

VALUES = ["5", "0", "007", "-3", "+4", "٣", "1001", "1" * 20, "", " ", "a b", "a=b", "é", "-", "--"]
STRANGERS = ["--help", "--nope", "-x", "-ii", "--lim", "--json=1", "-i=", "--no-json"]


def flags_of(command):
    for each in parameters(command):
        if isinstance(each.declared, Option):
            yield from each.declared.flags or ["--" + each.name.replace("_", "-")]


def as_typer_calls(command):
    """A function from words to the values that typer gives, which raises if typer refuses."""
    calls = []

    @wraps(command)
    def recorder(**values):
        calls.append(values)

    recorder.__defaults__ = command.__defaults__
    app = typer.Typer(add_completion=False)
    app.command()(for_typer(recorder))
    built = typer.main.get_command(app)

    def call(words):
        calls.clear()
        built(list(words), standalone_mode=False)
        [values] = calls
        return values

    return call


@pytest.mark.parametrize("name", commands.QUICK)
def test_any_line_that_it_takes_means_to_it_what_it_means_to_typer(name):
    command = commands.by_name()[name].load()
    by_typer = as_typer_calls(command)
    names = [each.name for each in parameters(command)]
    defaults = dict(zip(reversed(names), reversed(command.__defaults__), strict=False))
    flags, values = st.sampled_from(list(flags_of(command))), st.sampled_from(VALUES)
    pieces = st.one_of(
        st.tuples(flags),
        st.tuples(flags, values),
        st.tuples(st.builds("{}={}".format, flags, values)),
        st.tuples(values),
        st.tuples(st.sampled_from(STRANGERS)),
    )
    taken = []

    @given(st.lists(pieces, max_size=3))
    def check(chosen):
        words = [word for piece in chosen for word in piece]
        found = direct.values(command, words)
        if found is not None:
            taken.append(words)
            assert defaults | found == by_typer(words)

    check()
    assert len(taken) > 3


@pytest.mark.parametrize(
    "arguments",
    [
        ["search", "port", "--tier", "history", "--days=3", "--limit", "2", "--json"],
        ["search", "--exact", "-i", "--", "-port"],
        ["write", "The port is 5432", "--gate", "fact", "--command", "psql"],
        ["show", "entry1"],
        ["list", "--pinned"],
        ["correct", "Deploy on Mondays", "--replaces", "entry1"],
    ],
    ids=" ".join,
)
def test_what_an_agent_runs_does_not_import_typer(scene, arguments):
    scene.file("entry1", "Deploy on Tuesdays")
    done = scene.world.call(sys.executable, "-X", "importtime", "-m", "recall_md", *arguments)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert done.returncode == 0 and done.stdout
    assert "recall_md" in imported and not imported & {"typer", "pydantic"}


def test_wrong_usage_is_typers_to_explain(world):
    done = world.call(sys.executable, "-m", "recall_md", "search", "port", "--limit", "many")
    assert done.returncode == 2 and "--limit" in done.stderr and "integer" in done.stderr


def test_the_help_starts_with_the_everyday_commands(world):
    listed = re.findall(r"(?m)^  (\w+)  ", world.run("--help"))
    assert listed[:3] == ["review", "list", "search"] and set(listed) == set(commands.by_name())
