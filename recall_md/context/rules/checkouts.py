"""The working trees in which a project's rules hold, and the branches that they are on."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path

from recall_md.context.effects import disk
from recall_md.store import git
from recall_md.store.project import Project


class Checkouts:
    """As they are on the disk now."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._ignored: dict[tuple[str, str], bool] = {}

    @cached_property
    def roots(self) -> set[str]:
        """The project's own: this one, and its other worktrees."""
        others = self.project.checkout.worktrees() if self.project.checkout else []
        return {str(root) for root in (self.project.root, *others)}

    def root_of(self, path: str) -> str:
        """The innermost of the project's that holds `path`; empty if none does."""
        return innermost([root for root in self.roots if disk.is_within(path, root)])

    def repository_of(self, folder: str) -> str:
        """The root of the checkout that holds `folder`, whichever project's it is."""
        return innermost([self.root_of(folder), disk.repository_of(folder) or ""])

    def is_ignored(self, root: str, name: str) -> bool:
        """By git. For a worktree that is gone, the project's own answers."""
        if (root, name) not in self._ignored:
            folder = Path(root) if os.path.isdir(root) else self.project.root
            # Git cannot tell that what is gone was a folder, and `dist/` ignores only one.
            names = [name] if os.path.lexists(folder / name) else [name, f"{name}/"]
            self._ignored[root, name] = bool(git.run(folder, "check-ignore", "--", *names))
        return self._ignored[root, name]

    def branch(self, repository: str) -> str | None:
        """Empty if it is on none; None if there is no telling."""
        checkout = git.checkout(Path(repository)) if repository else None
        return checkout.branch() if checkout else ""

    def previous_branch(self, repository: str) -> str | None:
        checkout = git.checkout(Path(repository)) if repository else None
        return checkout.previous_branch() if checkout else ""


class FormerCheckouts(Checkouts):
    """As they were in a past session, of whose branches the disk says nothing."""

    def branch(self, repository: str) -> str | None:
        return None

    def previous_branch(self, repository: str) -> str | None:
        return None


def innermost(folders: list[str]) -> str:
    return max(folders, key=len, default="")


def name_below(root: str, path: str) -> str:
    """`path` as a pattern would name it; empty for the root, and for all outside it."""
    top = root.rstrip(os.sep) + os.sep
    if not root or not os.path.normcase(path).startswith(os.path.normcase(top)):
        return ""
    return path[len(top) :].replace(os.sep, "/")
