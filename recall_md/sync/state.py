"""What sync remembers on this machine from one run to the next."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from recall_md.store import files, inventory
from recall_md.text import ids


@dataclass
class State:
    machine: str  # a random name for this one
    remote: str
    history: bool | None  # None leaves it to the settings
    # By a folder's link, the commit that it is level with. During a push there are two: the one
    # that is on its way, and the one to fall back on.
    level: dict[str, list[str]]
    conflicts: set[Path]  # kept until they are reported, which a failed push would prevent
    # By the name of a project's folder in our home:
    keys: dict[str, list[str]]  # the keys that it uses
    inherited: dict[str, list[str]]  # those under which release 0.1 synced it
    older_links: set[str]  # the links of that release whose projects have not been seen since

    @classmethod
    def load(cls) -> State:
        saved = files.load(inventory.SYNC_STATE.path)
        level: dict[str, list[str]] = saved.get("level", {})
        return cls(
            machine=saved.get("machine") or ids.fresh(),
            remote=str(saved.get("remote") or ""),
            history=saved.get("history"),
            level=level,
            conflicts=set(map(Path, saved.get("conflicts", []))),
            keys=saved.get("keys", {}),
            inherited=saved.get("inherited", {}),
            older_links=set(saved.get("older_links", level)),
        )

    def save(self) -> None:
        saved: dict[str, object] = {
            "machine": self.machine,
            "remote": self.remote,
            "level": self.level,
            "keys": self.keys,
            "inherited": self.inherited,
            "older_links": sorted(self.older_links),
        }
        if self.history is not None:
            saved["history"] = self.history
        if self.conflicts:
            saved["conflicts"] = sorted(map(str, self.conflicts))
        content = json.dumps(saved, indent=2) + "\n"
        path = inventory.SYNC_STATE.path
        if content != files.read(path):
            files.write(path, content, mode=0o600)  # the remote's address may hold a password

    def last_level_among(self, commits: set[str]) -> dict[str, str]:
        """By link, the newest of `commits` that its folder was level with; empty if none."""
        found = {}
        for link, candidates in self.level.items():
            found[link] = next((commit for commit in candidates if commit in commits), "")
        return found
