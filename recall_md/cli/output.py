"""Printing, and the one place where a failure becomes a message. This does not import typer."""

from __future__ import annotations

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.model.entry import Entry
from recall_md.store.home import home
from recall_md.text import prose


@contextmanager
def boundary() -> Iterator[None]:
    """Run a command. What a user can cause gets one line and exit code 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # `| head`
        os._exit(0)
    except (RecallError, OSError) as error:
        message = explain(error) if isinstance(error, OSError) else str(error)
        print("recall: " + " ".join(message.splitlines()), file=sys.stderr)
        sys.exit(1)


def say(*lines: str) -> None:
    """Print lines. Stored text may hold escape codes, of which only our colours get through."""
    for line in filter(None, lines):
        print(re.sub(r"(?!\x1b\[(?:0|2|36)m)[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", line))


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False))


def bright(text: str) -> str:
    return _styled(text, 36)


def dim(text: str) -> str:
    return _styled(text, 2)


def entry_line(entry: Entry, length: int = 100) -> str:
    return f"{bright(entry.id)}  {prose.clip(entry.text, length)}"


def titled(id: str, *labels: str) -> str:
    """The id to act on, and whichever labels are not empty."""
    return f"{bright(id)}  {dim(' · '.join(filter(None, labels)))}"


def entry_status(status: str, corrected_by: str) -> str:
    """A warning for what is not current; nothing for what is."""
    if corrected_by:
        return f"{status.upper()}, corrected by {corrected_by}"
    return "" if status == "active" else status.upper()


def footer(more: bool, limit: int) -> str:
    """What to run after a list."""
    return dim("Open one: recall show ID" + (f". More: --limit {limit * 3}" if more else ""))


def _styled(text: str, code: int) -> str:
    in_colour = text and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{code}m{text}\x1b[0m" if in_colour else text


def explain(error: OSError) -> str:
    """What the system refused, and what to do about it."""
    path = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | Path) else None
    cause = f"{path}: {error.strerror}." if path else f"{error.strerror or error}."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{cause} Free some space and try again; nothing was lost."
    if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
        return f"{cause} Mend that and try again."
    if path and path.is_relative_to(home()) and os.environ.get("CODEX_THREAD_ID"):
        return f'{cause} Add "{home()}" to sandbox_workspace_write.writable_roots in config.toml.'
    if path and (path.is_relative_to(home()) or home().is_relative_to(path)):
        return (
            f'{cause} If Claude Code\'s sandbox is on, add "{home()}" to '
            "sandbox.filesystem.allowWrite in its settings."
        )
    return f"{cause} Make it writable and try again."
