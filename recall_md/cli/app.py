"""The commands as a typer application."""

from __future__ import annotations

import inspect
import sys
from functools import wraps
from typing import Annotated, Any

import typer

from recall_md import __version__
from recall_md.cli import commands
from recall_md.cli.declare import Argument, Command, Option, parameters

_PLACEHOLDERS = {"ids": "ID", "paths": "PATH", "why": "TEXT", "quote": "TEXT"}
_PLACEHOLDERS |= dict.fromkeys(("limit", "last", "days", "around"), "N")


def build(only: str = "") -> Any:
    """Given the name of a command it loads just that, which is much quicker."""
    every = commands.by_name()
    # Panels suit the list of commands. In a command's own help they would print Python's types.
    in_panels = only not in every and sys.stdout.isatty()
    app = typer.Typer(no_args_is_help=True, rich_markup_mode="markdown" if in_panels else None)
    app.callback()(_options)
    for listed in [every[only]] if only in every else every.values():
        app.command(listed.name, rich_help_panel=listed.heading)(for_typer(listed.load()))
    group: Any = typer.main.get_command(app)
    for built in group.commands.values():
        _name_placeholders(built.params)
    return group


def for_typer(command: Command) -> Command:
    """The same command, with typer's own `Option` and `Argument` in its signature."""

    @wraps(command)
    def wrapper(**values: object) -> None:
        command(**values)

    hints = {
        each.name: Annotated[each.type, _typers(each.declared)] for each in parameters(command)
    }
    signature = inspect.signature(command)
    retyped = [each.replace(annotation=hints[each.name]) for each in signature.parameters.values()]
    wrapper.__annotations__ = hints
    wrapper.__signature__ = signature.replace(parameters=retyped)  # type: ignore[attr-defined]
    return wrapper


def _typers(declared: Option | Argument) -> Any:
    if isinstance(declared, Option):
        return typer.Option(*declared.flags, **declared.settings)
    return typer.Argument(**declared.settings)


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
    To begin, type /recall-learn in Claude Code.
    """
