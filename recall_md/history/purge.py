"""`purge`: erase for good. Only this deletes, so it is planned first and shown to the person."""

from __future__ import annotations

import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.history import follow
from recall_md.history.state import State
from recall_md.index.history import HistoryIndex, SessionFile
from recall_md.model.entry import Entry, Kind
from recall_md.store import (
    entryfile,
    files,
    historyfile,
    inventory,
    layout,
    listfile,
    listwriter,
    live,
    undolog,
)
from recall_md.store.inventory import Purge, Root
from recall_md.store.project import Project
from recall_md.text import clock

ERASED = "[purged]"


class Plan(NamedTuple):
    project: Project
    sessions: list[SessionFile]  # to delete, with their digests and state
    before: float = 0  # transcripts that start earlier are never imported again
    text: str = ""
    paths: list[str] = []  # the files that hold `text`  # noqa: RUF012
    whole: bool = False  # also the memory that we keep for the project outside its repository

    def __bool__(self) -> bool:
        return bool(self.sessions or self.paths or (self.whole and self.project.data.exists()))


def of_sessions(project: Project, before: float = 0, *, whole: bool = False) -> Plan:
    """Every session that ended before a moment; with `whole`, all that we hold of the project."""
    before = time.time() if whole else before
    sessions = [s for s in _sessions(project) if whole or s.ended < before]
    paths = list(files.walk(project.early.local)) if whole else []
    return Plan(project, sessions, before, paths=paths, whole=whole)


def of_text(project: Project, text: str) -> Plan:
    """Every occurrence of `text`, in any letter case."""
    if len(text.strip()) < 3:
        raise RecallError(
            "That text is too short to purge: it would be found everywhere. Give more of it."
        )
    pattern = text_pattern(text)
    paths = [p for p in _all_files(project) if pattern.search(files.read(Path(p)))]
    return Plan(project, [], text=text, paths=paths + undolog.holding(pattern))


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
            _erase_project(project)
        forget_derived(project)


def forget_derived(project: Project) -> None:
    """Delete what may still hold erased text: the cache, and what killed writers left behind."""
    for kept in inventory.EVERYTHING:
        if kept.purge is Purge.DELETE:
            _delete(kept.of(project))
        elif kept.purge is Purge.DELETE_IN_EVERY_PROJECT:
            for path in kept.in_every_project():
                _delete(path)
    live.scrub()
    for root in (project.data, project.memory.shared, project.memory.local, project.user.local):
        for leftover in root.rglob(f"*{files.TEMPORARY}"):
            leftover.unlink(missing_ok=True)


def _delete(pattern: Path) -> None:
    for path in pattern.parent.glob(pattern.name):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def _erase_project(project: Project) -> None:
    for kept in inventory.EVERYTHING:
        if kept.goes_with_project:
            for path in list(kept.of(project).rglob("*")):
                if path.is_file() and not path.name.startswith("."):  # a lock, or sync's witness
                    path.unlink()


def _sessions(project: Project) -> list[SessionFile]:
    return HistoryIndex.open(project).sessions()


def _erase_sessions(plan: Plan) -> None:
    project, erased = plan.project, {session.id for session in plan.sessions}
    # The record comes first, so that a crash cannot leave a session gone but importable.
    lines = [" ".join([s.id, *(m.id for m in historyfile.messages(s.path))]) for s in plan.sessions]
    lines += [f"before:{clock.iso(plan.before)}"] * bool(plan.before)
    files.append(inventory.PURGED_IDS.of(project), "".join(line + "\n" for line in lines))
    # A fork's state and digests tell of its parent's work too.
    forks = [s for s in _sessions(project) if s.about.get("forked") and s.id not in erased]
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
    for line in reversed(listfile.parse(text, log=True).in_order()):
        if line.session not in erased:
            continue
        minute = time.strftime("%H:%M", time.gmtime(line.time))
        if isinstance(line, Entry) and line.kind in (Kind.DIGEST, Kind.CHECKPOINT):
            kept = ""
        elif not line.quote:
            continue
        elif isinstance(line, Entry):
            kept = listwriter.note(minute, line._replace(quote="", message=""))
        else:
            kept = listwriter.event(minute, line._replace(quote="", message=""))
        lines[line.line - 1 : line.end] = kept.split("\n")[:-1]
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
    for kept in inventory.EVERYTHING:
        if kept.purge is Purge.ERASE and kept.root is Root.PROJECT:
            paths += files.walk(kept.of(project))
    for memory in project.memories:
        paths += files.walk(memory.local / inventory.WORKING_STATE.name)
    return list(dict.fromkeys(paths))


def text_pattern(text: str) -> re.Pattern[str]:
    """`text`, however it was wrapped or indented when it was stored."""
    return re.compile(r"\s+".join(map(re.escape, text.split())), re.I)
