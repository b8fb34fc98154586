"""What every source yields, and the one way in which its files are read."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from recall_md.store import files, header
from recall_md.store.files import Json
from recall_md.text import clock, redact

_LABEL = re.compile(r"\[redacted ([\w ]+)\]|\[(private)\]")


class Record(NamedTuple):
    """One thing that another tool remembered."""

    text: str
    origin: str  # its file, by the name that the tool gives it
    time: float
    fields: Json
    subject: str = ""  # the headings above it, without which it may make no sense
    id: str = ""
    kind: str = "note"
    status: str = "active"
    register: str = ""  # set if a person curated it, which makes it an entry and not a note
    shared: bool = False

    @property
    def full(self) -> str:
        return f"{self.subject}: {self.text}" if self.subject else self.text

    @property
    def is_pinned(self) -> bool:
        return bool(self.register and self.status == "active" and self.fields.get("pinned"))


@dataclass
class Reading:
    """A source's records, and what had to be cut or left on the way."""

    source: str
    folder: Path
    records: list[Record] = field(default_factory=list)
    redacted: dict[str, list[str]] = field(default_factory=dict)  # kinds of secret, by file
    skipped: dict[str, str] = field(default_factory=dict)  # the reason, by file

    def name(self, path: Path) -> str:
        inside = path.is_relative_to(self.folder)
        return path.relative_to(self.folder).as_posix() if inside else path.name

    def walk(self, folder: Path) -> list[Path]:
        """The text files below `folder`, in order."""
        links: list[str] = []
        found = sorted(map(Path, files.walk(folder, links)))
        self.skipped |= {self.name(Path(link)): "it is a symbolic link" for link in links}
        return found

    def text(self, path: Path) -> str:
        """A file's text. It is redacted whole, as a secret may run over several paragraphs."""
        name = self.name(path)
        try:
            if path.is_symlink():
                return self._skip(name, "it is a symbolic link")
            if path.exists() and path.stat().st_size > files.MAX_BYTES:
                return self._skip(name, "it is over the limit of 16 MB")
            raw = files.read(path)
        except OSError as error:
            return self._skip(name, f"it cannot be read ({error.strerror})")
        text = redact.redact(raw.replace("\0", ""))
        if cut := _labels(text) - _labels(raw):
            self.redacted[name] = sorted(cut)
        return text

    def _skip(self, name: str, reason: str) -> str:
        self.skipped[name] = reason
        return ""


def frontmatter(text: str) -> tuple[Json, str]:
    """The keys of a file's frontmatter, however broken its YAML, and the rest of the file."""
    lines = text.split("\n")
    if not (fences := header.find(lines)):
        return {}, text
    block, body = lines[fences[0] + 1 : fences[1]], "\n".join(lines[fences[1] + 1 :])
    try:
        return header.parse("\n".join(block)), body
    except header.Unreadable:
        return header.salvage([line.strip() for line in block]), body


def day_in(text: str) -> str:
    """The first ISO date in `text`; empty if there is none."""
    return next((day for day in re.findall(r"\d{4}-\d\d-\d\d", text) if clock.parse(day)), "")


def time_of(path: Path, minute: str = "") -> float:
    """When something in a file was written: by the file's name, or else by its last change."""
    day = day_in(path.stem)
    named = day and (clock.parse(f"{day}T{minute:0>5}") or clock.parse(day))
    return named or files.modified(path)


def _labels(text: str) -> Counter[str]:
    return Counter(secret or "private text" for secret, _ in _LABEL.findall(text))
