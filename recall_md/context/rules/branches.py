"""Which branch a command will run on, once those before it in the line have switched."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from recall_md.context.effects import disk
from recall_md.context.rules.act import Deed
from recall_md.context.rules.checkouts import Checkouts, innermost
from recall_md.store import git
from recall_md.text import options
from recall_md.text.options import Reading

NO_BRANCH = ""  # detached; or on one whose name only the run will show
_CREATING = ("-b", "-B", "--create", "--force-create", "--orphan")
_THE_PREVIOUS = ("-", "@{-1}")


def of(deed: Deed, folder: str) -> str | None:
    """The branch of `folder` as `deed` begins; None if no record says."""
    branches = Branches(deed.act.checkouts, deed.act.branches)
    for earlier in deed.act.deeds[: deed.number]:
        branches.follow(earlier)
    return branches.at(folder)


class Branches:
    """Follows commands, each of which is taken to succeed."""

    def __init__(self, checkouts: Checkouts, known: Mapping[str, str | None]) -> None:
        self.checkouts = checkouts
        self.known = dict(known)  # by the root of a checkout
        self.added: list[str] = []  # the roots of new worktrees
        self._previous: dict[str, str | None] = {}

    def at(self, folder: str) -> str | None:
        if not folder:
            return NO_BRANCH
        root = self._root_of(folder)
        return self.known[root] if root in self.known else self.checkouts.branch(root)

    def note(self, folder: str, branch: str | None) -> None:
        root, before = self._root_of(folder), self.at(folder)
        if branch != before:
            self._previous[root] = before
        self.known[root] = branch

    def follow(self, deed: Deed) -> None:
        command = deed.command
        if not command or command.program not in ("git", "gh") or not deed.folder:
            return
        if command.program == "gh":
            if command.arguments[:2] == ["pr", "checkout"]:
                self.note(deed.folder, NO_BRANCH)
            return
        _, words = options.leading(options.OF_GIT, command.arguments)
        if not words:
            return
        reading = Reading("git", words)
        operands = reading.operands[1:]
        match words[0]:
            case "switch":
                self._switch(deed.folder, reading, operands)
            case "checkout" if not self._restores_files(deed.folder, words, reading):
                self._switch(deed.folder, reading, operands)
            case "branch" if reading.has("--move", "-M") and operands:
                if operands[:-1] in ([], [self.at(deed.folder)]):
                    self.note(deed.folder, operands[-1])
            case "stash" if operands[:1] == ["branch"] and operands[1:]:
                self.note(deed.folder, operands[1])
            case "worktree" if operands[:1] == ["add"] and operands[1:]:
                self._add_worktree(deed.folder, reading, *operands[1:3])

    def _switch(self, folder: str, reading: Reading, operands: list[str]) -> None:
        if created := _created(reading):
            self.note(folder, created)
        elif reading.has("--detach"):
            self.note(folder, NO_BRANCH)
        elif not operands or operands[0] in ("HEAD", "@"):
            return
        elif operands[0] in _THE_PREVIOUS:
            root = self._root_of(folder)
            on_disk = self.checkouts.previous_branch(root)
            self.note(folder, self._previous.get(root, on_disk))
        elif reading.has("--track"):  # `origin/main` is then checked out as `main`
            self.note(folder, operands[0].partition("/")[2])
        else:
            self.note(folder, operands[0])

    def _restores_files(self, folder: str, words: list[str], reading: Reading) -> bool:
        """Whether `git checkout` was given paths, and so stays on its branch."""
        operands = reading.operands[1:]
        if _created(reading) or not operands:
            return False
        if "--" in words[:-1] or len(operands) > 1 or reading.has("--patch", "--ours", "--theirs"):
            return True
        checkout = git.checkout(Path(self._root_of(folder)))
        if checkout and checkout.has_branch(operands[0]):
            return False
        if operands[0].endswith("/") or "*" in operands[0]:  # no branch has such a name
            return True
        has_an_extension = os.path.splitext(operands[0])[1][1:].isalpha()
        return has_an_extension or any(map(os.path.lexists, disk.located(operands[0], folder)))

    def _add_worktree(self, folder: str, reading: Reading, path: str, start: str = "") -> None:
        for root in map(os.path.realpath, disk.located(path, folder)):
            branch = _created(reading) or start or os.path.basename(root)
            self.known[root] = NO_BRANCH if reading.has("--detach") else branch
            if self.checkouts.root_of(folder):
                self.added.append(root)

    def _root_of(self, folder: str) -> str:
        known = [root for root in self.known if root and disk.is_within(folder, root)]
        return innermost([*known, self.checkouts.repository_of(folder)]) or folder


def _created(reading: Reading) -> str:
    for option in _CREATING:
        if names := reading.given.get(option):
            return names[-1]
    return ""
