"""Working out what was purged from a project's history, before more of a transcript is stored.

Purged text is recorded nowhere, as that would keep it. But a transcript still has it, where the
stored message says `[purged]`. Where it is not clear which words those were, more are erased.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from recall_md.history import authors, erasing, pairing, transcript
from recall_md.history.document import Document
from recall_md.history.reader import ReaderFor
from recall_md.model.message import AS_A_PROMPT, Message
from recall_md.store import files
from recall_md.store.historyfile import SessionHeader
from recall_md.store.project import Project
from recall_md.text.phrase import SHORTEST, Phrase
from recall_md.text.prose import ERASED
from recall_md.typed import NamedTuple

_WORD = re.escape(ERASED) + r"|\w+"
_MOST_WORDS = 8  # of a suspect. A longer text is erased in pieces


class _Change(NamedTuple):
    original: str
    stored: str


class PurgedTexts:
    def __init__(self, texts: set[str], in_words: set[str]) -> None:
        # One may be a part of another.
        longest_first = sorted(texts, key=lambda text: (-len(text), text))
        self._phrases = [
            Phrase(text, in_words=text.lower() in in_words)
            for text in longest_first
            if len(text.strip()) >= SHORTEST
        ]

    @classmethod
    def of(
        cls, project: Project, sources: dict[str, list[Path]], reader_for: ReaderFor
    ) -> PurgedTexts:
        """`sources` has the transcripts that are at hand, by session."""
        certain: set[str] = set()
        unclear: list[_Change] = []
        in_words: set[str] = set()  # release 0.1 took even a short text out of longer words
        for change in _changes(project, sources, reader_for):
            for piece in _pieces(change):
                if piece.stored == ERASED and ERASED not in piece.original:
                    certain.add(piece.original)
                    if _went_from_a_word(piece.original, change):
                        in_words.add(piece.original.lower())
                else:
                    unclear.append(piece)

        known = cls(certain, in_words)
        suspects: set[str] = set()
        for piece in unclear:
            if known._without(piece.original) != piece.stored:
                suspects.update(_suspects(piece))
        return cls(certain | _nowhere_in_history(project, suspects), in_words)

    def erase(self, message: Message) -> Message:
        return message._replace(text=self._without(message.text, erasing.ours_in(message)))

    def _without(self, text: str, ours: str = "") -> str:
        for phrase in self._phrases:
            text = phrase.erase(text, ours)
        return text


def _changes(
    project: Project, sources: dict[str, list[Path]], reader_for: ReaderFor
) -> Iterator[_Change]:
    """Each stored text that says `[purged]`, with what its transcript says."""
    for path in map(Path, files.walk(project.history)):
        content = files.read(path)
        if ERASED not in content:
            continue
        document = Document.parse(content)
        header = SessionHeader(document.frontmatter)
        try:
            fresh = pairing.read(sources.get(path.stem) or [Path(header.transcript)], reader_for)
        except (OSError, transcript.Unreadable):  # so what only it had stays unknown
            continue

        changes = [
            _Change(fresh.memo.branch or "", header.branch),
            _Change(fresh.memo.cwd or "", header.cwd),
        ]
        pairs = pairing.pair(fresh.messages, document.messages)
        stored_by_id = {message.id: message for message in document.messages}
        for whole in fresh.messages:
            if whole.id in pairs:
                changes += _changes_of(whole, pairs[whole.id], stored_by_id)
        yield from (change for change in changes if ERASED in change.stored)


def _changes_of(whole: Message, stored: Message, by_id: dict[str, Message]) -> list[_Change]:
    parts = authors.split(whole)
    is_split = stored.detail == AS_A_PROMPT or any(part.id in by_id for part in parts[1:])
    if not is_split:  # release 0.1 stored a prompt whole
        return [_Change(whole.text, stored.text)]
    return [_Change(part.text, by_id[part.id].text) for part in parts if part.id in by_id]


def _pieces(change: _Change) -> list[_Change]:
    """It is cut wherever the text between two marks can have only one place in the original.

    "[purged] [purged]" is not cut, as any space of "Mary Ann Kowalski" may be the one that is left.
    """
    original = change.original
    first, *between, last = change.stored.split(ERASED)
    if not original.startswith(first) or not original.endswith(last):
        return [change]  # it has been edited too
    original = original[len(first) : len(original) - len(last)]
    earliest = _earliest_places(between, original)
    from_the_end = _earliest_places([text[::-1] for text in reversed(between)], original[::-1])
    if len(earliest) < len(between) or len(from_the_end) < len(between):
        return [change]

    pieces = []
    start, stored = 0, ERASED
    for text, place, distance in zip(between, earliest, reversed(from_the_end), strict=True):
        if place + len(text) + distance == len(original):
            pieces.append(_Change(original[start:place], stored))
            start, stored = place + len(text), ERASED
        else:
            stored += text + ERASED
    return [*pieces, _Change(original[start:], stored)]


def _earliest_places(texts: list[str], original: str) -> list[int]:
    """With something before each that can have been purged. It ends at one that has no place."""
    places = []
    start = 0
    for text in texts:
        place = original.find(text, start + SHORTEST)
        if place < 0:
            break
        places.append(place)
        start = place + len(text)
    return places


def _went_from_a_word(text: str, change: _Change) -> bool:
    if text.lower() in change.stored.lower():
        return False
    return text.lower() in Phrase(text).erase(change.original).lower()


def _suspects(change: _Change) -> Iterator[str]:
    """Every run of the words that have given way to a mark."""
    words = list(re.finditer(_WORD, change.original))
    stored = re.findall(_WORD, change.stored)
    matcher = difflib.SequenceMatcher(None, [word[0] for word in words], stored)
    for how, start, end, stored_start, stored_end in matcher.get_opcodes():
        if how == "replace" and ERASED in stored[stored_start:stored_end]:
            for first in range(start, end):
                for last in range(first, min(first + _MOST_WORDS, end)):
                    yield change.original[words[first].start() : words[last].end()]


def _nowhere_in_history(project: Project, suspects: set[str]) -> set[str]:
    """A purge leaves no copy, so what history still has was not purged."""
    for path in map(Path, files.walk(project.history)):
        if suspects:
            stored = _plain(files.read(path))
            suspects = {text for text in suspects if _plain(text) not in stored}
    return suspects


def _plain(text: str) -> str:
    words = re.findall(r"\w+", text.lower())
    return f" {' '.join(words)} "
