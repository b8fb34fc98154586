"""Erasing sessions, with their digests, their state and what was quoted from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from recall_md.history import agenda, erasing, follow
from recall_md.history.state import State
from recall_md.index.history import HistoryIndex, SessionFile
from recall_md.model.entry import Entry, Kind, Source
from recall_md.model.log import LogEvent
from recall_md.store import files, historyfile, inventory, layout, listfile, listwriter
from recall_md.store.inventory import Kept, Purge, Root
from recall_md.store.project import Project
from recall_md.text import clock, prose

_BEFORE = "before:"  # in the list of purged ids, where a moment follows it
_ENOUGH_TO_KNOW = 60  # characters of a request; a state may have cut the rest


def horizon(purged: Iterable[str]) -> float:
    """The moment before which all sessions were purged, by the purged ids; 0 if there is none."""
    latest = 0.0
    for word in purged:
        if word.startswith(_BEFORE):
            latest = max(latest, clock.parse(word.removeprefix(_BEFORE)))
    return latest


def all_of(project: Project) -> list[SessionFile]:
    return HistoryIndex.open(project).sessions()


def erase(project: Project, sessions: list[SessionFile], before: float) -> None:
    """The caller holds the locks. Transcripts that start `before` are never imported again."""
    erased = _record(project, sessions, before)  # first, or a crash could leave one importable
    forks = [file for file in all_of(project) if file.header.forked and file.id not in erased]
    erased |= _carrying_on(project, sessions, forks)

    for path in map(Path, _erasable(project)):
        if _is_one_of(inventory.WORKING_STATE, path) and path.stem in erased:
            files.remove(path)
        elif _is_one_of(inventory.DAILY_LOGS, path):
            files.update(path, lambda text: log_without(text, erased))
    for fork in forks:  # its frontmatter lists its parent's files and tags too
        files.update(Path(fork.path), erasing.summed_up_anew)
    for session in sessions:
        follow.note_ended(project, session.id)
        files.remove(Path(session.path))


def log_without(text: str, erased: set[str]) -> str:
    """A log less the digests of these sessions, and less quotes from them or these messages."""
    lines = text.split("\n")
    # From the end, so that the lines still to come keep their numbers.
    for logged in reversed(listfile.parse(text, log=True).in_order()):
        is_a_digest = isinstance(logged, Entry) and logged.kind in (Kind.DIGEST, Kind.CHECKPOINT)
        if is_a_digest and logged.session in erased:
            del lines[logged.line - 1 : logged.end]
    return log_without_quotes(
        "\n".join(lines), lambda logged: logged.session in erased or logged.message in erased
    )


def log_without_quotes(text: str, is_withdrawn: Callable[[Entry | LogEvent], bool]) -> str:
    lines = text.split("\n")
    for logged in reversed(listfile.parse(text, log=True).in_order()):
        if logged.quote and is_withdrawn(logged):
            _first, *below, _end = _without_quote(logged).split("\n")
            lines[logged.line : logged.end] = below
    return "\n".join(lines)


def _without_quote(logged: Entry | LogEvent) -> str:
    """Its lines, at any time of day. With the quote goes the proof that the person said it."""
    if isinstance(logged, Entry):
        return listwriter.note("00:00", logged._replace(quote="", message="", source=Source.AGENT))
    # A repeat with no source leaves the note with its own.
    return listwriter.event("00:00", logged._replace(quote="", message="", source=None))


def _record(project: Project, sessions: list[SessionFile], before: float) -> set[str]:
    """Add a line for each session to the purged ids: its own, then those of its messages."""
    text = ""
    for session in sessions:
        messages = [message.id for message in historyfile.messages(session.path)]
        text += " ".join([session.id, *messages]) + "\n"
    recorded = set(text.split())
    if before:
        text += f"{_BEFORE}{clock.iso(before)}\n"
    files.append(inventory.PURGED_IDS.of(project), text)
    return recorded


def _carrying_on(
    project: Project, sessions: list[SessionFile], forks: list[SessionFile]
) -> set[str]:
    """The forks whose state and digests tell of what was asked in one of these sessions."""
    asked: set[str] = set()
    for session in sessions:
        state = State.of(historyfile.messages(session.path))
        # A fork may have begun before any but the first, and may since have moved on to others.
        for task in agenda.tasks(state.requests):
            asked.add(prose.clip(task.first["text"], _ENOUGH_TO_KNOW).removesuffix("…"))
    found = set()
    for fork in forks:
        page = " ".join(files.read(follow.state_path(project, fork.id)).split())
        if any(request in page for request in asked):
            found.add(fork.id)
    return found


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
