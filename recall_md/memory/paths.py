"""A rule's file pattern as it was typed, in some folder of the project."""

from __future__ import annotations

import os
from pathlib import Path

from recall_md.errors import RecallError


def from_the_root(pattern: str, here: Path, root: Path) -> str:
    """`pattern` as it is stored: relative to the project's root, as in a `.gitignore` there."""
    spelled = pattern.replace("\\", "/")
    if Path(spelled).is_relative_to(root):
        return _anchored(Path(spelled).relative_to(root).as_posix())
    first, slash, _ = spelled.rstrip("/").partition("/")
    at_any_depth = first == "**" or not slash
    if at_any_depth or not first or (here == root and first != ".."):
        return pattern
    if first not in (".", "..") and (root / first).exists() and not (here / first).exists():
        return pattern  # it was typed from the root
    full = Path(os.path.normpath(here / spelled))
    if not full.is_relative_to(root):
        raise RecallError(
            f"--path {pattern} is outside the project. Name files below {root}.",
            plain=f"{pattern} is outside the project. Name files below {root}.",
        )
    return _anchored(full.relative_to(root).as_posix())


def _anchored(pattern: str) -> str:
    """With no slash, it would name such a file at any depth."""
    return pattern if "/" in pattern else f"/{pattern}"
