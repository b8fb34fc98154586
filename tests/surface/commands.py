"""Every command with its options and arguments, as `--help` gives them, and the exit codes."""

import re

from tests.support.world import RECALL
from tests.surface.facts import about

_ENDINGS = [
    "search nothing",
    "search --json nothing",
    "status",
    "hook --part nonsense",
    "show nothing",
    "show --json nothing",
    "search x --since whenever",
    "purge --session nothing",
    "sync",
    "nonsense",
    "search",
    "promote",
    "purge",
    "stats --nonsense",
    "stats --days many",
]


def observe(world):
    overview = world.run("--help")
    found = about("recall", "options", *_options(overview))
    for command in _first_column(overview, "Commands"):
        case, text = f"recall {command}", world.run(command, "--help")
        found |= about(case, "options", *_options(text))
        found |= about(case, "arguments", *_argument_counts(text))
    for line in _ENDINGS:
        found |= _ending(world, line)
    return found


def _first_column(text, heading):
    section = text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    return re.findall(r"(?m)^  (\S+(?: \S+)*)", section)


def _options(text):
    """`--json` for a flag, and `--limit=` for an option that takes a value."""
    for column in _first_column(text, "Options"):
        words = column.replace(",", "").replace(" / ", " ").split()
        ending = "" if words[-1].startswith("-") else "="
        yield from (word + ending for word in words if word.startswith("-"))


def _argument_counts(text):
    """How many arguments the usage line allows."""
    usage = text.splitlines()[0].partition("[OPTIONS]")[2].strip()
    if not usage or usage.startswith("["):
        yield "none"
    if usage:
        yield "one"
    if "..." in usage:
        yield "many"


def _ending(world, line):
    done, case = world.call(*RECALL, *line.split()), f"recall {line}, run"
    found = about(case, "exit", done.returncode)
    for stream in ("stdout", "stderr"):
        found |= about(case, stream, "written" if getattr(done, stream) else "empty")
    return found
