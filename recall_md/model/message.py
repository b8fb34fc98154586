"""A message: one thing that was said or done in a session."""

from enum import StrEnum

from recall_md.typed import NamedTuple


class MessageKind(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    SUBAGENT = "subagent"
    COMMAND = "command"
    EDIT = "edit"
    READ = "read"
    COMMIT = "commit"
    TASKS = "tasks"
    PLAN = "plan"
    QUESTION = "question"  # the agent's, in a dialog; the person's answer comes next
    TEAMMATE = "teammate"
    PASTE = "paste"
    CONTEXT = "context"  # what the host, an editor or another app has put into a prompt
    TITLE = "title"


class Outcome(StrEnum):
    """How a command ended. It is the detail of the command's message."""

    OK = "ok"
    FAILED = "failed"
    REFUSED = "refused"
    INTERRUPTED = "interrupted"
    UNFINISHED = "unfinished"
    RUN_BY_USER = "run by the user"


class Reply(StrEnum):
    """The detail of a message that the person typed into a dialog, and not as a prompt."""

    REJECTING = "rejecting"
    APPROVING = "approving"
    ANSWERING = "answering"


COMMIT_MADE = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)"  # [main 0afc41d] Add tax
# The detail of a plan, a paste or the like that began a turn, with no word of the person's.
AS_A_PROMPT = "as a prompt"
# The detail of an answer that came from a hook, not from the transcript. Its mark follows.
EARLY = "at stop "


class Role(StrEnum):
    """Who or what speaks. Only `USER` is ever the person."""

    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    SUBAGENT = "subagent"
    TOOL = "tool"
    PASTE = "paste"
    HOST = "host"


class Author(StrEnum):
    PERSON = "person"
    AGENT = "agent"
    OTHER_AGENT = "other_agent"
    HOST = "host"
    UNKNOWN = "unknown"  # the person has pasted it, but anyone may have written it


_WHOSE: dict[str, tuple[Role, Author]] = {
    MessageKind.USER: (Role.USER, Author.PERSON),
    MessageKind.PASTE: (Role.PASTE, Author.UNKNOWN),
    MessageKind.ASSISTANT: (Role.ASSISTANT, Author.AGENT),
    MessageKind.PLAN: (Role.ASSISTANT, Author.AGENT),
    MessageKind.QUESTION: (Role.ASSISTANT, Author.AGENT),
    MessageKind.COMMAND: (Role.TOOL, Author.AGENT),
    MessageKind.EDIT: (Role.TOOL, Author.AGENT),
    MessageKind.READ: (Role.TOOL, Author.AGENT),
    MessageKind.COMMIT: (Role.TOOL, Author.AGENT),
    MessageKind.TASKS: (Role.TOOL, Author.AGENT),
    MessageKind.SUBAGENT: (Role.SUBAGENT, Author.OTHER_AGENT),
    MessageKind.TEAMMATE: (Role.SUBAGENT, Author.OTHER_AGENT),
    MessageKind.SUMMARY: (Role.SUMMARY, Author.HOST),
    MessageKind.CONTEXT: (Role.HOST, Author.HOST),
    MessageKind.TITLE: (Role.HOST, Author.HOST),
}
_OF_A_STRANGE_KIND = (Role.TOOL, Author.UNKNOWN)


def role_of(kind: str) -> Role:
    return _WHOSE.get(kind, _OF_A_STRANGE_KIND)[0]


def author_of(kind: str, detail: str = "") -> Author:
    if detail == Outcome.RUN_BY_USER:
        return Author.PERSON
    return _WHOSE.get(kind, _OF_A_STRANGE_KIND)[1]


class Message(NamedTuple):
    id: str
    kind: str  # a `MessageKind`, unless a later release or a hand edit has brought another
    time: float
    text: str
    detail: str = ""  # the `Outcome` of a command, say
    undone: bool = False  # the person has since rewound the conversation to before it

    @property
    def role(self) -> Role:
        return role_of(self.kind)

    @property
    def author(self) -> Author:
        return author_of(self.kind, self.detail)

    @property
    def is_a_prompt(self) -> bool:
        """Whether the person began a turn with it."""
        if self.kind in (MessageKind.PLAN, MessageKind.PASTE):
            return self.detail == AS_A_PROMPT
        return self.kind == MessageKind.USER and not self.detail
