"""Finding a text in all that we keep of a project, and erasing it there."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from recall_md.history import erasing
from recall_md.model.entry import Scope
from recall_md.store import files, git, inventory, undolog
from recall_md.store.erasing import names
from recall_md.store.erasing.memoryfile import MemoryFile
from recall_md.store.inventory import Purge, Root
from recall_md.store.project import MARKER, Project, inside
from recall_md.store.stamps import SUFFIXES
from recall_md.text import encoding
from recall_md.text.phrase import Phrase
from recall_md.typed import NamedTuple

# At the top of a memory folder, these are all ours.
_NOT_MEMORY = ("README.md", MARKER)


class Found(NamedTuple):
    paths: list[str]  # that hold the text, or are named after it
    ids: list[str]  # that hold it, and stay as they are


class _Folder(NamedTuple):
    """A memory folder, or a copy of one."""

    root: Path
    scope: Scope
    others: list[Path]  # which may lie inside it

    def walk(self) -> Iterator[Path]:
        """Its files and its empty folders. Links are not followed."""
        for folder, subfolders, file_names in os.walk(self.root):
            here = Path(folder)
            if not subfolders and not file_names:
                yield here
            subfolders[:] = sorted(name for name in subfolders if self._enters(here / name))
            for name in sorted(file_names):
                is_ours = here == self.root and name in _NOT_MEMORY
                if not is_ours and not (here / name).is_symlink():
                    yield here / name

    def name_of(self, path: Path) -> PurePosixPath:
        return PurePosixPath(path.relative_to(self.root).as_posix())

    def _enters(self, folder: Path) -> bool:
        return not folder.name.startswith(".") and folder not in self.others


def find(project: Project, phrase: Phrase) -> Found:
    found = Found([], [])
    for folder in _folders(project):
        for path in folder.walk():
            name = folder.name_of(path)
            if _is_text(path):
                file = MemoryFile(name, files.read(path), folder.scope)
                holds_it = not file.without(phrase).is_as(file)
                found.ids.extend(id for id in file.own_ids if phrase.is_in(id))
            else:
                holds_it = _renamed(name, phrase) != name
            if holds_it:
                found.paths.append(str(path))
    for path in map(Path, files.walk(project.history)):
        text = files.read(path)
        if erasing.without(text, phrase) != text:
            found.paths.append(str(path))
    found.paths.extend(_undo_records(phrase))
    return found._replace(ids=sorted(set(found.ids)))


def erase(project: Project, phrase: Phrase) -> None:
    """The caller holds the locks, and deletes the undo records."""
    for folder in _folders(project):
        for path in list(folder.walk()):
            _erase_in(folder, path, phrase)
    for path in map(Path, list(files.walk(project.history))):
        files.update(path, lambda text: erasing.without(text, phrase))


def _erase_in(folder: _Folder, path: Path, phrase: Phrase) -> None:
    name = folder.name_of(path)
    new_name = _renamed(name, phrase)

    def without_it(text: str) -> str:
        nonlocal new_name
        erased = MemoryFile(name, text, folder.scope).without(phrase)
        new_name = erased.name
        return erased.text

    if _is_text(path):  # before it moves, as this writes down the ids that its name gave
        files.update(path, without_it)
    if new_name == name:
        return
    if path.is_dir():
        path.rmdir()
    else:
        new_name = names.unused(new_name, lambda other: os.path.lexists(folder.root / other))
        files.move(path, folder.root / new_name)
    for parent in name.parents:
        if names.erase_in_folder(parent, phrase) != parent:
            with suppress(OSError):  # until its last file has moved
                (folder.root / parent).rmdir()


def _is_text(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES) and path.is_file()


def _renamed(name: PurePosixPath, phrase: Phrase) -> PurePosixPath:
    """Of what we do not read, such as a picture. A hidden file may be a lock, and only moves."""
    folder = names.erase_in_folder(name.parent, phrase)
    if name.name.startswith(".") or names.is_ours(name.name):
        return folder / name.name
    return folder / (names.erase(name.stem, phrase) + name.suffix)


def _folders(project: Project) -> list[_Folder]:
    scopes = dict.fromkeys(_in_worktrees(project), Scope.PROJECT)
    for memory in project.memories:
        scopes |= dict.fromkeys([memory.shared, memory.local], memory.scope)
    copies = [
        kept.of(project) for kept in inventory.below(Root.PROJECT) if kept.purge is Purge.ERASE
    ]
    copies += inventory.BACKUP.of(project).glob("lost/*")
    copies += inventory.TAKEOVER_BACKUP.of(project).glob("*/memory")
    for root in copies:
        if root != project.history:
            scopes.setdefault(root, Scope.PROJECT)
    return [_Folder(root, scope, list(scopes)) for root, scope in scopes.items()]


def _in_worktrees(project: Project) -> Iterator[Path]:
    """Each has its own copy of the tracked entries."""
    if not project.checkout or not project.folder:
        return
    for line in (git.run(project.root, "worktree", "list", "--porcelain") or "").splitlines():
        if line.startswith("worktree "):
            root = Path(os.path.realpath(line.removeprefix("worktree ")))
            if inside(root, project.folder) and (root / project.folder / MARKER).is_file():
                yield root / project.folder


def _undo_records(phrase: Phrase) -> list[str]:
    """Those of any project that hold it. It may be nowhere else any more."""
    found = []
    for old in undolog.old_files():
        file = MemoryFile(_below_its_memory(old.name), encoding.decode(old.content), Scope.PROJECT)
        if not file.without(phrase).is_as(file):
            found.append(str(old.record))
    return list(dict.fromkeys(found))


def _below_its_memory(path: PurePosixPath) -> PurePosixPath:
    for number, part in enumerate(path.parts):
        if names.is_in_the_layout(part):
            return PurePosixPath(*path.parts[number:])
    return PurePosixPath(path.name)
