"""Whether a command is a case of a trigger, such as `git push --force`."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import cache

from recall_md.text import shell
from recall_md.text.options import Argument, Reading
from recall_md.text.shell import Command
from recall_md.text.shell_syntax import Link, Parser, Statement, Word
from recall_md.text.wrappers import Dialect

_NEVER_A_VALUE = ("run", "exec")  # of the option before them
_ONLY_ASKING = {"--help", "--version", "--dry-run"}
_RUN_SCRIPTS = ("npm", "pnpm", "yarn", "bun")  # for which `run lint` and `lint` are one


def is_a_case_of(command: Command, trigger: str) -> bool:
    """`git push --force` covers `git -C web push origin -f`, but not `git stash push`."""
    wanted = _first_command(trigger)
    if not wanted or not _fits(command.program, wanted.program):
        return False
    return _says_as_much(command, wanted)


def plain_words(trigger: str) -> list[str]:
    """Its program and operands, which any case of it spells out. Options have other spellings."""
    wanted = _first_command(trigger)
    if not wanted:
        return []
    return [wanted.program, *(word for word in wanted.arguments if not word.startswith("-"))]


def satisfies(command: Command, wanted: str) -> bool:
    """Whether it is a run of `wanted`, for a rule that asks for one."""
    if not ("*" in wanted or command.program in wanted.lower()):
        return False
    script = _first_command(wanted)
    if not script or _ONLY_ASKING.intersection(command.arguments).difference(script.arguments):
        return False
    if is_a_case_of(command, wanted):
        return True
    if command.program not in _RUN_SCRIPTS:
        return False
    return script.program == command.program and _says_as_much(
        *map(_without_run, [command, script])
    )


def is_the_way_past(command: Command, trigger: str, unless_ran: tuple[str, ...]) -> bool:
    """Whether a rule asks for this very run, as one on `npm publish` may for its `--dry-run`."""
    for way in ways(unless_ran):
        for wanted in way:
            asked_for = _first_command(wanted)
            if asked_for and is_a_case_of(asked_for, trigger) and satisfies(command, wanted):
                return True
    return False


@cache
def ways(unless_ran: tuple[str, ...]) -> list[list[str]]:
    """Any of these lists will do, once all of its commands have passed."""
    found: list[list[str]] = []
    for line in unless_ran:
        found.append([])
        _add_commands(Parser(line).parse(), found)
    return found


def _add_commands(statements: list[Statement], found: list[list[str]]) -> None:
    for statement in statements:
        if statement.link is Link.PIPE:
            continue  # it only trims the output
        if statement.link is Link.OR:
            found.append([])
        words = list(map(_as_typed, statement.words))
        # An agent may get to that folder in many ways, or be there already.
        if words and words[0] != "cd":
            found[-1].append(" ".join(words))
        _add_commands(statement.body, found)


def _as_typed(word: Word) -> str:
    return "".join(_quoted(piece.text) if piece.quoted else piece.text for piece in word)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"  # shlex is slow to import


def _without_run(command: Command) -> Command:
    return command._replace(words=[word for word in command.words if word != "run"])


@cache
def _first_command(trigger: str) -> Command | None:
    # `.\deploy.ps1` is meant as Windows means it.
    dialect = Dialect.POWERSHELL if re.match(r"\S*\\\w", trigger) else Dialect.POSIX
    return next(iter(shell.parse(trigger, dialect=dialect).commands), None)


def _says_as_much(command: Command, wanted: Command) -> bool:
    given = Reading(command.program, command.arguments)
    operands = []
    for argument in Reading(command.program, wanted.arguments).arguments:
        if argument.option and _has_option(given, argument):
            continue
        if argument.option and not argument.doubtful:
            return False
        if argument.option and not _has_option(given, Argument(argument.option)):
            return False
        operands.append(argument.word or "")
    return _has_operands(given, operands)


def _has_option(given: Reading, wanted: Argument) -> bool:
    for option, values in given.given.items():
        if not _fits(option, wanted.option):
            continue
        if wanted.word is None or any(_fits(value, wanted.word) for value in values):
            return True
    return False


def _has_operands(given: Reading, wanted: list[str]) -> bool:
    """Whether these come in order, with no other subcommand before the first."""
    found = 0
    for option, word, doubtful in given.arguments:
        if word is None or (option and not doubtful):
            continue
        if found < len(wanted) and _fits(word, wanted[found]):
            found += 1
        elif not found and given.has_subcommands and (not option or word in _NEVER_A_VALUE):
            break
    return found == len(wanted)


def _fits(word: str, pattern: str) -> bool:
    if word == pattern:
        return True
    # fnmatch compiles each pattern, which most have no need of.
    return any(wildcard in pattern for wildcard in "*?[") and fnmatchcase(word, pattern)
