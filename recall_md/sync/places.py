"""Where things are in the remote. Machines on other releases rely on this layout.

user/name
user/...                   the user's memory
projects/KEY/name
projects/KEY/clones/ID     each clone that uses the key; release 0.1 neither reads nor writes it
projects/KEY/purged.txt
projects/KEY/memory/...
projects/KEY/history/...
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum

from recall_md.store import inventory
from recall_md.typed import NamedTuple

# This file holds the name to show. A folder without it is new or was wiped, and so says nothing
# about deletions.
_LABEL = "name"

USER = "user/"
USER_LABEL = USER + _LABEL


class Basis(StrEnum):
    """What a key is made from. The value is how the key starts."""

    FIRST_COMMIT = "commit-"
    REMOTE_URL = "remote-"
    ONE_CLONE = "clone-"  # if another project has the key of its remote or its first commit
    THIS_MACHINE = "local-"


class Key(NamedTuple):
    """The name under which the clones of a project meet."""

    name: str

    def rests_on(self, basis: Basis) -> bool:
        return self.name.startswith(basis)

    @property
    def folder(self) -> str:
        return f"projects/{self.name}/"

    @property
    def label(self) -> str:
        return self.folder + _LABEL

    @property
    def purged_ids(self) -> str:
        return self.folder + inventory.PURGED_IDS.name

    @property
    def memory(self) -> str:
        return self.folder + "memory/"

    @property
    def history(self) -> str:
        return self.folder + "history/"

    def clone(self, id: str) -> str:
        return f"{self.folder}clones/{id}"


def keys_in(paths: Iterable[str]) -> set[Key]:
    """The projects that a commit with these paths holds."""
    keys = set()
    for path in paths:
        if match := re.fullmatch(f"projects/([^/]+)/{_LABEL}", path):
            keys.add(Key(match[1]))
    return keys


def clones_in(paths: Iterable[str]) -> list[tuple[Key, str]]:
    """The id of each clone that a commit with these paths tells of, with its key."""
    found = []
    for path in paths:
        if match := re.fullmatch("projects/([^/]+)/clones/([^/]+)", path):
            found.append((Key(match[1]), match[2]))
    return found
