"""The list of commands."""

from __future__ import annotations

import gc
import sys
from importlib import import_module
from typing import Annotated, Any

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
_PLACEHOLDERS = {"ids": "ID", "paths": "PATH", "why": "TEXT", "quote": "TEXT"}
_PLACEHOLDERS |= dict.fromkeys(("limit", "last", "days", "around"), "N")


def build(only: str = "") -> Any:
    """The application. Given the name of a command it loads just that, which is much quicker."""
    every = {
        name: (module, panel)
        for panel in COMMANDS
        for module, names in COMMANDS[panel].items()
        for name in names
    }
    # Panels suit the list of commands. In a command's own help they would print Python's types.
    in_panels = only not in every and sys.stdout.isatty()
    app = typer.Typer(no_args_is_help=True, rich_markup_mode="markdown" if in_panels else None)
    app.callback()(_options)
    for name in [only] if only in every else every:
        module, panel = every[name]
        function = getattr(
            import_module(f"recall_md.cli.{module}"), "import_" if name == "import" else name
        )
        app.command(name, rich_help_panel=panel)(function)
    group: Any = typer.main.get_command(app)
    for parameter in (p for command in group.commands.values() for p in command.params):
        if parameter.metavar is None and not getattr(parameter, "is_flag", False):
            parameter.metavar = _PLACEHOLDERS.get(parameter.name, parameter.name.upper())
    return group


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
