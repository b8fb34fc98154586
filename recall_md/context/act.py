"""What a tool call is about to do, and whether a trigger names that."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from recall_md.context import effects
from recall_md.context.effects import disk
from recall_md.context.effects.disk import Change
from recall_md.model.hook import ToolCall
from recall_md.text import globs

if TYPE_CHECKING:
    from recall_md.text.shell import Command

_MOST_READ = 200  # words of a line that are looked for on the disk


class Act:
    def __init__(self, call: ToolCall, cwd: str) -> None:
        self.call = call
        self.cwd = os.path.realpath(cwd)
        self.commands: list[Command] = []
        self.is_plain = False  # whether it is one shell command of literal words
        self.changes = [disk.written(self._absolute(name)) for name in call.edited]
        self._below: dict[tuple[Change, str], list[str]] = {}
        if call.command:
            self._take_line(call.command)

    @cached_property
    def changed(self) -> list[Path]:
        """The files and folders that it is aimed at."""
        return [Path(path) for _, path in self._spelled]

    def would_run(self, trigger: str) -> bool:
        likely = [each for each in self.commands if "*" in trigger or each.program in trigger]
        if not likely:
            return False  # most triggers need not be parsed
        from recall_md.context import commands

        return any(commands.is_a_case_of(command, trigger) for command in likely)

    def would_change(self, root: Path, pattern: str) -> bool:
        """Whether it changes what `pattern` names in the project at `root`."""
        stem = os.path.normpath(root / globs.stem(pattern))
        for change, path in self._spelled:
            if _matches(root, pattern, path):
                return True
            if not change.below:
                continue
            if disk.is_within(path, stem):
                start = path
            elif not disk.is_within(stem, path):
                continue
            elif change.whole and _name_below(root, path):
                return True  # the pattern spells out that it lies in this folder
            else:
                start = stem
            if (change, start) not in self._below:
                self._below[change, start] = list(change.below(start))
            if any(_matches(root, pattern, file) for file in self._below[change, start]):
                return True
        return False

    def would_read(self, root: Path, pattern: str) -> bool:
        return any(_matches(root, pattern, path) for path in self._read)

    def _take_line(self, text: str) -> None:
        from recall_md.text import shell

        repository = disk.repository_of(self.cwd) if "git" in text else None
        self.commands, self.is_plain = shell.parse(text, self.cwd, repository)
        for command in self.commands:
            self.changes += effects.of(command, repository)

    @cached_property
    def _spelled(self) -> list[tuple[Change, str]]:
        return [(change, path) for change in self.changes for path in change.spellings()]

    @cached_property
    def _read(self) -> list[str]:
        """The files that it names, and that exist."""
        found = [os.path.realpath(self._absolute(name)) for name in self.call.read]
        named = []
        for command in self.commands:
            named += [(word, command.folder) for word in (*command.arguments, *command.inputs)]
        for word, folder in named[:_MOST_READ]:
            found += filter(os.path.isfile, disk.located(word, folder))
        return found

    def _absolute(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, name))


def _matches(root: Path, pattern: str, path: str) -> bool:
    name = _name_below(root, path)
    return bool(name) and globs.matches(pattern, name)


def _name_below(root: Path, path: str) -> str:
    """`path` as a pattern would name it; empty for the root, and for all outside it."""
    top = str(root).rstrip(os.sep) + os.sep
    if not os.path.normcase(path).startswith(os.path.normcase(top)):
        return ""
    return path[len(top) :].replace(os.sep, "/")
