"""The list of commands."""

from __future__ import annotations

import gc
import sys
from importlib import import_module
from typing import Annotated, Any, NamedTuple

import typer

from recall_md import __version__
from recall_md.cli.output import boundary

# Each heading of the help, with the module and the names of its commands.
COMMANDS = {
    "Remember": {
        "notes": ["write", "log", "handoff"],
        "learn": ["learn"],
        "review": ["review", "promote", "dismiss"],
        "replay": ["replay"],
    },
    "Find": {
        "listing": ["list"],
        "search": ["search", "show"],
        "history": ["history", "sessions", "stats", "export"],
    },
    "Keep it true": {
        "edit": ["edit", "undo"],
        "entries": ["correct", "pin", "verify", "done", "forget", "archive", "restore"],
        "maintain": ["maintain"],
        "purge": ["purge"],
    },
    "Set up": {
        "setup": ["init", "install", "uninstall", "link", "hook"],
        "publish": ["publish"],
        "imports": ["import"],
        "status": ["context", "status"],
        "reindex": ["reindex"],
    },
    "Other doors": {"serve": ["serve"], "mcp": ["mcp"], "sync": ["sync"]},
}
_FUNCTIONS = {"import": "import_", "list": "list_"}  # where the name is Python's own
_PLACEHOLDERS = {"ids": "ID", "paths": "PATH", "why": "TEXT", "quote": "TEXT"}
_PLACEHOLDERS |= dict.fromkeys(("limit", "last", "days", "around"), "N")


class _Command(NamedTuple):
    name: str
    module: str
    heading: str

    def load(self) -> Any:
        module = import_module(f"recall_md.cli.{self.module}")
        return getattr(module, _FUNCTIONS.get(self.name, self.name))


def build(only: str = "") -> Any:
    """The application. Given the name of a command it loads just that, which is much quicker."""
    every = _commands()
    named = [command for command in every if command.name == only]
    # Panels suit the list of commands. In a command's own help they would print Python's types.
    in_panels = not named and sys.stdout.isatty()
    app = typer.Typer(no_args_is_help=True, rich_markup_mode="markdown" if in_panels else None)
    app.callback()(_options)
    for command in named or every:
        app.command(command.name, rich_help_panel=command.heading)(command.load())
    group: Any = typer.main.get_command(app)
    for built in group.commands.values():
        _name_placeholders(built.params)
    return group


def main(arguments: list[str]) -> None:
    gc.freeze()  # all that typer has imported is here to stay
    with boundary():
        build(arguments[0] if arguments else "")(arguments, prog_name="recall")


def _commands() -> list[_Command]:
    found = []
    for heading, modules in COMMANDS.items():
        for module, names in modules.items():
            found += [_Command(name, module, heading) for name in names]
    return found


def _name_placeholders(parameters: list[Any]) -> None:
    for parameter in parameters:
        if parameter.metavar is None and not getattr(parameter, "is_flag", False):
            parameter.metavar = _PLACEHOLDERS.get(parameter.name, parameter.name.upper())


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
