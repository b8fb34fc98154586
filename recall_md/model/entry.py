"""An entry: one thing remembered, whether it is a file, a bullet on a page or a note in a log."""

from __future__ import annotations

import time
from typing import NamedTuple

from recall_md.store.files import Json
from recall_md.text import clock

GATES = ("behavior", "commitment", "decision", "fact", "explicit")
STATUSES = ("active", "superseded", "forgotten", "done", "archived")
REGISTERS = ("preferences", "decisions", "facts", "people", "projects", "tech-stack", "open-loops")
# Log lines that tell of a session rather than claim something. They are never reviewed.
RECORDS = ("digest", "checkpoint", "handoff")
# Log lines that say what became of a note, as logs are append-only.
MARKS = (
    *("promoted", "repeated", "dismissed", "delivered", "verified"),
    *("done", "forgotten", "archived", "restored"),
)
TAGS = (*GATES, "note", "correction", *RECORDS, *MARKS)


class Problem(NamedTuple):
    """Something wrong in a memory file."""

    kind: str
    line: int
    message: str


class Entry(NamedTuple):
    id: str
    text: str
    fields: Json
    kind: str = ""  # its gate, or its tag in a log
    status: str = "active"  # also "conflict", between git's conflict markers
    time: float = 0.0
    path: str = ""
    line: int = 1
    end: int = 1
    form: str = "file"  # "file", "item" on a page, or "note" in a log
    tier: str = "register"
    register: str = ""
    scope: str = "project"
    shared: bool = False  # whether it is in the repository

    @property
    def full(self) -> str:
        """The text with its reason."""
        why = self.fields.get("why")
        return f"{self.text}\n\nWhy: {why}" if why else self.text

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def pinned(self) -> bool:
        return bool(self.fields.get("pinned", self.tier == "working"))

    @property
    def is_record(self) -> bool:
        return self.kind in RECORDS

    @property
    def unreviewed(self) -> bool:
        """A note that no person has approved. A correction is logged only once it is approved."""
        return self.form == "note" and self.kind != "correction" and not self.is_record

    @property
    def is_loop(self) -> bool:
        return self.kind == "commitment" or self.register == "open-loops" or "box" in self.fields

    @property
    def expired(self) -> bool:
        return bool((self.fields.get("expires") or "9999") < clock.day())

    @property
    def current(self) -> bool:
        """Whether it may be put before a model as true."""
        return self.active and not self.expired and not self.fields.get("dismissed")

    def days_unverified(self) -> int:
        checked = clock.parse(self.fields.get("last_verified")) or self.time
        return int((time.time() - checked) // clock.DAY)

    def stale(self, stale_days: dict[str, int]) -> bool:
        """Whether it has gone unverified for longer than its register allows."""
        limit = stale_days.get(self.register, stale_days["default"])
        curated = self.tier == "register" and self.active
        return curated and 0 < limit < self.days_unverified()

    def with_fields(self, **fields: object) -> Entry:
        return self._replace(fields=self.fields | fields)

    def as_json(self) -> Json:
        place = {key: getattr(self, key) for key in ("id", "text", "tier", "register", "scope")}
        place |= {key: getattr(self, key) for key in ("path", "line", "status", "kind", "shared")}
        place |= {
            "time": clock.iso(self.time),
            "pinned": self.pinned,
            "unreviewed": self.unreviewed,
        }
        return place | {k: v for k, v in self.fields.items() if k not in place and v is not None}
