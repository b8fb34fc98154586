"""`status`: is everything wired, readable and within budget? Each problem comes with its remedy."""

from __future__ import annotations

import os
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recall_md import __version__
from recall_md.errors import RecallError
from recall_md.hosts import claude, registry, wiring
from recall_md.index.history import HistoryIndex
from recall_md.memory import backup, working
from recall_md.memory.catalog import Catalog
from recall_md.store import files, git, hooklog, layout, settings
from recall_md.store.files import Json
from recall_md.store.home import claude_project_folder, home
from recall_md.store.project import MARKER, Project
from recall_md.text import clock, prose, redact

_REMEDIES = {
    "unparsable": (
        "Mend the frontmatter by hand. Until then its text is searched, and the file is never "
        "rewritten."
    ),
    "conflict": "Resolve the conflict. Until then what is in it is not injected.",
    "field": "Correct the value. Until then it is ignored.",
    "too-large": "Split the file. Until then it is skipped.",
    "unreadable": "Check its permissions.",
}


class Problem(NamedTuple):
    kind: str
    message: str
    remedy: str
    path: str = ""
    line: int = 0


def report(project: Project) -> Json:
    catalog, history = Catalog.open(project), HistoryIndex.open(project)
    entries, words = catalog.all(), sum(map(working.words, working.entries(catalog)))
    hooks, wiring_problems = _hooks(project)
    problems = [*_in_files(catalog), *_in_store(catalog, words), *wiring_problems]
    return {
        "version": __version__,
        "project": project.name,
        "root": str(project.root),
        "initialised": bool(project.folder),
        "memory": str(project.memory.shared),
        "home": str(home()),
        "entries": sum(e.active and e.form != "note" for e in entries),
        "pending": catalog.count_pending(),
        "sessions": len(history.extents()),
        "capture": project.settings.capture,
        "working_words": words,
        "working_budget": project.settings.working_words,
        "index": {
            "on_disk": catalog.on_disk and history.on_disk,
            "entries": len(entries),
            "messages": history.size(),
        },
        "hooks": hooks,
        "own_memory": claude.own_memory_is_on(project),
        "problems": [problem._asdict() for problem in problems],
    }


def check(project: Project) -> Json:
    """What should fail a team's CI: faults in tracked memory, and nothing about this machine."""
    root = project.memory.shared

    def is_tracked(problem: Problem) -> bool:
        if not project.folder or not Path(problem.path).is_relative_to(root):
            return False
        place = layout.place(root, problem.path)
        tracked_log = place.form == "note" and project.settings.track_daily
        return not place.local or tracked_log or problem.kind == "tracked-local"

    return {"problems": [p._asdict() for p in _in_files(Catalog.open(project)) if is_tracked(p)]}


def _in_files(catalog: Catalog) -> Iterator[Problem]:
    project = catalog.project
    for path, found in catalog.problems():
        yield Problem(found.kind, found.message, _REMEDIES[found.kind], path, found.line)
    for message in project.settings.problems:
        path, _, reason = message.partition(MARKER)
        line, _, reason = reason.lstrip(":").partition(" ")
        yield Problem(
            "settings",
            reason,
            "Mend the file; docs/settings.md lists the settings.",
            path + MARKER,
            int(line.rstrip(":") or 0),
        )
    yield from _duplicate_ids(catalog)
    links: list[str] = []
    for path in [path for memory in project.memories for path in layout.scan(memory, links)]:
        readable = os.access(path, os.R_OK) and os.path.getsize(path) <= files.MAX_BYTES
        if readable and (secret := redact.find_secret(files.read(Path(path)))):
            remedy = "Change the secret, then erase it: recall purge --text -"
            yield Problem(
                "secret", f"this looks like a secret ({secret[0]})", remedy, path, secret[1]
            )
    for path in links:
        yield Problem(
            "symlink",
            "this is a link, and links are not followed",
            "Put the file itself here.",
            path,
        )
    if project.folder and project.checkout:
        local = [f"{project.folder}/{p}" for p in project.local_patterns() if "*" not in p]
        tracked = (git.run(project.root, "ls-files", "--", *local) or "").splitlines()
        for name in [n for n in tracked if (project.root / n).exists()][:5]:
            remedy = f"Run: git rm --cached {shlex.quote(name)}"
            yield Problem(
                "tracked-local", "git tracks this local file", remedy, str(project.root / name)
            )


def _duplicate_ids(catalog: Catalog) -> Iterator[Problem]:
    places = defaultdict(list)
    for entry in catalog.sharing_an_id():
        places[entry.id].append(entry)
    for id, (first, *others) in places.items():
        for other in others:
            message = f"the id {id} is also used in {catalog.project.show(first.path)}"
            yield Problem(
                "duplicate-id", message, "Remove the id from one of them.", other.path, other.line
            )


def _in_store(catalog: Catalog, words: int) -> Iterator[Problem]:
    project = catalog.project
    if project.settings.format > settings.FORMAT:
        yield Problem(
            "format",
            f"this memory has format {project.settings.format}, so it can only be read",
            "Upgrade recall-md.",
        )
    if words > (budget := project.settings.working_words):
        yield Problem(
            "over-budget",
            f"working memory has {words:,} words; its budget is {budget:,}",
            "Run `recall maintain` for what to unpin.",
        )
    if lost := backup.lost(project):
        message = (
            f"{prose.count(len(lost), 'local file')} lost content that the backup still has, "
            f"such as {lost[0][1]}"
        )
        remedy = (
            f"Run `recall import --from backup`. If you meant it, delete {backup.folder(project)}."
        )
        yield Problem("lost-files", message, remedy)
    if project.folder and any(files.walk(project.early.local)):
        yield Problem(
            "early-memory",
            "notes from before `init` are still outside the project",
            "Run `recall init` to move them in, as private.",
        )
    if not catalog.on_disk:
        yield Problem(
            "index",
            "the index is locked or read-only, so each search builds its own",
            f"Make {project.cache} writable.",
        )
    for what, failure in hooklog.failures().items():
        message = f"{what} failed {clock.age(failure['time'])}: {failure['reason']}"
        yield Problem(
            "hook-failure",
            message,
            f"Mend the cause, then run `recall import`. Details: {hooklog.path()}",
        )
    if claude.own_memory_is_on(project) and any(
        files.walk(claude_project_folder(project.main) / "memory")
    ):
        remedy = (
            "Run `recall init --replace-built-in` to import it and switch it off for this project."
        )
        yield Problem(
            "built-in-memory",
            "Claude Code's built-in memory is also running, and passes no gate",
            remedy,
        )


def _hooks(project: Project) -> tuple[Json, list[Problem]]:
    """For each event, who wires it and when it last worked."""
    wirings: dict[str, list[str]] = {event: [] for event in wiring.template()}
    problems = []
    for name, host in registry.HOSTS.items():
        for path in dict.fromkeys(host.settings_path(project, user=user) for user in (False, True)):
            again = (
                "Run `recall install --host "
                f"{name}{' --user' * (not path.is_relative_to(project.root))}`."
            )
            try:
                commands = wiring.wired(path)
            except RecallError as error:
                problems.append(
                    Problem("wiring", str(error), "The host may be ignoring the file.", str(path))
                )
                continue
            for event in commands.keys() & wirings.keys():
                wirings[event].append(project.show(path))
            if (
                commands
                and name == "claude"
                and (missing := sorted(wirings.keys() - commands.keys()))
            ):
                problems.append(
                    Problem("wiring", f"no hook for {', '.join(missing)}", again, str(path))
                )
            if any(not os.path.exists(shlex.split(command)[0]) for command in commands.values()):
                problems.append(
                    Problem("wiring", "the hooks call a Python that is gone", again, str(path))
                )
    for places in wirings.values() if claude.has_plugin(project) else ():
        places.append("plugin")
    ran = {event: hooklog.last_success(project, event) for event in wirings}
    if not any(wirings.values()) and not any(ran.values()):
        problems.append(
            Problem(
                "not-installed",
                "no host is wired to this memory",
                "Run `recall install`, or install the plugin.",
            )
        )
    hooks = {
        e: {"wired": wirings[e], "last_success": clock.iso(ran[e]) if ran[e] else None}
        for e in wirings
    }
    return hooks, problems
