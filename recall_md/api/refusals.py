"""What the system has refused, put so that the person can mend it."""

from __future__ import annotations

import errno
import os
from pathlib import Path

from recall_md.errors import SystemRefused
from recall_md.hosts import registry
from recall_md.memory.change import Change
from recall_md.model.entry import Kind
from recall_md.store.home import home
from recall_md.store.in_use import InUse


def explained(error: OSError) -> SystemRefused:
    path = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | Path) else None
    if isinstance(error, InUse):
        return SystemRefused(f"{path} is in use by another program. Close it there and try again.")
    cause = f"{path}: {error.strerror}." if path else f"{error.strerror or error}."
    return SystemRefused(f"{cause} {_remedy(error, path)}")


def half_way(error: OSError, change: Change) -> SystemRefused:
    """The same, with what had been done by then."""
    written = [change.project.show(each.path) for each in change.touched()]
    corrections = [line.id for line in change.logged if line.tag == Kind.CORRECTION]
    if corrections:
        done = f"The correction holds already, as {corrections[0]}; that file does not show it yet."
    elif written:
        done = f"Changed so far: {', '.join(written)}. Undo takes that back."
    elif change.logged:
        done = "The change is in the log already, but that file does not show it yet."
    else:
        done = "Nothing was changed."
    return SystemRefused(f"{explained(error)} {done}")


def _remedy(error: OSError, path: Path | None) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Free some space and try again; nothing was lost."
    if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
        return "Mend that and try again."
    if path and (path.is_relative_to(home()) or home().is_relative_to(path)):
        return (registry.caller() or registry.DEFAULT).sandbox_advice(home())
    return "Make it writable and try again."
