"""Bringing one memory level with a commit of the remote. Nothing here touches the network."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from recall_md.errors import Busy
from recall_md.history import purge
from recall_md.memory.scaffold import move_in
from recall_md.store import backup, files, inventory
from recall_md.store.project import Project
from recall_md.sync import folders, purges, witnesses
from recall_md.sync.folders import Folder, Kind
from recall_md.sync.merge import moves
from recall_md.sync.merge.folder import merge, restore
from recall_md.sync.places import Key
from recall_md.sync.purges import Purges, Records
from recall_md.sync.repository import Changes, Tree
from recall_md.sync.sides import Files, Sides
from recall_md.sync.snapshot import Snapshot


@dataclass
class Outcome:
    outgoing: Changes = field(default_factory=dict)
    level: list[Folder] = field(default_factory=list)  # these now have all that the commit has
    received: list[Path] = field(default_factory=list)
    conflicts: list[Path] = field(default_factory=list)
    purged_texts: list[str] = field(default_factory=list)


class Exchange:
    """Good for one memory. `project` is the one to sync; for the user's memory, any."""

    def __init__(self, snapshot: Snapshot, project: Project) -> None:
        self.snapshot = snapshot
        self.project = project
        self.outcome = Outcome()

    def of_user(self, purged_from_projects: list[str]) -> Outcome:
        """A purge of text from a project covers the user's memory too."""
        folder = folders.of_user(self.project)
        with files.locked(folder.root):
            texts = purged_from_projects + self.snapshot.purged_texts([folder])
            self._merge(folder, Purges.of(set(), texts), after_a_purge=bool(texts))
            if texts:
                purge.forget_derived(self.project)
        self._label(folder, "user")
        return self.outcome

    def of_project(self, key: Key, *, with_history: bool) -> Outcome:
        project = self.project
        memory = folders.of_memory(project, key)
        history = folders.of_history(project, key)
        carried = [memory, history] if with_history else [memory]
        project.prepare()
        with files.locked(project.history), files.locked(memory.root):
            self._gather(memory)
            texts = self.snapshot.purged_texts(carried)
            self.outcome.purged_texts = texts
            records = self._records(self.snapshot.tree, key) | purges.own_records(project)
            # Measured against the base, so that a run killed halfway through is finished.
            records_before = self._records(self.snapshot.base_of(memory), key)
            after_a_purge = bool(texts) or records != records_before
            if after_a_purge:
                self.outcome.received += Purges.of(records, texts).carry_out(project)
            # Carrying out a purge adds to our records.
            purged = Purges.of(self._join_records(key), texts)

            for folder in carried:
                self._merge(folder, purged, after_a_purge=after_a_purge)
            if after_a_purge:
                if not with_history:  # it may have been sent earlier, or by another machine
                    sent = self.snapshot.their_files(history)
                    self._send(history, sent, purged.clean(sent, history))
                purge.forget_derived(project)
            backup.save(project)
        self._label(memory, project.name)
        return self.outcome

    def _label(self, folder: Folder, name: str) -> None:
        if self.outcome.outgoing and folder.label not in self.snapshot.tree:
            self.outcome.outgoing[folder.label] = f"{name}\n".encode(errors="replace")

    def _gather(self, memory: Folder) -> None:
        """Bring the project's files to one place, with any that `git clean` has taken."""
        in_checkout = memory.kind is Kind.CHECKOUT
        # Early files that `init` has moved away were not deleted, even if its folder is gone now.
        if in_checkout or any(files.walk(inventory.BACKUP.of(self.project))):
            witnesses.withdraw_from_early(self.project)
        if not in_checkout:
            return
        if self.snapshot.was_synced(memory) and witnesses.are_gone(memory):
            backup.restore(self.project)
        move_in(self.project)
        backup.save(self.project)
        witnesses.withdraw_from_tracked(memory)

    def _records(self, tree: Tree, key: Key) -> Records:
        return purges.parse_records(self.snapshot.content(tree, key.purged_ids))

    def _join_records(self, key: Key) -> Records:
        """Give each side the other's records of purged sessions, and return them all."""
        ours = purges.own_records(self.project)
        theirs = self._records(self.snapshot.tree, key)
        joined = ours | theirs
        if joined != ours:
            path = inventory.PURGED_IDS.of(self.project)
            with files.locked(path.parent):
                files.write(path, purges.render_records(joined))
            self.outcome.received.append(path)
        if joined != theirs:
            self.outcome.outgoing[key.purged_ids] = purges.render_records(joined)
        return joined

    def _merge(self, folder: Folder, purged: Purges, *, after_a_purge: bool) -> None:
        if after_a_purge:  # it may be in a file that is the same on both sides
            found = self.snapshot.all_files(folder)
        else:
            found = self.snapshot.differing_files(folder)
        sides = found.map(lambda side: purged.clean(side, folder))
        sides = sides._replace(ours=_with_accidents_undone(folder, sides))
        merged = merge(sides, folder.holds)

        paths = folder.scan()  # an early entry is not at the place that its name says
        for name, content in _changes(found.ours, merged.files).items():
            self._store(folder, paths.get(name, folder.root / name), found.ours.get(name), content)
        self._send(folder, found.theirs, merged.files)
        witnesses.leave(folder, [*paths, *merged.files])
        for name in merged.conflicts:
            self.outcome.conflicts.append(paths.get(name, folder.root / name))
        self.outcome.level.append(folder)

    def _send(self, folder: Folder, old: Files, new: Files) -> None:
        for name, content in _changes(old, new).items():
            self.outcome.outgoing[folder.prefix + name] = content

    def _store(self, folder: Folder, path: Path, old: bytes | None, new: bytes | None) -> None:
        files.prepare(path)
        if files.content(path) != old:  # editors take no lock
            raise Busy(f"{path} was changed while it was being merged. Sync again.")
        _put(path, new, folder.root)
        if folder.kind is Kind.CHECKOUT:  # or the backup would report what was removed as lost
            copies = inventory.BACKUP.of(self.project)
            with files.locked(copies):
                _put(copies / path.relative_to(folder.root), new, copies)
        self.outcome.received.append(path)


def _with_accidents_undone(folder: Folder, sides: Sides[Files]) -> Files:
    """Our files, with what they have lost since the base and nobody meant to delete."""
    ours = dict(sides.ours)
    still_here = moves.identities(ours)
    for name, old in sides.base.items():
        exists = name in ours
        if not exists and moves.identity(name, old) in still_here:
            continue  # it was moved
        if not witnesses.vouch_for(folder, name, exists=exists):
            ours[name] = restore(name, old, ours.get(name), folder.holds)
    return ours


def _changes(old: Files, new: Files) -> Changes:
    """Deletions come last, so that a moved file is always somewhere."""
    changes: Changes = {}
    for name, content in new.items():
        if content != old.get(name):
            changes[name] = content
    for name in old:
        if name not in new:
            changes[name] = None
    return changes


def _put(path: Path, content: bytes | None, root: Path) -> None:
    if content is None:
        files.remove(path)
        # A folder's name may be what was purged. The root has its lock, and so stays.
        files.remove_empty_folders(path.parent, up_to=root)
    else:
        files.write(path, content)
