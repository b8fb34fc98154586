"""Changing what is in the registers: making an entry, setting its fields, moving it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.store import entryfile, files, header, journal, layout, listfile
from recall_md.store.files import Json
from recall_md.store.project import Memory, Project

# What an entry takes over from its note as it is. The quote and the session stay in the local log.
CARRIED = "why due expires pinned commands paths guard supersedes was logged".split()
_RESERVED = {"archive", "daily", "private", "registers", "state", "con", "prn", "aux", "nul"}


class Destination(NamedTuple):
    """Where an entry goes, and so who sees it."""

    register: str
    private: bool = False
    user: bool = False

    @classmethod
    def of(cls, entry: Entry, project: Project) -> Destination:
        if entry.form == "note":  # a correction, whose line in the log says where it belongs
            scope = entry.fields.get("scope")
            return cls(entry.register or "facts", scope == "private", scope == "user")
        return cls(entry.register, bool(project.folder) and not entry.shared, entry.scope == "user")

    @property
    def scope(self) -> str:
        return "user" if self.user else "private" if self.private else "shared"

    def folder(self, project: Project) -> Path:
        if self.user:
            return project.user.shared / "registers" / self.register
        if self.private:
            return project.memory.local / "private" / self.register
        return project.memory.shared / "registers" / self.register


@contextmanager
def changing(project: Project) -> Iterator[Catalog]:
    """Hold the project's memory, and give a catalog that is current under that lock."""
    with journal.writing(project):
        yield Catalog.open(project)


def register_name(name: str) -> str:
    """`name` as a folder name, or a refusal."""
    folded = name.strip().lower().replace(" ", "-")
    if not re.fullmatch(r"\w[\w-]{0,59}", folded) or folded in _RESERVED:
        raise RecallError(
            f"{name!r} cannot name a register. Use letters, digits and dashes, as in tech-stack."
        )
    return folded


def create(project: Project, where: Destination, id: str, text: str, fields: Json) -> Path:
    """Write a new entry file. `fields` may hold `why`, which goes under the text."""
    metadata = {"id": id} | {key: value for key, value in fields.items() if key != "why"}
    path = where.folder(project) / entryfile.file_name(text, id)
    with _holding(project, path):
        files.write(path, entryfile.render(Entry(id, text, fields).full, metadata))
    return path


def require_editable(project: Project, entry: Entry) -> None:
    """Refuse an entry that we could not change without guessing what its file means."""
    memory = _memory_of(project, entry.path)
    for problem in layout.read(memory, entry.path)[1]:
        if problem.kind == "unparsable" or (
            problem.kind == "conflict" and entry.status == "conflict"
        ):
            place = f"{project.show(entry.path)}:{problem.line}"
            raise RecallError(
                f"{place}: {problem.message}. Mend it by hand first; nothing was changed."
            )


def set_fields(project: Project, entry: Entry, changes: Json) -> None:
    """Change only these fields of an entry file or of a bullet on a page. None removes one."""
    memory = _memory_of(project, entry.path)

    def change(text: str) -> str:
        found, _ = layout.parse(memory, entry.path, text)
        if not (now := next((other for other in found if other.id == entry.id), None)):
            raise RecallError(f"{project.show(entry.path)} has just been edited. Try again.")
        if now.form != "file":
            return listfile.patch(text, now, changes)
        if now.fields.get("box") and changes.get("status", "") is None:
            text = re.sub(r"(?m)^([-*+]) \[[xX]\]", r"\1 [ ]", text, count=1)
        return header.patch(text, changes)

    require_editable(project, entry)
    with _holding(project, Path(entry.path)):
        files.update(Path(entry.path), change)


def move(project: Project, entry: Entry, target: Path) -> Path:
    with _holding(project, Path(entry.path)), _holding(project, target):
        return files.move(Path(entry.path), target)


def shelve(project: Project, entry: Entry, *, archived: bool) -> Path:
    """Move an entry file into the archive beside its register, or back. A bullet stays put."""
    path = Path(entry.path)
    if entry.form != "file" or archived == (entry.tier == "archive"):
        return path
    root = layout.root_of(_memory_of(project, entry.path), entry.path) or path.parent
    parts = list(path.relative_to(root).parts)
    private = parts[0].lower() == "private"
    below = parts[1:] if private or parts[0].lower() == "registers" else parts
    below = ["archive", *below] if archived else below[1:]
    base = ["private"] if private else [] if archived else ["registers"]
    return move(project, entry, root.joinpath(*base, *below))


def _memory_of(project: Project, path: str) -> Memory:
    return next(memory for memory in project.memories if layout.root_of(memory, path))


@contextmanager
def _holding(project: Project, path: Path) -> Iterator[None]:
    """The lock of the memory that `path` is in. The user's is shared with other projects."""
    with files.locked(_memory_of(project, str(path)).local):
        yield
