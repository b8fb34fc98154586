"""Seeing through what stands before a program: `FOO=1 sudo -u app uv run pytest` runs pytest."""

from __future__ import annotations

import re

_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "!"}
_SHELLS = ("sh", "bash", "zsh", "eval")
_HAVE_A_RUN_COMMAND = ("uv", "poetry", "pipx")
# Programs that run the rest of their line, with their options that take a value.
_WRAPPERS = {
    "command": (),
    "corepack": (),
    "env": ("-u", "-C"),
    "exec": (),
    "nice": ("-n",),
    "nohup": (),
    "npx": (),
    "run": ("--project", "--directory", "--with", "--python", "--extra", "--spec"),
    "sudo": ("-u", "-g"),
    "time": (),
    "timeout": ("-s", "-k"),
    "uvx": ("--from", "--with"),
    "xargs": ("-n", "-I", "-P"),
}
_MAX_WRAPPERS = 20  # each one copies the rest of the line


def unwrap(words: list[str]) -> list[list[str]]:
    """The call that a simple command makes, then the call that this one makes, and so on."""
    calls = []
    for _ in range(_MAX_WRAPPERS):
        call = _from_the_program_on(words)
        if not call:
            break
        calls.append(call)
        program, *arguments = call
        words = _wrapped_command(program, arguments)
    return calls


def script_of(call: list[str]) -> str:
    """The command line that a call such as `sh -c` is given to run; empty for other calls."""
    program, *arguments = call
    if program not in _SHELLS:
        return ""
    return " ".join(argument for argument in arguments if not argument.startswith("-"))


def _from_the_program_on(words: list[str]) -> list[str]:
    """`words` less leading keywords and assignments, and with the program by its bare name."""
    for position, word in enumerate(words):
        if word in _KEYWORDS or re.match(r"\w+=", word):
            continue
        program = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
        return [program, *words[position + 1 :]]
    return []


def _wrapped_command(program: str, arguments: list[str]) -> list[str]:
    """The words that `program` runs in its turn; none if it is no wrapper."""
    if program in _HAVE_A_RUN_COMMAND and arguments[:1] == ["run"]:
        return _after_options(arguments[1:], _WRAPPERS["run"])
    if program.startswith("python") and "-m" in arguments[:3]:
        return arguments[arguments.index("-m") + 1 :]
    if program == "command" and arguments[:1] == ["-v"]:  # this only looks the program up
        return []
    if program in _WRAPPERS:
        return _after_options(arguments, _WRAPPERS[program])
    return []


def _after_options(arguments: list[str], take_a_value: tuple[str, ...]) -> list[str]:
    """`arguments` less the leading options and numbers, as in `timeout -s KILL 30`."""
    position = 0
    while position < len(arguments) and re.match(r"-|\d", arguments[position]):
        if arguments[position] in take_a_value:
            position += 1
        position += 1
    return arguments[position:]
