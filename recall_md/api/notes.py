"""Adding to memory: notes and corrections, which need both memory and history."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from recall_md.api import instructions, provenance
from recall_md.api.authorize import Action, Request
from recall_md.api.workspace import Workspace
from recall_md.errors import RecallError
from recall_md.memory import gate
from recall_md.model.entry import Entry, Kind
from recall_md.store import files
from recall_md.store.instructions import is_published
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.memory.correct import Corrected
    from recall_md.memory.old_claim import OldClaim
    from recall_md.memory.sweep import Mention

_RELATED = 3


def write(space: Workspace, draft: Entry, quote: str, said: Sequence[str]) -> gate.Written:
    note = provenance.attributed(space, draft, gate.checked_if_any(quote, "quote"))
    if said:
        note = provenance.with_evidence(space, note, said)
    with space.writing() as change:
        related = space.related(note.text)[:_RELATED]
        written = gate.write(change, note)
    if found := instructions.related(space.shelf, note.text):
        from recall_md.memory import delivery

        suggestion = delivery.beside_an_instruction(written.entry)
        written = written._replace(instructions=found, suggestion=suggestion)
    return written if written.duplicate else written._replace(related=related)


def log(space: Workspace, text: str, kind: Kind) -> Entry:
    branch = space.project.branch() if kind is Kind.HANDOFF else ""
    note = provenance.attributed(space, Entry("", gate.checked(text), kind=kind, branch=branch))
    with space.writing() as change:
        return gate.log(change, note)


def typed_text(space: Workspace) -> str:
    typed = space.typed
    if typed and typed.secret:
        raise gate.secret_refused("note", typed.secret)
    if not typed or not typed.text:
        raise RecallError(
            "No text was typed after a /recall command in this turn. Pass the text itself."
        )
    return typed.text


def correct(space: Workspace, draft: Entry, replaces: Sequence[str], quote: str) -> Corrected:
    """Apply a correction if the actor may, and otherwise propose it."""
    from recall_md.api import mentions
    from recall_md.memory import correct as correcting

    quote = gate.checked_if_any(quote, "quote")
    if not _may_correct(space, draft, replaces, quote):
        with space.writing() as change:
            return correcting.propose(change, provenance.attributed(space, draft), replaces)

    new = provenance.attributed(space, draft, quote, clause=True)
    with space.undoable(Action.CORRECT) as change:
        done = correcting.correct(change, new, replaces, space.related)
    old = done.old_claim
    if not old.wordings:
        return done
    outdated, mentioned = mentions.count(space.shelf, old)
    also_found = [*done.also_found, *_in_instruction_files(space, old)]
    return done._replace(also_found=also_found, outdated=outdated, mentioned=mentioned)


def _may_correct(space: Workspace, draft: Entry, replaces: Sequence[str], quote: str) -> bool:
    if space.allows(Request(Action.CORRECT)):
        return True
    claim = " ".join([draft.text, draft.why, *draft.was, *replaces])
    vouched = provenance.vouches(space.project, space.actor.session, quote, claim)
    return space.allows(Request(Action.CORRECT, vouched=vouched))


def _in_instruction_files(space: Workspace, old: OldClaim) -> list[Mention]:
    """And in the host's own memory. Our published copies have followed the correction."""
    from recall_md.hosts.claude import built_in
    from recall_md.memory import sweep

    found = sweep.in_files(old, map(Path, files.walk(built_in.folder(space.project))))
    index = space.shelf.instructions
    if not index:
        return found
    for mention in sweep.in_files(old, map(Path, index.sources())):
        if not is_published(Path(mention.path), mention.line):
            found.append(mention)
    return found
