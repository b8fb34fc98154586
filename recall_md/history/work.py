"""What a command line is for, in terms by which two runs of it can be told to be the same."""

from __future__ import annotations

import re

from recall_md.text import shell

# That one of these fails is an answer, and no trouble.
_LOOKING = frozenset(
    """
    [ [[ cat cd command diff echo egrep export false fd find grep head ls printf pwd recall rg sleep
    sort stat tail tee test tr true type uniq wc which
    """.split()
)
_RUNNING = frozenset(("run", "exec", "compose", "-m"))  # what follows these names the work
_NESTED = ("gh", "glab", "aws", "gcloud", "az")  # their subcommands have subcommands


def work_in(line: str) -> frozenset[tuple[str, ...]]:
    """Each program that does more than look, with its subcommand: `git push`, `npm run build`."""
    found = set()
    for command in shell.parse(line).commands:
        if command.program in _LOOKING or command.piped_from:
            continue
        arguments = command.arguments
        if command.program == "git" and arguments[:1] == ["-C"]:
            arguments = arguments[2:]
        is_nested = command.program in _NESTED or not _RUNNING.isdisjoint(arguments[:1])
        named = arguments[: 2 if is_nested else 1]
        found.add((command.program, *filter(_is_a_name, named)))
    return frozenset(found)


def _is_a_name(argument: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w:-]*", argument))
