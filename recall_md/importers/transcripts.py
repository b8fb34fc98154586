"""`import`: capture the transcripts that the hooks never saw."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from recall_md.errors import RecallError
from recall_md.history import capture, transcript
from recall_md.hosts import registry
from recall_md.hosts.claude.places import home as claude_home
from recall_md.hosts.claude.places import project_folder as claude_project_folder
from recall_md.importers.indexer import Indexer
from recall_md.store import files, identity, live
from recall_md.store.project import Project, all_projects, locate
from recall_md.text import clock

_WORTH_A_PROCESS = 20_000_000  # bytes of transcripts


class Source(NamedTuple):
    started: float
    forked: bool
    modified: float
    path: str
    session: str
    cwd: str
    size: int


Plan = dict[Project, list[Source]]


class Report:
    def __init__(self) -> None:
        self.transcripts = self.sessions = self.messages = 0
        self.problems: list[str] = []


def require_capture(project: Project) -> None:
    if not project.settings.capture:
        cause = next(
            (f"{p.path}: {p.message}" for p in project.settings.problems if p.stops_capture), ""
        )
        remedy = cause or "Remove `capture: false` from recall.yaml to import"
        raise RecallError(f"Capture is off, so transcripts are not opened. {remedy}.")


def plan_paths(project: Project, paths: list[Path]) -> Plan:
    """These files, and the transcripts in these folders, all into `project`."""
    require_capture(project)
    found = []
    for path in paths:
        if not path.exists():
            raise RecallError(f"{path} does not exist. Give a transcript, or a folder of them.")
        inside = (p for p in path.rglob("*") if p.suffix.lower() == ".jsonl" and p.is_file())
        found += sorted(inside) if path.is_dir() else [path]
    return {project: list(_sources(iter(found)))}


def plan_hosts(current: Project, *, everywhere: bool) -> Plan:
    """The hosts' transcripts of this project, or of all, each with the project that it ran in."""
    require_capture(current)
    projects = {current.data: current}

    @cache
    def owner(cwd: str) -> Project:
        found = locate(cwd) if os.path.isdir(cwd) else _by_old_path(current, cwd)
        return projects.setdefault(found.data, found)

    closed, own_folder = _closed_folders(current), claude_project_folder(current.root)
    paths = (path for host in registry.HOSTS for path in host.reader().transcripts())
    plan: Plan = defaultdict(list)
    for source in _sources(
        p for p in paths if p.parent.name not in closed and (everywhere or may_be_ours(current, p))
    ):
        named = Path(source.path).parent == own_folder
        project = current if named and not os.path.isdir(source.cwd) else owner(source.cwd or "/")
        if (everywhere or project is current) and project.settings.capture:
            plan[project].append(source)
    return plan


def may_be_ours(project: Project, path: Path) -> bool:
    """Whether a transcript is worth opening. Claude Code's folder names say where it ran."""
    if not path.is_relative_to(claude_home()):
        return True
    return path.parent.name.startswith(_folder_names(project))


def size(plan: Plan) -> int:
    """In bytes, as `run` counts its progress."""
    return sum(source.size for sources in plan.values() for source in sources)


def run(plan: Plan, advance: Callable[[int], None] = lambda size: None) -> Report:
    """Carry out a plan. It can be interrupted and repeated at any point."""
    report = Report()
    for project, sources in plan.items():
        if sources:
            _import(project, sources, report, advance)
    return report


def _import(
    project: Project, sources: list[Source], report: Report, advance: Callable[[int], None]
) -> None:
    project.register(ask_git=True)
    purged = capture.purged(project)
    horizon = max((clock.parse(w[7:]) for w in purged if w.startswith("before:")), default=0)
    with Indexer(
        project, apart=sum(source.size for source in sources) > _WORTH_A_PROCESS
    ) as indexer:

        def elsewhere(session: str, id: str) -> bool:
            return id in purged or indexer.session_of(id) not in ("", session)

        # A parent comes before its forks, so that the messages they share are the parent's.
        for source in sorted(sources):
            report.transcripts += 1
            known = capture.history_path(project, source.session).exists()
            if source.session not in purged and (known or not 0 < source.started < horizon):
                if os.access(source.path, os.R_OK):
                    indexer.add(
                        source.session,
                        _read(project, source, partial(elsewhere, source.session), report),
                    )
                else:
                    report.problems.append(f"{source.path}: it cannot be read")
            advance(source.size)


def _read(
    project: Project, source: Source, elsewhere: Callable[[str], bool], report: Report
) -> list[str]:
    """Capture one transcript, letting go of the lock now and then for live sessions."""
    added: list[str] = []
    finished, first = False, True
    while not finished:
        with capture.capturing(project, source.session, elsewhere, registry.reader_for) as captured:
            finished = captured.read(Path(source.path), 0.5, retry=first)
            captured.save(final=finished, live=not finished or "state" in captured.cursor)
        added, first = added + captured.added, False
        if captured.unreadable and captured.cursor.get("host"):
            captured.faults.append(f"{source.path}: {captured.unreadable} line(s) are not JSON")
        report.problems += [fault for fault in captured.faults if fault not in report.problems]
    if source.size and not added and not captured.cursor.get("host"):
        report.problems.append(f"{source.path}: it is not a transcript (no line is a JSON record)")
    report.sessions += bool(added)
    report.messages += len(added)
    return added


def _sources(paths: Iterator[Path]) -> Iterator[Source]:
    for path in paths:
        try:
            records, stat = transcript.opening(path), path.stat()
        except FileNotFoundError:  # the host has just purged it
            continue
        except OSError:
            records, stat = [], path.stat()
        session, cwd = registry.reader_for("", records[0] if records else {}).identify(
            path, records
        )
        started = next((t for r in records if (t := clock.parse(r.get("timestamp")))), 0.0)
        if session:
            yield Source(
                started,
                any("forkedFrom" in r for r in records),
                stat.st_mtime,
                str(path.absolute()),
                live.safe_name(session),
                cwd,
                stat.st_size,
            )


def _by_old_path(current: Project, cwd: str) -> Project:
    """The project of a folder that is gone: a removed subfolder or worktree, or an old name."""
    ours = any(Path(cwd).is_relative_to(root) for root in _roots(current))
    return current if ours else locate(cwd)


@cache
def _roots(project: Project) -> list[Path]:
    former = files.load(project.data / identity.RECORD)
    roots = [
        project.root,
        project.main,
        *map(Path, [*former.get("former_paths", []), former.get("path", project.main)]),
    ]
    links = (project.checkout.common / "worktrees").glob("*/gitdir") if project.checkout else []
    return roots + [Path(files.read(link).strip()).parent for link in links]


@cache
def _folder_names(project: Project) -> tuple[str, ...]:
    return tuple(claude_project_folder(root).name for root in _roots(project))


def _closed_folders(current: Project) -> set[str]:
    """The transcript folders of projects that have switched capture off."""
    closed = (project for project in all_projects(current) if not project.settings.capture)
    return {name for project in closed for name in _folder_names(project)}
