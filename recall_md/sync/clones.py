"""What a clone tells the others about itself, so that they can tell whether it is their project."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict, dataclass

from recall_md.store import git, identity, remotes
from recall_md.store.project import Project
from recall_md.text import ids

_RECENT_COMMITS = 100
_SETTING = "recall.syncKey"


@dataclass(frozen=True)
class Clone:
    """These names are the keys of its file in the remote."""

    id: str
    name: str
    path: str
    first_commit: str
    remotes: dict[str, str]  # the URL, by its address
    commits: list[str]  # the newest first
    told_keys: list[str]  # those that the person has told it to use

    @classmethod
    def of(cls, project: Project, machine: str) -> Clone:
        commits, told = "", ""
        urls = {}
        if project.checkout:
            most = f"--max-count={_RECENT_COMMITS}"
            commits = git.run(project.main, "rev-list", most, "HEAD", "--") or ""
            told = git.run(project.main, "config", "--local", "--get-all", _SETTING) or ""
            for listed in remotes.urls(project.main).values():
                for url in listed:
                    address = remotes.address(url, project.main)
                    urls[address] = address if os.path.isabs(address) else _without_secret(url)
        return cls(
            id=ids.derive(machine, project.data.name, length=16),
            name=project.name,
            path=os.path.normcase(project.main),
            first_commit=_first_commit(project),
            remotes=urls,
            commits=commits.split(),
            told_keys=[key for key in told.split() if re.fullmatch(r"[a-z]+-\w+", key)],
        )

    @classmethod
    def parse(cls, id: str, content: bytes) -> Clone | None:
        """None if the file is damaged."""
        try:
            saved = json.loads(content)
            return cls(
                id=id,
                name=str(saved["name"]),
                path=str(saved["path"]),
                first_commit=str(saved["first_commit"]),
                remotes={address: str(url) for address, url in saved["remotes"].items()},
                commits=list(map(str, saved["commits"])),
                told_keys=list(map(str, saved["told_keys"])),
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            return None

    def render(self) -> bytes:
        return json.dumps(asdict(self), indent=1, sort_keys=True).encode() + b"\n"

    def shares_a_remote_with(self, other: Clone) -> bool:
        if self.remotes.keys() & other.remotes.keys():
            return True
        one_is_the_others = self.path in other.remotes or other.path in self.remotes
        return one_is_the_others and self.starts_like(other)

    def starts_like(self, other: Clone) -> bool:
        return bool(self.first_commit) and self.first_commit == other.first_commit

    def has_parted_from(self, other: Clone, project: Project) -> bool:
        """Whether each has commits that the other lacks. `project` is this clone's."""
        if not self.commits or not other.commits or self.commits[0] in other.commits:
            return False
        return not git.has_any(project.main, other.commits[:1])


def command_to_use(key: str) -> list[str]:
    """The arguments of git that tell a clone to use a key."""
    return ["config", "--add", _SETTING, key]


def _first_commit(project: Project) -> str:
    if not project.checkout or (project.checkout.common / "shallow").exists():
        return ""  # a shallow clone's oldest commit is just where the download stopped
    recorded = identity.load(project.data).first_commit  # it holds on an orphan branch too
    if re.fullmatch(r"[0-9a-f]{40,}", recorded) and git.has_any(project.main, [recorded]):
        return recorded
    return git.first_commit(project.main)


def _without_secret(url: str) -> str:
    url = re.sub(r"(?i)^(https?://)[^/]*@", r"\1", url)  # there, a token may stand for the user
    return re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", url)
