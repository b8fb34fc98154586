"""Past sessions, as the doors show them."""

from recall_md.model.entry import Status
from recall_md.model.message import Author, Message, Role, author_of, role_of
from recall_md.typed import NamedTuple


class Tokens(NamedTuple):
    input: int = 0
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0

    @classmethod
    def total(cls, counts: "list[Tokens]") -> "Tokens":
        return cls(*map(sum, zip(*counts, strict=True)))


class Session(NamedTuple):
    id: str
    project: str
    host: str
    started: float
    ended: float
    branch: str
    attended: bool  # whether a person sat through it, rather than a script
    message_count: int
    tokens: Tokens
    tools: list[str]
    files: list[str]
    models: list[str]
    tags: list[str]
    user_messages: tuple[str, ...]
    summary: str
    path: str
    transcript: str
    relevance: float = 0.0
    corrected_by: tuple[str, ...] = ()  # the corrections that have overtaken something in it
    title: str = ""
    cwd: str = ""
    version: str = ""  # the host's
    tokens_by_model: tuple[tuple[str, Tokens], ...] = ()


class Said(NamedTuple):
    """A message with its place."""

    id: str
    kind: str
    time: float
    text: str
    detail: str
    session: str
    path: str
    line: int
    corrected_by: str = ""
    undone: bool = False
    question: str = ""  # the agent's, if this is what the person answered in a dialog

    @classmethod
    def of(cls, message: Message, session: str, path: str, line: int) -> "Said":
        id, kind, time, text, detail, undone = message
        return cls(id, kind, time, text, detail, session, path, line, undone=undone)

    @property
    def role(self) -> Role:
        return role_of(self.kind)

    @property
    def author(self) -> Author:
        return author_of(self.kind, self.detail)

    @property
    def status(self) -> Status:
        if self.undone:
            return Status.UNDONE
        return Status.OUTDATED if self.corrected_by else Status.ACTIVE
