"""Which folder of `$RECALL_HOME/projects` belongs to a project.

A project is the folder that we met, under any name. Once that is gone, it is a clone of the same
repository. A path proves nothing, as another project can take it; nor does a first commit, which
all copies of a template have.
"""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from recall_md.store import files, git, inventory
from recall_md.store.home import home, keep_out_of_git
from recall_md.store.site import Site, birth_of
from recall_md.text import ids
from recall_md.typed import NamedTuple


class Record(NamedTuple):
    """What we last saw of a project. These names are its keys on disk."""

    path: str = ""
    inode: int = 0
    born: str = ""
    first_commit: str = ""
    former_paths: tuple[str, ...] = ()  # transcripts still carry them

    # Release 0.1 recorded none of these.
    seal: str = ""
    configured: str = ""
    repository_born: str = ""
    remotes: tuple[str, ...] = ()
    commit: str = ""  # one that was checked out
    former_folders: tuple[str, ...] = ()  # those that a new clone has taken over from
    own_born: str = ""  # of the folder that holds this record


Records = dict[Path, Record]  # by the folder that holds each


def load(folder: Path) -> Record:
    """A blank record if there is none. A value of the wrong type counts as missing."""
    saved = files.load(folder / inventory.IDENTITY.name)
    values = {}
    for key, blank in Record._field_defaults.items():
        value = saved.get(key)
        if isinstance(value, list):
            value = tuple(map(str, value))
        values[key] = value if isinstance(value, type(blank)) else blank
    return Record(**values)


def known() -> Records:
    projects = home() / "projects"
    names = sorted(os.listdir(projects)) if projects.is_dir() else []
    records = {projects / name: load(projects / name) for name in names}
    return {folder: record for folder, record in records.items() if record.path}


def folder_of(path: Path) -> Path:
    """The folder of the project at `path`. If that is new to us, one that is free."""
    site = Site(path)
    usual = _named_after(site)
    record = load(usual)
    if record.path == str(path) and (record.seal == site.seal or _is_same_folder(site, record)):
        return usual
    records = known()
    if found := _find(site, records):
        return found
    folder, attempt = usual, 0
    while folder in records:  # a new folder is often given the inode of the one before it
        attempt += 1
        folder = _named_after(site, attempt)
    return folder


def find(path: Path, records: Records) -> Path | None:
    """The folder of the project at `path`, if we have met it."""
    return _find(Site(path), records)


def register(folder: Path, path: Path, *, ask_git: bool = False) -> None:
    """Record that `folder` belongs to the project at `path`."""
    keep_out_of_git()
    site, record = Site(path), load(folder)
    if not site.inode:  # it is gone, and the record is all that can find it again
        new = record._replace(path=record.path or str(path))
    elif (record.path, record.seal, record.configured) == (str(path), site.seal, site.configured):
        new = _with_commits(record, site, ask_git)
    elif _was_left_behind(site, record) and not _is_vacated(record):
        return
    else:
        new = _with_commits(_seen_anew(record, site), site, ask_git)
    if new != record:
        with files.locked(folder):
            file = folder / inventory.IDENTITY.name
            saved = files.load(file) | new._replace(own_born=birth_of(folder).noted)._asdict()
            files.write(file, json.dumps(saved, indent=2) + "\n")


def _named_after(site: Site, *attempt: int) -> Path:
    name = re.sub(r"[^A-Za-z0-9_]+", "-", site.path.name).strip("-")[:40] or "project"
    return home() / "projects" / f"{name}-{ids.derive(site.path, site.inode, *attempt)}"


def _find(site: Site, records: Records) -> Path | None:
    """The strongest evidence comes first."""
    at_this_path = {f: record for f, record in records.items() if record.path == str(site.path)}
    for folder, record in at_this_path.items():
        if record.seal == site.seal:
            return folder
    for is_it in (_is_same_folder, _has_a_new_repository, _was_left_behind):
        for folder, record in records.items():
            if is_it(site, record):
                return folder
    for folder, record in at_this_path.items():
        if _is_same_repository(site, record) or _only_the_path_can_tell(site, folder, record):
            return folder
    for folder, record in records.items():
        if site.repository and _may_have_moved(site, record) and _is_same_repository(site, record):
            return folder
    return None


def _has_same_inode(site: Site, record: Record) -> bool:
    """Inodes are reused at once, so the time of birth has to agree as well."""
    if not site.inode or record.inode != site.inode or record.born != site.birth.noted:
        return False
    commit = record.commit or record.first_commit
    return bool(site.birth.seconds) or not commit or site.has_commit(commit)


def _is_same_folder(site: Site, record: Record) -> bool:
    if not _has_same_inode(site, record):
        return False
    return not record.repository_born or record.repository_born == site.repository_birth.noted


def _has_a_new_repository(site: Site, record: Record) -> bool:
    """Whether `.git` was removed or replaced, but the folder was not emptied for other work."""
    if not _has_same_inode(site, record):
        return False
    return not site.repository or site.has_files_older_than_its_repository()


def _was_left_behind(site: Site, record: Record) -> bool:
    """Whether it was set aside for a new clone. That is the same project, so both have it."""
    if not any(mark.startswith(f"{site.inode}:") for mark in record.former_folders):
        return False
    return f"{site.inode}:{site.birth.noted}" in record.former_folders


def _is_same_repository(site: Site, record: Record) -> bool:
    if set(record.remotes) & set(site.remotes):
        return True
    is_cloned_from_it = os.path.normcase(record.path) in site.remotes
    if record.remotes and site.remotes and not is_cloned_from_it:
        return False
    if Path(record.path).name != site.path.name and not is_cloned_from_it:
        return False
    return site.has_commit(record.commit or record.first_commit)


def _only_the_path_can_tell(site: Site, folder: Path, record: Record) -> bool:
    has_evidence = record.commit or record.first_commit or record.remotes
    if record.seal:  # with our own folder restored from a backup, no inode means anything
        return not has_evidence and record.own_born != birth_of(folder).noted
    # Release 0.1 went by the path. What it has been keeping for this folder stays with it.
    paths = [str(folder / inventory.IDENTITY.name), *files.walk(folder)]
    return not has_evidence or max(map(files.modified, paths)) > site.birth.seconds


def _may_have_moved(site: Site, record: Record) -> bool:
    old = Path(record.path)
    if not (record.commit or record.first_commit or record.remotes):
        return False
    if not os.path.isdir(old.parent):  # it may only be on a disk that is not mounted
        return old.name == site.path.name
    if not _is_vacated(record) or _was_renamed(record):
        return False
    return not _is_same_repository(Site(old), record)


def _was_renamed(record: Record) -> bool:
    """Whether the folder that we met is still beside its old place, and so will be met again."""
    with suppress(OSError), os.scandir(Path(record.path).parent) as siblings:
        for sibling in siblings:
            if sibling.inode() == record.inode:
                return _has_same_inode(Site(Path(sibling.path)), record)
    return False


def _is_vacated(record: Record) -> bool:
    """Whether the folder that we met is no longer at its path."""
    return not _has_same_inode(Site(Path(record.path)), record)


def _seen_anew(record: Record, site: Site) -> Record:
    new = record._replace(
        path=str(site.path),
        inode=site.inode,
        born=site.birth.noted,
        seal=site.seal,
        configured=site.configured,
        repository_born=site.repository_birth.noted,
        remotes=tuple(site.remotes),
        commit="",
    )
    if record.path not in ("", new.path, *record.former_paths):
        new = new._replace(former_paths=(*record.former_paths, record.path))
    if record.inode and site.birth.seconds and record.born != new.born:
        former = f"{record.inode}:{record.born}"
        new = new._replace(former_folders=(*record.former_folders, former))
    is_another_repository = record.repository_born != new.repository_born
    if is_another_repository and not site.has_commit(record.first_commit):
        new = new._replace(first_commit="")
    return new


def _with_commits(record: Record, site: Site, ask_git: bool) -> Record:
    if not site.repository:
        return record
    # Without a remote, only its own commits tell it from another copy of its template.
    if not record.commit or not record.remotes:
        record = record._replace(commit=site.repository.commit() or record.commit)
    if ask_git and not record.first_commit:
        record = record._replace(first_commit=git.first_commit(site.path))
    return record
