"""What is wrong in the memory files themselves."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from recall_md.memory import triggers
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry, Form
from recall_md.model.problem import Fault
from recall_md.store import files, git, inventory, layout, logs
from recall_md.store.home import home
from recall_md.store.project import Project
from recall_md.text import redact
from recall_md.typed import NamedTuple

_REMEDIES = {
    Fault.UNPARSABLE: (
        "Mend the frontmatter by hand. Until then its text is searched, and the file is never "
        "rewritten."
    ),
    Fault.CONFLICT: "Resolve the conflict. Until then what is in it is not injected.",
    Fault.FIELD: "Correct the value. Until then it is ignored.",
    Fault.TOO_LARGE: "Split the file. Until then it is skipped.",
    Fault.UNREADABLE: "Check its permissions.",
}
_TRACKED_LOCAL_SHOWN = 5


class Diagnosis(NamedTuple):
    kind: str
    message: str
    remedy: str
    path: str = ""
    line: int = 0


def in_files(catalog: Catalog) -> list[Diagnosis]:
    found = [*_in_content(catalog), *_in_triggers(catalog)]
    return [*found, *_tracked_local_files(catalog.project), *_tracked_home()]


def in_tracked_files(catalog: Catalog) -> list[Diagnosis]:
    """What should fail a team's CI: faults in tracked memory, and nothing about this machine."""
    project = catalog.project
    found = [fault for fault in _in_content(catalog) if _is_tracked(project, fault.path)]
    return [*found, *_tracked_local_files(project)]


def _is_tracked(project: Project, path: str) -> bool:
    root = project.memory.shared
    if not project.folder or not Path(path).is_relative_to(root):
        return False
    place = layout.place(root, path)
    if place.form is Form.NOTE and project.settings.track_daily:
        return not path.endswith(logs.UNSHARED)
    return not place.local


def _in_content(catalog: Catalog) -> Iterator[Diagnosis]:
    for path, problem in catalog.index.problems():
        remedy = _REMEDIES[problem.fault]
        yield Diagnosis(problem.fault.value, problem.message, remedy, path, problem.line)
    for bad in catalog.project.settings.problems:
        remedy = "Mend the file; docs/settings.md lists the settings."
        yield Diagnosis("settings", bad.message, remedy, bad.path, bad.line)
    yield from _duplicate_ids(catalog)
    yield from _secrets_and_links(catalog.project)


def _in_triggers(catalog: Catalog) -> Iterator[Diagnosis]:
    """Of those typed by hand. Release 0.1 passed such files, so they do not fail a team's CI."""
    for entry in catalog.index.outside_logs().values():
        if not entry.active or not entry.path:
            continue
        place = entry.path, entry.line
        for reason in triggers.why_it_never_matches(entry.trigger):
            message = f"the trigger of {entry.id} cannot match as it is"
            yield Diagnosis("trigger", message, f"{reason} (recall edit {entry.id})", *place)
        if entry.has_bare_keys and entry.trigger.has_conditions:
            message = "older releases know no conditions, and enforce this rule always"
            remedy = "Rename `commands` to `when_commands`, and `paths` to `when_paths`."
            yield Diagnosis("trigger-always", message, remedy, *place)
        if entry.branch and entry.has_triggers and not entry.branches:
            message = "`branch` is no condition, so this rule holds on every branch"
            yield Diagnosis("trigger", message, "Rename it to `branches`.", *place)


def _duplicate_ids(catalog: Catalog) -> Iterator[Diagnosis]:
    firsts: dict[str, Entry] = {}
    for entry in catalog.index.sharing_an_id().values():
        first = firsts.setdefault(entry.id, entry)
        if first is not entry:
            message = f"the id {entry.id} is also used in {catalog.project.show(first.path)}"
            remedy = "Remove the id from one of them."
            yield Diagnosis("duplicate-id", message, remedy, entry.path, entry.line)


def _secrets_and_links(project: Project) -> Iterator[Diagnosis]:
    links: list[str] = []
    for memory in project.memories:
        for path in layout.scan(memory, links):
            readable = os.access(path, os.R_OK) and os.path.getsize(path) <= files.MAX_BYTES
            if readable and (secret := redact.find_secret(files.read(Path(path)))):
                message = f"this looks like a secret ({secret.kind})"
                remedy = "Change the secret, then erase it: recall purge --text -"
                yield Diagnosis("secret", message, remedy, path, secret.line)
    for path in links:
        message = "this is a link, and links are not followed"
        yield Diagnosis("symlink", message, "Put the file itself here.", path)


def _tracked_local_files(project: Project) -> Iterator[Diagnosis]:
    if not project.folder or not project.checkout:
        return
    local = [f"{project.folder}/{name}" for name in project.local_patterns() if "*" not in name]
    local += [f"{project.folder}/{folder}*{logs.UNSHARED}" for folder in logs.FOLDERS]
    tracked = (git.run(project.root, "ls-files", "--", *local) or "").splitlines()
    present = [name for name in tracked if (project.root / name).exists()]
    for name in present[:_TRACKED_LOCAL_SHOWN]:
        remedy = f"Run: git rm --cached {shlex.quote(name)}"
        path = str(project.root / name)
        yield Diagnosis("tracked-local", "git tracks this local file", remedy, path)


def _tracked_home() -> Iterator[Diagnosis]:
    """What git already follows, it goes on following although our folder ignores itself."""
    for name in ("projects", "cache", inventory.SYNC.path.name):
        if git.run(home(), "ls-files", "--", name):
            remedy = f"Run: git -C {shlex.quote(str(home()))} rm -r --cached {name}"
            message = "a repository above our folder tracks these private files"
            yield Diagnosis("tracked-home", message, remedy, str(home() / name))
