"""Pairing the projects on this machine with those in the remote."""

from __future__ import annotations

from typing import NamedTuple

from recall_md.store import inventory
from recall_md.store.project import Project, all_projects
from recall_md.sync import keys, places
from recall_md.sync.places import Basis, Key
from recall_md.sync.snapshot import Snapshot


class Pair(NamedTuple):
    project: Project
    key: Key


class Pairing(NamedTuple):
    pairs: list[Pair]  # a project with two keys is here twice, and so is a key with two clones
    separate: list[str]  # the names of our projects that no other clone can meet
    waiting: list[str]  # and of the remote's that have no clone here


def pair_up(current: Project, snapshot: Snapshot, machine: str) -> Pairing:
    in_remote = places.keys_in(snapshot.tree)
    pairs = []
    for project in all_projects(current):
        if not project.root.is_dir():  # deleted, or on a disk that is not mounted
            continue
        own_keys = keys.of(project, machine, in_remote)
        if _is_in_use(project) or in_remote.intersection(own_keys):
            project.register(ask_git=own_keys[0].rests_on(Basis.FIRST_COMMIT))
            pairs += [Pair(project, key) for key in own_keys]

    separate = []
    for project, key in pairs:
        if key.rests_on(Basis.THIS_MACHINE) and key in in_remote:
            separate.append(project.name)
    waiting = set()
    for key in in_remote - {pair.key for pair in pairs}:
        if not key.rests_on(Basis.THIS_MACHINE):
            label = snapshot.content(snapshot.tree, key.label)
            waiting.add(label.decode(errors="replace").strip())
    return Pairing(pairs, separate, sorted(waiting))


def _is_in_use(project: Project) -> bool:
    """False for some folder in which `recall sync` happens to be run."""
    return bool(project.folder) or inventory.IDENTITY.of(project).exists()
