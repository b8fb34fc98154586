"""The list of commands, and the one place where a failure becomes a message."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from recall_md import __version__
from recall_md.errors import RecallError
from recall_md.store.home import home

# Each heading of the help, with the module and the names of its commands.
COMMANDS = {
    "Remember": {"notes": ["write", "log", "handoff"], "review": ["review", "promote", "dismiss"]},
    "Find": {"search": ["search", "show"], "history": ["history", "sessions", "stats", "export"]},
    "Keep it true": {
        "entries": ["correct", "pin", "verify", "done", "forget", "archive", "restore", "maintain"],
        "purge": ["purge"],
    },
    "Set up": {
        "setup": ["init", "install", "uninstall", "link", "hook"],
        "imports": ["import"],
        "status": ["context", "status", "reindex"],
    },
}


def build(only: str = "") -> typer.Typer:
    """The application. Given the name of a command it loads just that, which is much quicker."""
    app = typer.Typer(
        name="recall",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown" if sys.stdout.isatty() else None,
    )
    app.callback()(_options)
    every = [
        (name, module, panel)
        for panel, modules in COMMANDS.items()
        for module, names in modules.items()
        for name in names
    ]
    for name, module, panel in [command for command in every if command[0] == only] or every:
        function = getattr(
            import_module(f"recall_md.cli.{module}"), name.replace("import", "import_")
        )
        app.command(name, rich_help_panel=panel)(function)
    return app


def main(arguments: list[str]) -> None:
    gc.freeze()  # all that typer has imported is here to stay
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        build("".join(arguments[:1]))(arguments, prog_name="recall")
    except RecallError as error:
        _fail(str(error))
    except OSError as error:
        _fail(_explain(error))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"recall-md {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Memory for Claude Code, in plain markdown.

    Notes go to a daily log. You promote the keepers, and every session starts with what you pin.
    """


def _explain(error: OSError) -> str:
    path = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | Path) else None
    cause = f"{path}: {error.strerror}." if path else f"{error.strerror or error}."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{cause} Free some space and try again; nothing was lost."
    if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
        return f"{cause} Mend that and try again."
    if path and (path.is_relative_to(home()) or home().is_relative_to(path)):
        return (
            f'{cause} If Claude Code\'s sandbox is on, add "{home()}" to '
            "sandbox.filesystem.allowWrite in its settings."
        )
    return f"{cause} Make it writable and try again."


def _fail(message: str) -> None:
    print("recall: " + " ".join(message.splitlines()), file=sys.stderr)
    sys.exit(1)
