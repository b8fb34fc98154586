"""What a later record of a transcript says about messages that have already been read."""

from __future__ import annotations

import zlib

from recall_md.model.message import EARLY, Message, Outcome
from recall_md.typed import NamedTuple


class Rewound(NamedTuple):
    """The person has taken back some turns, and all that followed them."""

    prompts: list[str]  # the ids of the messages that began those turns
    time: float

    def applied_to(self, messages: list[Message]) -> list[Message]:
        starts = [place for place, message in enumerate(messages) if message.id in self.prompts]
        if not starts or messages[starts[0]].undone:  # the transcript is being read once more
            return messages
        amended = list(messages)
        for place in range(starts[0], len(messages)):
            message = messages[place]
            if message.time > self.time and not message.detail.startswith(EARLY):
                break
            amended[place] = message._replace(undone=True)
        return amended


class Ended(NamedTuple):
    """A command that ran in the background has come to its end."""

    command: str  # the id of its message
    outcome: Outcome

    def applied_to(self, messages: list[Message]) -> list[Message]:
        return [
            message._replace(detail=self.outcome) if message.id == self.command else message
            for message in messages
        ]


class NoAnswer(NamedTuple):
    """The host has said this in the model's place, and a hook may take it for the answer."""

    mark: str

    def applied_to(self, messages: list[Message]) -> list[Message]:
        return [message for message in messages if message.detail != EARLY + self.mark]


Amendment = Rewound | Ended | NoAnswer


def mark_of(answer: str) -> str:
    """What an answer is known by, whether it comes from a hook or from the transcript."""
    return f"{zlib.crc32(answer.encode()):08x}"
