"""Changing an entry, and taking a change back."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from recall_md.api.recall import Recall
from recall_md.cli import triggers
from recall_md.cli.common import AsJson, Id, at_a_terminal, read_text, register_option
from recall_md.cli.declare import Option
from recall_md.cli.opening import memory_for
from recall_md.cli.output import dim, entry_line, entry_remarks, print_json, rule_line, say
from recall_md.errors import RecallError
from recall_md.model.entry import Entry
from recall_md.text import encoding
from recall_md.wire import memory as wire


def edit(
    id: Id,
    text: Annotated[str | None, Option(help="The new wording, or - for standard input.")] = None,
    to: Annotated[str | None, register_option("Move it to this register.")] = None,
    private: Annotated[
        bool, Option("--private", help="Keep it out of git, and to this project.")
    ] = False,
    share: Annotated[bool, Option("--share", help="Put it in git.")] = False,
    expires: Annotated[
        str | None, Option(metavar="WHEN", help='The last day on which it holds, or "never".')
    ] = None,
    cues: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help='Other words to find it by, as "a, b".'),
    ] = None,
    command: triggers.Commands = None,
    path: triggers.Paths = None,
    branch: triggers.Branches = None,
    contains: triggers.Contains = None,
    at: triggers.Moment = None,
    unless_ran: triggers.UnlessRan = None,
    unless_edited: triggers.UnlessEdited = None,
    guard: triggers.Guard = False,
    no_guard: Annotated[bool, Option("--no-guard", help="Only remind.")] = False,
    as_json: AsJson = False,
) -> None:
    """Reword, move or retune an entry, keeping its id. With no option, it opens $EDITOR.

    Cues, and each part of a trigger, replace the present ones; "" leaves none.
    If the old wording was wrong, `recall correct` also retires it everywhere else.

    Example: recall edit k7m2 --text "Deploy on Tuesday mornings" --to decisions
    """
    is_private = _either(private, "--private", share, "--share")
    guards = _either(guard, "--guard", no_guard, "--no-guard")
    memory = memory_for("edit")
    options = (text, to, is_private, expires, cues, guards)
    trigger = (command, path, branch, contains, at, unless_ran, unless_edited)
    if all(option is None for option in (*options, *trigger)):
        entry = _in_an_editor(memory, id)
    else:
        entry = memory.edit(
            id,
            None if text is None else read_text(text),
            to=to,
            private=is_private,
            expires=expires,
            commands=command,
            paths=path,
            branches=branch,
            contains=contains,
            at=at,
            unless_ran=unless_ran,
            unless_edited=unless_edited,
            guard=guards,
            cues=cues,
        )
    if as_json:
        return print_json(wire.labelled_entry(entry))
    say(f"Now: {entry_line(entry)}", _whereabouts(memory, entry), rule_line(entry))
    if not entry.has_triggers and any(part is not None for part in trigger):
        say("  It has no trigger now, and so no guard or condition. To take that back: recall undo")


def undo(
    skip: Annotated[
        bool, Option("--skip", help="Let the last change stand, to get at the one before.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Take back the last change to this project's memory; again, the one before.

    It covers promote, dismiss, pin, edit, correct, forget, archive, restore, verify and done, but
    not write or log. It never overwrites a later change to a file.

    Example: recall undo
    """
    memory = memory_for("undo")
    undone = memory.undo(skip=skip)
    if as_json:
        return print_json({"skipped" if skip else "undone": wire.undone(undone)})
    say(f"{'Passed over' if skip else 'Undid'} {undone.action}:")
    for entry in undone.gone:
        say(f"  {entry_line(entry)}", dim("    is gone"))
    for entry in undone.entries:
        say(f"  {entry_line(entry)}", f"  {_whereabouts(memory, entry)}")
        say(rule_line(entry, "    "))


def _either(yes: bool, option: str, no: bool, opposite: str) -> bool | None:
    if yes and no:
        raise typer.BadParameter(f"give {option} or {opposite}, not both")
    return yes if yes or no else None


def _whereabouts(memory: Recall, entry: Entry) -> str:
    remarks = ["unreviewed"] if entry.unreviewed else []
    remarks += entry_remarks(entry)
    place = memory.short_path(entry.path)
    return dim(f"  {place} ({', '.join(remarks)})" if remarks else f"  {place}")


def _in_an_editor(memory: Recall, id: str) -> Entry:
    """The person edits a copy, so that what is refused never reaches the memory."""
    editor = _editor(memory)
    descriptor, name = tempfile.mkstemp(prefix="recall-", suffix=".md")
    os.close(descriptor)
    draft, is_worth_keeping = Path(name), False

    def run(source: str) -> str:
        nonlocal is_worth_keeping
        draft.write_bytes(source.encode())
        quoted = f'"{draft}"' if os.name == "nt" else shlex.quote(name)
        if code := subprocess.run(f"{editor} {quoted}", shell=True).returncode:  # as git does
            raise RecallError(f"The editor ({editor}) ended with code {code}. Nothing was changed.")
        is_worth_keeping = True
        return encoding.decode(draft.read_bytes())

    try:
        entry = memory.edit_with(id, run)
    except RecallError as error:
        if is_worth_keeping:
            raise RecallError(f"{error} Your text is in {draft}.") from None
        draft.unlink(missing_ok=True)
        raise
    draft.unlink(missing_ok=True)
    return entry


def _editor(memory: Recall) -> str:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if chosen and memory.actor.is_person:
        return chosen
    if at_a_terminal():
        return "notepad" if os.name == "nt" else "vi"
    raise RecallError("There is no editor to open here. Say what to change, as with --text.")
