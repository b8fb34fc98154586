"""What git changes in the working tree when it is given paths, or told to discard edits."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from recall_md.context.effects import disk, utilities
from recall_md.context.effects.disk import Change
from recall_md.store import git
from recall_md.text import encoding, options
from recall_md.text.options import Reading
from recall_md.text.shell import Command
from recall_md.text.shell_paths import Pattern

_EVERYTHING = ":/"  # git's name for the root of the checkout


def changes(command: Command, repository: str | None) -> list[Change]:
    _, words = options.leading(options.OF_GIT, command.arguments)
    if not words:
        return []
    reading = Reading(f"git {words[0]}", words[1:])
    if reading.has("--dry-run", "--help", "-h"):
        return []
    asked = _Asked(command, repository)
    match words[0]:
        case "mv":
            return utilities.moved(command, reading)
        case "rm" if not reading.has("--cached"):
            return asked.about(reading.operands, ["ls-files"])
        case "clean":
            return asked.about(reading.operands or ["."], _untracked(reading))
        case "restore" if reading.has("--worktree") or not reading.has("--staged"):
            source = reading.given.get("--source") or (["HEAD"] if reading.has("--staged") else [])
            return asked.about(reading.operands, _differing_from(source))
        case "checkout" if not reading.has("-b", "-B", "--orphan"):
            source, paths = _source_and_paths(words[1:], reading, asked)
            return asked.about(paths, _differing_from(source))
        case "reset" if reading.has("--hard"):
            return asked.about([_EVERYTHING], _differing_from(reading.operands or ["HEAD"]))
    return []


class _Asked:
    """Which files in a folder a command changes depends on their state, so git is asked."""

    def __init__(self, command: Command, repository: str | None) -> None:
        self.command = command
        self.repository = repository

    def about(self, pathspecs: list[str], listing: list[str]) -> list[Change]:
        """`listing` is the git command that names the files concerned, and changes nothing."""
        if any(utilities.lister_of(pathspec, self.command) for pathspec in pathspecs):
            return utilities.removed(self.command, pathspecs, whole=False)
        listed = cache(lambda: self._list(listing, pathspecs))

        def below(folder: str) -> Iterable[str]:
            paths = listed()
            return disk.walk(folder) if paths is None else paths

        found = []
        for pathspec in pathspecs:
            if pathspec.startswith((":!", ":^", ":(exclude")):
                continue
            folder = self.command.folder
            if pathspec.startswith(_EVERYTHING):
                folder, pathspec = self._checkout(), pathspec.removeprefix(_EVERYTHING) or "."
            for path in disk.located(pathspec, folder):
                top = _before_wildcards(path)
                found.append(Change(top, below, whole=top == path))
        return found

    def is_a_path(self, word: str) -> bool:
        """A branch may have the name of a folder, and then the branch is meant."""
        if not any(map(os.path.lexists, disk.located(word, self.command.folder))):
            return False
        return not self._run("rev-parse", "--verify", "--end-of-options", f"{word}^{{commit}}")

    def _checkout(self) -> str | None:
        folders = disk.located(".", self.command.folder)
        return disk.repository_of(folders[0]) if folders else None

    def _list(self, listing: list[str], pathspecs: list[str]) -> list[str] | None:
        words = []
        for word in pathspecs:
            is_expanded = isinstance(word, Pattern) or word.startswith("~")
            words += disk.located(word, self.command.folder) if is_expanded else [word]
        names = "--name-only" if listing[0] == "diff" else "--full-name"
        printed = self._run(listing[0], "-z", names, *listing[1:], "--", *words)
        if printed is None or not self.repository:
            return None
        files = [name for name in printed.split("\0") if name]
        return [os.path.normpath(os.path.join(self.repository, name)) for name in files]

    def _run(self, *arguments: str) -> str | None:
        # Another repository's settings can make git run programs, and nobody has approved that.
        root = self._checkout()
        if not root or os.path.realpath(root) != self.repository:
            return None
        [folder] = disk.located(".", self.command.folder)
        return git.run(Path(folder), *map(encoding.as_path, arguments))


def _untracked(reading: Reading) -> list[str]:
    listing = ["ls-files", "--others"]
    listing += [f"--exclude={pattern}" for pattern in reading.given.get("--exclude", [])]
    if reading.has("-X"):
        return [*listing, "--ignored", "--exclude-standard"]
    return listing if reading.has("-x") else [*listing, "--exclude-standard"]


def _differing_from(source: list[str]) -> list[str]:
    commits = [word for word in source[-1:] if not word.startswith("-")]  # never an option
    return ["diff", "--no-renames", "--no-relative", *commits]


def _source_and_paths(
    words: list[str], reading: Reading, asked: _Asked
) -> tuple[list[str], list[str]]:
    """Of `git checkout`, whose first operand may be a commit or a path."""
    operands = reading.operands
    if "--" in words:
        paths = words[words.index("--") + 1 :]
        return operands[: len(operands) - len(paths)], paths
    if operands and asked.is_a_path(operands[0]):
        return [], operands
    return operands[:1], operands[1:]


def _before_wildcards(path: str) -> str:
    """Git expands what the shell has not, and its `*` goes down into folders."""
    while not os.path.lexists(path) and ("*" in path or "?" in path):
        path = os.path.dirname(path)
    return path
