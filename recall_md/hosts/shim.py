"""A `recall` that can go on `PATH`. Our environment's own folder would bring its `python` along."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.store import files, inventory

# What runs this installation. `-P` keeps the project's own modules out.
WORDS = (sys.executable, "-P", "-m", "recall_md")

_SIGNATURE = "Written by recall-md."
_NEEDS_NO_QUOTES = r"[\w/.:-]+"


def quoted(path: Path | str) -> str:
    """A path for a POSIX shell, which on Windows is Git Bash."""
    return "'" + Path(path).as_posix().replace("'", "'\\''") + "'"


def for_any_shell(program: str) -> str:
    """How to start a program where a host takes only a line, and does not say for which shell."""
    path = Path(program).as_posix()
    if re.fullmatch(_NEEDS_NO_QUOTES, path):
        return path
    # PowerShell takes a quoted path for a string. It can start cmd, though, and so can cmd.
    return f'cmd /d /c call "{path}"' if sys.platform == "win32" else quoted(path)


def for_powershell() -> str:
    """What runs `recall` there, when it is not on `PATH`."""
    return "& '" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", str(program())) + "'"


def as_typed() -> str:
    """The same for the system's usual shell."""
    return for_powershell() if sys.platform == "win32" else quoted(refresh())


def program() -> Path:
    """The shim that the system starts by itself."""
    return _startable(refresh())


def refresh() -> Path:
    """Point the shim at this installation, which moves with each update of the plugin."""
    path = inventory.SHIM.path
    wanted = _launchers(path, " ".join([quoted(sys.executable), *WORDS[1:]]))
    if any(files.content(each) != content for each, content in wanted.items()):
        with files.locked(path.parent):
            _write(wanted)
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
    wanted = _launchers(path, quoted(refresh()))
    for each in wanted:
        signed = each.with_suffix(".cmd") if each.suffix == ".exe" else each
        if os.path.lexists(each) and _SIGNATURE not in files.read(signed):
            raise RecallError(
                f"{each} exists and is not ours, so it was left alone. Remove it first."
            )
    _write(wanted)
    return _startable(path)


def _launchers(path: Path, line_for_sh: str) -> dict[Path, bytes | None]:
    """The files that make `path` a command, in every shell of this system."""
    script = f'#!/bin/sh\n# {_SIGNATURE}\nexec {line_for_sh} "$@"\n'
    found: dict[Path, bytes | None] = {path: script.encode()}
    if sys.platform == "win32":
        python = sys.executable.replace("%", "%%")
        batch = f'@rem {_SIGNATURE}\r\n@"{python}" {" ".join(WORDS[1:])} %*\r\n'
        found[path.with_suffix(".cmd")] = batch.encode("oem", errors="replace")
        # Windows prefers this one, and should: cmd would cut a text at `&` or at a line break.
        found[path.with_suffix(".exe")] = files.content(Path(sys.prefix, "Scripts", "recall.exe"))
    return found


def _write(launchers: dict[Path, bytes | None]) -> None:
    for path, content in launchers.items():
        if content is None:
            files.remove(path)
        elif content != files.content(path):  # a program that is running cannot be replaced
            files.write(path, content, 0o755)


def _startable(script: Path) -> Path:
    if sys.platform != "win32":
        return script
    program = script.with_suffix(".exe")
    return program if program.exists() else script.with_suffix(".cmd")


def _for_path(folder: Path) -> str:
    # The colon of `C:` would split an entry of PATH.
    return f'"$(cygpath -u {quoted(folder)})"' if sys.platform == "win32" else quoted(folder)
