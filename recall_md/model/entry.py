"""An entry: one thing remembered, whether it is a file, a bullet on a page or a note in a log."""

import time
from collections.abc import Mapping
from datetime import date
from enum import StrEnum

from recall_md.model.place import Form as Form
from recall_md.model.place import Scope as Scope
from recall_md.model.place import Tier as Tier
from recall_md.model.trigger import At, Trigger
from recall_md.text import clock, ids
from recall_md.text.prose import ERASED
from recall_md.typed import NamedTuple

REGISTERS = ("preferences", "decisions", "facts", "people", "projects", "tech-stack", "open-loops")
OPEN_LOOPS = "open-loops"
UNGATED = "note"  # a log's tag for a claim that has passed no gate


class Gate(StrEnum):
    """The check that a note passed."""

    BEHAVIOR = "behavior"
    COMMITMENT = "commitment"
    DECISION = "decision"
    FACT = "fact"
    EXPLICIT = "explicit"


LASTING_GATES = (Gate.BEHAVIOR, Gate.EXPLICIT)


class Kind(StrEnum):
    CLAIM = "claim"
    CORRECTION = "correction"  # in a log, where it stands in for its entry
    DIGEST = "digest"
    CHECKPOINT = "checkpoint"
    HANDOFF = "handoff"


class Status(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    FORGOTTEN = "forgotten"
    DONE = "done"
    ARCHIVED = "archived"
    CONFLICT = "conflict"  # it stands between git's conflict markers
    OUTDATED = "outdated"  # it tells of the past, and repeats a claim that was corrected
    UNDONE = "undone"  # it was said in a turn that the person has taken back


class Audience(StrEnum):
    """Who sees an entry."""

    SHARED = "shared"  # whoever has the repository
    PRIVATE = "private"  # this person, in this project
    USER = "user"  # this person, in every project


class Source(StrEnum):
    USER = "user"
    AGENT = "agent"


class Evidence(NamedTuple):
    """A message in which the person said what an entry says."""

    message: str  # its id; empty if the transcript did not yet have it
    session: str
    quote: str
    day: date | None = None

    @property
    def key(self) -> str:
        """What two mentions of one message have in common."""
        return self.message or f"{self.session} {self.quote}"


class Entry(NamedTuple):
    """One thing remembered. Times are seconds since 1970."""

    id: str
    text: str
    why: str = ""
    kind: Kind = Kind.CLAIM
    gate: Gate | None = None
    status: Status = Status.ACTIVE
    time: float = 0.0

    # Where it is.
    path: str = ""
    line: int = 1
    end: int = 1
    form: Form = Form.FILE
    tier: Tier = Tier.REGISTER
    register: str = ""
    scope: Scope = Scope.PROJECT
    shared: bool = False  # whether it is in the repository
    audience: Audience | None = None  # of a note: who was to see its entry
    elsewhere: str = ""  # the branch or worktree that has its file, if this one does not

    # What stands around it on a page kept by hand.
    section: str = ""  # the nearest heading
    context: str = ""  # its headings, and the lead-in of its list
    leads_in: bool = False  # it is such a lead-in, and no more
    step: int = 0  # its place in a numbered list
    first_step: int = 0  # the line on which that list starts

    # What it rests on.
    source: Source | None = None
    confidence: str = ""
    evidence: str = ""
    quote: str = ""
    session: str = ""
    message: str = ""
    branch: str = ""
    origin: str = ""  # of an import

    # When it holds.
    created: date | None = None
    last_verified: date | None = None
    due: date | None = None
    expires: date | None = None
    retired: date | None = None
    reason: str = ""  # for its retirement
    ticked: bool | None = None  # None if it has no checkbox

    # When the model is told.
    pinned: bool = False
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    contains: tuple[str, ...] = ()
    at: At = At.CALL
    unless_ran: tuple[str, ...] = ()
    unless_edited: tuple[str, ...] = ()
    guard: bool = False
    has_bare_keys: bool = False  # `commands` or `paths`, which release 0.1 heeds with no condition
    cues: tuple[str, ...] = ()  # other words for its subject: searched, and never injected

    # Corrections.
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # what a proposed correction would supersede
    was: tuple[str, ...] = ()  # the old wording
    logged: float = 0.0  # when `correct` made it

    # What else its file says.
    title: str = ""
    tags: tuple[str, ...] = ()
    unparsed: str = ""  # frontmatter that does not parse, so that it is still searched
    extra: Mapping[str, object] = {}  # the keys that mean nothing to us

    # Worked out on reading, from the logs and the settings.
    dismissed: bool = False
    put_off: bool = False  # dismissed only for a while
    restored: bool = False
    removed: bool = False  # its file was taken out of git
    copy_of: str = ""  # the entry with the same text, whose status it has taken on
    steps: tuple[str, ...] = ()  # all that are current in its list, with their numbers
    promoted: bool = False
    delivered: str = ""  # of a handoff: to which session
    repeated_on: tuple[date, ...] = ()
    said: tuple[Evidence, ...] = ()
    stale: bool = False

    @property
    def full(self) -> str:
        """The text with its reason."""
        return f"{self.text}\n\nWhy: {self.why}" if self.why else self.text

    @property
    def whole(self) -> str:
        """All that it takes to understand it: a bullet has its lead-in, and a step its runbook."""
        return self.in_context("\n".join(self.steps) or self.full)

    def in_context(self, text: str) -> str:
        if not self.context:
            return text
        gap = "\n" if "\n" in text and self.steps else " "
        return f"{self.context.removesuffix(':')}:{gap}{text}"

    @property
    def tag(self) -> str:
        """What a log calls it: its kind, or for a plain claim its gate."""
        if self.kind is not Kind.CLAIM:
            return self.kind.value
        if self.gate:
            return self.gate.value
        return UNGATED if self.is_note else ""

    @property
    def active(self) -> bool:
        return self.status is Status.ACTIVE

    @property
    def is_withdrawn(self) -> bool:
        """Whether it was found wrong, rather than just put away."""
        return self.status in (Status.SUPERSEDED, Status.FORGOTTEN)

    @property
    def was_purged(self) -> bool:
        return ERASED in self.full

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < date.today()

    @property
    def current(self) -> bool:
        """Whether it may be put before a model as true."""
        # Putting off the review of a promise does not put off the promise.
        set_aside = self.dismissed and not (self.put_off and self.is_loop)
        return self.active and not self.expired and not set_aside

    @property
    def is_note(self) -> bool:
        return self.form is Form.NOTE

    @property
    def has_a_file_here(self) -> bool:
        """If not, what becomes of it can only be logged."""
        return not self.is_note and not self.elsewhere

    @property
    def unreviewed(self) -> bool:
        """A note that no person has approved. A correction is logged only once it is approved."""
        return self.is_note and self.kind is Kind.CLAIM and not self.promoted

    @property
    def is_a_standing_instruction(self) -> bool:
        """An unreviewed note on how to work, which the person typed or is proven to have said."""
        is_the_persons = self.source is not Source.AGENT and not self.origin
        return self.unreviewed and self.gate in LASTING_GATES and is_the_persons

    @property
    def is_a_rule(self) -> bool:
        """Whether it says how to work."""
        return self.has_triggers or self.gate in LASTING_GATES

    @property
    def sessions_said(self) -> int:
        """In how many sessions the person is known to have said it."""
        return len({evidence.session for evidence in self.said})

    @property
    def is_record(self) -> bool:
        """Whether it tells of a session rather than claims something. Those are never reviewed."""
        return self.kind in (Kind.DIGEST, Kind.CHECKPOINT, Kind.HANDOFF)

    @property
    def is_loop(self) -> bool:
        promised = self.gate is Gate.COMMITMENT and self.kind is Kind.CLAIM
        return promised or self.register == OPEN_LOOPS or self.ticked is not None

    @property
    def trigger(self) -> Trigger:
        return Trigger(
            self.commands,
            self.paths,
            self.branches,
            self.contains,
            self.at,
            self.unless_ran,
            self.unless_edited,
            self.guard,
        )

    def with_trigger(self, trigger: Trigger) -> "Entry":
        return self._replace(**trigger._asdict())

    @property
    def has_triggers(self) -> bool:
        return self.trigger.names_a_call

    @property
    def only_reminds(self) -> bool:
        return self.has_triggers and not self.guard

    @property
    def corrects(self) -> bool:
        """Whether it puts an end to another entry, or to some wording."""
        return bool(self.supersedes or self.was)

    @property
    def is_proposal(self) -> bool:
        """A correction that takes effect only when a person promotes it."""
        return self.unreviewed and bool(self.replaces or self.was)

    @property
    def state(self) -> str:
        """A value that changes with what it says, whether and where it holds, and who sees it."""
        standing = self.status.value, self.form.value, self.dismissed, self.shared, self.scope.value
        delivery = self.register, self.pinned, self.due, self.expires, self.cues, self.trigger
        return ids.derive(self.full, *standing, *delivery)

    @property
    def days_unverified(self) -> int:
        if self.last_verified:
            return (date.today() - self.last_verified).days
        return int((time.time() - self.time) // clock.DAY)

    def __repr__(self) -> str:
        return f"Entry(id={self.id!r}, text={self.text!r}, status={self.status.value!r})"
