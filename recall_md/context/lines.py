"""An entry as the model reads it: the text, then how far to trust it and the id to open."""

from __future__ import annotations

from recall_md.model.entry import Entry
from recall_md.store.project import Project
from recall_md.text import clock, ids, prose

# The host replaces a hook's output with a file path at 10,000 UTF-16 units.
MAX_UNITS = 9500


def line(entry: Entry, project: Project, *, clip: int = 0, sourced: bool = False) -> str:
    """One bullet. With `sourced` it also says how old it is and whose word it is."""
    text = entry.full.replace("\n\nWhy: ", "\nWhy: ")
    labels = [clock.age(entry.time), source(entry)] if sourced else []
    if due := entry.fields.get("due"):
        labels.append(f"{'overdue since' if due < clock.day() else 'due'} {due}")
    if entry.unreviewed:
        labels.append("unreviewed")
    if entry.unreviewed and (entry.fields.get("replaces") or entry.fields.get("was")):
        labels.append("a proposed correction that the user has not accepted")
    if entry.stale(project.settings.stale_days):
        labels.append(f"stale: not verified for {entry.days_unverified()} days")
    shown = prose.clip(text, clip) if clip else prose.indent(text)
    return f"- {shown} ({', '.join(labels)}) ^{entry.id}" if labels else f"- {shown} ^{entry.id}"


def omission(what: str) -> str:
    return f"({what} left out for lack of room: see `recall context`.)"


def source(entry: Entry) -> str:
    """Whose word it is. What is in git may be anyone's, whatever the file says."""
    if entry.shared:
        return "the repository's memory"
    return "inferred by an agent" if entry.fields.get("source") == "agent" else "from the user"


def version(entry: Entry) -> str:
    """A value that changes when what the model was told of an entry does."""
    return ids.derive(entry.full, entry.fields.get("due"), length=4)
