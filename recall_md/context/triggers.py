"""Memory at the moment of action: the entries that a tool call is about."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from recall_md.context import commands
from recall_md.context.ledger import Reason, Recalled
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.model.hook import ToolCall
from recall_md.text import encoding, globs, shell

_MOST_FILES = 50
_LONGEST_NAME = 300


class Act(NamedTuple):
    """What a tool call is about to do."""

    tool: str
    commands: list[commands.Command]
    changed: list[Path]
    read: list[Path]

    @classmethod
    def of(cls, call: ToolCall, cwd: str) -> Act:
        if not call.command:
            changed = [Path(os.path.realpath(os.path.join(cwd, name))) for name in call.edited]
            read = [Path(os.path.realpath(os.path.join(cwd, name))) for name in call.read]
            return cls(call.tool, [], changed, read)
        run = commands.in_line(call.command)
        written, named = list(shell.parse(call.command).outputs), []
        for command in run:
            written += command.files_changed()
            named += command.operands
        cwd = os.path.realpath(cwd)
        existing = [path for path in _located(named, cwd) if os.path.isfile(path)]
        return cls(call.tool, run, _located(written, cwd), existing)


def matching(catalog: Catalog, act: Act) -> list[Recalled]:
    """Each promoted entry that `act` sets off.

    A guard on a path is against changing the file, so reading it only brings the reminder.
    """
    changed = _names_below(catalog.project.root, act.changed)
    read = _names_below(catalog.project.root, act.read)
    found = []
    for entry in catalog.with_triggers():
        if not entry.current or entry.unreviewed:
            continue
        does_it = _runs_one(entry, act.commands) or _names_one(entry, changed)
        if does_it and entry.guard:
            found.append(Recalled(entry, Reason.GUARDS_CALL, act.tool))
        elif does_it or _names_one(entry, read):
            found.append(Recalled(entry, Reason.ABOUT_CALL, act.tool))
    return found


def _runs_one(entry: Entry, run: list[commands.Command]) -> bool:
    for trigger in entry.commands:
        if any(command.is_a_case_of(trigger) for command in run):
            return True
    return False


def _names_one(entry: Entry, names: list[str]) -> bool:
    for pattern in entry.paths:
        if any(globs.matches(pattern, name) for name in names):
            return True
    return False


def _names_below(root: Path, paths: list[Path]) -> list[str]:
    return [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]


def _located(words: list[str], cwd: str) -> list[Path]:
    names = [word for word in words[:_MOST_FILES] if len(word) < _LONGEST_NAME]
    return [Path(os.path.normpath(os.path.join(cwd, encoding.as_path(name)))) for name in names]
