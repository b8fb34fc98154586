"""Where a name in the repository really leads. A clone may come with any link."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.errors import RecallError

_NEVER_EDITED = ("claude.md", "claude.local.md")
_MOST_LINKS = 40


class Refused(RecallError):
    """It leads where we do not write."""


def followed(root: Path, name: str) -> Path:
    """The path to write to, or a refusal."""
    path = Path(os.path.realpath(root / name))
    if root not in path.parents or ".git" in path.relative_to(root).parts:
        raise Refused(
            f"{name} leads through a link to {path}, which is not among the repository's files. "
            "Replace the link with the real thing, or publish --to the other place."
        )
    if any(step.name.lower() in _NEVER_EDITED for step in _steps(root / name)):
        raise Refused(
            f"{name} is a link to CLAUDE.md, which recall never edits. Use `recall publish --to "
            f"claude`; or make {name} the real file, and put the line @{name} in CLAUDE.md."
        )
    return path


def _steps(path: Path) -> list[Path]:
    found = [path]
    while found[-1].is_symlink() and len(found) < _MOST_LINKS:
        found.append(found[-1].parent / os.readlink(found[-1]))
    return found
