"""A tool call, taken apart into its commands and its edits, and whether a pattern names one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property
from pathlib import Path

from recall_md.context import effects
from recall_md.context.effects import disk
from recall_md.context.effects.disk import Change
from recall_md.context.rules.checkouts import Checkouts, name_below
from recall_md.model.hook import Rewrite, ToolCall
from recall_md.text import globs
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.model.step import Step
    from recall_md.text.shell import Command, Line

_MOST_READ = 200  # words of a line that are looked for on the disk


class Match(IntEnum):
    """`min` of several is "all of them", and `max` is "any"."""

    NO = 0
    UNKNOWN = 1  # what it takes to tell was not kept
    YES = 2

    @classmethod
    def of(cls, holds: object) -> Match:
        return cls.YES if holds else cls.NO


class Act:
    """A call that is about to be made, or with `step`, one of the past."""

    def __init__(
        self,
        call: ToolCall,
        cwd: str,
        checkouts: Checkouts,
        step: Step | None = None,
        branches: Mapping[str, str | None] | None = None,
    ) -> None:
        self.call = call
        self.checkouts = checkouts
        self.step = step
        self.branches = branches or {}  # by checkout, where a record says what they then were
        self._cwd = cwd

    @cached_property
    def cwd(self) -> str:
        return os.path.realpath(self._cwd)

    @cached_property
    def line(self) -> Line | None:
        if not self.call.command:
            return None
        from recall_md.text import shell
        from recall_md.text.wrappers import Dialect

        dialect = Dialect.POWERSHELL if self.call.is_powershell else Dialect.POSIX
        return shell.parse(self.call.command, self.cwd, self.repository, dialect)

    @cached_property
    def repository(self) -> str | None:
        return disk.repository_of(self.cwd) if "git" in self.call.command else None

    @property
    def commands(self) -> list[Command]:
        return self.line.commands if self.line else []

    @cached_property
    def deeds(self) -> list[Deed]:
        """In order. The number of a command is its place among them."""
        found = [Deed(self, number, command) for number, command in enumerate(self.commands)]
        for name in self.call.edited:
            found.append(Deed(self, len(found), file=name))
        return found

    @property
    def changed(self) -> list[Path]:
        """The files and folders that it is aimed at."""
        return [Path(path) for deed in self.deeds for _, path in deed.changes]

    @cached_property
    def read(self) -> list[str]:
        """The files that it names, and that exist."""
        found = [os.path.realpath(self.absolute(name)) for name in self.call.read]
        named = []
        for command in self.commands:
            named += [(word, command.folder) for word in (*command.arguments, *command.inputs)]
        for word, folder in named[:_MOST_READ]:
            found += filter(os.path.isfile, disk.located(word, folder))
        return found

    def reads(self, pattern: str) -> str:
        """The file with that pattern which it reads, if any."""
        for path in self.read:
            if _matches(self.checkouts.root_of(path), pattern, path):
                return path
        return ""

    def absolute(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, name))


class Deed:
    """One command of a line, or one file that an editing tool changes."""

    def __init__(
        self, act: Act, number: int, command: Command | None = None, file: str = ""
    ) -> None:
        self.act = act
        self.number = number
        self.command = command
        self.file = file
        self._below: dict[tuple[Change, str], list[str]] = {}

    @cached_property
    def changes(self) -> list[tuple[Change, str]]:
        """Each with every way of spelling its path."""
        if self.command:
            found = effects.of(self.command, self.act.repository)
        else:
            found = [disk.written(self.act.absolute(self.file))]
        return [(change, path) for change in found for path in change.spellings()]

    @cached_property
    def folder(self) -> str:
        """Where it works; empty if the line does not tell."""
        if not self.command:
            return os.path.dirname(self.changes[0][1])
        if self.command.folder == self.act.cwd:
            return self.act.cwd
        return "".join(map(os.path.realpath, disk.located(".", self.command.folder)))

    @property
    def rewrites(self) -> list[Rewrite]:
        return [rewrite for rewrite in self.act.call.rewrites if rewrite.path == self.file]

    def runs(self, trigger: str) -> bool:
        if not self.command or not ("*" in trigger or self.command.program in trigger.lower()):
            return False  # most triggers need not be parsed
        from recall_md.context.rules import commands

        return commands.is_a_case_of(self.command, trigger)

    def edits_among(self, patterns: tuple[str, ...]) -> list[tuple[Match, str]]:
        """The paths at which it changes what one of these names. With none, any file will do."""
        found = []
        for change, path, root in self._in_the_project:
            if not patterns:
                match = Match.of(disk.is_within(path, root))
            else:
                match = max(self._changes(change, path, root, pattern) for pattern in patterns)
            if match:
                found.append((match, path))
        return found

    def is_a_byproduct(self, path: str, patterns: tuple[str, ...]) -> bool:
        """Whether it is a log, a build or a cache that a command has written or cleared.

        Those are what git ignores. A pattern may be about them all the same, unless it just takes
        in a whole folder of git's, as `src/**` does.
        """
        checkouts = self.act.checkouts
        root = checkouts.root_of(path)
        name = name_below(root, path)
        naming = [pattern for pattern in patterns if _matches(root, pattern, path)]
        if not self.command or not name or (patterns and not naming):
            return False
        for pattern in naming:
            folder = globs.stem(pattern)
            if not pattern.endswith("**") or pattern.strip("*/") != folder:
                return False
            if folder and checkouts.is_ignored(root, folder):
                return False
        return checkouts.is_ignored(root, name)

    @cached_property
    def _in_the_project(self) -> list[tuple[Change, str, str]]:
        """Its changes, each with the root from which a pattern would name it."""
        checkouts, found = self.act.checkouts, []
        for change, path in self.changes:
            root = checkouts.root_of(path)
            if root == path and not disk.is_within(self.folder, root):  # it removes a worktree
                root = checkouts.root_of(os.path.dirname(path))
            if root or change.below:
                found.append((change, path, root or str(checkouts.project.root)))
        return found

    def _changes(self, change: Change, path: str, root: str, pattern: str) -> Match:
        if _matches(root, pattern, path):
            return Match.YES
        if not change.below:
            return Match.NO
        stem = os.path.normpath(os.path.join(root, globs.stem(pattern)))
        if disk.is_within(path, stem):
            start = path
        elif not disk.is_within(stem, path):
            return Match.NO
        elif change.whole and name_below(root, path):
            return Match.YES  # the pattern spells out that it lies in this folder
        else:
            start = stem
        if self.act.step:  # what lay there then is not what lies there now
            return Match.NO if _is_a_file(path) else Match.UNKNOWN
        if (change, start) not in self._below:
            self._below[change, start] = list(change.below(start))
        return Match.of(any(_matches(root, pattern, file) for file in self._below[change, start]))


def _is_a_file(path: str) -> bool:
    return not os.path.isdir(path) and bool(os.path.splitext(path)[1])


def _matches(root: str, pattern: str, path: str) -> bool:
    name = name_below(root, path)
    return bool(name) and globs.matches(pattern, name)
