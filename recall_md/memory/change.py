"""The steps that any change to memory is made of. Each is noted, so that it can be taken back."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.memory.catalog import Catalog
from recall_md.memory.registers import Destination
from recall_md.model.entry import Entry, Form, Kind, Status, Tier
from recall_md.model.log import LogEvent
from recall_md.model.problem import Fault
from recall_md.store import (
    branches,
    entryfile,
    fields,
    files,
    journal,
    layout,
    listwriter,
    reading,
    undolog,
)
from recall_md.store.markdown import Parsed
from recall_md.store.project import Memory
from recall_md.text import encoding, ids, redact
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Unpack

_AN_INSTANT = 0.002  # seconds; a log has milliseconds


@contextmanager
def begin(catalog: Catalog) -> Iterator[Change]:
    """Hold the project's memory, with a catalog that is current under that lock."""
    with journal.writing(catalog.project):
        catalog.refresh()
        yield Change(catalog)


class Change:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.project = catalog.project
        self.before: dict[Path, bytes | None] = {}  # each file that was touched, as it was
        self.is_a_step_anyway = False  # for `undo`, even if no byte changes
        self.logged: list[undolog.Logged] = []
        self.ids: list[str] = []

    def note(self, entry: Entry) -> Entry:
        """Add a note to today's log."""
        if entry.kind is Kind.CORRECTION:
            entry = entry._replace(logged=self._moment_after([entry.id, *entry.supersedes]))
        written = journal.note(self.project, entry)
        self._was_logged(written)
        return written

    def mark(self, event: LogEvent) -> None:
        """Add to today's log what became of an entry."""
        if event.mark.decides:
            about = [event.id, *event.supersedes, *event.replaces]
            event = event._replace(logged=self._moment_after(about))
        self._was_logged(journal.mark(self.project, event))

    def fetch(self, entry: Entry) -> Entry:
        """Write here the file that another branch has, or the last one that git had."""
        promoted = min(line.time for line in self.catalog.log_lines(entry.id))
        version = branches.versions(self.project, {entry.id: promoted}).get(entry.id)
        if not version:
            raise RecallError(f"The file of {entry.id} has just been moved. Try again.")
        self.ids.append(entry.id)
        path = self.project.root / version.name
        if path.exists():
            raise RecallError(f"{version.name} holds something else here. Rename that first.")
        self.put(path, version.text(self.project).encode())
        return self.reread([entry])[0]

    def create(self, where: Destination, entry: Entry) -> None:
        """Write a new entry file."""
        path = where.folder(self.project) / entryfile.file_name(entry.text, entry.id)
        self.ids.append(entry.id)
        self.put(path, entryfile.render(entry).encode())

    def put(self, path: Path, content: bytes | None) -> None:
        """Replace a whole file. None removes it."""
        with self._touching(path):
            if content is None:
                files.prepare(path)
                files.remove(path)
            else:
                files.write(path, content)

    def set_fields(self, entry: Entry, **changes: Unpack[fields.Changes]) -> None:
        """Change only these keys of an entry. None removes one."""
        self.rewrite(entry, lambda text, now: patched(text, now, changes))

    def rewrite(self, entry: Entry, change: Callable[[str, Entry], str]) -> None:
        """Change an entry's file. `change` is given its text, and the entry as it is there."""

        def changed(text: str) -> str:
            now = self.find(entry, text)
            if not now:
                place = self.project.show(entry.path)
                raise RecallError(f"{place} has just been edited. Try again.")
            return change(text, now)

        self.require_editable(entry)
        self.ids.append(entry.id)
        with self._touching(Path(entry.path)):
            files.update(Path(entry.path), changed)

    def move(self, entry: Entry, target: Path) -> None:
        source = Path(entry.path)
        target = files.vacant(target, source)
        self.ids.append(entry.id)
        with self._touching(source), self._touching(target):
            files.move(source, target)

    def move_to(self, entry: Entry, where: Destination) -> None:
        """Move an entry file to another register or audience, unless it is there."""
        path, folder = Path(entry.path), where.folder(self.project)
        if not path.is_relative_to(folder):
            self.move(entry, folder / path.name)

    def shelve(self, entry: Entry, *, archived: bool) -> None:
        """Move an entry file into the archive beside its register, or back. A bullet stays put."""
        is_archived = entry.tier is Tier.ARCHIVE
        if entry.form is Form.FILE and archived != is_archived:
            _, root = self._holder(entry.path)
            path = Path(entry.path)
            if archived and entry.shared and os.listdir(path.parent) == [path.name]:
                # Else git sees a renamed folder, and merges teammates' entries into the archive.
                self.put(path.with_name(".gitkeep"), b"")
            self.move(entry, layout.shelved(root, path, archived=archived))

    def require_editable(self, entry: Entry) -> None:
        """Refuse an entry that we could not change without guessing what its file means."""
        if entry.elsewhere:
            raise RecallError(
                f"{entry.id} holds here, but its file is in {entry.elsewhere}. Change it there, "
                f"or write it here too: recall promote {entry.id}",
                plain=f"Its file is in {entry.elsewhere}, so it can be changed only there.",
            )
        memory, _ = self._holder(entry.path)
        for problem in reading.read(memory, entry.path).parsed.problems:
            in_conflict = problem.fault is Fault.CONFLICT and entry.status is Status.CONFLICT
            if problem.fault is Fault.UNPARSABLE or in_conflict:
                place = f"{self.project.show(entry.path)}:{problem.line}"
                raise RecallError(
                    f"{place}: {problem.message}. Mend it by hand first; nothing was changed."
                )

    def parse(self, entry: Entry, text: str) -> Parsed:
        """What the file of `entry` would hold, if this were its text."""
        memory, _ = self._holder(entry.path)
        return layout.parse(memory, entry.path, text)

    def find(self, entry: Entry, text: str) -> Entry | None:
        """`entry` as it would be, if this were the text of its file."""
        same_id = [other for other in self.parse(entry, text).entries if other.id == entry.id]
        return min(same_id, key=lambda other: abs(other.line - entry.line), default=None)

    def reread(self, entries: Iterable[Entry]) -> list[Entry]:
        """`entries` as they now stand."""
        self.catalog.refresh()
        return [self.catalog.get(entry.id) for entry in entries]

    def touched(self) -> list[undolog.Touched]:
        """The files that are no longer as they were."""
        touched = []
        for path, before in self.before.items():
            after = files.content(path)
            if after != before:
                size = len(after or b"")
                touched.append(undolog.Touched(path, before, undolog.fingerprint(after), size))
        return touched

    def record(self, action: str) -> undolog.Record | None:
        """What it takes to undo all this; None if nothing has changed."""
        touched = self.touched()
        if not (touched or self.logged or self.is_a_step_anyway):
            return None
        about = list(dict.fromkeys(self.ids))
        branch = self.project.branch()
        return undolog.Record(action, about, touched, self.logged, branch, ids.fresh())

    def has_touched_what_is_shared(self) -> bool:
        root = self.project.memory.shared
        within = [path for path in self.before if path.is_relative_to(root)]
        return any(not layout.place(root, str(path)).local for path in within)

    def has_removed_a_secret(self) -> bool:
        for path, before in self.before.items():
            had_one = before and path.exists() and redact.find_secret(encoding.decode(before))
            if had_one and not redact.find_secret(files.read(path)):
                return True
        return False

    def _moment_after(self, about: list[str]) -> float:
        """Now; or just after the last line about these entries, if some clock is wrong."""
        latest = max((line.logged for line in self.catalog.index.about(about)), default=0)
        return max(time.time(), latest + _AN_INSTANT)

    def _was_logged(self, line: Entry | LogEvent) -> None:
        self.ids.append(line.id)
        self.logged.append(undolog.Logged(line.id, line.tag, line.time))

    def _holder(self, path: str) -> tuple[Memory, Path]:
        found = layout.holder(self.project.memories, path)
        if not found:
            raise RecallError(f"{path} is not in this project's memory. Run this in its checkout.")
        return found

    @contextmanager
    def _touching(self, path: Path) -> Iterator[None]:
        # The user's memory has a lock of its own, as other projects write to it too.
        memory, _ = self._holder(str(path))
        with files.locked(memory.local):
            self.before.setdefault(path, files.content(path))
            yield


def patched(text: str, entry: Entry, changes: fields.Changes) -> str:
    """The text of an entry's file, with some of its keys changed."""
    patch = entryfile.patch if entry.form is Form.FILE else listwriter.patch
    return patch(text, entry, fields.of_changes(changes, entry))
