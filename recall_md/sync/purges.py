"""Making a purge hold on both sides."""

from __future__ import annotations

from pathlib import Path, PurePath, PurePosixPath

from recall_md.history import erasing, follow, purge
from recall_md.history.purge_sessions import log_without
from recall_md.hosts import registry
from recall_md.index.history import HistoryIndex
from recall_md.model.entry import Scope
from recall_md.store import files, inventory
from recall_md.store.erasing import names
from recall_md.store.erasing.memoryfile import MemoryFile
from recall_md.store.project import Project
from recall_md.sync.folders import Folder, Kind
from recall_md.sync.merge import sessions
from recall_md.sync.merge.shapes import Holds
from recall_md.sync.sides import Files
from recall_md.text import encoding
from recall_md.text.phrase import Phrase
from recall_md.typed import NamedTuple

# The lines of the record of purged sessions. Each has the ids of a session and of its messages,
# or a moment.
Records = set[str]


def scope_of(folder: Folder) -> Scope:
    return Scope.USER if folder.kind is Kind.USER else Scope.PROJECT


def parse_records(content: bytes) -> Records:
    lines = (line.strip() for line in encoding.decode(content).split("\n"))
    return {line for line in lines if line}


def render_records(records: Records) -> bytes:
    return "".join(line + "\n" for line in sorted(records)).encode()


def own_records(project: Project) -> Records:
    return parse_records(files.read(inventory.PURGED_IDS.of(project)).encode())


class Purges(NamedTuple):
    """All that has been erased from a project."""

    ids: set[str]  # of sessions and their messages
    before: float  # the sessions that ended earlier are erased too
    phrases: list[Phrase]

    @classmethod
    def of(cls, records: Records, texts: list[str]) -> Purges:
        words = set(" ".join(records).split())
        return cls(words, purge.horizon(words), [Phrase(text) for text in texts])

    def clean(self, side: Files, folder: Folder) -> Files:
        """These files of `folder` as a purge would have left them."""
        if not (self.ids or self.phrases):
            return dict(side)
        if folder.holds is Holds.MEMORY:
            return self._clean_memory(side, scope_of(folder))
        cleaned = {}
        for name, content in side.items():
            if not self._is_a_purged_session(name, content):
                cleaned[name] = self._clean_session(content)
        return cleaned

    def carry_out(self, project: Project) -> list[Path]:
        """Erase, also from what does not travel. Returns the files that held what was purged."""
        follow.catch_up_with_all(project, registry.reader_for)
        doomed = []
        for session in HistoryIndex.open(project).sessions():
            if session.id in self.ids or session.ended < self.before:
                doomed.append(session)
        if doomed:
            purge.carry_out(purge.Plan(project, doomed))
        paths = [Path(session.path) for session in doomed]
        for phrase in self.phrases:
            plan = purge.of_text(project, phrase.text)
            purge.carry_out(plan)
            paths += map(Path, plan.paths)

        backup = inventory.BACKUP.of(project)
        self._clean_backup(backup)
        return [path for path in paths if not path.is_relative_to(backup)]

    def _clean_backup(self, backup: Path) -> None:
        """Its logs have the digests of sessions that were never seen on this machine."""
        with files.locked(backup):
            for path in map(Path, list(files.walk(backup))):
                if _is_log(path):
                    files.update(path, lambda text: log_without(text, self.ids))

    def _clean_memory(self, side: Files, scope: Scope) -> Files:
        cleaned = {}
        taken = {name.lower() for name in side}  # some file systems tell no case apart
        for name, content in sorted(side.items()):
            old = new = MemoryFile(PurePosixPath(name), encoding.decode(content), scope)
            for phrase in self.phrases:
                new = new.without(phrase)
            text = log_without(new.text, self.ids) if _is_log(old.name) else new.text
            if new.name != old.name:
                name = str(names.unused(new.name, lambda other: str(other).lower() in taken))
                taken.add(name.lower())
            cleaned[name] = content if text == old.text else encoding.encode_like(content, text)
        return cleaned

    def _is_a_purged_session(self, name: str, content: bytes) -> bool:
        if PurePosixPath(name).stem in self.ids:
            return True
        messages = sessions.parse(content).messages if self.before else []
        return bool(messages) and all(message.time < self.before for message in messages)

    def _clean_session(self, content: bytes) -> bytes:
        if not self.phrases:
            return content
        old = new = encoding.decode(content)
        for phrase in self.phrases:
            new = erasing.without(new, phrase)
        return content if new == old else encoding.encode_like(content, new)


def _is_log(path: PurePath) -> bool:
    """True in the archive and in the backup too, where the folder has the same name."""
    return f"{path.parent.name}/" == inventory.DAILY_LOGS.name
