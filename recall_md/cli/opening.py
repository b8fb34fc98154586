"""The memory that a command works on."""

from __future__ import annotations

from recall_md.api import actors
from recall_md.api.recall import Recall
from recall_md.cli.output import remark

_OF_THIS_VERY_FOLDER = ("init", "install", "uninstall")


def memory_here(command: str = "") -> Recall:
    # Before an agent's shell command runs, our hook has asked the person if it had to.
    actor = actors.from_environment()._replace(cleared=True)
    folder = "." if command in _OF_THIS_VERY_FOLDER else actors.folder_meant(actor)
    return Recall(folder, actor, on_remark=remark)


def memory_for(command: str) -> Recall:
    """This project's memory, with the command counted for `stats`."""
    memory = memory_here(command)
    memory.count_use(f"recall {command}")
    return memory
