"""Who is asking."""

from enum import Enum, auto

from recall_md.typed import NamedTuple


class Party(Enum):
    PERSON = auto()
    AGENT = auto()
    VISITOR = auto()  # a caller of the HTTP API that lacks the page's token


class Actor(NamedTuple):
    """A person, or an agent in a session."""

    party: Party
    session: str = ""
    # An agent whose host runs our hooks: we hear what the person types to it.
    hooked: bool = False
    # Its call has been through PreToolUse, where the person was asked if they had to be.
    cleared: bool = False

    @classmethod
    def person(cls) -> "Actor":
        return cls(Party.PERSON)

    @classmethod
    def agent(cls, session: str = "") -> "Actor":
        return cls(Party.AGENT, session)

    @property
    def is_person(self) -> bool:
        return self.party is Party.PERSON
