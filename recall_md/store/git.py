"""What we ask of git. Hooks read `.git` themselves, as starting git would double their time."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from recall_md.store import files, ignore
from recall_md.typed import NamedTuple

_LOCAL_FILES = "local files"
_TIMEOUT_SECONDS = 30
# A repository that keeps its refs in a reftable has this in HEAD, to stop older programs.
_REFTABLE_HEAD = "ref: refs/heads/.invalid"


class Checkout(NamedTuple):
    """A working tree."""

    root: Path
    main: Path | None  # the main checkout, which a bare repository's worktrees lack
    own: Path  # this tree's git folder
    common: Path  # the one that all worktrees share

    def branch(self) -> str:
        """The current branch; empty when detached."""
        head = self._head()
        if head == _REFTABLE_HEAD:
            head = run(self.root, "symbolic-ref", "--quiet", "HEAD") or ""
        _, _, name = head.strip().partition("refs/heads/")
        return "" if name == ".invalid" else name

    def previous_branch(self) -> str:
        """What `git switch -` would go to."""
        for line in reversed(files.read(self.own / "logs" / "HEAD").splitlines()):
            if move := line.partition("\tcheckout: moving from ")[2]:
                return move.partition(" to ")[0]
        return ""

    def has_branch(self, name: str) -> bool:
        """A repository with a reftable seems to have none."""
        ref = f"refs/heads/{name}"
        is_loose = ".." not in name and os.path.isfile(self.common / ref)
        return is_loose or f" {ref}\n" in files.read(self.common / "packed-refs")

    def worktrees(self) -> list[Path]:
        """The roots of all the repository's working trees."""
        found = [self.main] if self.main else []
        with suppress(OSError):
            for name in os.listdir(self.common / "worktrees"):
                own = self.common / "worktrees" / name
                if marker := files.read(own / "gitdir").strip():
                    found.append((own / marker).resolve().parent)
        return found

    def commit(self) -> str:
        """The commit that is checked out; empty before the first."""
        head = self._head()
        if head == _REFTABLE_HEAD:
            return (run(self.root, "rev-parse", "--quiet", "--verify", "HEAD") or "").strip()
        if not head.startswith("ref: "):
            return head
        ref = head.removeprefix("ref: ")
        if loose := files.read(self.common / ref).strip():
            return loose
        for line in files.read(self.common / "packed-refs").split("\n"):
            commit, _, name = line.partition(" ")
            if name == ref:
                return commit
        return ""

    def tracks(self, name: str) -> bool:
        """Whether a file is in the index. Git is asked only if it may be."""
        index = files.content(self.own / "index") or b""
        # Version 4 shortens each name by what it shares with the last; a split index has two files.
        has_whole_names = index[4:8] != b"\0\0\0\4" and not any(self.own.glob("sharedindex.*"))
        if has_whole_names and os.fsencode(name) not in index:
            return False
        return bool(run(self.root, "--literal-pathspecs", "ls-files", "--", name))

    def excluded_folders(self) -> list[str]:
        """The memory folders that `exclude` has recorded. They hold on every branch."""
        start = f"{_LOCAL_FILES} of "
        titles = ignore.titles(files.read(self._exclude_file()))
        return [title.removeprefix(start) for title in titles if title.startswith(start)]

    def excluded(self, folder: str) -> list[str]:
        """The patterns that `exclude` was given for the local files of `folder`."""
        lines = ignore.block(files.read(self._exclude_file()), f"{_LOCAL_FILES} of {folder}")
        anchor = f"/{ignore.literal(folder)}/"
        return [line.replace(anchor, "", 1) for line in lines]

    def exclude(
        self,
        folder: str,
        patterns: list[str],
        what: str = _LOCAL_FILES,
        formerly: Iterable[str] = (),
    ) -> None:
        """Keep `patterns` below `folder` out of git on every branch."""
        title = f"{what} of {folder}"
        lines, old_lines = _anchored(folder, patterns), _anchored(folder, formerly)
        path = self._exclude_file().resolve()
        files.update(path, lambda text: ignore.with_block(text, title, lines, old_lines))

    def _head(self) -> str:
        return files.read(self.own / "HEAD").strip()

    def _exclude_file(self) -> Path:
        return self.common / "info" / "exclude"


def _anchored(folder: str, patterns: Iterable[str]) -> list[str]:
    anchor = f"/{ignore.literal(folder)}/"
    lines = []
    for pattern in patterns:
        if pattern.startswith("#"):
            lines.append(pattern)
        elif pattern.startswith("!"):
            lines.append(f"!{anchor}{pattern[1:]}")
        else:
            lines.append(anchor + pattern)
    return lines


def checkout(folder: Path) -> Checkout | None:
    """The working tree whose root is `folder`, if it is one."""
    marker = folder / ".git"
    if os.path.isfile(marker / "HEAD"):
        return Checkout(root=folder, main=folder, own=marker, common=marker)
    if os.path.isfile(marker):
        git_folder = files.read(marker).removeprefix("gitdir:").strip()
        return _linked_checkout(folder, own=(folder / git_folder).resolve())
    return None


def has_submodule(root: Path, folder: Path) -> bool:
    """Whether the repository at `root` lists `folder` as one."""
    name = folder.relative_to(root).as_posix()
    for line in files.read(root / ".gitmodules").splitlines():
        key, _, value = line.partition("=")
        if key.strip().lower() == "path" and value.strip().strip('"').rstrip("/") == name:
            return True
    return False


def bare(folder: Path) -> Checkout | None:
    """The repository without a working tree that `folder` is, if it is one."""
    if os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "objects"):
        return Checkout(root=folder, main=None, own=folder, common=folder)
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


def has_any(folder: Path, commits: Iterable[str]) -> bool:
    """Whether a repository holds one of these commits."""
    names = [commit for commit in commits if commit.isalnum()]
    # Without --missing, a partial clone would fetch what it lacks.
    options = ("--no-walk", "--ignore-missing", "--missing=allow-any")
    return bool(names and run(folder, "rev-list", *options, *names, "--"))
