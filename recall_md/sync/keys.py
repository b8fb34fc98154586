"""Recognising a project on another machine, whatever its path is there."""

from __future__ import annotations

import re

from recall_md.store import files, git, inventory
from recall_md.store.project import Project
from recall_md.sync.places import Basis, Key
from recall_md.text import ids

_LENGTH = 16


def of(project: Project, machine: str, in_remote: set[Key]) -> list[Key]:
    """The project's best key, then its remote's if a clone that has no better uses that."""
    keys = []
    if commit := _first_commit(project):
        keys.append(Key(Basis.FIRST_COMMIT + commit[:_LENGTH]))
    if url := _remote_url(project):
        by_url = Key(Basis.REMOTE_URL + ids.derive(url, length=_LENGTH))
        if not keys or by_url in in_remote:
            keys.append(by_url)
    return keys or [separate(project, machine)]


def separate(project: Project, machine: str) -> Key:
    """The key of a project that nothing identifies. No other machine has it."""
    return Key(Basis.THIS_MACHINE + ids.derive(machine, project.data.name, length=_LENGTH))


def normalise(url: str) -> str:
    """The same for `git@host:team/shop.git` and `https://host/team/shop`."""
    url = url.strip().lower()
    url = re.sub(r"^[a-z+]+://(?:[^/@]*@)?([^/:]*)(?::\d+)?", r"\1", url)  # scheme://user@host:22
    url = re.sub(r"^(?:[^/@]*@)?([^/:]+):/?", r"\1/", url)  # user@host:
    return url.rstrip("/").removesuffix(".git")


def _first_commit(project: Project) -> str:
    if project.checkout and (project.checkout.common / "shallow").exists():
        return ""  # its oldest commit is just where the download stopped
    recorded = str(files.load(inventory.IDENTITY.of(project)).get("first_commit") or "")
    if re.fullmatch(r"[0-9a-f]{40,}", recorded):
        return recorded
    return git.first_commit(project.main) if project.checkout else ""


def _remote_url(project: Project) -> str:
    """That of `origin`, or else of the first remote."""
    if not project.checkout:
        return ""
    listed = git.run(project.main, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    urls = {}
    for line in listed.splitlines():
        setting, _, url = line.partition(" ")
        urls[setting] = url
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    if url.startswith("."):  # a relative path identifies nothing
        return ""
    return normalise(url)
