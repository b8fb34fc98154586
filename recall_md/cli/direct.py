"""Call a command without typer, which takes longer to import than a search takes to run.

This knows no command: it reads the signature. It takes only a line about which there can be no
doubt, and leaves any other to typer, with all help, completion and errors.
"""

from __future__ import annotations

from typing import Any

from recall_md.cli.declare import Argument, Command, Option, Parameter, parameters

_LISTS = (list[str], list[str] | None)
_TEXTS = (str, str | None)
_NUMBERS = (int, int | None)
_MOST_DIGITS = 12


class _Doubtful(Exception):
    pass


def values(command: Command, words: list[str]) -> dict[str, Any] | None:
    """What to call it with, or None if typer has to say."""
    declared = parameters(command)
    try:
        found, operands = _options(declared, words)
        found |= _arguments(declared, operands)
    except _Doubtful:
        return None
    if any(each.is_required and each.name not in found for each in declared):
        return None
    return found


def _options(declared: list[Parameter], words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The values of the options, and the other words."""
    by_flag = _by_flag(declared)
    found: dict[str, Any] = {}
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        flag, equals, attached = word.partition("=")
        option = by_flag.get(flag)
        if word == "--":
            operands += rest
        elif word == "-" or not word.startswith("-"):
            operands.append(word)
        elif not option or (equals and option.type is bool):
            raise _Doubtful
        elif option.type is bool:
            found[option.name] = True
        else:
            text = attached if equals else next(rest, None)
            if text is None:
                raise _Doubtful
            if option.type in _LISTS:
                found.setdefault(option.name, []).append(text)
            else:
                found[option.name] = _value(option, text)
    return found, operands


def _by_flag(declared: list[Parameter]) -> dict[str, Parameter]:
    found = {}
    for each in declared:
        if isinstance(each.declared, Option):
            for flag in each.declared.flags or ["--" + each.name.replace("_", "-")]:
                found[flag] = each
    return found


def _arguments(declared: list[Parameter], operands: list[str]) -> dict[str, Any]:
    if not operands:
        return {}
    arguments = [each for each in declared if isinstance(each.declared, Argument)]
    if len(arguments) != 1:
        raise _Doubtful
    [argument] = arguments
    if argument.type in _LISTS:
        return {argument.name: operands}
    if len(operands) > 1:
        raise _Doubtful
    return {argument.name: _value(argument, operands[0])}


def _value(parameter: Parameter, text: str) -> str | int:
    if parameter.type in _TEXTS:
        return text
    if parameter.type in _NUMBERS and text.isascii() and text.isdigit():
        settings, number = parameter.declared.settings, int(text[:_MOST_DIGITS])
        is_in_range = settings.get("min", number) <= number <= settings.get("max", number)
        if is_in_range and len(text) <= _MOST_DIGITS:
            return number
    raise _Doubtful
