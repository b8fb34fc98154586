"""Bringing one memory level with a commit of the remote. Nothing here touches the network."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import Busy
from recall_md.history import purge
from recall_md.memory.scaffold import move_in
from recall_md.store import backup, files, inventory
from recall_md.store.project import Project
from recall_md.sync import folders, merge, purges
from recall_md.sync.folders import Folder
from recall_md.sync.pieces import Files
from recall_md.sync.purges import Purges
from recall_md.sync.repository import Changes, Repository, blob_id

# A remote folder without this file is new or was wiped, and so says nothing about deletions.
LABEL = "name"


class Sides(NamedTuple):
    base: Files
    ours: Files
    theirs: Files


@dataclass
class Outcome:
    outgoing: Changes = field(default_factory=dict)
    level: list[Folder] = field(default_factory=list)  # these now have all that the commit has
    received: list[Path] = field(default_factory=list)
    conflicts: list[Path] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # purged


def link(folder: Folder) -> str:
    """The name under which we note the commit that a folder was last level with."""
    owner = folder.root.parent.name if folder.kind in ("early", "history") else folder.root
    return f"{folder.prefix} {owner}"


class Exchange:
    """`project` is the one to sync; for the user's memory, any."""

    def __init__(
        self, repository: Repository, head: str, bases: dict[str, str], project: Project
    ) -> None:
        self.repository, self.bases, self.project = repository, bases, project
        self.tree = repository.tree(head)
        self.outcome = Outcome()

    def user(self, texts: list[str]) -> Outcome:
        """`texts` were purged from projects, and such a purge covers the user's memory too."""
        folder = folders.of_user(self.project)
        with files.locked(folder.root):
            texts = [*texts, *self._erased_texts([folder])]
            self._merge(folder, Purges(set(), 0, texts), everything=bool(texts))
            if texts:
                purge.forget_derived(self.project)
        return self._labelled("user/", "user")

    def of_project(self, key: str, with_history: bool) -> Outcome:
        project = self.project
        memory, history = folders.of_memory(project, key), folders.of_history(project, key)
        project.prepare()
        with files.locked(project.history), files.locked(memory.root):
            self._prepare_checkout(memory)
            path = f"projects/{key}/{purges.RECORD}"
            old, theirs = self._records(self._base(memory), path), self._records(self.tree, path)
            carried = [memory, history] if with_history else [memory]
            self.outcome.texts = self._erased_texts(carried)
            erased = Purges.of(theirs | self._own_records(), self.outcome.texts)
            # Measured against the base, so that a run killed halfway through is finished.
            fresh = bool(erased.texts) or old != theirs | self._own_records()
            if fresh:
                self.outcome.received += erased.carry_out(project)
                erased = Purges.of(theirs | self._own_records(), erased.texts)
            self._join_records(path, theirs)
            for folder in carried:
                self._merge(folder, erased, everything=fresh)
            if fresh and not with_history:  # it may have been sent earlier, or by another machine
                sent = self._read(history.within(self.tree))
                self._send(history, sent, erased.clean(sent, history=True))
            if fresh:
                purge.forget_derived(project)
            backup.save(project)
        return self._labelled(f"projects/{key}/", project.name)

    def _labelled(self, prefix: str, name: str) -> Outcome:
        if self.outcome.outgoing and prefix + LABEL not in self.tree:
            self.outcome.outgoing[prefix + LABEL] = f"{name}\n".encode(errors="replace")
        return self.outcome

    def _prepare_checkout(self, memory: Folder) -> None:
        """Gather the project's files in one place, with any that `git clean` has taken."""
        # Early files that `init` has moved away were not deleted, even if its folder is gone now.
        if memory.kind == "checkout" or any(files.walk(inventory.BACKUP.of(self.project))):
            (self.project.early.local / folders.WITNESS).unlink(missing_ok=True)
        if memory.kind != "checkout":
            return
        if link(memory) in self.bases and not memory.witness("").exists():
            backup.restore(self.project)
        move_in(self.project)
        backup.save(self.project)
        for name in memory.left_out[1:]:  # logs that are tracked now may not always be
            memory.witness(name).unlink(missing_ok=True)

    def _base(self, folder: Folder) -> dict[str, str]:
        label = folder.prefix.removesuffix("memory/").removesuffix("history/") + LABEL
        commit = self.bases.get(link(folder))
        if not commit and folder.kind == "checkout":  # `init` has moved the files since
            commit = self.bases.get(
                link(folder._replace(kind="early", root=self.project.early.local))
            )
        return self.repository.tree(commit) if commit and label in self.tree else {}

    def _records(self, tree: dict[str, str], path: str) -> set[str]:
        return purges.records(self.repository.read(tree[path])) if path in tree else set()

    def _own_records(self) -> set[str]:
        return purges.records(files.read(self.project.data / purges.RECORD).encode())

    def _join_records(self, path: str, theirs: set[str]) -> None:
        ours = self._own_records()
        content = "".join(line + "\n" for line in sorted(ours | theirs)).encode()
        if theirs - ours:
            with files.locked(self.project.data):
                files.write(self.project.data / purges.RECORD, content)
            self.outcome.received.append(self.project.data / purges.RECORD)
        if ours - theirs:
            self.outcome.outgoing[path] = content

    def _read(self, blobs: dict[str, str]) -> Files:
        return {name: self.repository.read(blob) for name, blob in blobs.items()}

    def _sides(self, folder: Folder, everything: bool) -> Sides:
        """The three versions of the files that differ, or of all files."""
        base, theirs = folder.within(self._base(folder)), folder.within(self.tree)
        ours = {}
        for name, path in folder.scan().items():
            content = path.read_bytes()
            if not everything and theirs.get(name) == blob_id(content):
                del theirs[name]
                base.pop(name, None)
            else:
                ours[name] = content
        return Sides(self._read(base), ours, self._read(theirs))

    def _erased_texts(self, carried: list[Folder]) -> list[str]:
        """What either side has purged and the other still holds, longest first."""
        suspects: set[tuple[str, int]] = set()
        for folder in carried:
            sides = self._sides(folder, everything=False)
            for old, new in ((0, 1), (0, 2), (1, 2), (2, 1)):
                found = purges.erased_texts(sides[old], sides[new], folder.kind == "history")
                suspects |= {(text, new) for text in found}
        whole = [self._sides(folder, everything=True) for folder in carried if suspects]
        # A purge leaves no occurrence behind. Where one is left, this was an edit by hand.
        texts = {t for t, side in suspects if not any(purges.holds(s[side], t) for s in whole)}
        return sorted(texts, key=lambda text: (-len(text), text))

    def _merge(self, folder: Folder, erased: Purges, *, everything: bool) -> None:
        history, found = folder.kind == "history", self._sides(folder, everything)
        base, ours, theirs = (dict(erased.clean(side, history)) for side in found)
        here = set(starmap(merge.identity, ours.items()))
        for name, content in base.items():
            moved = name not in ours and merge.identity(name, content) in here
            if not moved and not _is_vouched_for(folder, name, name in ours):
                ours[name] = merge.restored(name, content, ours.get(name), history)
        merged, conflicts = merge.folder(base, ours, theirs, history)
        paths = folder.scan()
        for name, new in _changes(found.ours, merged).items():
            self._store(folder, paths.get(name, folder.root / name), found.ours.get(name), new)
        self._send(folder, found.theirs, merged)
        for witness in {folder.witness(name) for name in ("", *paths, *merged)}:
            if not witness.exists():
                files.write(witness, "")
        self.outcome.conflicts += [paths.get(name, folder.root / name) for name in conflicts]
        self.outcome.level.append(folder)

    def _send(self, folder: Folder, old: Files, new: Files) -> None:
        self.outcome.outgoing |= {folder.prefix + n: c for n, c in _changes(old, new).items()}

    def _store(self, folder: Folder, path: Path, old: bytes | None, new: bytes | None) -> None:
        files.prepare(path)
        if (path.read_bytes() if path.exists() else None) != old:  # editors take no lock
            raise Busy(f"{path} was changed while it was being merged. Sync again.")
        _put(path, new)
        if folder.kind == "checkout":  # or the backup would report what was removed as lost
            with files.locked(copies := inventory.BACKUP.of(self.project)):
                _put(copies / path.relative_to(folder.root), new)
        self.outcome.received.append(path)


def _is_vouched_for(folder: Folder, name: str, exists: bool) -> bool:
    """Whether what is missing from a file, or the file itself, was removed on purpose."""
    lone_page = folder.kind == "checkout" and "/" not in name and not exists
    return folder.witness(name).exists() and not lone_page


def _changes(old: Files, new: Files) -> Changes:
    """Deletions come last, so that a moved file is always somewhere."""
    return {n: new.get(n) for n in {**new, **old} if new.get(n) != old.get(n)}


def _put(path: Path, content: bytes | None) -> None:
    if content is not None:
        files.write(path, content)
        return
    with suppress(FileNotFoundError):
        path.unlink()
