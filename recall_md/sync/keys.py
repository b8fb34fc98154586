"""The name under which the clones of a project meet, whatever their paths."""

from __future__ import annotations

import re

from recall_md.store import files, git, identity
from recall_md.store.project import Project
from recall_md.text import ids


def of(project: Project, machine: str, taken: set[str]) -> list[str]:
    """The project's best key, then its remote's if a clone that has no better uses that."""
    commit, url = _first_commit(project), _remote(project)
    by_url = [f"remote-{ids.derive(url, length=16)}"] if url else []
    if commit:
        return [f"commit-{commit[:16]}", *(key for key in by_url if key in taken)]
    return by_url or [separate(project, machine)]


def separate(project: Project, machine: str) -> str:
    """The key of a project that nothing identifies. No other machine has it."""
    return f"local-{ids.derive(machine, project.data.name, length=16)}"


def normalise(url: str) -> str:
    """The same for `git@host:team/shop.git` and `https://host/team/shop`."""
    url = re.sub(r"^[a-z+]+://(?:[^/@]*@)?([^/:]*)(?::\d+)?", r"\1", url.strip().lower())
    url = re.sub(r"^(?:[^/@]*@)?([^/:]+):/?", r"\1/", url)
    return url.rstrip("/").removesuffix(".git")


def _first_commit(project: Project) -> str:
    if project.checkout and (project.checkout.common / "shallow").exists():
        return ""  # its oldest commit is just where the download stopped
    recorded = str(files.load(project.data / identity.RECORD).get("first_commit") or "")
    if re.fullmatch(r"[0-9a-f]{40,}", recorded):
        return recorded
    return git.first_commit(project.main) if project.checkout else ""


def _remote(project: Project) -> str:
    if not project.checkout:
        return ""
    listed = git.run(project.main, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    urls = dict(line.partition(" ")[::2] for line in listed.splitlines())
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    return "" if url.startswith(".") else normalise(url)  # a relative path identifies nothing
