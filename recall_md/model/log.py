"""What a daily log says became of an entry. Logs only grow, so each change is another line."""

from datetime import date
from enum import StrEnum

from recall_md.model.entry import Audience, Gate, Source
from recall_md.typed import NamedTuple


class Mark(StrEnum):
    PROMOTED = "promoted"
    REPEATED = "repeated"
    DISMISSED = "dismissed"
    DELIVERED = "delivered"
    VERIFIED = "verified"
    DONE = "done"
    FORGOTTEN = "forgotten"
    ARCHIVED = "archived"
    RESTORED = "restored"
    UNDONE = "undone"

    # These stand in no log. Git tells us of them.
    REMOVED = "removed"  # its file was deleted
    RETURNED = "returned"  # this branch has had its retirement, and has taken it back

    @property
    def is_from_git(self) -> bool:
        return self in (Mark.REMOVED, Mark.RETURNED)

    @property
    def decides(self) -> bool:
        """Whether it is one of those of which the last about an entry counts."""
        return self in (Mark.DISMISSED, Mark.DONE, Mark.FORGOTTEN, Mark.ARCHIVED, Mark.RESTORED)


class LogEvent(NamedTuple):
    id: str  # of the entry
    mark: Mark
    time: float = 0.0
    path: str = ""
    line: int = 1
    end: int = 1

    reason: str = ""
    session: str = ""
    logged: float = 0.0  # the exact moment, which `time` is not on another machine
    until: float = 0.0  # the end of a dismissal
    audience: Audience | None = None  # of a promotion that was not for git
    undoes: str = ""  # the tag of the earlier line that no longer counts

    # Of a restore: the corrections that it cancels, and the entries whose place it takes.
    replaces: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()

    # Of a repeat: what it adds to the note.
    gate: Gate | None = None
    why: str = ""
    due: date | None = None
    expires: date | None = None
    source: Source | None = None
    quote: str = ""
    message: str = ""
    created: date | None = None  # the day of that message

    @property
    def tag(self) -> str:
        return self.mark.value
