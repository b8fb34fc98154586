"""What we ask of git. Hooks read `.git` themselves, as starting git would double their time."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from recall_md.store import files

# Our lines in an ignore file stand in blocks, between a title and an end.
_BLOCK_TITLE = "# recall-md: "
_BLOCK_END = "# recall-md: end\n"
_TIMEOUT_SECONDS = 30


class Checkout(NamedTuple):
    """A working tree."""

    root: Path
    main: Path | None  # the main checkout, which a bare repository's worktrees lack
    own: Path  # this tree's git folder
    common: Path  # the one that all worktrees share

    def branch(self) -> str:
        """The current branch; empty when detached."""
        _, _, name = files.read(self.own / "HEAD").partition("refs/heads/")
        return name.strip()

    def excluded_folders(self) -> list[str]:
        """The memory folders that `exclude` has recorded. They hold on every branch."""
        lines = files.read(self._exclude_file()).split("\n")
        title = f"{_BLOCK_TITLE}local files of "
        return [line.removeprefix(title) for line in lines if line.startswith(title)]

    def exclude(self, folder: str, patterns: list[str], what: str = "local files") -> None:
        """Keep `patterns` below `folder` out of git on every branch."""
        title = f"{what} of {folder}"
        lines = [f"/{_escape(folder)}/{pattern}" for pattern in patterns]
        files.update(self._exclude_file().resolve(), lambda text: with_block(text, title, lines))

    def _exclude_file(self) -> Path:
        return self.common / "info" / "exclude"


def _escape(name: str) -> str:
    """`name` as an ignore pattern that matches only itself."""
    for special in ("\\", "*", "?", "["):  # the backslash first, as the others gain one
        name = name.replace(special, "\\" + special)
    return name


def with_block(text: str, title: str, lines: list[str]) -> str:
    """An ignore file with our block of this title added, replaced, or if empty removed."""
    title_line = f"{_BLOCK_TITLE}{title}\n"
    before, _, rest = text.partition(title_line)
    _old_block, _, after = rest.partition(_BLOCK_END)
    if before and not before.endswith("\n"):
        before += "\n"
    if not lines:
        return before + after
    return before + title_line + "\n".join(lines) + "\n" + _BLOCK_END + after


def checkout(folder: Path) -> Checkout | None:
    """The working tree whose root is `folder`, if it is one."""
    marker = folder / ".git"
    if os.path.isfile(marker / "HEAD"):
        return Checkout(root=folder, main=folder, own=marker, common=marker)
    if os.path.isfile(marker):
        git_folder = files.read(marker).removeprefix("gitdir:").strip()
        return _linked_checkout(folder, own=(folder / git_folder).resolve())
    return None


def _linked_checkout(folder: Path, own: Path) -> Checkout | None:
    """A worktree or a submodule: its `.git` is a file that points to its `own` git folder."""
    if shared := files.read(own / "commondir").strip():  # only a worktree has one
        common = (own / shared).resolve()
        main = common.parent if common.name == ".git" else None
        return Checkout(root=folder, main=main, own=own, common=common)
    if own.is_dir():
        return Checkout(root=folder, main=folder, own=own, common=own)
    return None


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
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def first_commit(folder: Path) -> str:
    """The commit that all clones of a repository start from; empty if there is none."""
    roots = run(folder, "rev-list", "--max-parents=0", "--first-parent", "HEAD")
    return (roots or "").strip()
