"""Making a purge hold on both sides.

Purged sessions are listed in `purged.txt`. Purged text is recorded nowhere, as that would keep it.
A machine that still has it works it out, from the places where the other side says `[purged]`.
"""

from __future__ import annotations

import os
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from recall_md.history import follow, purge
from recall_md.history.purge import ERASED, text_pattern, without_sessions
from recall_md.hosts import registry
from recall_md.index.history import HistoryIndex
from recall_md.store import entryfile, files, inventory
from recall_md.store.project import Project
from recall_md.sync import merge, pieces
from recall_md.sync.pieces import Files
from recall_md.text import clock, encoding

RECORD = "purged.txt"


class Purges(NamedTuple):
    """All that has been erased from a project."""

    sessions: set[str]
    before: float
    texts: list[str]

    @classmethod
    def of(cls, records: set[str], texts: list[str]) -> Purges:
        words = {line.split()[0] for line in records}
        moments = {word for word in words if word.startswith("before:")}
        return cls(words - moments, max((clock.parse(m[7:]) for m in moments), default=0), texts)

    def clean(self, side: Files, history: bool) -> Files:
        """These files as a purge would have left them."""
        if not (self.sessions or self.before or self.texts):
            return side
        if not history:
            return dict(self._clean_memory(name, content) for name, content in side.items())
        cleaned = {name: self._clean_history(name, content) for name, content in side.items()}
        return {name: content for name, content in cleaned.items() if content is not None}

    def carry_out(self, project: Project) -> list[Path]:
        """Erase, also from what does not travel. Returns the files that held what was purged."""
        follow.catch_up_with_all(project, registry.reader_for)
        known = HistoryIndex.open(project).sessions()
        if sessions := [s for s in known if s.id in self.sessions or s.ended < self.before]:
            purge.carry_out(purge.Plan(project, sessions))
        paths = [session.path for session in sessions]
        for text in self.texts:
            purge.carry_out(plan := purge.of_text(project, text))
            paths += plan.paths
        with files.locked(
            inventory.BACKUP.of(project)
        ):  # it has digests of sessions never seen here
            for path in map(Path, list(files.walk(inventory.BACKUP.of(project)))):
                if path.parent.name == "daily":
                    files.update(path, lambda text: without_sessions(text, self.sessions))
        return [p for p in map(Path, paths) if not p.is_relative_to(inventory.BACKUP.of(project))]

    def _erase(self, text: str) -> str:
        for each in self.texts:
            text = text_pattern(each).sub(ERASED, text)
        return text

    def _clean_memory(self, name: str, content: bytes) -> tuple[str, bytes]:
        path, text = PurePosixPath(name), encoding.decode(content)
        cleaned = self._erase(text)
        if path.parent.name == "daily":
            cleaned = without_sessions(cleaned, self.sessions)
        if cleaned == text:
            return name, content
        old, new = entryfile.parse(text)[0], entryfile.parse(cleaned)[0]
        if old and new and path.name == entryfile.file_name(old[0].text, old[0].id):
            path = path.with_name(entryfile.file_name(new[0].text, old[0].id))
        return str(path), encoding.encode_like(content, cleaned)

    def _clean_history(self, name: str, content: bytes) -> bytes | None:
        if PurePosixPath(name).stem in self.sessions:
            return None
        if not (self.before or self.texts):
            return content
        about, messages = pieces.of_history(content)
        if messages and max(message.time for message in messages) < self.before:
            return None
        cleaned = [message._replace(text=self._erase(message.text)) for message in messages]
        places = {k: self._erase(about[k]) for k in ("branch", "cwd", "transcript") if k in about}
        if cleaned == messages and about | places == about:
            return content
        return pieces.as_history(about | places, cleaned)


def records(content: bytes) -> set[str]:
    """The lines of a `purged.txt`."""
    return {line.strip() for line in encoding.decode(content).split("\n") if line.strip()}


def erased_texts(old: Files, new: Files, history: bool) -> set[str]:
    """The texts that stand in `old` where `new` says `[purged]`."""
    marked = {n: c for n, c in new.items() if ERASED.encode() in c and c != old.get(n)}
    names = set(starmap(merge.identity, marked.items()))
    before = _passages({n: c for n, c in old.items() if merge.identity(n, c) in names}, history)
    after = _passages(marked, history)
    gone: dict[str, list[str]] = {}
    for key, text in before - after:
        gone.setdefault(key, []).append(text)
    found: set[str] = set()
    for key, text in after - before:
        readings = [texts for was in gone.get(key, []) if (texts := _replaced(was, text))]
        if len(readings) == 1:  # a guess could erase the wrong thing
            found.update(readings[0])
    return found


def holds(side: Files, text: str) -> bool:
    return any(text_pattern(text).search(encoding.decode(content)) for content in side.values())


def _passages(side: Files, history: bool) -> set[tuple[str, str]]:
    """Each message, entry or field, with the id under which another version of it is found."""
    found: set[tuple[str, str]] = set()
    for name, content in side.items():
        form, file = pieces.form(name, content, history), merge.identity(name, content)
        if form == "history":
            found |= {(m.id, m.text) for m in pieces.of_history(content)[1]}
        elif form == "file":
            found |= {(file + key, p.text) for key, p in pieces.of_entry(content).items()}
        else:
            found |= {
                (file + p.id, p.text) for p in pieces.of_list(content, form == "note").values()
            }
    return found


def _replaced(old: str, new: str) -> list[str]:
    """The texts whose purging turns `old` into exactly `new`; none if there are no such texts."""
    texts: list[str] = []
    while old != new:
        shared = len(os.path.commonprefix([old, new]))  # noqa: RUF071
        start = new.find(ERASED, max(shared - len(ERASED) + 1, 0))
        if not 0 <= start <= shared or len(texts) > new.count(ERASED):
            return []
        following, more, _ = new[start + len(ERASED) :].partition(ERASED)
        end = old.find(following, start + 1) if more else len(old) - len(following)
        if end < start or len((text := old[start:end]).strip()) < 3:
            return []
        texts.append(text)
        old = text_pattern(text).sub(ERASED, old)
    return texts
