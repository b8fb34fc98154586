"""Whose words a note rests on."""

from __future__ import annotations

from collections.abc import Sequence

from recall_md.errors import RecallError
from recall_md.history import follow
from recall_md.hosts import registry
from recall_md.model.entry import Entry, Source
from recall_md.store.project import Project
from recall_md.text import words
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.api.workspace import Workspace


def vouches(project: Project, session: str, quote: str, claim: str) -> bool:
    """Whether a correction quotes the person, from a message on its subject: "thanks" is none."""
    if not quote or not project.settings.capture:
        return False
    from recall_md.history import receipts

    follow.catch_up_if_running(project, session, registry.reader_for)
    typed = receipts.find_clause(project, session, quote)
    return bool(typed and words.subjects(typed.text) & words.subjects(claim))


def with_evidence(space: Workspace, note: Entry, said: Sequence[str]) -> Entry:
    """`note` as the person's word, resting on those messages of theirs."""
    from recall_md.history.learning import cited

    project, session = space.project, space.actor.session
    follow.catch_up_if_running(project, session, registry.reader_for)
    claim = " ".join([note.text, *note.cues])
    found = cited.evidence(project, session, said, claim)
    if not note.quote:
        note = note._replace(quote=found[0].quote, message=found[0].message)
    return note._replace(source=Source.USER, said=tuple(found))


def attributed(space: Workspace, note: Entry, quote: str = "", *, clause: bool = False) -> Entry:
    """`note` with its source. An agent's is the person's only if they typed it, or the quote."""
    project, actor, typed = space.project, space.actor, space.typed
    note = note._replace(session=actor.session)
    if actor.is_person or (typed and note.text == typed.text):
        return note._replace(source=Source.USER, quote=quote)
    if not quote or not project.settings.capture:
        return note._replace(source=Source.AGENT)
    from recall_md.history import receipts

    follow.catch_up_if_running(project, actor.session, registry.reader_for)
    find = receipts.find_clause if clause else receipts.find
    if receipt := find(project, actor.session, quote):
        session = actor.session or receipt.session
        return note._replace(
            source=Source.USER, quote=quote, session=session, message=receipt.message
        )
    # We hear no prompts of a client without hooks, so its quotes are unproven, not false.
    if not actor.hooked and not receipts.in_session(project, actor.session):
        return note._replace(source=Source.AGENT)
    place = "in anything the user typed"
    if clause:
        place = "a whole clause of the user's last three messages"
    raise RecallError(f"The quote is not {place}. Copy their words exactly, or leave --quote out.")
