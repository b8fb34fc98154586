"""What the system has refused, put so that the person can mend it."""

from __future__ import annotations

import errno
import os
from pathlib import Path

from recall_md.errors import SystemRefused
from recall_md.hosts import registry
from recall_md.store.home import home


def explained(error: OSError) -> SystemRefused:
    path = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | Path) else None
    cause = f"{path}: {error.strerror}." if path else f"{error.strerror or error}."
    return SystemRefused(f"{cause} {_remedy(error, path)}")


def _remedy(error: OSError, path: Path | None) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Free some space and try again; nothing was lost."
    if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
        return "Mend that and try again."
    if path and (path.is_relative_to(home()) or home().is_relative_to(path)):
        return (registry.caller() or registry.DEFAULT).sandbox_advice(home())
    return "Make it writable and try again."
