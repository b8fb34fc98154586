"""The shape of a session: one letter for each of its pieces, saying what part that plays.

Ranking asks this of thousands of rows in a search, which is too many to look up in a table.
"""

from __future__ import annotations

from enum import StrEnum

from recall_md.model.message import Message, MessageKind

_LONGEST_ASIDE = 160  # characters


class Part(StrEnum):
    PROMPT = "P"  # it opens an exchange
    LONG_PROMPT = "p"  # the rest of one that is too long to have been typed
    REPLY = "u"  # the person's, in a dialog
    PASTE = "v"
    ANSWER = "a"  # the agent's words as it stopped, or its plan
    SHORT_ANSWER = "b"
    REMARK = "m"  # its words in the middle of its work
    ASIDE = "s"  # a short remark, such as "Let me look at the file"
    QUESTION = "q"
    COMMAND = "c"
    COMMIT = "g"
    FILE = "f"
    TASKS = "k"
    REPORT = "r"  # another agent's
    SUMMARY = "z"
    CONTEXT = "h"
    TITLE = "t"
    UNDONE_PROMPT = "X"
    UNDONE = "x"


_BY_KIND: dict[str, Part] = {
    MessageKind.USER: Part.REPLY,
    MessageKind.PASTE: Part.PASTE,
    MessageKind.ASSISTANT: Part.ANSWER,
    MessageKind.PLAN: Part.ANSWER,
    MessageKind.QUESTION: Part.QUESTION,
    MessageKind.COMMAND: Part.COMMAND,
    MessageKind.COMMIT: Part.COMMIT,
    MessageKind.EDIT: Part.FILE,
    MessageKind.READ: Part.FILE,
    MessageKind.TASKS: Part.TASKS,
    MessageKind.SUBAGENT: Part.REPORT,
    MessageKind.TEAMMATE: Part.REPORT,
    MessageKind.SUMMARY: Part.SUMMARY,
    MessageKind.CONTEXT: Part.CONTEXT,
    MessageKind.TITLE: Part.TITLE,
}
ANSWERS = (Part.ANSWER, Part.SHORT_ANSWER)
SUBSTANTIAL = (*ANSWERS, Part.REMARK)
# A script that hands the agent pages of text, such as another conversation, only repeats them.
HANDED_OVER = Part.PROMPT + Part.LONG_PROMPT * 3
_WORK = (Part.COMMAND, Part.FILE, Part.TASKS)


class Writer:
    """Adds to the outline of a session that is being indexed."""

    def __init__(self, outline: str = "") -> None:
        self._letters = list(outline)

    def __str__(self) -> str:
        return "".join(self._letters)

    def add(self, message: Message, pieces: int) -> None:
        if not pieces:
            return
        first, rest = _parts_of(message)
        last = self._letters[-2:]
        # Only the next message shows that the agent had not finished.
        if last[-1:] == [Part.SHORT_ANSWER] and first in (*_WORK, *ANSWERS, Part.REPORT):
            self._letters[-1] = Part.ASIDE
        elif last[-1:] == [Part.ANSWER] and last[0] != Part.ANSWER and first in _WORK:
            self._letters[-1] = Part.REMARK  # but not one of several pieces
        if first is Part.TITLE:  # the host tries many, and only the last one holds
            self._letters = list(str(self).replace(Part.TITLE, Part.CONTEXT))
        self._letters += [first] + [rest] * (pieces - 1)


def _parts_of(message: Message) -> tuple[Part, Part]:
    """That of its first piece, and that of any others."""
    if message.undone:
        return Part.UNDONE_PROMPT if message.is_a_prompt else Part.UNDONE, Part.UNDONE
    part = _BY_KIND.get(message.kind, Part.CONTEXT)
    if message.is_a_prompt:
        return Part.PROMPT, Part.LONG_PROMPT if part is Part.REPLY else part
    if message.kind == MessageKind.ASSISTANT and len(message.text) <= _LONGEST_ASIDE:
        return Part.SHORT_ANSWER, Part.SHORT_ANSWER
    return part, part


def exchange_start(outline: str, place: int) -> int:
    """Where the exchange begins that has the piece at `place`."""
    start = max(outline.rfind(Part.PROMPT, 0, place + 1), 0)
    return max(outline.rfind(Part.UNDONE_PROMPT, start, place + 1), start)


def exchange_end(outline: str, place: int) -> int:
    """Where the next exchange begins."""
    end = outline.find(Part.PROMPT, place + 1)
    if end < 0:
        end = len(outline)
    undone = outline.find(Part.UNDONE_PROMPT, place + 1, end)
    return end if undone < 0 else undone


def is_only_talk(exchange: str) -> bool:
    """Whether it is a remark and its reply, with no work. Either may be what is looked for."""
    return len(exchange) == 2 and exchange[0] == Part.PROMPT and exchange[1] in ANSWERS


def main_answer(exchange: str, after: int = 0) -> int | None:
    """Where the agent's longest answer begins, or its last of several, or else its last remark.

    The first is often only "I have asked two agents to look into it".
    """
    for part in (*ANSWERS, Part.REMARK):
        if exchange.find(part, after) >= 0:
            length = 1
            while exchange.find(part * (length + 1), after) >= 0:
                length += 1
            return exchange.rfind(part * length, after)
    return None
