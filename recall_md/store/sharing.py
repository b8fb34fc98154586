"""Which lines belong in a log that git sees. `logs` says which logs those are."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from recall_md.model.entry import Audience, Entry, Kind, Scope
from recall_md.model.log import LogEvent
from recall_md.store import files, git, historyfile, inventory, listfile, logs
from recall_md.store.project import Project
from recall_md.text import encoding
from recall_md.typed import NamedTuple


class Withdrawal(NamedTuple):
    contents: dict[Path, bytes]  # what each log is to hold; written in this order, none is lost
    in_git: list[Path]  # the logs in which git has already been given the text


def log_for(project: Project, log: Path, line: Entry | LogEvent) -> Path:
    """The log that takes `line`, of those of the same day as `log`."""
    unshared = logs.unshared_beside(log)
    choice = project.log_choice()
    if not project.tracks_logs() or _tells_of_something_local(project, choice, line):
        return unshared
    is_by_name = choice.tracked is logs.Tracked.SHARED or log.name.endswith(logs.SHARED)
    day = unshared.name.removesuffix(logs.UNSHARED)
    return log.with_name(day + (logs.SHARED if is_by_name else ".md"))


def withdrawal(project: Project, entry: Entry) -> Withdrawal:
    """What moves every line about `entry` out of git's sight. Nothing is written here."""
    found = Withdrawal({}, [])
    if not project.has_logs_in_git():
        return found
    root, choice = project.memory.local, project.log_choice()
    followed = logs.followed_by_git(root)
    for log in _logs(project):
        if not choice.shows(log) and log not in followed:
            continue
        _, about_it = _parted(files.read(log), entry)
        if not about_it:
            continue
        name = f"./{log.relative_to(root).as_posix()}"
        _, staged = _parted(git.run(root, "show", f":{name}") or "", entry)
        _, committed = _parted(git.run(root, "show", f"HEAD:{name}") or "", entry)
        if staged or committed:
            found.in_git.append(log)
        if not committed:  # else it is the team's, and to take it out would hide nothing
            found.contents.update(_moved(log, entry))
    return found


def _moved(log: Path, entry: Entry) -> dict[Path, bytes]:
    unshared = logs.unshared_beside(log)
    rest, about_it = _parted(files.read(log), entry)
    # They go first, as whatever the unshared log says of the entry is later.
    there = files.read(unshared)
    heading = there[: there.find("\n\n") + 2] if there.startswith("# ") and "\n\n" in there else ""
    joined = heading + about_it + there.removeprefix(heading)
    return {
        unshared: encoding.encode_like(files.content(unshared) or b"", joined),
        log: encoding.encode_like(log.read_bytes(), rest),
    }


def _parted(text: str, entry: Entry) -> tuple[str, str]:
    """A log without the lines that tell of `entry`, and those lines."""
    lines = text.split("\n")
    about_it = ""
    # From the end, so that the lines still to come keep their numbers.
    for logged in reversed(listfile.parse(text, log=True).in_order()):
        if _tells_of(logged, entry):
            place = slice(logged.line - 1, logged.end)
            if not logged.id:  # its id came from the name of the log that it leaves
                lines[place.start] = f"{lines[place.start].rstrip()} ^{entry.id}"
            about_it = "\n".join(lines[place]) + "\n" + about_it
            del lines[place]
    return "\n".join(lines), about_it


def _tells_of(logged: Entry | LogEvent, entry: Entry) -> bool:
    if entry.id in (logged.id, *logged.supersedes):
        return True
    if isinstance(logged, LogEvent):
        return False
    if logged.kind in (Kind.DIGEST, Kind.CHECKPOINT):  # they repeat what their session has noted
        return bool(entry.session) and logged.session == entry.session
    return logged.text == entry.text  # a line typed by hand has no id


def _tells_of_something_local(
    project: Project, choice: logs.Choice, line: Entry | LogEvent
) -> bool:
    names = {line.id, *line.supersedes, *line.replaces}
    cites_history = line.said if isinstance(line, Entry) else line.created
    if cites_history:  # which the person has not chosen to share
        return True
    if isinstance(line, Entry):
        if line.audience in (Audience.PRIVATE, Audience.USER) or line.scope is Scope.USER:
            return True
        if line.was:  # it may be private wording. What is not goes to git in the entry's file
            return True
        if line.kind in (Kind.DIGEST, Kind.CHECKPOINT):
            if _began_before(project, line.session, choice.since):
                return True
            names.add(f"session: {line.session}")
    for path in _local_files(project, choice):
        text = files.read(path)
        if any(name in text for name in names):
            return True
    return False


def _began_before(project: Project, session: str, moment: float) -> bool:
    history = project.history / f"{session}.md"
    if not history.exists():
        return False
    first = next(historyfile.messages(history), None)
    return first is not None and first.time < moment


def _local_files(project: Project, choice: logs.Choice) -> Iterator[Path]:
    for log in _logs(project):
        if not choice.shows(log):
            yield log
    yield inventory.WORKING_PAGE.of(project)
    for folder in (inventory.PRIVATE_ENTRIES.of(project), project.early.local, project.user.local):
        yield from map(Path, files.walk(folder))


def _logs(project: Project) -> list[Path]:
    found: list[Path] = []
    for folder in logs.FOLDERS:
        found += map(Path, files.walk(project.memory.local / folder))
    return sorted(found, reverse=True)
