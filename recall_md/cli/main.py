"""Run a command line."""

from __future__ import annotations

import gc

from recall_md.cli import commands, direct
from recall_md.cli.output import boundary


def main(arguments: list[str]) -> None:
    name = arguments[0] if arguments else ""
    with boundary():
        if name in commands.QUICK:
            command = commands.by_name()[name].load()
            values = direct.values(command, arguments[1:])
            if values is not None:
                command(**values)
                return
        from recall_md.cli.app import build

        gc.freeze()  # all that typer has imported is here to stay
        gc.enable()
        build(name)(arguments, prog_name="recall")
