"""The safe way to write: lock with a deadline, reread, change only what is meant, fsync, rename."""

from __future__ import annotations

import errno
import json
import os
import sys
import time
from _thread import get_ident
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recall_md.errors import Busy, RecallError
from recall_md.store.home import cache_home, home, keep_out_of_git
from recall_md.store.in_use import InUse, patiently
from recall_md.store.stamps import stamp as stamp
from recall_md.store.stamps import walk as walk
from recall_md.text import encoding
from recall_md.typed import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing import BinaryIO

Json = dict[str, Any]
Stamps = dict[str, str]  # what `stamp` gives, by path

TEMPORARY = ".recall.tmp"
MAX_BYTES = 16 * 1024 * 1024

_LOCK_POLL_SECONDS = 0.004
_IS_HELD = (errno.EWOULDBLOCK, errno.EACCES, 0)  # wine gives no reason
_UPDATE_ATTEMPTS = 10
# Enough of a log to tell how it is encoded, and whether its last line is ended.
_HEAD_BYTES = 4096
_TAIL_BYTES = 4

# How long to wait for a lock. Hooks lower it, as somebody is waiting for them.
patience = 20.0
# Keyed by thread, so that the threads of a server exclude each other as processes do.
_held: set[tuple[int, Path]] = set()


class _Overtaken(Exception):
    """An editor saved the file while we were changing it."""


@contextmanager
def locked(folder: Path, name: str = ".lock") -> Iterator[None]:
    """Hold the lock of `folder`. The system frees it when we die, so it cannot go stale."""
    path = folder / name
    key = (get_ident(), path)
    if key in _held:
        yield
        return
    prepare(path)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        _wait_for_lock(descriptor, folder)
        _held.add(key)
        yield
    finally:
        _held.discard(key)
        os.close(descriptor)


def read(path: Path) -> str:
    """The text of a file, however it was saved; empty if it is missing or is a link."""
    try:
        if path.is_symlink():
            return ""
        return encoding.decode(patiently(path, path.read_bytes))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def content(path: Path) -> bytes | None:
    """A file's bytes; None if there is no such file."""
    try:
        return patiently(path, path.read_bytes)
    except (FileNotFoundError, NotADirectoryError):
        return None


def write(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Create or replace a file, whole or not at all. The caller holds the folder's lock."""
    with replacing(path, mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path, mode: int | None = None, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends well."""
    prepare(path)
    temporary = path.with_name(TEMPORARY)
    remove(temporary)  # left by a killed writer
    try:
        with open(temporary, "xb") as file:
            yield file
            if durable:
                _flush(file)
        if sys.platform != "win32":  # where a mode could only make the file hard to remove
            with suppress(FileNotFoundError):
                temporary.chmod(mode or path.stat().st_mode)
        patiently(path, lambda: temporary.replace(path))
    except BaseException:
        remove(temporary)
        raise
    if durable:
        _sync_folder(path.parent)


def update(path: Path, change: Callable[[str], str]) -> None:
    """Apply `change` to a file's current text. The caller holds the folder's lock.

    Editors take no lock, so if the file is saved under us, we start again from what they saved.
    """

    def change_bytes(before: bytes | None) -> bytes | None:
        text = change(encoding.decode(before or b""))
        return encoding.encode_like(before or b"", text) if text or before else before

    update_bytes(path, change_bytes)


def update_bytes(path: Path, change: Callable[[bytes | None], bytes | None]) -> bool:
    """The same for its bytes, of which None is no file. Says whether they have changed."""
    for _ in range(_UPDATE_ATTEMPTS):
        before = content(path)
        after = change(before)
        if after == before:
            return False
        if after is None:
            remove(path)
        if after is None or _replace_if_unchanged(path, before or b"", after):
            return True
    raise Busy(f"{path} keeps changing. Try again when the other program has finished.")


def _replace_if_unchanged(path: Path, before: bytes, after: bytes) -> bool:
    """Write `after` if the file still holds `before`, and say whether it did."""
    try:
        with replacing(path, durable=False) as file:
            file.write(after)
            _flush(file)  # the slow part comes before the last look
            if (content(path) or b"") != before:
                raise _Overtaken
    except _Overtaken:
        return False
    _sync_folder(path.parent)
    return True


def append(path: Path, text: str, heading: str = "") -> None:
    """Add lines to a log, after `heading` if it is new. The caller holds the folder's lock.

    This writes in place. A rename would lose a line that `>>` adds at the same moment.
    """
    prepare(path)
    with patiently(path, lambda: open(path, "a+b", buffering=0)) as log:
        size = log.seek(0, os.SEEK_END)
        if not size:
            text = heading + text
        log.seek(0)
        head = log.read(_HEAD_BYTES)
        log.seek(max(size - _TAIL_BYTES, 0))
        tail = log.read(_TAIL_BYTES)
        data = encoding.encode_after(head, tail, text)
        try:
            while data:
                written = log.write(data)
                data = data[written:]
            os.fsync(log.fileno())
        except OSError:
            log.truncate(size)  # a full disk leaves no half note
            raise
    if not size:
        _sync_folder(path.parent)


def move(source: Path, target: Path) -> Path:
    """Move a file without overwriting another, and return where it went."""
    prepare(source)
    target = vacant(target, source)
    prepare(target)
    try:
        patiently(source, lambda: source.replace(target))
    except InUse:
        raise
    except OSError:  # across file systems
        write(target, source.read_bytes())
        remove(source)
    _sync_folder(target.parent)
    return target


def vacant(wanted: Path, source: Path) -> Path:
    """`wanted`, or a name beside it if a file that differs from `source` is there."""
    target = wanted
    count = 1
    while target.exists() and target.read_bytes() != source.read_bytes():
        count += 1
        target = wanted.with_stem(f"{wanted.stem}-{count}")
    return target


def remove(path: Path) -> None:
    """Delete a file, if there is one."""
    patiently(path, lambda: path.unlink(missing_ok=True))


def destroy(path: Path) -> None:
    """Get rid of what a file of the cache holds, or all those in a folder.

    SQLite lets others write to a file that it has open, so one that cannot be deleted is emptied.
    """
    if path.is_dir() and not path.is_symlink():
        for child in list(path.iterdir()):
            destroy(child)
        with suppress(OSError):
            path.rmdir()
        return
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        if sys.platform != "win32":
            raise
        patiently(path, lambda: os.truncate(path, 0))


def remove_empty_folders(folder: Path, *, up_to: Path) -> None:
    """Remove `folder` and those above it, as far as `up_to` or one that holds something."""
    with suppress(OSError):
        while folder.is_relative_to(up_to):
            folder.rmdir()
            folder = folder.parent


def modified(path: Path | str) -> float:
    """When a file last changed; 0 if there is no such file."""
    try:
        return os.path.getmtime(path)
    except (OSError, ValueError):
        return 0.0


def load(path: Path) -> Json:
    """A small JSON record of ours; empty if it is missing or damaged."""
    try:
        record = json.loads(patiently(path, path.read_bytes))
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def save(path: Path, record: Json) -> None:
    save_bytes(path, json.dumps(record).encode())


def save_bytes(path: Path, record: bytes) -> None:
    """Replace a record in the cache. It needs no lock, and no fsync: losing it costs nothing."""
    prepare(path)
    temporary = path.with_name(f".{os.getpid()}-{id(record)}{TEMPORARY}")
    try:
        temporary.write_bytes(record)
        patiently(path, lambda: temporary.replace(path))
    finally:
        remove(temporary)


def _flush(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def prepare(path: Path) -> None:
    """Make the folder for `path`. Our roots are resolved, so a link on the way is not ours."""
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(path):
        raise RecallError(
            f"{path} is behind a symbolic link, which recall does not follow. Remove the link."
        )
    if path.parent.is_dir():
        return
    if path.is_relative_to(home()):
        # A command that only reads changes nothing outside the cache.
        keep_out_of_git(only_the_cache=path.is_relative_to(cache_home()))
    path.parent.mkdir(parents=True, exist_ok=True)


def _wait_for_lock(descriptor: int, folder: Path) -> None:
    deadline = time.monotonic() + patience
    while not _try_lock(descriptor):
        if time.monotonic() > deadline:
            raise Busy(f"Another recall process is still writing to {folder}. Try again.")
        time.sleep(_LOCK_POLL_SECONDS)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in _IS_HELD:
            return False
        raise
    return True


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
