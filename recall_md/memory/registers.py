"""Where an entry goes, and so who sees it."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.entry import OPEN_LOOPS, REGISTERS, Audience, Entry, Gate, Kind, Scope
from recall_md.store import inventory
from recall_md.store.project import Project
from recall_md.typed import NamedTuple

# Gives the current entries on the subject of a text, the closest first.
Related = Callable[[str], list[Entry]]

_DEFAULT = "facts"
_OUR_FOLDERS = {"archive", "daily", "private", "registers", "state"}
_REFUSED_BY_WINDOWS = {"con", "prn", "aux", "nul"}
_BY_GATE = {Gate.BEHAVIOR: "preferences", Gate.DECISION: "decisions"}
_BY_WORDING = {
    "people": r"\bis (?:our|my|the) (?:\w+ )?(?:lead|manager|owner|boss|contact)\b|reports to",
    "preferences": r"^(?:always|never|prefer|do not|don't|use|i (?:prefer|like|want))\b",
    "tech-stack": r"\b(?:built (?:with|on)|written in|runs on|we use|version \d)",
}
_NEIGHBOURS = 3


class Destination(NamedTuple):
    register: str
    audience: Audience = Audience.SHARED

    @classmethod
    def of(cls, entry: Entry, project: Project) -> Destination:
        """Where `entry` is. Of one that has lost its file, the log says where it belongs."""
        if entry.is_note:
            return cls(entry.register or _DEFAULT, entry.audience or Audience.SHARED)
        if entry.scope is Scope.USER:
            return cls(entry.register, Audience.USER)
        if not entry.shared and (project.folder or _is_in_private(entry, project)):
            return cls(entry.register, Audience.PRIVATE)
        return cls(entry.register, Audience.SHARED)

    def folder(self, project: Project) -> Path:
        if self.audience is Audience.USER:
            return project.user.shared / "registers" / self.register
        if self.audience is Audience.PRIVATE:
            return inventory.PRIVATE_ENTRIES.of(project) / self.register
        return project.memory.shared / "registers" / self.register


class Placing(NamedTuple):
    """What a person has said of where an entry is to go."""

    register: str = ""
    audience: Audience | None = None

    def instead_of(self, usual: Destination, project: Project) -> Destination:
        """What they have not said stays as `usual`, so a move never widens who can see it."""
        audience = usual.audience
        if audience is Audience.SHARED and self.register in project.settings.private_registers:
            audience = Audience.PRIVATE
        return Destination(self.register or usual.register, self.audience or audience)


def checked_name(name: str) -> str:
    """`name` as a register's folder, or a refusal."""
    folded = name.strip().lower().replace(" ", "-")
    if not re.fullmatch(r"\w[\w-]{0,59}", folded) or folded in _OUR_FOLDERS | _REFUSED_BY_WINDOWS:
        raise RecallError(
            f"{name!r} cannot name a register. Use letters, digits and dashes, as in tech-stack."
        )
    return folded


def suggest(note: Entry, related: Related) -> str:
    """A register for `note`: by its gate, else by where its like already is, else by its words."""
    if note.is_loop:
        return OPEN_LOOPS
    if note.register:
        return note.register
    if note.kind is Kind.CLAIM and note.gate in _BY_GATE:
        return _BY_GATE[note.gate]
    for other in related(note.text)[:_NEIGHBOURS]:
        # The name of a private folder is private too.
        is_known = other.shared or other.register in REGISTERS
        is_for_facts = not other.is_loop and other.register != _BY_GATE[Gate.DECISION]
        if other.register and is_known and is_for_facts:
            return other.register
    for register, pattern in _BY_WORDING.items():
        if re.search(pattern, note.text, re.I):
            return register
    return _DEFAULT


def _is_in_private(entry: Entry, project: Project) -> bool:
    """Before `init` nothing is in git, but the person may have said already what is not to be."""
    return Path(entry.path).is_relative_to(inventory.PRIVATE_ENTRIES.of(project))
