"""What a search answers with."""

from collections.abc import Iterable

from recall_md.model.entry import Entry, Status, Tier
from recall_md.model.instruction import Instruction
from recall_md.model.message import Author, MessageKind
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")


class Passage(NamedTuple):
    """Another message of a hit's exchange, or the start of a long one."""

    id: str
    kind: str
    text: str
    snippet: str = ""


class Hit(NamedTuple):
    """An entry, an instruction, a passage of a conversation, or a line that matches."""

    id: str
    tier: Tier
    text: str
    path: str
    line: int
    time: float
    kind: str  # an entry's tag, or a message's kind
    score: float = 1.0
    entry: Entry | None = None
    instruction: Instruction | None = None
    session: str = ""
    snippet: str = ""
    matched: tuple[str, ...] = ()  # the words that brought it to a prompt
    copies: int = 1
    project: str = ""
    elsewhere: bool = False  # whether that is another project than the one asked

    # Of a hit in a conversation.
    author: Author | None = None
    detail: str = ""
    opening: Passage | None = None  # what began its exchange: a prompt, a paste or a plan
    question: str = ""  # the agent's, if this is what the person answered in a dialog
    answer: Passage | None = None  # what the agent made of it, unless this is that
    twin: str = ""  # the id of its prompt or its answer, if that is shown and may be a hit too

    # How far to trust it.
    status: Status = Status.ACTIVE
    corrected_by: str = ""
    unreviewed: bool = False
    stale: bool = False
    expired: bool = False

    @classmethod
    def of_entry(cls, entry: Entry, score: float = 1.0) -> "Hit":
        return cls(
            entry.id,
            entry.tier,
            entry.whole,
            entry.path,
            entry.line,
            entry.time,
            entry.tag,
            score,
            entry,
        )

    @classmethod
    def of_instruction(cls, found: Instruction) -> "Hit":
        place = found.path, found.line, found.time
        return cls(
            found.id, Tier.INSTRUCTIONS, found.whole, *place, "instruction", instruction=found
        )

    @property
    def prompt(self) -> str:
        """The person's message that opened its exchange."""
        if self.opening and self.opening.kind == MessageKind.USER:
            return self.opening.text
        return ""

    def order(self) -> tuple[float, float, str]:
        """The best first; of equals, the newest."""
        return -round(self.score, 6), -self.time, self.id


class Page(list["T"]):
    """A list that a limit may have cut short, in which case `more` is true."""

    def __init__(self, items: "Iterable[T]" = (), more: bool = False) -> None:
        super().__init__(items)
        self.more = more


class Hits(Page[Hit]):
    """The hits, the best first."""

    def __init__(self, items: Iterable[Hit] = (), more: bool = False) -> None:
        super().__init__(items, more)
        self.respelt: dict[str, list[str]] = {}  # the words taken for one that is nowhere
        self.notice = ""

    def to_read(self) -> list[Hit]:
        """One hit for a prompt and its reply, if both are hits: either of them shows the other."""
        kept = []
        shown: set[str] = set()
        for hit in self:
            if hit.id not in shown:
                kept.append(hit)
            if hit.twin:
                shown.add(hit.twin)
        return kept
