"""Commands that settle notes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from recall_md.api.recall import Recall
from recall_md.cli import triggers
from recall_md.cli.common import (
    AsJson,
    Ids,
    Limit,
    at_a_terminal,
    register_option,
    report,
)
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import (
    bright,
    dim,
    entry_line,
    instruction_line,
    print_json,
    quote_line,
    say,
)
from recall_md.errors import RecallError
from recall_md.model.entry import Entry, Scope
from recall_md.text import clock, prose
from recall_md.wire import memory as wire

if TYPE_CHECKING:
    from recall_md.memory.review import Candidate

_KEYS = "[y] promote  [p] promote and pin  [m] promote privately  [d] dismiss  [s] skip  [q] quit"
_NEXT = "\nNext: recall promote ID... [--pin] [--to REGISTER], or recall dismiss ID..."
_UNREAD_HISTORY = "Earlier sessions have not been read for rules yet: /recall-learn"


def review(limit: Limit = 7, as_json: AsJson = False) -> None:
    """List the notes most worth promoting. On a terminal, settle each with one key.

    Example: recall review
    """
    memory = memory_for("review")
    candidates, pending = memory.review(limit)
    if as_json:
        listed = [wire.candidate(candidate) for candidate in candidates]
        unread = memory.has_more_to_learn()
        return print_json({"candidates": listed, "pending": pending, "unread_history": unread})
    offer = _UNREAD_HISTORY if memory.has_more_to_learn() else ""
    if not candidates:
        return say("No notes await review.", offer)
    say(f"{prose.count(pending, 'note awaits', 'notes await')} review.")
    if not at_a_terminal():
        say(*(_card(memory, candidate) for candidate in candidates))
        return say(_NEXT, offer)
    for candidate in candidates:
        say(_card(memory, candidate), dim(f"  {_KEYS}"))
        if (key := _next_key()) == "q":
            break
        say(f"  {_settle(memory, candidate.note, key)}")
    left = memory.count_pending()
    say(f"\n{prose.count(left, 'note')} left." if left else "\nAll settled.", offer)


def promote(
    ids: Ids,
    to: Annotated[
        str, register_option("The register; by default the one that review suggests.")
    ] = "",
    pin: Annotated[bool, Option("--pin", help="Inject it at every start.")] = False,
    private: Annotated[bool, Option("--private", help="Keep it out of git.")] = False,
    user: Annotated[bool, Option("--user", help="Keep it for you, in every project.")] = False,
    command: triggers.Commands = None,
    path: triggers.Paths = None,
    branch: triggers.Branches = None,
    contains: triggers.Contains = None,
    at: triggers.Moment = None,
    unless_ran: triggers.UnlessRan = None,
    unless_edited: triggers.UnlessEdited = None,
    guard: triggers.Guard = False,
    as_json: AsJson = False,
) -> None:
    """Move notes into registers. Naming private entries again, and nothing else, shares them.

    Example: recall promote k7m2 --pin --command "npm install" --guard
    """
    memory = memory_for("promote")
    entries = memory.promote(
        ids,
        to=to,
        pin=pin,
        private=private,
        user=user,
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
        return print_json(wire.promoted(entries))
    for entry in entries:
        was_private = entry.id in entries.were_private
        if was_private and entry.shared:
            place = memory.short_path(entry.path)
            say(f"Shared {bright(entry.id)}, which was private: {place} (for git to share)")
        else:
            say(_promoted(memory, entry))
        if was_private and not entry.shared and not (private or user):
            say(dim(f"  It stays private. To share it: recall edit {entry.id} --share"))
        if entry in entries.now_unbriefed:
            say(dim(f"  {_how_to_pin(entry)}"))
        if entry.has_triggers:
            say(f"  {entry.trigger.sentence}")
    for log in entries.logs_in_git:
        say(f"Git already has the note, in {memory.short_path(log)}: staged or committed.")
    say(memory.warning_about(entries))


def dismiss(
    ids: Ids,
    duration: Annotated[
        str, Option("--for", metavar="TIME", help="Only for a while: 30d, 2w.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Take notes out of review. Search still finds them.

    Example: recall dismiss k7m2 --for 30d
    """
    report(memory_for("dismiss").dismiss(ids, duration=duration), "Dismissed", as_json)
    if duration and not as_json:
        say(dim(f"  Back in review after: {duration}"))


def _card(memory: Recall, candidate: Candidate) -> str:
    note = candidate.note
    facts = ", ".join([note.tag, clock.age(note.time), *candidate.reasons])
    lines = [f"\n{bright(note.id)}  {dim(facts)} → {candidate.register}"]
    lines.append(prose.clip(note.in_context(note.text), 400))
    if note.why:
        lines.append(f"why: {prose.clip(note.why, 200)}")
    lines += [f"quote: {quote_line(evidence)}" for evidence in candidate.quotes]
    if note.quote and not note.said:
        lines.append(f"quote: {prose.clip(note.quote, 200)}")
    if note.has_triggers:
        lines.append(f"once promoted: {note.trigger.sentence}")
    if candidate.tally:
        lines += [f"  {sentence}" for sentence in candidate.tally.sentences]
    lines += [f"also noted as {entry_line(twin)}" for twin in candidate.duplicates[:3]]
    verb = "would replace" if note.replaces else "may conflict with"
    lines += [f"{verb} {entry_line(other)}" for other in candidate.conflicts]
    lines += [f"is similar to {entry_line(other)}" for other in candidate.similar]
    for each in candidate.instructions:
        lines.append(f"compare with {instruction_line(each, memory.short_path)}")
    if candidate.suggestion:
        lines.append(f"  {candidate.suggestion}")
    return "\n  ".join(lines)


def _next_key() -> str:
    while True:
        key = typer.getchar().lower()
        if key in ("y", "p", "m", "d", "s", "q", " ", "\r"):
            return key


def _settle(memory: Recall, note: Entry, key: str) -> str:
    """Act on a key, and say what came of it."""
    try:
        if key in ("y", "p", "m"):
            done = memory.promote(
                note.id, pin=key == "p", private=key == "m", seen={note.id: note.state}
            )
            return "\n  ".join([_promoted(memory, done[0]), *map(_how_to_pin, done.now_unbriefed)])
        if key == "d":
            memory.dismiss(note.id)
            return "Dismissed"
    except RecallError as error:
        return str(error)
    return "Skipped"


def _how_to_pin(entry: Entry) -> str:
    return f"It now comes up only where it fits. For every session: recall pin {entry.id}"


def _promoted(memory: Recall, entry: Entry) -> str:
    reach = "for git to share" if entry.shared else "private"
    if entry.scope is Scope.USER:
        reach = "yours in every project"
    if entry.pinned:
        reach = f"pinned, {reach}"
    return f"Promoted {bright(entry.id)} to {memory.short_path(entry.path)} ({reach})"
