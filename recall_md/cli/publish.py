"""`recall publish`."""

from typing import Annotated

from recall_md.cli.common import AsJson
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import print_json, say
from recall_md.model.published import Target
from recall_md.text import prose
from recall_md.wire import memory as wire


def publish(
    to: Annotated[
        str,
        Option(
            metavar="PLACE",
            help="claude: files in .claude/rules/, the default. agents: a block in AGENTS.md.",
            autocompletion=lambda: list(Target),
        ),
    ] = "",
    off: Annotated[bool, Option("--off", help="Remove what was published.")] = False,
    force: Annotated[bool, Option("--force", help="Drop what was edited by hand in it.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write the shared pins and rules where a host reads them without recall.

    From then on, the copies follow each change that is made with recall.

    Example: recall publish --to agents
    """
    memory = memory_for("publish")
    done = memory.publish(to, off=off, force=force)
    if as_json:
        return print_json(wire.published(done))
    if not done.target:
        return say(
            "Publishing is off. Commit the removal." if done.changed else "It is off already."
        )
    place = memory.short_path(done.path or "")
    entries = prose.count(len(done.entries), "entry", "entries")
    if not done.entries:
        say(f"Publishing to {place} is on, but no shared entry is pinned or has a trigger yet.")
    elif done.changed:
        say(f"Published {entries} in {place}. Commit it along with memory.")
    else:
        say(f"{place} is up to date, with {entries}.")
    say(*done.advice)
