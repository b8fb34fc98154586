"""What we ask of git. Hooks read `.git` themselves, as starting git would double their time."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from recall_md.store import files

_END = "# recall-md: end\n"


class Checkout(NamedTuple):
    """A working tree."""

    root: Path
    main: Path | None  # the main checkout, which a bare repository's worktrees lack
    own: Path  # this tree's git folder
    common: Path  # the one that all worktrees share

    def branch(self) -> str:
        """The current branch; empty when detached."""
        return files.read(self.own / "HEAD").partition("refs/heads/")[2].strip()

    def excluded_folders(self) -> list[str]:
        """The memory folders that `exclude` has recorded. They hold on every branch."""
        lines = files.read(self.common / "info" / "exclude").split("\n")
        begin = "# recall-md: local files of "
        return [line.removeprefix(begin) for line in lines if line.startswith(begin)]

    def exclude(self, folder: str, patterns: list[str], what: str = "local files") -> None:
        """Keep `patterns` below `folder` out of git on every branch."""
        prefix = "".join("\\" + char if char in "*?[\\" else char for char in folder)
        path, lines = self.common / "info" / "exclude", [f"/{prefix}/{p}" for p in patterns]
        files.update(path.resolve(), lambda text: with_block(text, f"{what} of {folder}", lines))


def with_block(text: str, title: str, lines: list[str]) -> str:
    """An ignore file with our block of this title added, replaced, or if empty removed."""
    begin = f"# recall-md: {title}\n"
    before, _, rest = text.partition(begin)
    block = "".join([begin, *(line + "\n" for line in lines), _END]) if lines else ""
    return before + "\n" * (before[-1:] not in ("", "\n")) + block + rest.partition(_END)[2]


def checkout(folder: Path) -> Checkout | None:
    """The working tree whose root is `folder`, if it is one."""
    marker = folder / ".git"
    if os.path.isfile(marker / "HEAD"):
        return Checkout(folder, folder, marker, marker)
    if not os.path.isfile(marker):
        return None
    own = (folder / files.read(marker).removeprefix("gitdir:").strip()).resolve()
    if not (shared := files.read(own / "commondir").strip()):  # a submodule
        return Checkout(folder, folder, own, own) if own.is_dir() else None
    common = (own / shared).resolve()
    return Checkout(folder, common.parent if common.name == ".git" else None, own, common)


def run(folder: Path, *arguments: str) -> str | None:
    """What git prints; None if it fails or is not installed."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", "-c", "core.quotepath=off", *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def first_commit(folder: Path) -> str:
    """The commit that all clones of a repository start from; empty if there is none."""
    roots = run(folder, "rev-list", "--max-parents=0", "--first-parent", "HEAD")
    return (roots or "").strip()
