"""Which folder of `$RECALL_HOME/projects` belongs to a project.

We may write nothing into a repository, so a project is recognised from outside: by its inode,
which survives a rename; by its path, which survives a new clone; and, once the old path is gone,
by its name and first commit, which survive a move to another disk.
"""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path

from recall_md.store import files, git, inventory
from recall_md.store.files import Json
from recall_md.store.home import home
from recall_md.text import ids

RECORD = inventory.IDENTITY.name


def known() -> dict[Path, Json]:
    """The record of every project, by its folder."""
    projects = home() / "projects"
    names = sorted(os.listdir(projects)) if projects.is_dir() else []
    records = {projects / name: files.load(projects / name / RECORD) for name in names}
    return {folder: record for folder, record in records.items() if "path" in record}


def find(path: Path, records: dict[Path, Json] | None = None) -> Path | None:
    """The folder of the project at `path`, if we have met it."""
    if files.load(folder := default(path) / RECORD).get("path") == str(path):
        return folder.parent
    records = known() if records is None else records
    inode = _inode(path)
    for folder, record in records.items():
        # Inodes are reused at once, so the birth time has to agree as well.
        if inode and record.get("inode") == inode and record.get("born") == _born(path):
            return folder
    for folder, record in records.items():
        if record["path"] == str(path):
            return folder
    for folder, record in records.items():
        old = Path(record["path"])
        moved = old.name == path.name and record.get("first_commit") and not old.exists()
        if moved and record["first_commit"] == git.first_commit(path):
            return folder
    return None


def default(path: Path) -> Path:
    """The folder for a project that is new to us."""
    name = re.sub(r"[^A-Za-z0-9_]+", "-", path.name).strip("-")[:40] or "project"
    return home() / "projects" / f"{name}-{ids.derive(path, _inode(path))}"


def register(folder: Path, path: Path, *, ask_git: bool = False) -> None:
    """Record that `folder` belongs to the project at `path`."""
    record = files.load(folder / RECORD)
    new = record | {"path": str(path), "inode": _inode(path)}
    if new != record:
        new["born"] = _born(path)
    if record.get("path", str(path)) != str(path):  # transcripts still carry the old name
        new["former_paths"] = [*record.get("former_paths", []), record["path"]]
    if ask_git and not record.get("first_commit") and git.checkout(path):
        new["first_commit"] = git.first_commit(path)
    if new != record:
        with files.locked(folder):
            files.write(folder / RECORD, json.dumps(new, indent=2) + "\n")


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except OSError:
        return 0


def _born(path: Path) -> str:
    """When the folder was made, in any notation; empty where the system does not say."""
    try:
        stat = path.stat()
        if sys.platform == "linux":
            import ctypes

            # Python has no statx. 0x800 asks for stx_btime, which is at byte 80 of the reply.
            reply = ctypes.create_string_buffer(256)
            ctypes.CDLL(None).statx(0, os.fsencode(path), 0, 0x800, reply)
            return reply.raw[80:92].hex()
        return str(getattr(stat, "st_birthtime", stat.st_ctime))
    except (OSError, AttributeError, ImportError):
        return ""
