"""Reading a JSON Lines file that another program is still writing, a bounded step at a time."""

from __future__ import annotations

import io
import json
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store.files import Json
from recall_md.text import encoding
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import BinaryIO

COMPRESSED = ".zst"  # it follows ".jsonl"
# What a reader raises on a record of a shape that it does not know.
STRANGE = (AttributeError, KeyError, OverflowError, TypeError, ValueError)
MAX_LINE = 64 * 1024 * 1024
_FINGERPRINT_BYTES = 2048  # at each end of what has been read
_OPENING_BYTES = 4 * 1024 * 1024
_OPENING_RECORDS = 200


class Unreadable(RecallError):
    """A compressed transcript that cannot be unpacked."""


class Place:
    """How many bytes have been read, and a checksum by which to know them again."""

    def __init__(self, offset: int, fingerprint: int) -> None:
        self.offset = offset
        self.fingerprint = fingerprint


class Transcript:
    """An open transcript, and our place in it."""

    def __init__(self, file: BinaryIO, place: Place | None = None, *, packed: bool = False) -> None:
        self.file = file
        self._packed = packed
        self.offset = 0
        self.replaced = False  # or truncated: what we read last is no longer there
        self.finished = False
        self.too_long = 0  # lines
        self.unreadable = 0
        if place and place.offset:
            if self._fingerprint(place.offset) == place.fingerprint:
                self.offset = place.offset
            else:
                self.replaced = True

    def place(self) -> Place:
        return Place(self.offset, self._fingerprint(self.offset))

    def records(self, budget: int) -> Iterator[Json]:
        """The records in about the next `budget` bytes. A half-written last line has to wait."""
        self.file.seek(self.offset)
        if self._packed:  # to seek is to unpack from the start, so the steps have to grow
            budget = max(budget, self.offset)
        stop = self.offset + budget
        while self.offset < stop:
            line = self.file.readline(MAX_LINE + 1)
            if len(line) > MAX_LINE:
                self._skip_rest_of(line)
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

    def _skip_rest_of(self, line: bytes) -> None:
        while line and not line.endswith(b"\n"):
            line = self.file.readline(1 << 20)
        self.offset = self.file.tell()
        self.too_long += 1

    def _fingerprint(self, offset: int) -> int:
        length = min(offset, _FINGERPRINT_BYTES)
        checksum = 0
        for start in (0, offset - length):
            self.file.seek(start)
            checksum = zlib.crc32(self.file.read(length), checksum)
        return checksum


def is_json_lines(path: Path) -> bool:
    return path.name.lower().removesuffix(COMPRESSED).endswith(".jsonl")


def preferred(path: Path) -> Path:
    """The host unpacks a transcript to add to it, so where both exist the plain one counts."""
    if path.suffix.lower() == COMPRESSED and path.with_suffix("").is_file():
        return path.with_suffix("")
    return path


@contextmanager
def opened(path: Path, place: Place | None = None) -> Iterator[Transcript]:
    """A place counts unpacked bytes, so it still holds once a transcript has been compressed."""
    if path.suffix.lower() == COMPRESSED:
        with _unpacking(path) as unpacked:
            yield Transcript(unpacked, place, packed=True)
        return
    with open(path, "rb", buffering=1 << 17) as file:
        _, codec = encoding.sniff(file.read(400))
        file.seek(0)
        if codec == "utf-8":
            yield Transcript(file, place)
        else:  # saved again by an editor or by PowerShell
            yield Transcript(io.BytesIO(encoding.decode(file.read()).encode()), place)


@contextmanager
def _unpacking(path: Path) -> Iterator[BinaryIO]:
    from typing import cast

    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise Unreadable(
            f"{path}: it is compressed, and this Python lacks Zstandard. Install recall-md again, "
            "or unpack it with `zstd -d`, then run `recall import`"
        ) from None
    try:
        with zstd.ZstdFile(path) as file:
            yield cast("BinaryIO", file)
    except (zstd.ZstdError, EOFError) as error:
        raise Unreadable(
            f"{path}: it is damaged ({error}). Restore it, or save what `zstd -dc` can unpack "
            "as a .jsonl file beside it, then run `recall import`"
        ) from None


def records(path: Path) -> Iterator[Json]:
    """All of a transcript's records."""
    with opened(path) as transcript:
        yield from transcript.records(sys.maxsize)


def opening(path: Path, until: Callable[[Json], bool] | None = None) -> list[Json]:
    """A transcript's first record; or with `until`, all up to the first for which that holds."""
    found = []
    with opened(path) as transcript:
        for record in islice(transcript.records(_OPENING_BYTES), _OPENING_RECORDS):
            found.append(record)
            if until is None or until(record):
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
