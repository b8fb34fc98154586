"""What the rest of this clone knows of an entry: its other worktrees, its branches and its past.

A file that is missing here may be on a newer branch, or the team may have removed it. Only git can
tell. Starting git is slow for a hook, so the index asks again only when `stamp` has changed.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from recall_md.model.entry import Entry
from recall_md.model.log import LogEvent, Mark
from recall_md.store import files, git, layout
from recall_md.store.project import MARKER, Project
from recall_md.text import clock, ids
from recall_md.typed import NamedTuple

_HERE = ["HEAD"]
_LOCAL_BRANCHES = ["--branches"]
_TRUNK = ["--branches=mai[n]", "--branches=maste[r]"]  # unlike a name, a pattern may match nothing
_REMOTE_BRANCHES = ["--remotes"]
_FOLDERS = ("registers", "archive")
_A_RETIREMENT = r"[Ss]tatus.?:.*(forgotten|archived|done)"
_SLACK = 2 * clock.DAY  # a log's times have no zone


class Retirement(NamedTuple):
    """The log says that an entry was retired, and its file here does not."""

    id: str
    path: str
    time: float


class Questions(NamedTuple):
    missing: dict[str, float]  # when each entry that has no file here was promoted
    retirements: list[Retirement]


class Version(NamedTuple):
    """An entry file as some commit or worktree has it."""

    name: str  # below the project's root
    place: str  # the branch or the worktree
    time: float
    blob: str = ""
    on_disk: Path | None = None
    removed: bool = False  # then this is the last that there was

    def text(self, project: Project) -> str:
        if self.on_disk:
            return files.read(self.on_disk)
        return git.run(project.root, "cat-file", "blob", self.blob) or ""


def stamp(project: Project, questions: Questions) -> str:
    """A value that changes whenever the answers may; empty if there is nothing to ask."""
    checkout = project.checkout
    if not checkout or not project.folder or not (questions.missing or questions.retirements):
        return ""
    common = checkout.common
    watched = [checkout.own / "HEAD", common / "packed-refs", common / "logs/refs/stash"]
    watched += [folder / "reftable" / "tables.list" for folder in (common, checkout.own)]
    watched += (common / "refs" / "heads").rglob("*")
    watched += [path for _, _, path in _in_other_worktrees(project, questions.missing)]
    return ids.derive(questions, *map(files.stamp, watched))


def answers(project: Project, questions: Questions) -> list[Entry | LogEvent]:
    """The entries that hold here though their files are elsewhere, and what git says of others."""
    found: list[Entry | LogEvent] = []
    for id, version in versions(project, questions.missing).items():
        if version.removed:
            found.append(LogEvent(id, Mark.REMOVED))
            continue
        path = str(project.root / version.name)
        for entry in layout.parse(
            project.memory, path, version.text(project), version.time
        ).entries:
            if entry.id == id:
                found.append(entry._replace(elsewhere=version.place))
    for retirement in _taken_back(project, questions.retirements):
        found.append(LogEvent(retirement.id, Mark.RETURNED))
    return found


def versions(project: Project, missing: dict[str, float]) -> dict[str, Version]:
    """The newest version of each of these entries, if it has ever had a file in this clone."""
    if not missing or not project.checkout or not project.folder:
        return {}
    found = _committed(project, _HERE, missing)
    if (project.memory.shared / MARKER).exists():  # else the checkout is sparse
        found = {id: version._replace(removed=True) for id, version in found.items()}

    rest = {id: time for id, time in missing.items() if id not in found}
    stashes = _stashes(project.checkout) if rest else []
    found |= _committed(project, _LOCAL_BRANCHES + stashes, rest)
    # A removal that has not reached the trunk may be no more than an experiment.
    removed = {id: time for id, time in rest.items() if id in found and found[id].removed}
    found |= _committed(project, _TRUNK, removed)
    found |= _uncommitted(project, rest, committed=set(found))
    rest = {id: time for id, time in missing.items() if id not in found}
    return found | _committed(project, _REMOTE_BRANCHES, rest)


def _committed(project: Project, refs: list[str], wanted: dict[str, float]) -> dict[str, Version]:
    if not wanted:
        return {}
    options = ["--raw", "--no-abbrev", "--root", "--find-renames", "--format=%ct %S"]
    log = _log(project, refs, min(wanted.values()) - _SLACK, options)
    found: dict[str, Version] = {}
    renamed: dict[str, str] = {}  # the id, by a name that no longer shows it
    written: set[str] = set()  # by the commit that is being read
    time, ref = 0.0, ""
    for line in filter(None, log.split("\n")):
        if not line.startswith(":"):
            seconds, _, ref = line.partition(" ")
            time, written = float(seconds), set()
            continue
        details, *names = line.split("\t")
        _, _, old_blob, new_blob, change = details.split()
        id = renamed.get(names[0]) or _id_in(names[0])
        if id not in wanted:
            continue
        renamed[names[-1]] = id
        place = "a stash" if ref in refs and ref not in _HERE else f"the branch {ref}"
        if change != "D":
            found[id] = Version(names[-1], place, time, new_blob)
            written.add(id)
        elif id not in written:  # else it was moved
            found[id] = Version(names[0], place, time, old_blob, removed=True)
    return found


def _stashes(checkout: git.Checkout) -> list[str]:
    return (git.run(checkout.root, "stash", "list", "--format=%H") or "").split()


def _uncommitted(
    project: Project, wanted: dict[str, float], committed: set[str]
) -> dict[str, Version]:
    """The files of other worktrees that are newer than any commit."""
    found = {}
    changed: dict[Path, str] = {}  # what `git status` says, by worktree
    for id, root, path in _in_other_worktrees(project, wanted):
        if id in committed and root not in changed:
            status = git.run(root, "status", "--porcelain", "-uall", "--", project.folder)
            changed[root] = status or ""
        if id not in committed or path.name in changed[root]:
            name = path.relative_to(root).as_posix()
            found[id] = Version(name, f"the worktree {root}", files.modified(path), on_disk=path)
    return found


def _taken_back(project: Project, retirements: list[Retirement]) -> Iterator[Retirement]:
    """Those that this branch has had, and has then undone: by a revert, or a teammate's restore."""
    if not retirements:
        return
    options = [f"-G{_A_RETIREMENT}", "--name-only", "--no-renames", "--format=%ct"]
    log = _log(project, _HERE, min(each.time for each in retirements) - _SLACK, options)
    changed: dict[str, int] = {}  # when the status in a file last did, by the file's name
    time = 0
    for line in filter(None, log.split("\n")):
        if line.isdecimal():
            time = int(line)
        else:
            changed[line.rpartition("/")[2]] = time
    for retirement in retirements:
        if changed.get(os.path.basename(retirement.path), 0) >= int(retirement.time):
            yield retirement


def _log(project: Project, refs: list[str], since: float, options: list[str]) -> str:
    """The commits that touch shared memory, the oldest first."""
    order = ["--full-history", "--date-order", "--reverse", f"--since={clock.iso(since)}"]
    plain = ["--no-show-signature", "--no-color", "--no-follow"]  # whatever the person has set
    folders = [f":(literal){project.folder}/{name}" for name in _FOLDERS]
    return git.run(project.root, "log", *order, *plain, *options, *refs, "--", *folders) or ""


def _in_other_worktrees(
    project: Project, wanted: dict[str, float]
) -> Iterator[tuple[str, Path, Path]]:
    """The id, the worktree and the path of each file there of a `wanted` entry."""
    for root in _other_worktrees(project) if wanted else ():
        for folder in _FOLDERS:
            for path in files.walk(root / project.folder / folder):
                if (id := _id_in(path)) in wanted:
                    yield id, root, Path(path)


def _other_worktrees(project: Project) -> list[Path]:
    checkout = project.checkout
    if not checkout:
        return []
    roots = [checkout.main] if checkout.main else []
    for pointer in checkout.common.glob("worktrees/*/gitdir"):
        roots.append((pointer.parent / files.read(pointer).strip()).resolve().parent)
    return [root for root in roots if root != project.root]


def _id_in(name: str) -> str:
    """We name an entry's file `<slug>-<id>.md`."""
    return name.removesuffix(".md").rpartition("-")[2]
