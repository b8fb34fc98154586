"""Commands that add to the daily log."""

from typing import Annotated

from recall_md.api import cloud
from recall_md.cli import triggers
from recall_md.cli.common import AsJson, Text, Typed, read_text
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import bright, entry_line, instruction_line, print_json, say
from recall_md.model.entry import Gate
from recall_md.text import prose
from recall_md.wire import memory as wire


def write(
    text: Text = None,
    gate: Annotated[
        str,
        Option(
            metavar="CHECK",
            help=f"The check it passes: {', '.join(Gate)}. An agent must name one.",
            autocompletion=lambda: list(Gate),
        ),
    ] = "",
    why: Annotated[str, Option(help="The reason. A decision needs one.")] = "",
    quote: Annotated[str, Option(help="The user's own words, exactly as typed.")] = "",
    due: Annotated[
        str, Option(metavar="WHEN", help='For a commitment: 2026-03-02, "friday".')
    ] = "",
    expires: Annotated[str, Option(metavar="WHEN", help="The last day on which it holds.")] = "",
    confidence: Annotated[str, Option(metavar="LEVEL", help="high, medium or low.")] = "",
    said: Annotated[
        list[str] | None,
        Option(
            metavar="ID", help='A message in which the user said it, or "last"; can be repeated.'
        ),
    ] = None,
    cues: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help='Other words to find it by, as "a, b"; never injected.'),
    ] = None,
    command: triggers.Commands = None,
    path: triggers.Paths = None,
    branch: triggers.Branches = None,
    contains: triggers.Contains = None,
    at: triggers.Moment = None,
    unless_ran: triggers.UnlessRan = None,
    unless_edited: triggers.UnlessEdited = None,
    guard: triggers.Guard = False,
    typed: Typed = False,
    as_json: AsJson = False,
) -> None:
    """Put a note through the gate into today's log. A trigger is a proposal for the review.

    Example: recall write "Use Postgres" --gate decision --why "we need concurrent writers"
    """
    memory = memory_for("write")
    why, quote = read_text(why), read_text(quote)
    written = memory.write(
        read_text(text, typed),
        gate,
        why=why,
        quote=quote,
        due=due,
        expires=expires,
        confidence=confidence,
        said=said or (),
        cues=cues or (),
        commands=command,
        paths=path,
        branches=branch,
        contains=contains,
        at=at,
        unless_ran=unless_ran,
        unless_edited=unless_edited,
        guard=guard,
    )
    if as_json:
        return print_json(wire.written(written) | wire.warning(memory.warning))
    entry = written.entry
    verb = "Already known as" if written.duplicate else "Noted"
    place = memory.short_path(entry.path)
    times = f", said in {prose.count(entry.sessions_said, 'session')}" if said else ""
    say(f"{verb} {bright(entry.id)} in {place} (source: {wire.source(entry)}{times})")
    has_a_trigger = any((command, path, contains, at))
    if written.duplicate and not entry.is_note and any((why, due, expires, cues, has_a_trigger)):
        say(f"The entry is unchanged. To add anything but evidence to it: recall edit {entry.id}")
    elif has_a_trigger:
        say(f"Once promoted: {entry.trigger.sentence}")
        if written.duplicate:
            say(f"A note keeps its first trigger. To change it: recall edit {entry.id}")
    if entry.dismissed:
        say(f"It was dismissed. To review it again: recall restore {entry.id}")
    elif written.related:
        say("Related. If the note contradicts one: recall correct TEXT --replaces ID")
        say(*(f"  {entry_line(other)}" for other in written.related))
    elif entry.is_note and memory.actor.is_person:
        say(f"To keep it: recall promote {entry.id} [--pin]")
    if written.instructions:
        say("In the instructions, which may say it already, or disagree:")
        say(*(f"  {instruction_line(each, memory.short_path)}" for each in written.instructions))
        say(written.suggestion)
    if entry.is_note:
        say(memory.warning)


def log(text: Text = None, typed: Typed = False, as_json: AsJson = False) -> None:
    """Add a line to today's log, with no gate.

    Example: recall log "Tried the streaming parser; no faster"
    """
    memory = memory_for("log")
    note = memory.log(read_text(text, typed))
    if as_json:
        logged = {"id": note.id, "path": note.path, "status": note.status}
        return print_json(logged | wire.warning(memory.warning))
    say(f"Logged {bright(note.id)} in {memory.short_path(note.path)}", memory.warning)
    if not note.active:
        by = note.copy_of or note.superseded_by[-1]
        say(f"That claim is {note.status}, so the line is too. See: recall show {by}")


def handoff(text: Text = None, typed: Typed = False, as_json: AsJson = False) -> None:
    """Leave a note that the next session on this branch is given once.

    Example: recall handoff "The filter works; next, add the tests in tests/test_mail.py"
    """
    memory = memory_for("handoff")
    note = memory.handoff(read_text(text, typed))
    warning = cloud.HANDOFF_ENDS if cloud.is_here() else ""
    if as_json:
        return print_json({"id": note.id, "path": note.path} | wire.warning(warning))
    left = f"Left handoff {bright(note.id)} in {memory.short_path(note.path)}"
    say(f"{left}. {warning}" if warning else f"{left}, for the next session")
