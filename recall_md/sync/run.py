"""One sync: fetch, merge into the store, commit on top of what was fetched, push.

The store's files are the only local truth, and each notes the commit that it was last level with.
So there is no half-finished merge to resume: a run that stopped anywhere is simply run again.
"""

from __future__ import annotations

import json
import os
import random
import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, identity, inventory
from recall_md.store.files import Json
from recall_md.store.project import Project, all_projects
from recall_md.sync import keys
from recall_md.sync.exchange import Exchange, Outcome, link
from recall_md.sync.repository import Changes, GitFailed, Repository, without_password
from recall_md.text import ids

ROUNDS = 10


@dataclass
class Report:
    remote: str
    history: bool
    sent: set[str] = field(default_factory=set)  # paths in the remote
    received: set[Path] = field(default_factory=set)
    conflicts: set[Path] = field(default_factory=set)
    waiting: list[str] = field(default_factory=list)  # projects with no clone known here
    separate: list[str] = field(default_factory=list)  # projects that no other clone can meet
    problems: list[str] = field(default_factory=list)


def sync(project: Project, remote: str = "", history: bool | None = None) -> Report:
    """Sync every project that we know. `remote` and `history` are remembered."""
    folder = inventory.SYNC.path
    remote = _address(remote) if remote else ""
    if not (remote or files.load(folder / "state.json").get("remote")):
        raise RecallError(
            "No remote is set yet. Name a private git repository, as in: "
            "recall sync git@example.com:you/memory.git"
        )
    with files.locked(folder), closing(Repository(folder / "repo.git")) as repository:
        return _Run(project, repository, folder / "state.json", remote, history).finish()


def _address(remote: str) -> str:
    """`remote` in a form that means the same from any folder."""
    if remote.startswith("-") or not remote.strip() or not remote.isprintable():
        raise RecallError(f"{remote!r} cannot be a remote. Give a git URL or a path.")
    is_url = re.match(r"[^/\\]{2,}:", remote)
    return remote if is_url else os.path.abspath(os.path.expanduser(remote))


class _Run:
    def __init__(
        self,
        project: Project,
        repository: Repository,
        path: Path,
        remote: str,
        history: bool | None,
    ) -> None:
        self.project, self.repository, self.path = project, repository, path
        self.state: Json = {"machine": ids.fresh(), "remote": remote, "level": {}} | files.load(
            path
        )
        if history is not None:
            self.state["history"] = history
        self.remote = remote or str(self.state["remote"])
        wanted = self.state.get("history", project.settings.sync_history)
        self.report = Report(without_password(self.remote), bool(wanted))
        self._save()

    def finish(self) -> Report:
        head = self._fetch()
        self.state["remote"] = self.remote  # a mistyped remote does not replace one that works
        for _ in range(ROUNDS):
            before = len(self.report.received)
            changes, links = self._merge(head)
            if changes:
                head = self._push(head, changes, links)
            elif len(self.report.received) == before:  # else a second clone here may want it
                break
        else:
            raise RecallError("The memory keeps changing while it is synced. Sync again.")
        self.report.conflicts = {Path(path) for path in self.state.pop("conflicts", [])}
        self._save()
        return self.report

    def _fetch(self) -> str:
        try:
            return self.repository.fetch(self.remote)
        except GitFailed as error:
            raise RecallError(
                f"Cannot reach {self.report.remote}: {error}. Nothing was lost; "
                "check the address and your access, then sync again."
            ) from None

    def _push(self, head: str, changes: Changes, links: list[str]) -> str:
        """Returns the remote's newest commit, which is another machine's if that was quicker."""
        commit = self.repository.commit(head, changes)
        for name in links:  # noted first, as we may not live to hear that the push arrived
            self.state["level"][name] = [commit, head]
        self._save()
        for patient in (True, False):
            try:
                self.repository.push(self.remote, commit)
            except GitFailed as error:
                time.sleep(random.uniform(0.05, 0.3))  # the winner of a race may still be writing
                if (newer := self._fetch()) != head:
                    return newer
                if not patient:
                    raise RecallError(
                        f"Cannot push to {self.report.remote}: {error}. Nothing was lost; "
                        "check that you may write there, then sync again."
                    ) from None
            else:
                break
        self.report.sent |= {path for path in changes if path.lower().endswith(files.SUFFIXES)}
        return commit

    def _merge(self, head: str) -> tuple[Changes, list[str]]:
        """Take in `head`. Returns what to send, and the folders that will then equal the remote."""
        self.report.problems = []
        bases, tree = self._bases(head), self.repository.tree(head)
        exchange = partial(Exchange, self.repository, head, bases)
        offers: dict[str, Outcome] = {}
        texts: list[str] = []
        obsolete: Changes = {}
        for project, key in self._projects(tree):
            step = partial(exchange(project).of_project, key, self.report.history)
            outcome = self._attempt(head, project.name, step)
            texts += outcome.texts
            if outcome.outgoing:  # a second clone on this machine waits for the next round
                offers.setdefault(key, outcome)
            if outcome.level and key != (former := keys.separate(project, self.state["machine"])):
                obsolete |= {p: None for p in tree if p.startswith(f"projects/{former}/")}
        offers["user"] = self._attempt(
            head, "Your memory", partial(exchange(self.project).user, texts)
        )
        changes = {p: content for o in offers.values() for p, content in o.outgoing.items()}
        return obsolete | changes, [link(folder) for o in offers.values() for folder in o.level]

    def _attempt(self, head: str, name: str, step: Callable[[], Outcome]) -> Outcome:
        """One memory in trouble does not hold up the others."""
        try:
            outcome = step()
        except (RecallError, OSError) as error:
            self.report.problems.append(f"{name} was not synced: {error}")
            return Outcome()
        self.state["level"] |= {link(folder): [head] for folder in outcome.level}
        # Kept until they are reported, which a failed push would prevent.
        self.state["conflicts"] = [*self.state.get("conflicts", []), *map(str, outcome.conflicts)]
        self.report.received.update(outcome.received)
        self._save()
        return outcome

    def _bases(self, head: str) -> dict[str, str]:
        """Each folder's last common commit. A rewritten remote has none, so deletes nothing."""
        ancestry = self.repository.ancestry(head)
        return {
            name: next((commit for commit in commits if commit in ancestry), "")
            for name, commits in self.state["level"].items()
        }

    def _projects(self, tree: dict[str, str]) -> list[tuple[Project, str]]:
        """Each project with each of its keys. The report is told of those that meet no other."""
        labels = {m[1]: tree[p] for p in tree if (m := re.fullmatch(r"projects/([^/]+)/name", p))}
        found = []
        for project in all_projects(self.project):
            if not project.root.is_dir():  # deleted, or on a disk that is not mounted
                continue
            own = keys.of(project, self.state["machine"], set(labels))
            known = project.folder or (project.data / identity.RECORD).exists()
            if known or labels.keys() & own:
                project.register(ask_git=own[0].startswith("commit-"))
                found += [(project, key) for key in own]
        self.report.separate = [p.name for p, k in found if k.startswith("local-") and k in labels]
        absent = labels.keys() - {key for _, key in found}
        names = (self.repository.read(labels[k]) for k in absent if not k.startswith("local-"))
        self.report.waiting = sorted({name.decode(errors="replace").strip() for name in names})
        return found

    def _save(self) -> None:
        content = json.dumps(self.state, indent=2) + "\n"
        if content != files.read(self.path):
            files.write(self.path, content, mode=0o600)
