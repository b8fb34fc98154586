"""An entry as the model reads it: the text, then how far to trust it and the id to open."""

from __future__ import annotations

from datetime import date

from recall_md.memory import duplicates
from recall_md.model.entry import Entry, Source
from recall_md.text import clock, prose
from recall_md.text.excerpt import excerpt
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.ledger import Recalled

# The host replaces a hook's output with a file path at 10,000 UTF-16 units.
MAX_UNITS = 9500
_LONGEST_QUOTE = 100


def line(entry: Entry, *, clip: int = 0, sourced: bool = False) -> str:
    """One bullet. With `sourced` it also says how old it is and whose word it is."""
    text = entry.whole
    if entry.steps and 0 < clip < len(text):  # the step that matters may be past the cut
        text = entry.in_context(f"(step {entry.step}; `recall show` has all) {entry.full}")
    text = text.replace("\n\nWhy: ", "\nWhy: ")
    shown = prose.clip(text, clip) if clip else prose.indent(text)
    remarks = [clock.age(entry.time), _source(entry)] if sourced else []
    if sourced and entry.sessions_said > 1:
        remarks.append(f"said in {entry.sessions_said} sessions")
    remarks += _warnings(entry)
    if remarks:
        shown += f" ({', '.join(remarks)})"
    return f"- {shown} ^{entry.id}"


def rule(item: Recalled) -> str:
    """The bullet of a rule that has fired, with what it has found."""
    bullet = line(item.entry, clip=1200, sourced=True)
    return f"{bullet}\n  {prose.clip(item.why, 500)}" if item.why else bullet


def pointer(item: Recalled) -> str:
    """In place of a rule that the host has loaded."""
    bullet = f"- The rule ^{item.entry.id} in your instructions applies here."
    return f"{bullet} {prose.clip(item.why, 500)}".rstrip()


def omission(what: str) -> str:
    return f"({what} left out for lack of room: see `recall context`.)"


def _source(entry: Entry) -> str:
    """Whose word it is. What is in git may be anyone's, whatever the file says."""
    if entry.shared:
        return "the repository's memory"
    if entry.source is Source.AGENT:
        return "inferred by an agent"
    if duplicates.rewords_its_quote(entry):
        quote = excerpt(entry.quote, entry.text, _LONGEST_QUOTE)
        return f"an agent's wording of the user's \"{quote}\""
    return "from the user"


def _warnings(entry: Entry) -> list[str]:
    found = []
    if entry.due and entry.due < date.today():
        found.append(f"overdue since {entry.due}")
    elif entry.due:
        found.append(f"due {entry.due}")
    if entry.unreviewed:
        found.append("unreviewed")
    if entry.is_proposal:
        found.append("a proposed correction that the user has not accepted")
    if entry.stale:
        found.append(f"stale: not verified for {entry.days_unverified} days")
    return found
