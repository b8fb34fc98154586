"""One program in a shell line: which files it changes, and which triggers it is a case of."""

from __future__ import annotations

from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

from recall_md.text import shell

_CHANGE_EVERY_OPERAND = ("rm", "mv", "tee")
_EDIT_IN_PLACE = ("sed", "perl")  # with -i
_NEVER_A_VALUE = ("run", "exec")  # of the option before them


class Command(NamedTuple):
    program: str
    arguments: list[str]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    @property
    def options(self) -> set[str]:
        """`-rf` is `-r` and `-f`; `--level=3` is also `--level`."""
        found = set()
        for word in self.arguments:
            if word.startswith("--"):
                found |= {word, word.partition("=")[0]}
            elif word.startswith("-"):
                found |= {f"-{letter}" for letter in word[1:]}
        return found

    def files_changed(self) -> list[str]:
        edits_in_place = self.program in _EDIT_IN_PLACE and "-i" in self.options
        if edits_in_place or self.program in _CHANGE_EVERY_OPERAND:
            return self.operands
        if self.program == "cp":
            return self.operands[-1:]
        return []

    def is_a_case_of(self, trigger: str) -> bool:
        """`git push --force` covers `git -C web push origin --force`, but not `git stash push`."""
        if "*" not in trigger and self.program not in trigger:
            return False  # most triggers need not be parsed
        wanted = next(iter(in_line(trigger)), None)
        if not wanted or not fnmatchcase(self.program, wanted.program):
            return False
        for option in wanted.options:
            if not any(fnmatchcase(given, option) for given in self.options):
                return False
        return self._has_operands(wanted.operands)

    def _has_operands(self, wanted: list[str]) -> bool:
        """Whether these come in order, with no other subcommand before the first."""
        found = 0
        for before, word in pairwise([self.program, *self.arguments]):
            if found < len(wanted) and fnmatchcase(word, wanted[found]):
                found += 1
            elif not found and _is_a_subcommand(word, before):
                break
        return found == len(wanted)


def in_line(line: str) -> list[Command]:
    return [Command(program, arguments) for program, *arguments in shell.invocations(line)]


def _is_a_subcommand(word: str, before: str) -> bool:
    may_be_a_value = before.startswith("-") and "=" not in before
    return word in _NEVER_A_VALUE or not (word.startswith("-") or may_be_a_value)
