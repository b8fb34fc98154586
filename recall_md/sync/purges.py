"""Making a purge hold on both sides."""

from __future__ import annotations

from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from recall_md.history import follow, purge
from recall_md.history.purge import ERASED, text_pattern, without_sessions
from recall_md.hosts import registry
from recall_md.index.history import HistoryIndex
from recall_md.store import entryfile, files, inventory
from recall_md.store.project import Project
from recall_md.sync.merge import sessions
from recall_md.sync.merge.shapes import Holds
from recall_md.sync.sides import Files
from recall_md.text import clock, encoding

# The lines of the record of purged sessions. Each starts with a session's id, or with a moment.
Records = set[str]
_MOMENT = "before:"
# What a session's frontmatter says that is not worked out from its messages.
_PLACES = ("branch", "cwd", "transcript")


def parse_records(content: bytes) -> Records:
    lines = (line.strip() for line in encoding.decode(content).split("\n"))
    return {line for line in lines if line}


def render_records(records: Records) -> bytes:
    return "".join(line + "\n" for line in sorted(records)).encode()


def own_records(project: Project) -> Records:
    return parse_records(files.read(inventory.PURGED_IDS.of(project)).encode())


class Purges(NamedTuple):
    """All that has been erased from a project."""

    sessions: set[str]
    before: float  # the sessions that ended earlier are erased too
    texts: list[str]

    @classmethod
    def of(cls, records: Records, texts: list[str]) -> Purges:
        session_ids = set()
        moments = []
        for line in records:
            first_word = line.split()[0]
            if first_word.startswith(_MOMENT):
                moments.append(clock.parse(first_word.removeprefix(_MOMENT)))
            else:
                session_ids.add(first_word)
        return cls(session_ids, max(moments, default=0), texts)

    def clean(self, side: Files, holds: Holds) -> Files:
        """These files as a purge would have left them."""
        if not (self.sessions or self.before or self.texts):
            return dict(side)
        cleaned = {}
        for name, content in side.items():
            if holds is Holds.MEMORY:
                new_name, new_content = self._clean_memory(name, content)
                cleaned[new_name] = new_content
            elif (session := self._clean_session(name, content)) is not None:
                cleaned[name] = session
        return cleaned

    def carry_out(self, project: Project) -> list[Path]:
        """Erase, also from what does not travel. Returns the files that held what was purged."""
        follow.catch_up_with_all(project, registry.reader_for)
        doomed = []
        for session in HistoryIndex.open(project).sessions():
            if session.id in self.sessions or session.ended < self.before:
                doomed.append(session)
        if doomed:
            purge.carry_out(purge.Plan(project, doomed))
        paths = [Path(session.path) for session in doomed]
        for text in self.texts:
            plan = purge.of_text(project, text)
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
                    files.update(path, lambda text: without_sessions(text, self.sessions))

    def _clean_memory(self, name: str, content: bytes) -> tuple[str, bytes]:
        path = PurePosixPath(name)
        text = encoding.decode(content)
        cleaned = self._erase(text)
        if _is_log(path):
            cleaned = without_sessions(cleaned, self.sessions)
        if cleaned == text:
            return name, content
        return str(_renamed(path, text, cleaned)), encoding.encode_like(content, cleaned)

    def _clean_session(self, name: str, content: bytes) -> bytes | None:
        """None if the whole session is purged."""
        if PurePosixPath(name).stem in self.sessions:
            return None
        if not (self.before or self.texts):
            return content
        session = sessions.parse(content)
        if session.messages and all(message.time < self.before for message in session.messages):
            return None

        cleaned = sessions.Session(dict(session.frontmatter), [])
        for key in _PLACES:
            if key in session.frontmatter:
                cleaned.frontmatter[key] = self._erase(session.frontmatter[key])
        for message in session.messages:
            cleaned.messages.append(message._replace(text=self._erase(message.text)))
        return content if cleaned == session else cleaned.render()

    def _erase(self, text: str) -> str:
        for purged in self.texts:
            text = text_pattern(purged).sub(ERASED, text)
        return text


def _is_log(path: PurePath) -> bool:
    """True in the archive and in the backup too, where the folder has the same name."""
    return f"{path.parent.name}/" == inventory.DAILY_LOGS.name


def _renamed(path: PurePosixPath, text: str, cleaned: str) -> PurePosixPath:
    """An entry's file is named after its first words, which may be what was purged."""
    before = entryfile.parse(text).entries
    after = entryfile.parse(cleaned).entries
    if not before or not after:
        return path
    id = before[0].id
    if path.name != entryfile.file_name(before[0].text, id):
        return path
    return path.with_name(entryfile.file_name(after[0].text, id))
