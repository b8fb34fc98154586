"""How a command declares its parameters: as for typer, but without the cost of importing it.

The signature of a command is its one definition. `main` hands it to typer, and `direct` reads it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypedDict, Unpack, get_args, get_type_hints

from recall_md.typed import NamedTuple

Command = Callable[..., None]


class Settings(TypedDict, total=False):
    """Those of typer's that are in use. `direct` must honour any that bears on a value."""

    help: str
    metavar: str
    show_default: bool | str
    hidden: bool
    autocompletion: Callable[..., Sequence[object]]
    min: int
    max: int


class Option:
    def __init__(self, *flags: str, **settings: Unpack[Settings]) -> None:
        self.flags = flags
        self.settings = settings


class Argument:
    def __init__(self, **settings: Unpack[Settings]) -> None:
        self.settings = settings


class Parameter(NamedTuple):
    name: str
    type: Any
    declared: Option | Argument
    is_required: bool


def parameters(command: Command) -> list[Parameter]:
    hints = get_type_hints(command, include_extras=True)
    del hints["return"]
    required = len(hints) - len(command.__defaults__ or ())
    found = []
    for number, (name, hint) in enumerate(hints.items()):
        of_type, declared = get_args(hint)
        found.append(Parameter(name, of_type, declared, is_required=number < required))
    return found
