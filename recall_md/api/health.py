"""`status`: is everything wired, readable and within budget? Each problem comes with its remedy."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from recall_md.api import cloud, faults, publishing
from recall_md.api.faults import Diagnosis
from recall_md.api.tracking import LogsInGit, logs_in_git
from recall_md.api.workspace import Workspace
from recall_md.errors import RecallError
from recall_md.hosts import registry, wiring
from recall_md.hosts.base import Host
from recall_md.hosts.claude import built_in
from recall_md.memory import working
from recall_md.memory.catalog import Catalog
from recall_md.store import backup, files, hooklog, inventory, settings
from recall_md.store.home import home
from recall_md.store.project import Project
from recall_md.text import clock, prose
from recall_md.typed import NamedTuple


class Hook(NamedTuple):
    wired: list[str]  # by which settings files, or "plugin"
    last_success: float  # 0 for never


class Health(NamedTuple):
    project: str
    root: Path
    initialised: bool
    memory: Path
    home: Path
    entries: int  # that are curated and active
    pending: int
    sessions: int
    capture: bool
    logs: LogsInGit
    working_words: int
    working_budget: int
    index_on_disk: bool
    indexed_entries: int
    indexed_messages: int
    hooks: dict[str, Hook]  # by event
    built_in_memory: bool
    problems: list[Diagnosis]
    published_to: str  # empty if publishing is off


def report(space: Workspace) -> Health:
    project, catalog, history = space.project, space.catalog, space.shelf.history()
    entries = catalog.all()
    words = sum(map(working.words, working.entries(catalog)))
    hooks = _Wiring(project)
    problems = [*faults.in_files(catalog), *publishing.problems(project)]
    return Health(
        project=project.name,
        root=project.root,
        initialised=bool(project.folder),
        memory=project.memory.shared,
        home=home(),
        entries=sum(entry.active and not entry.is_note for entry in entries),
        pending=catalog.count_pending(),
        sessions=len(history.extents()),
        capture=project.settings.capture,
        logs=logs_in_git(project),
        working_words=words,
        working_budget=project.settings.working_words,
        index_on_disk=catalog.index.on_disk and history.on_disk,
        indexed_entries=len(entries),
        indexed_messages=history.size(),
        hooks=hooks.by_event,
        built_in_memory=built_in.is_on(project),
        problems=[*problems, *_in_store(catalog, words), *hooks.problems],
        published_to=project.settings.publish,
    )


def is_wired(project: Project) -> bool:
    return _Wiring(project).is_any


def _in_store(catalog: Catalog, words: int) -> Iterator[Diagnosis]:
    project = catalog.project
    if cloud.is_here():
        yield Diagnosis("cloud", "notes end with this cloud machine", cloud.how_to_keep(project))
    if project.settings.format > settings.FORMAT:
        message = f"this memory has format {project.settings.format}, so it can only be read"
        yield Diagnosis("format", message, "Upgrade recall-md.")
    if words > (budget := project.settings.working_words):
        message = f"working memory has {words:,} words; its budget is {budget:,}"
        yield Diagnosis("over-budget", message, "Run `recall maintain` for what to unpin.")
    if lost := backup.lost(project):
        amount = prose.count(len(lost), "local file")
        message = f"{amount} lost content that the backup still has, such as {lost[0].name}"
        folder = inventory.BACKUP.of(project)
        remedy = f"Run `recall import --from backup`. If you meant it, delete {folder}."
        yield Diagnosis("lost-files", message, remedy)
    if project.folder and any(files.walk(project.early.local)):
        message = "notes from before `init` are still outside the project"
        yield Diagnosis("early-memory", message, "Run `recall init` to move them in, as private.")
    if not catalog.index.on_disk:
        message = "the index is locked or read-only, so each search builds its own"
        yield Diagnosis("index", message, f"Make {project.cache} writable.")
    for failure in hooklog.failures():
        message = f"{failure.what} failed {clock.age(failure.time)}: {failure.reason}"
        details = inventory.HOOK_FAILURES.path
        remedy = (
            f"Mend the cause, then run `recall import`. This is listed for a day. See {details}"
        )
        yield Diagnosis("hook-failure", message, remedy)
    if built_in.is_on(project) and built_in.has_notes(project):
        yield Diagnosis(
            "built-in-memory",
            "Claude Code's built-in memory is also running, and passes no gate",
            "Run `recall init --replace-built-in` to import it and switch it off for this project.",
        )


class _Wiring:
    """For each event, who wires it and when it last worked."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.problems: list[Diagnosis] = []
        self.by_event = {}
        for event in wiring.template():
            self.by_event[event] = Hook([], hooklog.last_success(project, event))
        for host in registry.HOSTS:
            self._look_at(host)
        since = hooklog.last_uninstall(project)
        self.is_any = any(
            hook.wired or hook.last_success > since for hook in self.by_event.values()
        )
        if not self.is_any:
            remedy = "Run `recall install`, or install the plugin."
            message = "no host is wired to this memory"
            self.problems.append(Diagnosis("not-installed", message, remedy))

    def _look_at(self, host: Host) -> None:
        installer = host.installer()
        paths = [installer.settings_path(self.project, user=user) for user in (False, True)]
        for path in dict.fromkeys(paths):
            try:
                pythons = wiring.wired(path)
            except RecallError as error:
                self._add(str(error), "The host may be ignoring the file.", path)
                continue
            if pythons:
                self._look_at_file(host, path, pythons)
        if installer.has_plugin(self.project):
            for hook in self.by_event.values():
                hook.wired.append("plugin")

    def _look_at_file(self, host: Host, path: Path, pythons: dict[str, str]) -> None:
        for event in pythons.keys() & self.by_event.keys():
            self.by_event[event].wired.append(self.project.show(path))
        option = "" if path.is_relative_to(self.project.root) else " --user"
        again = f"Run `recall install --host {host.name}{option}`."
        wanted = host.installer().hooks()
        if missing := sorted(wanted.keys() - pythons.keys()):
            self._add(f"no hook for {', '.join(missing)}", again, path)
        for event, tools in wiring.unmatched(path, wanted).items():
            self._add(f"the {event} hook is not called for {', '.join(tools)}", again, path)
        if sys.platform == "win32" and wiring.has_lines_for_sh(path):
            self._add("the hooks start only where there is Git Bash", again, path)
        if not all(map(os.path.exists, pythons.values())):
            self._add("the hooks call a Python that is gone", again, path)

    def _add(self, message: str, remedy: str, path: Path) -> None:
        self.problems.append(Diagnosis("wiring", message, remedy, str(path)))
