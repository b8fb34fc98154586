"""`purge`: erase for good. Only this deletes, so it is planned first and shown to the person."""

from __future__ import annotations

import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.history import follow
from recall_md.history.state import State
from recall_md.index.history import HistoryIndex, Session
from recall_md.memory import backup
from recall_md.store import entryfile, files, historyfile, layout, listfile, live
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import clock

ERASED = "[purged]"


class Plan(NamedTuple):
    project: Project
    sessions: list[Session]  # to delete, with their digests and state
    before: float = 0  # transcripts that start earlier are never imported again
    text: str = ""
    paths: list[str] = []  # the files that hold `text`  # noqa: RUF012
    whole: bool = False  # also the memory that we keep for the project outside its repository

    def __bool__(self) -> bool:
        return bool(self.sessions or self.paths or (self.whole and self.project.data.exists()))

    def as_json(self) -> Json:
        return {
            "project": self.project.name,
            "sessions": [s.id for s in self.sessions],
            "files": self.paths,
        }


def of_sessions(project: Project, before: float = 0, *, whole: bool = False) -> Plan:
    """Every session that ended before a moment; with `whole`, all that we hold of the project."""
    before = time.time() if whole else before
    sessions = [s for s in HistoryIndex.open(project).sessions() if whole or s.ended < before]
    paths = list(files.walk(project.early.local)) if whole else []
    return Plan(project, sessions, before, paths=paths, whole=whole)


def of_text(project: Project, text: str) -> Plan:
    """Every occurrence of `text`, in any letter case."""
    if len(text.strip()) < 3:
        raise RecallError(
            "That text is too short to purge: it would be found everywhere. Give more of it."
        )
    pattern = text_pattern(text)
    return Plan(
        project,
        [],
        text=text,
        paths=[p for p in _all_files(project) if pattern.search(files.read(Path(p)))],
    )


def catch_up(project: Project) -> None:
    """Capture running sessions first, or the next hook would bring back what is purged."""
    for session, marker in follow.running(project).items():
        with suppress(RecallError):
            follow.catch_up(project, session, Path(marker["transcript"]), seconds=60)


def carry_out(plan: Plan) -> None:
    project = plan.project
    project.register()
    with (
        files.locked(project.history),
        files.locked(project.memory.local),
        files.locked(project.user.local),
    ):
        if plan.text:
            for path in map(Path, plan.paths):
                _erase_text(project, path, text_pattern(plan.text))
        else:
            _erase_sessions(plan)
        if plan.whole:
            for folder in (project.early.local, backup.folder(project)):
                for path in map(Path, list(files.walk(folder))):
                    path.unlink()
            shutil.rmtree(project.data / "takeover", ignore_errors=True)
        forget_derived(project)


def forget_derived(project: Project) -> None:
    """Delete what may still hold erased text: the cache, and what killed writers left behind."""
    shutil.rmtree(project.cache, ignore_errors=True)
    backup.forget_stamps(project)
    shutil.rmtree(project.cache.parent / "hooks", ignore_errors=True)
    for other in project.cache.parent.glob("*/memory-*"):  # each holds the user's memory too
        other.unlink(missing_ok=True)
    for record in live.folder().glob("*.json"):
        with live.editing(record.stem) as session:
            for key in ("prompts", "injected"):
                session.pop(key, None)
            session.get("typed", {}).pop("text", None)
    for root in (project.data, project.memory.shared, project.memory.local, project.user.local):
        for leftover in root.rglob(f"*{files.TEMPORARY}"):
            leftover.unlink(missing_ok=True)


def _erase_sessions(plan: Plan) -> None:
    project, erased = plan.project, {session.id for session in plan.sessions}
    # The record comes first, so that a crash cannot leave a session gone but importable.
    lines = [" ".join([s.id, *(m.id for m in historyfile.messages(s.path))]) for s in plan.sessions]
    lines += [f"before:{clock.iso(plan.before)}"] * bool(plan.before)
    files.append(project.data / "purged.txt", "".join(line + "\n" for line in lines))
    # A fork's state and digests tell of its parent's work too.
    forks = [
        s
        for s in HistoryIndex.open(project).sessions()
        if s.about.get("forked") and s.id not in erased
    ]
    tasks = {
        task.partition("\n")[0]
        for s in plan.sessions
        if (task := State.of(historyfile.messages(s.path)).task)
    }
    erased |= {
        fork.id
        for fork in forks
        if any(task in files.read(follow.state_path(project, fork.id)) for task in tasks)
    }
    for path in map(Path, _all_files(project)):
        if path.parent.name == "state" and path.stem in erased:
            path.unlink()
        elif path.parent.name == "daily":
            files.update(path, lambda text: without_sessions(text, erased))
    for fork in forks:
        _erase_in_history(Path(fork.path), str)
    for session in plan.sessions:
        follow.note_ended(project, session.id)
        Path(session.path).unlink(missing_ok=True)


def without_sessions(text: str, erased: set[str]) -> str:
    """A log less these sessions' digests, and less what was quoted from them. Notes stay."""
    lines = text.split("\n")
    for entry in reversed(listfile.parse(text, log=True)[0]):
        if entry.fields.get("session") not in erased:
            continue
        if entry.kind in ("digest", "checkpoint"):
            del lines[entry.line - 1 : entry.end]
        elif "quote" in entry.fields:
            minute = time.strftime("%H:%M", time.gmtime(entry.time))
            kept = entry.fields | {"quote": None, "message": None}
            note = listfile.render(minute, entry.kind, entry.text, entry.id, kept)
            lines[entry.line - 1 : entry.end] = note.rstrip("\n").split("\n")
    return "\n".join(lines)


def _erase_text(project: Project, path: Path, pattern: re.Pattern[str]) -> None:
    def erase(text: str) -> str:
        return pattern.sub(ERASED, text)

    if path.is_relative_to(project.history):
        _erase_in_history(path, erase)
        return
    old = entryfile.parse(files.read(path))[0]
    files.update(path, erase)
    new = entryfile.parse(files.read(path))[0]
    # An entry's file is named after its first words.
    if old and new and old[0].id and path.name == entryfile.file_name(old[0].text, old[0].id):
        files.move(path, path.with_name(entryfile.file_name(new[0].text, old[0].id)))


def _erase_in_history(path: Path, erase: Callable[[str], str]) -> None:
    """Headings keep their ids, which is what stops `import` from adding the messages again."""
    about = historyfile.about(path)
    messages = [
        message._replace(text=erase(message.text)) for message in historyfile.messages(path)
    ]
    state = State.of(messages)
    about |= {key: erase(about.get(key, "")) for key in ("branch", "cwd", "transcript")}
    about |= {"files": sorted(state.files()), "tags": state.tags()}
    files.write(path, historyfile.render_header(about) + "".join(map(historyfile.render, messages)))


def _all_files(project: Project) -> list[str]:
    paths = [path for memory in project.memories for path in layout.scan(memory)]
    folders = [memory.local / "state" for memory in project.memories]
    folders += [project.history, backup.folder(project), project.data / "takeover"]
    return paths + [path for folder in folders for path in files.walk(folder)]


def text_pattern(text: str) -> re.Pattern[str]:
    """`text`, however it was wrapped or indented when it was stored."""
    return re.compile(r"\s+".join(map(re.escape, text.split())), re.I)
