"""Reading a JSON Lines file that another program is still writing, a bounded step at a time."""

from __future__ import annotations

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from recall_md.store.files import Json
from recall_md.text import encoding

MAX_LINE = 64 * 1024 * 1024


class Transcript:
    """An open transcript, and our place in it."""

    def __init__(self, file: BinaryIO, place: Json) -> None:
        self.file, self.offset = file, int(place.get("offset", 0))
        # If what we read last is no longer there, the file was truncated or replaced.
        self.replaced = self.offset > 0 and self._fingerprint() != place.get("fingerprint")
        self.offset *= not self.replaced
        self.finished = False
        self.too_long = self.unreadable = 0

    def place(self) -> Json:
        return {"offset": self.offset, "fingerprint": self._fingerprint()}

    def records(self, budget: int) -> Iterator[Json]:
        """The records in about the next `budget` bytes. A half-written last line has to wait."""
        self.file.seek(self.offset)
        stop = self.offset + budget
        while self.offset < stop:
            line = self.file.readline(MAX_LINE + 1)
            if len(line) > MAX_LINE:
                while line and not line.endswith(b"\n"):
                    line = self.file.readline(1 << 20)
                self.offset, self.too_long = self.file.tell(), self.too_long + 1
                continue
            record = _decode(line)
            if record is None and not line.endswith(b"\n"):
                self.finished = True
                return
            self.offset += len(line)
            if record is not None:
                yield record
            elif line.strip():
                self.unreadable += 1

    def _fingerprint(self) -> int:
        checksum = 0
        for start in (0, max(self.offset - 2048, 0)):
            self.file.seek(start)
            checksum = zlib.crc32(self.file.read(min(self.offset, 2048)), checksum)
        return checksum


@contextmanager
def opened(path: Path, place: Json) -> Iterator[Transcript]:
    with open(path, "rb", buffering=1 << 17) as file:
        utf8 = encoding.sniff(file.read(400))[1] == "utf-8"
        file.seek(0)
        if utf8:
            yield Transcript(file, place)
        else:  # saved again by an editor or by PowerShell
            yield Transcript(io.BytesIO(encoding.decode(file.read()).encode()), place)


def opening(path: Path) -> list[Json]:
    """A transcript's records up to the first that says where it ran."""
    found = []
    with opened(path, {}) as transcript:
        for record in islice(transcript.records(1 << 22), 200):
            found.append(record)
            if "cwd" in record or "payload" in record:
                break
    return found


def _decode(line: bytes) -> Json | None:
    try:
        try:
            record = json.loads(line.decode())
        except ValueError:  # a byte-order mark, or Windows-1252
            record = json.loads(encoding.decode(line))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
