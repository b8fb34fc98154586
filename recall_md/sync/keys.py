"""The names under which a project may be kept in the remote.

Release 0.1 takes a key for proof: it uses that of its first commit, and that of its origin if the
remote has it. So the names stay as they were, and a project with an origin starts under that.
"""

from __future__ import annotations

import re

from recall_md.store import git
from recall_md.store.project import Project
from recall_md.sync.clones import Clone
from recall_md.sync.places import Basis, Key
from recall_md.text import ids

_LENGTH = 16


def for_a_start(project: Project, clone: Clone, taken: set[Key]) -> Key:
    """The key of a project that meets no other. It has a remote or a commit."""
    [wanted, *_] = by_remotes(project, clone) or [by_first_commit(clone)]
    return Key(Basis.ONE_CLONE + clone.id) if wanted in taken else wanted


def by_first_commit(clone: Clone) -> Key:
    return Key(Basis.FIRST_COMMIT + clone.first_commit[:_LENGTH])


def by_remotes(project: Project, clone: Clone) -> list[Key]:
    """That of `origin` comes first."""
    if not clone.remotes:
        return []
    listed = git.run(project.main, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    names = []
    for line in sorted(listed.splitlines(), key=lambda line: not line.startswith("remote.origin.")):
        _, _, url = line.partition(" ")
        if not url.startswith("."):  # a relative path identifies nothing
            names.append(normalise(url))
    names = names or list(clone.remotes)
    return [Key(Basis.REMOTE_URL + ids.derive(name, length=_LENGTH)) for name in names]


def separate(project: Project, machine: str) -> Key:
    """The key of a project that nothing identifies. No other machine has it."""
    return Key(Basis.THIS_MACHINE + ids.derive(machine, project.data.name, length=_LENGTH))


def normalise(url: str) -> str:
    """The same for `git@host:team/shop.git` and `https://host/team/shop`. It must never change."""
    url = url.strip().lower()
    url = re.sub(r"^[a-z+]+://(?:[^/@]*@)?([^/:]*)(?::\d+)?", r"\1", url)  # scheme://user@host:22
    url = re.sub(r"^(?:[^/@]*@)?([^/:]+):/?", r"\1/", url)  # user@host:
    return url.rstrip("/").removesuffix(".git")
