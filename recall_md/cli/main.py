"""The list of commands."""

from __future__ import annotations

import gc
import sys
from importlib import import_module
from typing import Annotated

import typer

from recall_md import __version__
from recall_md.cli.output import boundary

# Each heading of the help, with the module and the names of its commands.
COMMANDS = {
    "Remember": {"notes": ["write", "log", "handoff"], "review": ["review", "promote", "dismiss"]},
    "Find": {"search": ["search", "show"], "history": ["history", "sessions", "stats", "export"]},
    "Keep it true": {
        "entries": ["correct", "pin", "verify", "done", "forget", "archive", "restore"],
        "maintain": ["maintain"],
        "purge": ["purge"],
    },
    "Set up": {
        "setup": ["init", "install", "uninstall", "link", "hook"],
        "imports": ["import"],
        "status": ["context", "status"],
        "reindex": ["reindex"],
    },
    "Other doors": {"serve": ["serve"], "mcp": ["mcp"], "sync": ["sync"]},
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
    with boundary():
        build("".join(arguments[:1]))(arguments, prog_name="recall")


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
