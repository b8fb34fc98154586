"""Which transcripts an `import` is to read, and into which project."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.history import capture, reread, transcript
from recall_md.history.reader import Reader
from recall_md.hosts import registry
from recall_md.store import files, historyfile, identity, live
from recall_md.store.files import Json
from recall_md.store.project import Project, all_projects, locate, started_in
from recall_md.store.site import birth_of
from recall_md.typed import NamedTuple

_NO_FOLDER = (
    "{}: it does not say which folder it ran in. In its project, give this path to `recall import`"
)


class Source(NamedTuple):
    """A transcript. The fields are in such an order that a parent sorts before its forks."""

    started: float  # 0 if it does not say
    forked: bool
    modified: float
    path: str
    session: str
    cwd: str
    size: int
    problem: str = ""  # why it cannot be imported


Plan = dict[Project, list[Source]]


def require_capture(project: Project) -> None:
    if project.settings.capture:
        return
    remedy = "Remove `capture: false` from recall.yaml to import"
    for problem in project.settings.problems:
        if problem.stops_capture:
            remedy = f"{problem.path}: {problem.message}"
            break
    raise RecallError(f"Capture is off, so transcripts are not opened. {remedy}.")


def plan_paths(project: Project, paths: list[Path]) -> Plan:
    """These files, and the transcripts in these folders, all into `project`."""
    require_capture(project)
    found = []
    for path in paths:
        if not path.exists():
            raise RecallError(f"{path} does not exist. Give a transcript, or a folder of them.")
        if path.is_dir():
            found += sorted(filter(_is_json_lines, path.rglob("*")))
        else:
            found.append(path)
    return {project: list(_sources(found))}


def plan_hosts(current: Project, *, everywhere: bool) -> Plan:
    """The hosts' transcripts of this project, or of all, each with the project that it ran in."""
    require_capture(current)
    projects = {current.data: current}

    @cache
    def project_at(cwd: str) -> Project:
        found = started_in(cwd) if os.path.isdir(cwd) else _by_old_path(current, cwd)
        return projects.setdefault(found.data, found)

    known = all_projects(current)
    owners = _Owners([projects.setdefault(project.data, project) for project in known])
    closed = [project for project in known if not project.settings.capture]
    plan: Plan = defaultdict(list)
    for reader in _readers():
        own_folder = reader.folder_of(current.root)
        for source in _sources(_worth_opening(reader, current, closed, everywhere=everywhere)):
            if source.size and not source.cwd and not own_folder:  # so it may be any project's
                if source.problem or not owners.has_any(source.session):
                    problem = source.problem or _NO_FOLDER.format(source.path)
                    plan[current].append(source._replace(problem=problem))
                continue
            if Path(source.path).parent == own_folder and not os.path.isdir(source.cwd):
                project = current
            else:
                project = project_at(source.cwd or "/")
            project = owners.of(source, there_now=project)
            if (everywhere or project is current) and project.settings.capture:
                plan[project].append(source)
    for project in list(projects.values()) if everywhere else [current]:
        if project.settings.capture and (more := _to_reread(project, plan.get(project, []))):
            plan[project] += more
    return plan


def _to_reread(project: Project, planned: list[Source]) -> list[Source]:
    """The transcripts that an older release has imported from outside the hosts' folders."""
    taken = {source.session for source in planned}
    found = []
    for path in map(Path, files.walk(project.history)):
        if path.stem not in taken and reread.is_due(path):
            source = Path(historyfile.header_of(path).transcript)
            if os.path.isfile(source):
                found += [each for each in _sources([source]) if each.session == path.stem]
    return found


class _Owners:
    """Whose a session is, where several projects have been in the folder that it ran in."""

    def __init__(self, projects: list[Project]) -> None:
        self.projects = projects
        self.purged = cache(capture.purged)

    def has_any(self, session: str) -> bool:
        """Whether some project has a session, or has purged it."""
        for project in self.projects:
            if project.history_of(session).exists() or session in self.purged(project):
                return True
        return False

    def of(self, source: Source, there_now: Project) -> Project:
        cwd = Path(source.cwd)
        others = []
        for project in self.projects:
            if project is not there_now and any(map(cwd.is_relative_to, _roots(project))):
                others.append(project)
        for project in [there_now, *others]:
            is_captured = project.history_of(source.session).exists()
            if is_captured or source.session in self.purged(project):
                return project
        for project in others:
            came_before = there_now.main in _roots(project)
            if came_before and source.modified < birth_of(there_now.main).seconds:
                return project
        return there_now


def size(plan: Plan) -> int:
    """In bytes, as `run` counts its progress."""
    return sum(map(size_of, plan.values()))


def size_of(sources: list[Source]) -> int:
    return sum(source.size for source in sources)


def _is_json_lines(path: Path) -> bool:
    return transcript.is_json_lines(path) and path.is_file()


def _readers() -> list[type[Reader]]:
    return [host.reader() for host in registry.HOSTS]


def _worth_opening(
    reader: type[Reader], current: Project, closed: list[Project], *, everywhere: bool
) -> Iterator[Path]:
    """A host's transcripts, less those that their folder's name rules out.

    Those of a `closed` project, which has switched capture off, must not even be opened.
    """
    forbidden: set[str] = set()
    for project in closed:
        forbidden.update(_folder_names(reader, project))
    ours = _folder_names(reader, current)
    for path in reader.transcripts():
        folder = path.parent.name
        may_be_ours = not ours or folder.startswith(ours)
        if folder not in forbidden and (everywhere or may_be_ours):
            yield path


def _folder_names(reader: type[Reader], project: Project) -> tuple[str, ...]:
    """Those of a project's transcripts; none if the host does not keep projects apart."""
    folders = map(reader.folder_of, _roots(project))
    return tuple(folder.name for folder in folders if folder)


def _sources(paths: Iterable[Path]) -> Iterator[Source]:
    readers = _readers()

    def ends_opening(record: Json) -> bool:
        return any(reader.ends_opening(record) for reader in readers)

    for path in dict.fromkeys(map(transcript.preferred, paths)):
        problem = ""
        try:
            records = transcript.opening(path, until=ends_opening)
            stat = path.stat()
        except FileNotFoundError:  # the host has just purged it
            continue
        except transcript.Unreadable as error:
            records, stat, problem = [], path.stat(), str(error)
        except OSError:  # it is reported when its turn comes
            records = []
            stat = path.stat()
        reader = registry.reader_for("", records[0] if records else {})
        session, cwd = reader.identify(path, records)
        if session:
            yield Source(
                started=_started(reader, records),
                forked=reader.is_fork(records),
                modified=stat.st_mtime,
                path=str(path.absolute()),
                session=live.safe_name(session),
                cwd=cwd,
                size=stat.st_size,
                problem=problem,
            )


def _started(reader: type[Reader], records: list[Json]) -> float:
    for record in records:
        if moment := reader.time_of(record):
            return moment
    return 0.0


def _by_old_path(current: Project, cwd: str) -> Project:
    """The project of a folder that is gone: a removed subfolder or worktree, or an old name."""
    if any(Path(cwd).is_relative_to(root) for root in _roots(current)):
        return current
    return locate(cwd)


@cache
def _roots(project: Project) -> list[Path]:
    """Everywhere that a project is or was checked out."""
    roots = [project.root, project.main]
    record = identity.load(project.data)
    roots += map(Path, record.former_paths)
    roots.append(Path(record.path or project.main))
    if project.checkout:
        for link in (project.checkout.common / "worktrees").glob("*/gitdir"):
            roots.append(Path(files.read(link).strip()).parent)
    return roots
