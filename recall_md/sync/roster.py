"""Which clones use each key of the remote, and which keys a clone belongs under."""

from __future__ import annotations

import re
from collections import defaultdict

from recall_md.store.project import Project
from recall_md.sync import keys, places
from recall_md.sync.clones import Clone
from recall_md.sync.places import Key
from recall_md.sync.snapshot import Snapshot


class Roster:
    """It starts as the remote has it, and takes in the clones of this machine one by one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.in_remote = places.keys_in(snapshot.tree)
        self.members: dict[Key, dict[str, Clone]] = defaultdict(dict)
        for key, id in places.clones_in(snapshot.tree):
            if clone := Clone.parse(id, snapshot.content(snapshot.tree, key.clone(id))):
                self.members[key][id] = clone
        # Only release 0.1 has used these, and it does not say for which clones.
        self.unclaimed = self.in_remote - self.members.keys()

    def name_of(self, key: Key) -> str:
        label = self.snapshot.content(self.snapshot.tree, key.label)
        return label.decode(errors="replace").strip()

    def keys_of(self, clone: Clone) -> list[Key]:
        return sorted(key for key, members in self.members.items() if clone.id in members)

    def others_under(self, key: Key, clone: Clone) -> list[Clone]:
        return [other for other in self.members[key].values() if other.id != clone.id]

    def companions_of(self, clone: Clone) -> list[Clone]:
        """The clones with which it has a key in common."""
        found = []
        for key in self.keys_of(clone):
            found += self.others_under(key, clone)
        return found

    def enter(self, clone: Clone, key: Key) -> None:
        self.members[key][clone.id] = clone

    def withdraw(self, clone: Clone, key: Key) -> None:
        del self.members[key][clone.id]

    def place(self, project: Project, clone: Clone, settled: set[Key]) -> None:
        """Put a clone under the keys of its project. It stays under those that are `settled`."""
        for key in self.keys_of(clone):
            if key not in settled and self._has_forked(project, clone, key):
                self.withdraw(clone, key)
        for key in self._by_a_remote(clone) + self._of_the_last_release(project, clone):
            self.enter(clone, key)
        if not self.companions_of(clone):
            candidates = self._by_commits(project, clone)
            if len(candidates) == 1:  # a template fits all of its copies
                self.enter(clone, candidates[0])
        if not self.keys_of(clone) and (clone.remotes or clone.first_commit):
            taken = self.in_remote | {key for key, members in self.members.items() if members}
            self.enter(clone, keys.for_a_start(project, clone, taken))

    def _has_forked(self, project: Project, clone: Clone, key: Key) -> bool:
        """It takes remotes and commits of its own. A new URL alone may be a repository's move."""
        others = self.others_under(key, clone)
        if not clone.remotes or any(map(clone.shares_a_remote_with, others)):
            return False
        for other in others:
            was_told = key.name in other.told_keys
            if other.remotes and not was_told and clone.has_parted_from(other, project):
                return True
        return False

    def _by_a_remote(self, clone: Clone) -> list[Key]:
        found = []
        for key in self.members:
            if any(map(clone.shares_a_remote_with, self.others_under(key, clone))):
                found.append(key)
        return found

    def _of_the_last_release(self, project: Project, clone: Clone) -> list[Key]:
        if not self.unclaimed:
            return []
        found = [key for key in keys.by_remotes(project, clone) if key in self.unclaimed]
        key = keys.by_first_commit(clone)
        if key in self.unclaimed:
            # Its name is all that tells it from another copy of the same template.
            names = {clone.name.lower()}
            for address in clone.remotes:
                names.add(re.split(r"[/\\]", address)[-1].lower().removesuffix(".git"))
            if not clone.remotes or self.name_of(key).lower() in names:
                found.append(key)
        return found

    def _by_commits(self, project: Project, clone: Clone) -> list[Key]:
        """Where one side has no remote, it is the same project if it has the same line of work."""
        found = []
        for key in list(self.members):
            others = self.others_under(key, clone)
            group = list(others)
            for other in others:
                group += self.companions_of(other)
            if clone.remotes and any(other.remotes for other in group):
                continue
            for other in others:
                if clone.starts_like(other) and not clone.has_parted_from(other, project):
                    found.append(key)
                    break
        return found
