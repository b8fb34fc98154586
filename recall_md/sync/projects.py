"""Pairing the projects on this machine with those in the remote."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from recall_md.store import inventory, remotes
from recall_md.store.project import Project, all_projects
from recall_md.sync import clones, folders, keys
from recall_md.sync.clones import Clone
from recall_md.sync.places import Basis, Key
from recall_md.sync.roster import Roster
from recall_md.sync.snapshot import Snapshot
from recall_md.sync.state import State
from recall_md.typed import NamedTuple


class Pair(NamedTuple):
    project: Project
    key: Key
    clone: Clone


class Fork(NamedTuple):
    """Another project that starts with the same commit as one of ours."""

    project: str
    other: str
    command: str  # that makes them one


class Pairing(NamedTuple):
    pairs: list[Pair]  # a project with two keys is here twice, and so is a key with two clones
    left: list[str]  # the remote's files that show our clones under keys that they no longer use
    separate: list[str]  # the names of our projects that no other clone can meet
    waiting: list[str]  # and of the remote's that have no clone here
    forks: list[Fork]

    def keys_by_project(self) -> dict[Project, list[Key]]:
        found: dict[Project, list[Key]] = {}
        for pair in self.pairs:
            found.setdefault(pair.project, []).append(pair.key)
        return found


def pair_up(current: Project, snapshot: Snapshot, state: State) -> Pairing:
    roster = Roster(snapshot)
    here: dict[Project, Clone] = {}
    for project in sorted(all_projects(current), key=lambda project: not _is_in_use(project)):
        if project.root.is_dir():  # else it is deleted, or on a disk that is not mounted
            here[project] = Clone.of(project, state.machine)
    for project, clone in here.items():  # all first, so that none is judged by how it once was
        _enter_as_before(roster, project, clone, state)

    pairing = Pairing([], [], [], [], [])
    for project, clone in here.items():
        before = roster.keys_of(clone)
        roster.place(project, clone, _settled(project, clone, state))
        own_keys = roster.keys_of(clone) or [keys.separate(project, state.machine)]
        for key in set(before) - set(own_keys):
            if key.clone(clone.id) in snapshot.tree:
                pairing.left.append(key.clone(clone.id))
        if _is_in_use(project) or roster.in_remote.intersection(own_keys):
            project.register(ask_git=bool(clone.first_commit))
            pairing.pairs.extend(Pair(project, key, clone) for key in own_keys)
            _remember(state, project, clone, own_keys, snapshot)

    for project, key, _ in pairing.pairs:
        if key.rests_on(Basis.THIS_MACHINE) and key in roster.in_remote:
            pairing.separate.append(project.name)
    pairing.waiting.extend(_waiting(roster, list(here.values())))
    for project, clone in here.items():
        pairing.forks.extend(dict.fromkeys(_forks(roster, project, clone)))
    return pairing


def _is_in_use(project: Project) -> bool:
    """False for some folder in which `recall sync` happens to be run."""
    return bool(project.folder) or inventory.IDENTITY.of(project).exists()


def _enter_as_before(roster: Roster, project: Project, clone: Clone, state: State) -> None:
    _inherit(roster, project, state)
    used = map(Key, state.keys.get(project.data.name, []))
    for key in {*roster.keys_of(clone), *used, *_settled(project, clone, state)}:
        roster.enter(clone, key)


def _inherit(roster: Roster, project: Project, state: State) -> None:
    """Take over the keys under which release 0.1 synced the project."""
    for key in sorted(roster.in_remote):
        links = state.older_links & set(folders.links_of(project, key))
        if links and not key.rests_on(Basis.THIS_MACHINE):
            state.inherited.setdefault(project.data.name, []).append(key.name)
        state.older_links -= links


def _settled(project: Project, clone: Clone, state: State) -> set[Key]:
    """The keys that a project has whatever its remotes and commits say."""
    return set(map(Key, [*state.inherited.get(project.data.name, []), *clone.told_keys]))


def _remember(
    state: State, project: Project, clone: Clone, own_keys: list[Key], snapshot: Snapshot
) -> None:
    """For when the remote is emptied. A key is not ours until the remote says so."""
    before = state.keys.get(project.data.name, [])
    kept = [key for key in own_keys if key.clone(clone.id) in snapshot.tree or key.name in before]
    state.keys[project.data.name] = [key.name for key in kept]


def _keys_that_reach(roster: Roster, clone: Clone) -> set[Key]:
    found = set(roster.keys_of(clone))
    for companion in roster.companions_of(clone):
        found.update(roster.keys_of(companion))
    return found


def _waiting(roster: Roster, here: list[Clone]) -> list[str]:
    absent = {key for key in roster.in_remote if not key.rests_on(Basis.THIS_MACHINE)}
    for clone in here:
        absent -= _keys_that_reach(roster, clone)
    return sorted({roster.name_of(key) for key in absent})


def _forks(roster: Roster, project: Project, clone: Clone) -> Iterator[Fork]:
    for key in sorted(roster.in_remote - _keys_that_reach(roster, clone)):
        others = [other for other in roster.others_under(key, clone) if clone.starts_like(other)]
        if others or (key in roster.unclaimed and key == keys.by_first_commit(clone)):
            yield Fork(project.name, roster.name_of(key), _command_to_join(project, key, others))


def _command_to_join(project: Project, key: Key, others: list[Clone]) -> str:
    urls = [url for other in others for url in other.remotes.values() if not url.startswith("-")]
    arguments = clones.command_to_use(key.name)
    if urls:
        name, taken = "upstream", remotes.urls(project.main)
        while name in taken:
            name += "2"
        arguments = ["remote", "add", name, urls[0]]
    return shlex.join(["git", "-C", str(project.main), *arguments])
