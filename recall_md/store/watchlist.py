"""What a tool call must mention to be of interest, kept where a hook finds it at once.

It is read before every tool call, so this imports nothing that takes time: not even `pathlib`.
"""

from __future__ import annotations

import marshal
import os
import time

from recall_md import __version__
from recall_md.store import stamps
from recall_md.text import ids

FOLDER = "watchlists"  # in the cache
# The stamps show any change to memory. This bounds the rest, such as a project that is split.
SECONDS = 300

Sign = list[str]  # a call shows it if it has all of these, in lower case


class Watchlist:
    """A call that shows none of the signs for its kind needs no closer look."""

    def __init__(
        self,
        commands: list[Sign],
        edits: list[Sign],
        reads: list[Sign],
        writers: list[str],
        folders: list[str],
        files: list[str],
        state: str,
    ) -> None:
        self.commands = commands
        self.edits = edits
        self.reads = reads
        self.writers = writers  # programs that may change any file
        # It was made from these, when `state_of` gave this.
        self.folders = folders
        self.files = files
        self.state = state

    def still_holds(self) -> bool:
        return state_of(self.folders, self.files) == self.state


def state_of(folders: list[str], files: list[str]) -> str:
    """A value that changes with any file of memory in `folders`, and with any of `files`."""
    paths = files.copy()
    for folder in folders:
        paths += stamps.walk(folder, skip=("state",))
    described = "\0".join([*paths, *map(stamps.stamp, paths)])
    return ids.digest(described.encode(errors="surrogatepass"))


def path_for(cwd: str, launched_in: str) -> str:
    """These two say which project a call is in."""
    home = os.path.expanduser(os.environ.get("RECALL_HOME") or "~/.recall-md")
    name = ids.derive(cwd, launched_in, __version__, marshal.version, length=16)
    return os.path.join(home, "cache", FOLDER, name)


def load(path: str) -> Watchlist | None:
    """None if it is missing, too old or damaged."""
    try:
        with open(path, "rb") as file:
            age = time.time() - os.fstat(file.fileno()).st_mtime
            seal, _, body = file.read().partition(b"\n")
    except OSError:
        return None
    if abs(age) > SECONDS or seal != ids.digest(body).encode():
        return None
    return Watchlist(**marshal.loads(body))


def encode(watchlist: Watchlist) -> bytes:
    body = marshal.dumps(vars(watchlist))
    return ids.digest(body).encode() + b"\n" + body
