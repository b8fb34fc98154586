"""A command's arguments as paths. An argument is a `str`, or one of the kinds of it here."""

from __future__ import annotations

import os

from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.text.shell import Command

LONGEST_PATH = 4096


class Pattern(str):
    """A word that the shell replaces by the names of files."""

    glob: str  # for fnmatch, in which what was quoted stands for itself


class Unknown(str):
    """A word that starts with an expansion whose value the line does not tell."""


class Printed(Unknown):
    """A word that stands for what a command prints, as `$(find …)` does."""

    by: Command


def path_from(folder: str | None, name: str) -> str | None:
    """Where `name` leads from `folder`; None if that cannot be told. It may start with `~`."""
    if isinstance(name, Unknown) or len(name) > LONGEST_PATH:
        return None
    if name.startswith(("/", "~")) or os.path.isabs(name):
        return name
    if folder is None or len(folder) > LONGEST_PATH:
        return None
    path = os.path.join(folder, name)
    return path if path.startswith("~") else os.path.normpath(path)  # `~/..` is not `.`
