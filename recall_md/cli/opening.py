"""The memory that a command works on. This does not import typer."""

from __future__ import annotations

from recall_md.api import actors
from recall_md.api.recall import Recall
from recall_md.cli.output import remark


def memory_here() -> Recall:
    # Before an agent's shell command runs, our hook has asked the person if it had to.
    return Recall(actor=actors.from_environment()._replace(cleared=True), on_remark=remark)


def memory_for(command: str) -> Recall:
    """This project's memory, with the command counted for `stats`."""
    memory = memory_here()
    memory.count_use(f"recall {command}")
    return memory
