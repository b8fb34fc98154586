"""What every source yields."""

from __future__ import annotations

from datetime import date

from recall_md.model.entry import Gate, Status
from recall_md.typed import NamedTuple


class Record(NamedTuple):
    """One thing that another tool remembered."""

    text: str
    origin: str  # its file, by the name that the tool gives it
    time: float
    subject: str = ""  # the headings above it, without which it may make no sense
    id: str = ""
    gate: Gate | None = None
    status: Status = Status.ACTIVE

    # Where it goes.
    register: str = ""  # set if a person curated it, which makes it an entry and not a note
    suggested_register: str = ""  # of a note, for when it is promoted
    shared: bool = False
    pinned: bool = False

    # What else the tool knew.
    title: str = ""
    tags: tuple[str, ...] = ()
    confidence: str = ""
    evidence: str = ""
    last_verified: date | None = None
    due: date | None = None
    retired: date | None = None
    snoozed_until: date | None = None

    # Set by the plan.
    fingerprint: str = ""
    superseded_by: tuple[str, ...] = ()

    @property
    def full(self) -> str:
        return f"{self.subject}: {self.text}" if self.subject else self.text

    @property
    def active(self) -> bool:
        return self.status is Status.ACTIVE

    @property
    def is_curated(self) -> bool:
        return bool(self.register)

    @property
    def is_pinned(self) -> bool:
        """Whether its pin takes effect here."""
        return self.pinned and self.is_curated and self.active
