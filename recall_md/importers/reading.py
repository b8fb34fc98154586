"""A source of memory, and the one way in which its files are read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from recall_md.importers.record import Record
from recall_md.store import files, header
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import redact
from recall_md.typed import NamedTuple

_REDACTION = re.compile(r"\[redacted ([\w ]+)\]|\[private\]")
_IS_A_LINK = "it is a symbolic link"


class Source(NamedTuple):
    """A tool whose memory can be imported."""

    name: str  # as `--from` takes it
    title: str
    find: Callable[[Path], Path | None]  # its folder, at or near one that the person has named
    kept_for: Callable[[Project], Path | None]  # its folder, if they have named none
    read: Callable[[Path], Reading]


class Document(NamedTuple):
    keys: Json  # of its frontmatter
    body: str


@dataclass
class Reading:
    """A source's records, and what had to be cut or left on the way."""

    source: str
    folder: Path
    records: list[Record] = field(default_factory=list)
    redacted: dict[str, list[str]] = field(default_factory=dict)  # kinds of secret, by file
    skipped: dict[str, str] = field(default_factory=dict)  # the reason, by file

    def name(self, path: Path) -> str:
        if path.is_relative_to(self.folder):
            return path.relative_to(self.folder).as_posix()
        return path.name

    def walk(self, folder: Path) -> list[Path]:
        """The text files below `folder`, in order."""
        links: list[str] = []
        found = sorted(map(Path, files.walk(folder, links)))
        for link in links:
            self.skipped[self.name(Path(link))] = _IS_A_LINK
        return found

    def text(self, path: Path) -> str:
        """A file's text. It is redacted whole, as a secret may run over several paragraphs."""
        name = self.name(path)
        try:
            if path.is_symlink():
                return self._skip(name, _IS_A_LINK)
            if path.exists() and path.stat().st_size > files.MAX_BYTES:
                return self._skip(name, "it is over the limit of 16 MB")
            raw = files.read(path)
        except OSError as error:
            return self._skip(name, f"it cannot be read ({error.strerror})")
        text = redact.redact(raw.replace("\0", ""))
        if cut := _redactions(text) - _redactions(raw):
            self.redacted[name] = sorted(cut)
        return text

    def _skip(self, name: str, reason: str) -> str:
        self.skipped[name] = reason
        return ""


def document(text: str) -> Document:
    """Part a file's frontmatter, however broken its YAML, from the rest."""
    lines = text.split("\n")
    fences = header.find(lines)
    if not fences:
        return Document({}, text)
    start, end = fences
    block = lines[start + 1 : end]
    try:
        keys = header.parse("\n".join(block))
    except header.Unreadable:
        keys = header.salvage([line.strip() for line in block])
    return Document(keys, "\n".join(lines[end + 1 :]))


def _redactions(text: str) -> Counter[str]:
    return Counter(kind or "private text" for kind in _REDACTION.findall(text))
