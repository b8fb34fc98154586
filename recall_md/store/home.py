"""Folders outside any project: ours, and the files that we ship."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from recall_md.store import ignore

_TITLE = "this folder is private"
# Not `*`, as `$RECALL_HOME` may be a folder that holds other things too.
_OURS = (
    ".gitignore .lock *.recall.tmp recall.yaml bin/ cache/ env/ env.* memory/ originals/ plugin/ "
    "projects/ sync/"
)


def home() -> Path:
    """`$RECALL_HOME`: the user's settings and memory, history, and the cache."""
    return configured_folder("RECALL_HOME", "~/.recall-md")


def cache_home() -> Path:
    """Whatever can be deleted at any time."""
    return _resolved(str(home() / "cache"))


def keep_out_of_git(*, only_the_cache: bool = False) -> None:
    """Have our folder ignore itself, as it may lie in a repository such as one of dotfiles."""
    folder, patterns = home(), [f"/{name}" for name in _OURS.split()]
    if only_the_cache:
        folder, patterns = cache_home(), ["*"]
    path = folder / ".gitignore"
    with suppress(OSError):  # whatever is written next will say why it cannot be
        text = path.read_text("latin-1") if path.exists() else ""
        if _TITLE not in ignore.titles(text):
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            with open(path, "ab") as file:  # to append needs no lock
                gap = "\n" if text else ""
                file.write((gap + ignore.with_block("", _TITLE, patterns)).encode())


def asset(name: str) -> Path:
    """A rule, skill or template: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    packaged = package / "assets"
    return (packaged if packaged.is_dir() else package.parent) / name


def configured_folder(variable: str, default: str) -> Path:
    """The folder that an environment variable names, with its links resolved."""
    return _resolved(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))


@cache
def _resolved(path: str) -> Path:
    return Path(os.path.realpath(path))
