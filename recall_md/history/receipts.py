"""Receipts: did the person really type these words?"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from recall_md.history import authors, cursor
from recall_md.model.message import Message, MessageKind
from recall_md.store import files, grep, historyfile, live
from recall_md.store.project import Project
from recall_md.text import words
from recall_md.typed import NamedTuple

_MOST_MESSAGES = 500
_TELLING = 200  # characters, by which a long text is known
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")

# A clause is looked for in one line of text, where ¶ stands for a line break.
_EDGE = r"[.,;:!?()\"—–。，！？]"
_CLAUSE_START = rf"(?:^|{_EDGE} |[(\"—–。，！？] ?|¶ |^/\S+ | - )(?:(?:and|but|so|actually) )?"
_CLAUSE_END = rf"(?:$|{_EDGE}+(?: |$)|[—–。，！？)\"]| ¶| [-—–(]| (?:and|but|so|because) )"


class Typed(NamedTuple):
    text: str
    session: str
    message: str = ""  # empty until the transcript has it


def find(project: Project, session: str, quote: str) -> Typed | None:
    """The latest thing that the person typed in this project which holds `quote`."""
    bare = _bare(quote)
    if not bare or not words.subjects(quote):  # "in" or "the" is in nearly anything
        return None
    whole_words = rf"(?<![a-z0-9]){re.escape(bare)}(?![a-z0-9])"
    for typed in _candidates(project, session, quote):
        if re.search(whole_words, _flat(typed.text)):
            return typed
    return None


def find_clause(project: Project, session: str, quote: str) -> Typed | None:
    """One of the person's last three messages, if `quote` is a whole clause of it.

    "use npm" is in "never use npm", so a correction cannot rest on just any run of words.
    """
    bare = _bare(quote)
    if len(bare) <= 3:
        return None
    across_lines = re.escape(bare).replace(r"\ ", "(?: ¶)* ")
    clause = _CLAUSE_START + across_lines + _CLAUSE_END
    for typed in reversed(in_session(project, session)[-3:]):
        if re.search(clause, _flat(typed.text.replace("\n", " ¶ "))):
            return typed
    return None


def is_in(quote: str, text: str) -> bool:
    """Whether a stored quote, which may have been cut at either end, is from `text`."""
    return _bare(quote.strip("…")) in _flat(text)


def in_session(project: Project, session: str) -> list[Typed]:
    """What the person has typed in a session, the prompt of this very turn included."""
    path = project.history_of(session)
    entered: deque[Message] = deque(maxlen=_MOST_MESSAGES)
    if session and path.exists():
        entered += _entered(path)
    typed = list(_typed(entered, session))

    memo = cursor.load(project, session).memo
    unmatched = list(entered)  # so that a prompt is not taken for an earlier copy of itself
    for prompt in filter(None, map(authors.typed, live.load(session).prompts)):
        place = _place_of(prompt, unmatched)
        if place is not None:
            del unmatched[: place + 1]
        elif not memo.was_not_typed(prompt):
            typed.append(Typed(prompt, session))
    return typed


def _place_of(prompt: str, entered: list[Message]) -> int | None:
    """Of a prompt as its hook heard it. The transcript knows better what was pasted or undone."""
    heard = _flat(_without_command(prompt))
    for place, message in enumerate(entered):
        stored = _flat(_without_command(message.text))
        if stored == heard:
            return place
        is_long = len(stored) > _TELLING  # the hook keeps only the start of a very long one
        is_no_evidence = message.kind == MessageKind.PASTE or (message.undone and is_long)
        if is_no_evidence and stored[:_TELLING] in heard:
            return place
    return None


def _candidates(project: Project, session: str, quote: str) -> Iterator[Typed]:
    """All of this session, then of each session that has the quote's longest word."""
    yield from reversed(in_session(project, session))
    longest = max(re.findall(r"\w+", quote), key=len, default="")
    latest_first = sorted(files.walk(project.history), key=files.modified, reverse=True)
    for path, _ in grep.search(longest, latest_first, ignore_case=True):
        yield from _typed(_entered(Path(path)), Path(path).stem)


def _entered(path: Path) -> Iterator[Message]:
    """What the person has typed or pasted. Release 0.1 stored their prompts whole."""
    kinds = (MessageKind.USER, MessageKind.PASTE)
    for stored in historyfile.messages(path):
        if stored.kind in kinds:
            for message in authors.split(stored):
                if message.kind in kinds:
                    yield message


def _typed(entered: Iterable[Message], session: str) -> Iterator[Typed]:
    for message in entered:
        if message.kind == MessageKind.USER and not message.undone:
            yield Typed(message.text, session, message.id)


def _without_command(prompt: str) -> str:
    """The transcript spells a command in full: `/recall:recall-write` for `/recall-write`."""
    return prompt.partition(" ")[2] if prompt.startswith("/") else prompt


def _bare(quote: str) -> str:
    return _flat(quote).strip(' .,;:!?"。')


def _flat(text: str) -> str:
    """`text` less the differences of case, quotation marks and spacing."""
    return " ".join(text.lower().translate(_STRAIGHT_QUOTES).split())
