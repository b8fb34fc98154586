"""Commands that keep entries true."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Annotated

from recall_md.api.recall import Recall
from recall_md.cli.common import AsJson, Ids, Text, Typed, read_text, report
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import dim, entry_line, print_json, rule_line, say
from recall_md.text import prose
from recall_md.wire import memory as wire

if TYPE_CHECKING:
    from recall_md.memory.correct import Corrected

_MENTIONS_SHOWN = 20

Reason = Annotated[str, Option("--reason", "--why", help="Why, for whoever reads the file later.")]


def correct(
    text: Text = None,
    replaces: Annotated[
        list[str] | None,
        Option(metavar="ID", help="An entry or note that is wrong; can be repeated."),
    ] = None,
    was: Annotated[
        list[str] | None,
        Option(metavar="OLD", help="The words in which the old claim differs from the new."),
    ] = None,
    quote: Annotated[str, Option(help="A whole clause of what the user just said.")] = "",
    why: Annotated[str, Option(help="Why it changed.")] = "",
    typed: Typed = False,
    as_json: AsJson = False,
) -> None:
    """Make a claim current, and retire the old one everywhere.

    Example: recall correct "The database port is 6543" --replaces k7m2 --was 5432
    """
    memory = memory_for("correct")
    done = memory.correct(
        read_text(text, typed),
        replaces or (),
        was=was or (),
        quote=read_text(quote),
        why=read_text(why),
    )
    new = done.entry
    warning = memory.warning_about([new])
    if as_json:
        return print_json(wire.corrected(done) | wire.warning(warning))
    say(f"Now current: {entry_line(new)}", dim(f"  {memory.short_path(new.path)}"))
    say(*(f"Retired: {entry_line(old)}" for old in done.superseded))
    if not done.superseded:
        say("Nothing was retired. If an entry makes the old claim, name it with --replaces ID.")
    say(rule_line(new))
    if done.unguarded:
        say(
            "The old entry was a guard, which this may have reversed. So it only reminds. "
            f"To guard it again: {wire.guard_again(new)}"
        )
    elif new.has_triggers:
        say(f"If that trigger no longer fits: recall edit {new.id}")
    if done.outdated:
        say(f"Labelled as outdated: {prose.count(done.outdated, 'passage')} of history")
    _list_mentions(memory, done)
    say(warning)


def pin(
    ids: Ids,
    off: Annotated[bool, Option("--off", help="Unpin.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put entries in working memory, which every session starts with.

    A note becomes a private entry.

    Example: recall pin k7m2
    """
    memory = memory_for("pin")
    if off:
        return report(memory.unpin(ids), "Unpinned", as_json)
    entries = memory.pin(ids)
    if as_json:
        return report(entries, "Pinned", as_json)
    for entry in entries:
        say(f"Pinned {entry_line(entry)}", rule_line(entry))
    say(memory.warning_about(entries))


def verify(ids: Ids, as_json: AsJson = False) -> None:
    """Record that entries still hold today.

    Example: recall verify k7m2 p4w9
    """
    report(memory_for("verify").verify(ids), "Verified", as_json)


def done(ids: Ids, as_json: AsJson = False) -> None:
    """Close open loops.

    Example: recall done p4w9
    """
    report(memory_for("done").done(ids), "Done", as_json)


def forget(ids: Ids, reason: Reason = "", as_json: AsJson = False) -> None:
    """Retire entries that are wrong or unwanted, and refuse them from now on. Nothing is deleted.

    Example: recall forget k7m2 --reason "we dropped that service"
    """
    report(memory_for("forget").forget(ids, reason=reason), "Forgotten", as_json)


def archive(ids: Ids, reason: Reason = "", as_json: AsJson = False) -> None:
    """Put away entries that no longer matter. Search still finds them.

    Example: recall archive k7m2
    """
    report(memory_for("archive").archive(ids, reason=reason), "Archived", as_json)


def restore(ids: Ids, as_json: AsJson = False) -> None:
    """Bring back what was retired or dismissed. A corrected entry retires its correction.

    Example: recall restore k7m2
    """
    report(memory_for("restore").restore(ids), "Restored", as_json)


def _list_mentions(memory: Recall, done: Corrected) -> None:
    if done.also_found:
        say("These have the old wording too, and were left as they are. If one is wrong:")
    for mention in done.also_found[:_MENTIONS_SHOWN]:
        place = mention.id or f"{memory.short_path(mention.path)}:{mention.line}"
        say(f"  {place}  {prose.clip(mention.text, 100)}")
        say(dim(f"    {mention.command or 'edit that line by hand'}"))
    if len(done.also_found) > _MENTIONS_SHOWN:
        say(dim(f"  and {len(done.also_found) - _MENTIONS_SHOWN} more: --json lists all"))
    if done.mentioned:
        wording = shlex.quote(done.old_claim.wordings[0])
        passages = prose.count(done.mentioned, "passage")
        say(f"Not labelled, though they have the wording: {passages} of history")
        say(dim(f"    recall search --exact -i -- {wording}"))
