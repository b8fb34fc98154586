"""`purge`: erase for good. Only this deletes, so it is planned first and shown to the person."""

from __future__ import annotations

import re
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.history import follow
from recall_md.history.state import State
from recall_md.index.history import HistoryIndex, SessionFile
from recall_md.model.entry import Entry, Kind
from recall_md.model.log import LogEvent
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
from recall_md.store.inventory import Kept, Purge, Root
from recall_md.store.project import Project
from recall_md.text import clock

ERASED = "[purged]"
_BEFORE = "before:"  # in the list of purged ids, where a moment follows it
_SHORTEST_TEXT = 3


class Plan:
    """What one purge would erase from one project: either sessions, or a text."""

    def __init__(self, project: Project, sessions: Iterable[SessionFile] = ()) -> None:
        self.project = project
        self.sessions = list(sessions)  # to delete, with their digests and state
        self.before = 0.0  # transcripts that start earlier are never imported again
        self.whole = False  # also the memory that we keep for the project outside its repository
        self.text = ""
        self.paths: list[str] = []  # the files that hold `text`, or that go with the `whole`

    def __bool__(self) -> bool:
        """Whether there is anything to erase."""
        if self.sessions or self.paths:
            return True
        return self.whole and self.project.data.exists()


def of_sessions(project: Project, before: float = 0, *, whole: bool = False) -> Plan:
    """Every session that ended before a moment; with `whole`, all that we hold of the project."""
    plan = Plan(project)
    if whole:
        plan.whole = True
        plan.before = time.time()
        plan.sessions = _sessions(project)
        plan.paths = list(files.walk(project.early.local))
    else:
        plan.before = before
        plan.sessions = [session for session in _sessions(project) if session.ended < before]
    return plan


def of_text(project: Project, text: str) -> Plan:
    """Every occurrence of `text`, in any letter case."""
    if len(text.strip()) < _SHORTEST_TEXT:
        raise RecallError(
            "That text is too short to purge: it would be found everywhere. Give more of it."
        )
    pattern = text_pattern(text)
    plan = Plan(project)
    plan.text = text
    plan.paths = [path for path in _erasable(project) if pattern.search(files.read(Path(path)))]
    plan.paths += undolog.holding(pattern)
    return plan


def carry_out(plan: Plan) -> None:
    project = plan.project
    project.register()
    with (
        files.locked(project.history),
        files.locked(project.memory.local),
        files.locked(project.user.local),
    ):
        if plan.text:
            for path in plan.paths:
                _erase_text(project, Path(path), text_pattern(plan.text))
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


def horizon(purged: Iterable[str]) -> float:
    """The moment before which all sessions were purged, by the purged ids; 0 if there is none."""
    latest = 0.0
    for word in purged:
        if word.startswith(_BEFORE):
            latest = max(latest, clock.parse(word.removeprefix(_BEFORE)))
    return latest


def text_pattern(text: str) -> re.Pattern[str]:
    """`text`, however it was wrapped or indented when it was stored."""
    return re.compile(r"\s+".join(map(re.escape, text.split())), re.I)


def without_sessions(text: str, erased: set[str]) -> str:
    """A log less these sessions' digests, and less what was quoted from them. Notes stay."""
    lines = text.split("\n")
    # From the end, so that the lines still to come keep their numbers.
    for logged in reversed(listfile.parse(text, log=True).in_order()):
        if logged.session not in erased:
            continue
        place = slice(logged.line - 1, logged.end)
        if isinstance(logged, Entry) and logged.kind in (Kind.DIGEST, Kind.CHECKPOINT):
            del lines[place]
        elif logged.quote:
            lines[place] = _without_quote(logged).split("\n")[:-1]
    return "\n".join(lines)


def _without_quote(logged: Entry | LogEvent) -> str:
    minute = time.strftime("%H:%M", time.gmtime(logged.time))  # read with no day, it has no zone
    if isinstance(logged, Entry):
        return listwriter.note(minute, logged._replace(quote="", message=""))
    return listwriter.event(minute, logged._replace(quote="", message=""))


def _sessions(project: Project) -> list[SessionFile]:
    return HistoryIndex.open(project).sessions()


def _erasable(project: Project) -> list[str]:
    """Every file out of which what is purged has to be taken."""
    paths: list[str] = []
    for memory in project.memories:
        paths += layout.scan(memory)
    for kept in inventory.below(Root.PROJECT):
        if kept.purge is Purge.ERASE:
            paths += files.walk(kept.of(project))
    for memory in project.memories:  # a scan leaves these out, as they hold no entries
        paths += files.walk(memory.local / inventory.WORKING_STATE.name)
    return list(dict.fromkeys(paths))


def _is_one_of(kept: Kept, path: Path) -> bool:
    """Whether `path` is in the folder of `kept`, or in a backup or an archive of it."""
    return path.parent.name == Path(kept.name).name


def _erase_sessions(plan: Plan) -> None:
    project = plan.project
    _record(plan)  # first, so that a crash cannot leave a session gone but importable
    erased = {session.id for session in plan.sessions}
    forks = [file for file in _sessions(project) if file.header.forked and file.id not in erased]
    erased |= _carrying_on(plan, forks)

    for path in map(Path, _erasable(project)):
        if _is_one_of(inventory.WORKING_STATE, path) and path.stem in erased:
            path.unlink()
        elif _is_one_of(inventory.DAILY_LOGS, path):
            files.update(path, lambda text: without_sessions(text, erased))
    for fork in forks:  # its frontmatter lists its parent's files and tags too
        _rewrite_history(Path(fork.path), erase=lambda text: text)
    for session in plan.sessions:
        follow.note_ended(project, session.id)
        Path(session.path).unlink(missing_ok=True)


def _record(plan: Plan) -> None:
    """Add a line for each session to the purged ids: its own, then those of its messages."""
    text = ""
    for session in plan.sessions:
        messages = [message.id for message in historyfile.messages(session.path)]
        text += " ".join([session.id, *messages]) + "\n"
    if plan.before:
        text += f"{_BEFORE}{clock.iso(plan.before)}\n"
    files.append(inventory.PURGED_IDS.of(plan.project), text)


def _carrying_on(plan: Plan, forks: list[SessionFile]) -> set[str]:
    """The forks whose state and digests tell of a purged session's task."""
    first_lines = set()
    for session in plan.sessions:
        if task := State.of(historyfile.messages(session.path)).task:
            first_lines.add(task.partition("\n")[0])
    found = set()
    for fork in forks:
        state = files.read(follow.state_path(plan.project, fork.id))
        if any(line in state for line in first_lines):
            found.add(fork.id)
    return found


def _erase_text(project: Project, path: Path, pattern: re.Pattern[str]) -> None:
    def erase(text: str) -> str:
        return pattern.sub(ERASED, text)

    if path.is_relative_to(project.history):
        _rewrite_history(path, erase)
        return
    old = _entry_in(path)
    files.update(path, erase)
    new = _entry_in(path)
    # An entry's file is named after its first words.
    if old and new and old.id and path.name == entryfile.file_name(old.text, old.id):
        files.move(path, path.with_name(entryfile.file_name(new.text, old.id)))


def _entry_in(path: Path) -> Entry | None:
    entries = entryfile.parse(files.read(path))[0]
    return entries[0] if entries else None


def _rewrite_history(path: Path, erase: Callable[[str], str]) -> None:
    """Headings keep their ids, which is what stops `import` from adding the messages again."""
    messages = []
    for message in historyfile.messages(path):
        messages.append(message._replace(text=erase(message.text)))
    state = State.of(messages)
    frontmatter = historyfile.frontmatter(path)  # with any keys that the person has added
    header = historyfile.SessionHeader(frontmatter)
    frontmatter.update(
        branch=erase(header.branch),
        cwd=erase(header.cwd),
        transcript=erase(header.transcript),
        files=sorted(state.files()),
        tags=state.tags(),
    )
    body = "".join(map(historyfile.render, messages))
    files.write(path, historyfile.render_header(frontmatter) + body)


def _erase_project(project: Project) -> None:
    for kept in inventory.EVERYTHING:
        if kept.goes_with_project:
            for path in list(kept.of(project).rglob("*")):
                if path.is_file() and not path.name.startswith("."):  # a lock, or sync's witness
                    path.unlink()


def _delete(pattern: Path) -> None:
    for path in pattern.parent.glob(pattern.name):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
