"""Working out what was purged from a project's history, before more of a transcript is stored.

Purged text is recorded nowhere, as that would keep it. But a transcript still has it, where the
stored message says `[purged]`.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from recall_md.history import authors, erasing, pairing, transcript
from recall_md.history.document import Document
from recall_md.history.reader import ReaderFor
from recall_md.model.message import Message
from recall_md.store import files
from recall_md.store.historyfile import SessionHeader
from recall_md.store.project import Project
from recall_md.text.phrase import SHORTEST, Phrase
from recall_md.text.prose import ERASED


class PurgedTexts:
    def __init__(self, texts: set[str]) -> None:
        # One may be a part of another.
        self._phrases = [Phrase(text) for text in sorted(texts, key=len, reverse=True)]

    @classmethod
    def of(
        cls, project: Project, sources: dict[str, list[Path]], reader_for: ReaderFor
    ) -> PurgedTexts:
        """`sources` has the transcripts that are at hand, by session."""
        texts: set[str] = set()
        for path in map(Path, files.walk(project.history)):
            content = files.read(path)
            if ERASED not in content:
                continue
            document = Document.parse(content)
            named = Path(SessionHeader(document.frontmatter).transcript)
            try:
                fresh = pairing.read(sources.get(path.stem) or [named], reader_for)
            except (OSError, transcript.Unreadable):  # so what only it had stays unknown
                continue
            for original, stored in _before_and_after(fresh, document):
                texts.update(_stood_in(original, stored))
        return cls(texts)

    def erase(self, message: Message) -> Message:
        text = message.text
        for phrase in self._phrases:
            text = phrase.erase(text, erasing.ours_in(message))
        return message._replace(text=text)

    def explain(self, fresh: Message, stored: Message) -> bool:
        """Whether these are all that `stored` has lost, as far as one can tell."""
        if ERASED not in stored.text or _stood_in(fresh.text, stored.text):
            return True
        return self.erase(fresh).text.count(ERASED) >= stored.text.count(ERASED)


def _before_and_after(fresh: pairing.Fresh, document: Document) -> Iterator[tuple[str, str]]:
    header = SessionHeader(document.frontmatter)
    yield fresh.memo.branch or "", header.branch
    yield fresh.memo.cwd or "", header.cwd
    # Release 0.1 stored a prompt whole.
    parts = [part for whole in fresh.messages for part in authors.split(whole)]
    for messages in (fresh.messages, parts):
        pairs = pairing.pair(messages, document.messages)
        for message in messages:
            if message.id in pairs:
                yield message.text, pairs[message.id].text


def _stood_in(original: str, stored: str) -> list[str]:
    """What `original` has where `stored` says `[purged]`; nothing if they differ elsewhere too."""
    first, *rest = stored.split(ERASED)
    if not rest or not original.startswith(first) or not original.endswith(rest[-1]):
        return []
    texts = []
    start = len(first)
    for following in rest[:-1]:
        end = original.find(following, start + SHORTEST)
        if end < 0:
            return []
        texts.append(original[start:end])
        start = end + len(following)
    texts.append(original[start : len(original) - len(rest[-1])])
    if any(len(text.strip()) < SHORTEST for text in texts):
        return []
    return [text for text in texts if ERASED not in text]
