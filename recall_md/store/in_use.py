"""Windows refuses to replace, move or delete a file that is open, and at times even to read it.

Hooks run side by side, and editors, scanners and sync clients all open files for a moment.
"""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

SECONDS = 2.0
_PAUSE = 0.02


class InUse(PermissionError):
    """The file was still open elsewhere at the deadline."""


def patiently(path: Path, attempt: Callable[[], T]) -> T:
    """Do something to the file at `path`, as soon as no other program is in the way."""
    deadline = time.monotonic() + SECONDS
    while True:
        try:
            return attempt()
        except PermissionError as error:
            if not _may_pass(path):
                raise
            if time.monotonic() > deadline:
                if not path.exists():
                    raise
                raise InUse(errno.EACCES, "It is in use", str(path)) from error
        time.sleep(_PAUSE)


def _may_pass(path: Path) -> bool:
    """Windows gives the same error for a folder and for a read-only file, which stay so."""
    is_read_only = os.path.exists(path) and not os.access(path, os.W_OK)
    return sys.platform == "win32" and not is_read_only and not os.path.isdir(path)
