"""Memory at the moment of action: the entries that a tool call is about."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path

from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.text import globs, shell


def matching(
    catalog: Catalog, command: str, edited: list[Path], read: list[Path]
) -> list[tuple[Entry, bool]]:
    """Each entry that a call matches, and whether it is to stop the call.

    A guard on a path is against changing the file, so reading it only brings the reminder.
    """
    calls = shell.invocations(command) if command else []
    programs = {words[0] for words in calls}
    root = catalog.project.root
    changed, seen = (
        [p.relative_to(root).as_posix() for p in paths if p.is_relative_to(root)]
        for paths in (edited, read)
    )
    found = []
    for entry in catalog.used_for("trigger"):
        if not entry.current or entry.unreviewed:
            continue
        patterns = entry.fields.get("paths", [])
        plausible = (
            c for c in entry.fields.get("commands", []) if "*" in c or any(p in c for p in programs)
        )
        runs = any(_runs(trigger, calls) for trigger in plausible)
        acts = runs or any(globs.matches(pattern, path) for pattern in patterns for path in changed)
        if acts or any(globs.matches(pattern, path) for pattern in patterns for path in seen):
            found.append((entry, acts and bool(entry.fields.get("guard"))))
    return found


def files_in(command: str, cwd: str) -> tuple[list[Path], list[Path]]:
    """The files that a command plainly changes, and the others that it names."""
    changed, named = list(shell.parse(command).outputs), []
    for program, *arguments in shell.invocations(command):
        operands = [word for word in arguments if not word.startswith("-")]
        in_place = program in ("sed", "perl") and "-i" in _options(arguments)
        changed += (
            operands
            if in_place or program in ("rm", "mv", "tee")
            else operands[-1:] * (program == "cp")
        )
        named += operands

    def located(names: list[str]) -> list[Path]:
        return [Path(os.path.normpath(os.path.join(cwd, n))) for n in names[:50] if len(n) < 300]

    return located(changed), [path for path in located(named) if os.path.isfile(path)]


def _runs(trigger: str, calls: list[list[str]]) -> bool:
    wanted = shell.invocations(trigger)[:1]
    return any(_is_a_case_of(call, words) for words in wanted for call in calls)


def _is_a_case_of(call: list[str], trigger: list[str]) -> bool:
    """`git push --force` covers `git -C web push origin --force`, but not `git stash push`."""
    if not fnmatchcase(call[0], trigger[0]):
        return False
    options = _options(call[1:])
    if not all(
        any(fnmatchcase(given, wanted) for given in options) for wanted in _options(trigger[1:])
    ):
        return False
    wanted = [word for word in trigger[1:] if not word.startswith("-")]
    started = False
    for before, word in pairwise(call):
        if wanted and fnmatchcase(word, wanted[0]):
            wanted, started = wanted[1:], True
        elif word in ("run", "exec") and not started:
            break
        elif not (
            started or word.startswith("-") or (before.startswith("-") and "=" not in before)
        ):
            break  # another subcommand, not the value of an option
    return not wanted


def _options(words: list[str]) -> set[str]:
    """`-rf` is `-r` and `-f`; `--level=3` is also `--level`."""
    found = set()
    for word in words:
        if word.startswith("--"):
            found |= {word, word.partition("=")[0]}
        elif word.startswith("-"):
            found |= {f"-{letter}" for letter in word[1:]}
    return found
