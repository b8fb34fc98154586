"""Where memory may be synced to: anywhere but a project's own repository, which others may read."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NoReturn

from recall_md.errors import RecallError
from recall_md.store import git, identity, remotes
from recall_md.store.project import Project, all_projects
from recall_md.sync import git as transport
from recall_md.sync.repository import BRANCH

_MOST_COMMITS = 200  # that go on one command line


def spelled_out(remote: str, current: Project) -> str:
    """`remote` in a form that means the same from any folder."""
    if remote.startswith("-") or not remote.strip() or not remote.isprintable():
        raise RecallError(f"{remote!r} cannot be a remote. Give a git URL or a path.")
    if current.checkout and not os.path.exists(remote) and remote in remotes.urls(current.root):
        _refuse(remote, current)
    is_url = re.match(r"[^/\\]{2,}:", remote)  # one letter and a colon is a drive
    return remote if is_url else os.path.abspath(os.path.expanduser(remote))


def refuse_by_address(remote: str, current: Project) -> None:
    """Nothing is contacted for this."""
    rewritten = git.run(current.root, "ls-remote", "--get-url", remote) or remote  # `insteadOf`
    wanted = {remotes.address(url, current.root) for url in (remote, rewritten)}
    for project in _projects(current):
        if wanted & _addresses(project):
            _refuse(remote, project)


def refuse_by_commits(remote: str, current: Project, repository: Path) -> None:
    """An alias or a mirror has an address of its own, but holds the project's commits."""
    commits = []
    for line in transport.run(repository, "ls-remote", "--heads", "--tags", remote).splitlines():
        commit, _, ref = line.partition("\t")
        if ref != BRANCH:
            commits.append(commit)
    for project in _projects(current):
        if _repository_of(project) and git.has_any(project.root, commits[:_MOST_COMMITS]):
            _refuse(remote, project)


def _projects(current: Project) -> list[Project]:
    """A clone in which to look at what has been synced is no project."""
    return [each for each in all_projects(current) if f"refs/heads/{each.branch()}" != BRANCH]


def _repository_of(project: Project) -> git.Checkout | None:
    return project.checkout or git.bare(project.root)


def _addresses(project: Project) -> set[str]:
    repository = _repository_of(project)
    if not repository:  # it may be gone, or on a disk that is not mounted
        return set(identity.load(project.data).remotes)
    urls = [str(project.main), str(repository.common)]
    for link in (repository.common / "worktrees").glob("*/gitdir"):
        urls += [str(link.parent), link.read_text("utf-8", "replace")]
    for listed in remotes.urls(project.root).values():
        urls += listed
    return {remotes.address(url, project.main) for url in urls}


def _refuse(remote: str, project: Project) -> NoReturn:
    raise RecallError(
        f"{transport.without_password(remote)} is a repository of the project {project.name}, and "
        "whoever can read it would get your private entries and logs. Nothing was sent. Make an "
        "empty, private repository for your memory, and name that: recall sync URL"
    )
