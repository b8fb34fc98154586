"""One sync: fetch, merge into the store, commit on top of what was fetched, push.

The store's files are the only local truth, and each folder notes the commit that it was last level
with. So there is no half-finished merge to resume: a run that stopped anywhere is simply run again.
"""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, inventory
from recall_md.store.project import Project
from recall_md.store.stamps import SUFFIXES
from recall_md.sync import keys, projects, target
from recall_md.sync.exchange import Exchange, Outcome
from recall_md.sync.folders import Folder
from recall_md.sync.git import GitFailed, without_password
from recall_md.sync.places import Basis, Key
from recall_md.sync.projects import Fork, Pair
from recall_md.sync.repository import Changes, Repository
from recall_md.sync.snapshot import Snapshot
from recall_md.sync.state import State

_ROUNDS = 30
_PUSH_ATTEMPTS = 2


@dataclass
class Report:
    remote: str
    history: bool
    sent: set[str] = field(default_factory=set)  # paths in the remote
    received: set[Path] = field(default_factory=set)
    conflicts: set[Path] = field(default_factory=set)
    waiting: list[str] = field(default_factory=list)  # projects with no clone known here
    separate: list[str] = field(default_factory=list)  # projects that no other clone can meet
    forks: list[Fork] = field(default_factory=list)  # that are kept apart from our projects
    problems: list[str] = field(default_factory=list)


def sync(project: Project, remote: str = "", history: bool | None = None) -> Report:
    """Sync every project that we know. `remote` and `history` are remembered."""
    if remote:
        remote = target.spelled_out(remote, project)
    elif not State.load().remote:
        raise RecallError(
            "No remote is set yet. Name a private git repository, as in: "
            "recall sync git@example.com:you/memory.git"
        )
    target.refuse_by_address(remote or State.load().remote, project)
    with (
        files.locked(inventory.SYNC.path),
        closing(Repository(inventory.SYNC_REPOSITORY.path)) as repository,
    ):
        state = State.load()
        is_new = remote or not state.level
        if is_new:
            with suppress(GitFailed):  # the fetch will say why
                target.refuse_by_commits(remote or state.remote, project, repository.folder)
        state.remote = state.remote or remote  # one that we have is replaced after the fetch
        if history is not None:
            state.history = history
        state.save()
        return _Run(project, repository, state, remote or state.remote).finish()


@dataclass
class _Offer:
    """What one round has for the remote."""

    changes: Changes = field(default_factory=dict)
    folders: list[Folder] = field(default_factory=list)  # level with the remote, once it is pushed
    is_partial: bool = False  # whether a project has to wait for the next round

    def add(self, outcome: Outcome) -> None:
        self.changes.update(outcome.outgoing)
        self.folders += outcome.level


def _introduce(snapshot: Snapshot, pair: Pair, offer: _Offer) -> None:
    """Tell the other clones of this one, in the commit that first stores anything under its key."""
    path, content = pair.key.clone(pair.clone.id), pair.clone.render()
    if pair.key.rests_on(Basis.THIS_MACHINE):
        return
    is_stored = pair.key.label in snapshot.tree or pair.key.label in offer.changes
    if is_stored and snapshot.content(snapshot.tree, path) != content:
        offer.changes[path] = content


class _Run:
    def __init__(self, project: Project, repository: Repository, state: State, remote: str) -> None:
        self.project = project
        self.repository = repository
        self.state = state
        self.remote = remote
        history = project.settings.sync_history if state.history is None else state.history
        self.report = Report(without_password(remote), bool(history))

    def finish(self) -> Report:
        head = self._fetch()
        self.state.remote = self.remote  # a mistyped remote does not replace one that works
        self._settle(head)
        self.report.conflicts = self.state.conflicts
        self.state.conflicts = set()
        self.state.save()
        return self.report

    def _settle(self, head: str) -> None:
        """Merge and push until a round moves nothing."""
        for _ in range(_ROUNDS):
            received_before = len(self.report.received)
            offer = self._merge(Snapshot(self.repository, head, self.state))
            if offer.changes:
                head = self._push(head, offer)
                continue
            has_received = len(self.report.received) > received_before  # a second clone may want it
            if not has_received and not offer.is_partial:
                return
        raise RecallError("The memory keeps changing while it is synced. Sync again.")

    def _merge(self, snapshot: Snapshot) -> _Offer:
        """Take in what the remote has."""
        pairing = projects.pair_up(self.project, snapshot, self.state)
        self.report.forks = pairing.forks
        self.report.separate = pairing.separate
        self.report.waiting = pairing.waiting
        self.report.problems = []

        offer = _Offer(changes=dict.fromkeys(pairing.left))
        busy: set[Key] = set()
        purged_texts: list[str] = []
        for project, own_keys in pairing.keys_by_project().items():
            # Another clone on this machine settles first, or two versions could chase each other.
            if busy.intersection(own_keys):
                offer.is_partial = True
                continue
            for key in own_keys:
                outcome = self._merge_project(snapshot, project, key, offer)
                purged_texts += outcome.purged_texts
                if outcome.outgoing or (outcome.received and len(own_keys) > 1):
                    busy.update(own_keys)
        for pair in pairing.pairs:
            _introduce(snapshot, pair, offer)

        of_user = partial(Exchange(snapshot, self.project).of_user, purged_texts)
        offer.add(self._attempt(snapshot, "Your memory", of_user))
        return offer

    def _merge_project(
        self, snapshot: Snapshot, project: Project, key: Key, offer: _Offer
    ) -> Outcome:
        exchange = Exchange(snapshot, project)
        step = partial(exchange.of_project, key, with_history=self.report.history)
        outcome = self._attempt(snapshot, project.name, step)
        if outcome.outgoing:
            offer.add(outcome)
        if outcome.level:
            self._drop_separate_copy(snapshot, project, key, offer)
        return outcome

    def _attempt(self, snapshot: Snapshot, name: str, step: Callable[[], Outcome]) -> Outcome:
        """One memory in trouble does not hold up the others."""
        try:
            outcome = step()
        except (RecallError, OSError) as error:
            self.report.problems.append(f"{name} was not synced: {error}")
            return Outcome()
        for folder in outcome.level:
            self.state.level[folder.link] = [snapshot.head]
        self.state.conflicts.update(outcome.conflicts)
        self.state.save()
        self.report.received.update(outcome.received)
        return outcome

    def _drop_separate_copy(
        self, snapshot: Snapshot, project: Project, key: Key, offer: _Offer
    ) -> None:
        """Delete what was stored apart while the project had no commit or remote to go by."""
        former = keys.separate(project, self.state.machine)
        if key == former:
            return
        for path in snapshot.tree:
            if path.startswith(former.folder):
                offer.changes.setdefault(path, None)

    def _fetch(self) -> str:
        try:
            return self.repository.fetch(self.remote)
        except GitFailed as error:
            raise RecallError(
                f"Cannot reach {self.report.remote}: {error}. Nothing was lost; "
                "check the address and your access, then sync again."
            ) from None

    def _push(self, head: str, offer: _Offer) -> str:
        """Returns the remote's newest commit, which is another machine's if that was quicker."""
        commit = self.repository.commit(head, offer.changes)
        for folder in offer.folders:  # noted first, as we may not live to hear that it arrived
            self.state.level[folder.link] = [commit, head]
        self.state.save()

        for _ in range(_PUSH_ATTEMPTS):
            try:
                self.repository.push(self.remote, commit)
            except GitFailed as error:
                refusal = str(error)
            else:
                self._note_sent(offer.changes)
                return commit
            time.sleep(random.uniform(0.05, 0.3))  # the winner of a race may still be writing
            newest = self._fetch()
            if newest != head:
                return newest
        raise RecallError(
            f"Cannot push to {self.report.remote}: {refusal}. Nothing was lost; "
            "check that you may write there, then sync again."
        )

    def _note_sent(self, changes: Changes) -> None:
        for path in changes:
            if path.lower().endswith(SUFFIXES):  # a label is no news
                self.report.sent.add(path)
