"""The options that set a trigger, which `write`, `promote`, `edit` and `replay` share."""

from typing import Annotated

from recall_md.cli.declare import Option
from recall_md.model.trigger import At

Commands = Annotated[list[str] | None, Option(help="Trigger: a call that runs this shell command.")]
Paths = Annotated[
    list[str] | None, Option(metavar="GLOB", help="Trigger: a call that touches such a file.")
]
Branches = Annotated[list[str] | None, Option(metavar="GLOB", help="Only on such a branch.")]
Contains = Annotated[
    list[str] | None,
    Option(
        metavar="TEXT",
        help="Only if the command, or what the call adds, has this text. Alone: any edit.",
    ),
]
Moment = Annotated[
    str | None,
    Option(
        metavar="WHEN",
        help='"finish": when the agent ends a turn in which that happened, not before the "call".',
        autocompletion=lambda: list(At),
    ),
]
UnlessRan = Annotated[
    list[str] | None,
    Option(metavar="COMMAND", help="Unless this has succeeded since the last such edit."),
]
UnlessEdited = Annotated[
    list[str] | None,
    Option(metavar="GLOB", help="Unless such a file was edited too, since the last commit."),
]
Guard = Annotated[bool, Option("--guard", help="Stop a matching call, rather than just remind.")]
