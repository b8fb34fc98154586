"""What can be seen of a project's folder from outside, as we may write nothing into it."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from pathlib import Path

from recall_md.store import files, git
from recall_md.typed import NamedTuple


class Birth(NamedTuple):
    """When a file or folder was made."""

    noted: str  # as records have it
    seconds: float  # 0 where the system does not say


class Site:
    """A folder as it is now. Nothing is looked up before it is needed: hooks pay for each fact."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def inode(self) -> int:
        try:
            return self.path.stat().st_ino
        except OSError:
            return 0

    @cached_property
    def seal(self) -> str:
        """While this is unchanged, so are the folder and its repository. It is quick to read."""
        if not self.repository:
            return f"{self.inode}:{files.stamp(self.path)}"
        written_once = files.stamp(self.repository.common / "description")
        return f"{self.inode}:{written_once or self.configured}"

    @cached_property
    def configured(self) -> str:
        """While this is unchanged, so are the remotes."""
        return files.stamp(self.repository.common / "config") if self.repository else ""

    @cached_property
    def birth(self) -> Birth:
        return birth_of(self.path)

    @cached_property
    def repository(self) -> git.Checkout | None:
        return git.checkout(self.path) or git.bare(self.path)

    @cached_property
    def repository_birth(self) -> Birth:
        return birth_of(self.repository.common) if self.repository else Birth("", 0)

    @cached_property
    def remotes(self) -> list[str]:
        from recall_md.store import remotes

        return remotes.as_written(self.repository) if self.repository else []

    def has_commit(self, commit: str) -> bool:
        return bool(commit and self.repository) and git.has_any(self.path, [commit])

    def has_files_older_than_its_repository(self) -> bool:
        for name in os.listdir(self.path):
            if (
                name != ".git"
                and birth_of(self.path / name).seconds < self.repository_birth.seconds
            ):
                return True
        return False


def birth_of(path: Path) -> Birth:
    try:
        stat = path.stat()
        if sys.platform == "linux":
            return _birth_on_linux(path)
        seconds = getattr(stat, "st_birthtime", stat.st_ctime)
        return Birth(str(seconds), seconds)
    except (OSError, AttributeError, ImportError):
        return Birth("", 0)


def _birth_on_linux(path: Path) -> Birth:
    import ctypes

    # Python has no statx. 0x800 asks for stx_btime, which is at byte 80 of the reply.
    reply = ctypes.create_string_buffer(256)
    ctypes.CDLL(None).statx(0, os.fsencode(path), 0, 0x800, reply)
    raw = reply.raw[80:92]
    seconds = int.from_bytes(raw[:8], sys.byteorder)
    nanoseconds = int.from_bytes(raw[8:], sys.byteorder)
    return Birth(raw.hex(), seconds + nanoseconds / 1e9)
