"""What a command line is for, in terms by which two runs of it can be told to be the same."""

from __future__ import annotations

import re
from itertools import product

from recall_md.text import shell

# That one of these fails is an answer, and no trouble.
_LOOKING = frozenset(
    """
    [ [[ cat cd command diff echo egrep export false fd find grep head ls printf pwd recall rg sleep
    sort stat tail tee test tr true type uniq wc which
    """.split()
)
_RUNNING = frozenset(("run", "exec", "compose", "-m"))  # what follows these names the work
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")  # their `run` can be left out
_VERSION = r"(?:(?<=^python)|(?<=^pip))[\d.]+$"
_NESTED = ("gh", "glab", "aws", "gcloud", "az")  # their subcommands have subcommands


Work = frozenset[tuple[str, ...]]


def work_in(line: str) -> Work:
    """Each program that does more than look, with its subcommand: `git push`, `npm run build`."""
    found = set()
    for command in shell.parse(line).commands:
        if command.program in _LOOKING or command.piped_from:
            continue
        arguments = command.arguments
        if command.program == "git" and arguments[:1] == ["-C"]:
            arguments = arguments[2:]
        if command.program in _SCRIPT_RUNNERS and arguments[:1] == ["run"]:
            arguments = arguments[1:]
        is_nested = command.program in _NESTED or not _RUNNING.isdisjoint(arguments[:1])
        named = arguments[: 2 if is_nested else 1]
        found.add((re.sub(_VERSION, "", command.program), *filter(_is_a_name, named)))
    return frozenset(found)


def overlaps(one: Work, other: Work) -> bool:
    """What looks like a subcommand may be a folder, so `pytest` overlaps with `pytest tests`."""
    for ours, theirs in product(one, other):
        if ours[: len(theirs)] == theirs[: len(ours)]:
            return True
    return False


def _is_a_name(argument: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w:-]*", argument))
