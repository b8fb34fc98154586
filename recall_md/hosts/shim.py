"""A `recall` that can go on `PATH`. Our environment's own folder would bring its `python` along."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, inventory

_SIGNATURE = "# Written by recall-md."


def quoted(path: Path | str) -> str:
    """A path for a POSIX shell, which on Windows is Git Bash."""
    return "'" + Path(path).as_posix().replace("'", "'\\''") + "'"


def command() -> str:
    """The shell words that run this installation. `-P` keeps the project's own modules out."""
    return f"{quoted(sys.executable)} -P -m recall_md"


def refresh() -> Path:
    """Point the shim at this installation, which moves with each update of the plugin."""
    path = inventory.SHIM.path
    script = f'#!/bin/sh\n{_SIGNATURE}\nexec {command()} "$@"\n'
    if files.read(path) != script:
        with files.locked(path.parent):
            files.write(path, script, 0o755)
    return path


def export_path(env_file: Path) -> None:
    """Put `recall` on the `PATH` of the session's shell commands."""
    try:
        folder = refresh().parent
        line = f'export PATH={_for_path(folder)}:"$PATH"\n'
    except OSError:
        line = f'export PATH="$PATH":{_for_path(Path(sys.executable).parent)}\n'
    if line not in files.read(env_file):
        with open(env_file, "a", encoding="utf-8", newline="\n") as file:
            file.write(line)


def link() -> Path:
    """Put a `recall` that follows updates in `~/.local/bin`, for the person's own terminal."""
    path = (Path.home() / ".local" / "bin").resolve() / "recall"
    if os.path.lexists(path) and _SIGNATURE not in files.read(path):
        raise RecallError(f"{path} exists and is not ours, so it was left alone. Remove it first.")
    files.write(path, f'#!/bin/sh\n{_SIGNATURE}\nexec {quoted(refresh())} "$@"\n', 0o755)
    return path


def _for_path(folder: Path) -> str:
    # The colon of `C:` would split an entry of PATH.
    return f'"$(cygpath -u {quoted(folder)})"' if sys.platform == "win32" else quoted(folder)
