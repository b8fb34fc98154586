"""Which entries are published, and in what words."""

from __future__ import annotations

import re

from recall_md.model.entry import Entry, Scope
from recall_md.text import prose

# Claude Code reads these in its own way, and a rule that it fails to match would never load.
_NOT_PORTABLE = ",{}[]!#~\\"
# The line after it would be taken for one more.
_LAST_ROW = r"(?m)^(\|.*\|\n)(?=Why: |Applies to |Due |Holds until |\^)"


def is_to_be_published(entry: Entry) -> bool:
    """Of one that was read from a shared file."""
    is_for_the_team = entry.scope is Scope.PROJECT and not entry.leads_in
    return is_for_the_team and entry.current and (entry.pinned or entry.has_triggers)


def bullet(entry: Entry) -> str:
    return as_a_bullet(wording(entry), entry.id)


def wording(entry: Entry) -> str:
    """It has nothing that differs from one machine or day to the next."""
    lines = [entry.whole.replace("\n\nWhy: ", "\nWhy: ")]
    if entry.has_triggers:
        lines.append(f"Applies to {entry.trigger.occasion}.")
    if entry.due:
        lines.append(f"Due {entry.due}.")
    if entry.expires:
        lines.append(f"Holds until {entry.expires}.")
    return "\n".join(lines)


def as_a_bullet(text: str, id: str) -> str:
    gap = "\n" if "\n" in text else " "  # its last line may close a fence
    return "- " + prose.indent(re.sub(_LAST_ROW, r"\1\n", f"{text}{gap}^{id}"))


def paths(entry: Entry) -> tuple[str, ...]:
    """The files that it is about, for a host that loads it with those. None if it always holds."""
    if entry.pinned or entry.commands:
        return ()
    if any(sign in pattern for pattern in entry.paths for sign in _NOT_PORTABLE):
        return ()
    return tuple(map(_at_its_depth, entry.paths))


def _at_its_depth(pattern: str) -> str:
    """Spelt out, as not every host takes `*.ts` for a file in any folder."""
    below = "/**" if pattern.endswith("/") else ""
    pattern = pattern.removeprefix("./").rstrip("/")
    return (pattern if "/" in pattern else f"**/{pattern}") + below
