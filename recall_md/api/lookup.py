"""`show`: an entry with its evidence and lineage, a message with its neighbours, or a session."""

from __future__ import annotations

from recall_md.api.workspace import Workspace
from recall_md.errors import NotFound, RecallError
from recall_md.model.entry import Entry, Status
from recall_md.model.hit import Hit
from recall_md.model.log import LogEvent, Mark
from recall_md.model.session import Said, Session
from recall_md.retrieval.shelf import Shelf
from recall_md.store import usage
from recall_md.text import encoding
from recall_md.typed import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recall_md.index.history import SessionFile
    from recall_md.retrieval.retriever import FoundSession


class ShownEntry(NamedTuple):
    entry: Entry  # with the quote, session and message from its note
    status: Status  # its own, or `OUTDATED` for a digest that a correction has overtaken
    corrected_by: str
    exchange: list[Said]  # in which its quote was said
    lineage: list[Entry]  # its chain of corrections, with what is current last


class ShownMessage(NamedTuple):
    message: Said
    messages: list[Said]  # itself among its neighbours
    prompt: Said | None = None  # the person's, which opened its exchange


class ShownSession(NamedTuple):
    session: Session
    messages: list[Said]


class ShownInstruction(NamedTuple):
    hit: Hit


Shown = ShownEntry | ShownMessage | ShownSession | ShownInstruction


def show(space: Workspace, id: str, reach: int) -> Shown:
    wanted = encoding.mend(id).strip().lstrip("^")
    for shelf in space.shelves if wanted else ():
        try:
            entry = shelf.catalog.get(wanted)
        except NotFound:
            if found := _in_history(shelf, wanted, reach) or _instruction(shelf, wanted):
                return found
        else:
            usage.record(shelf.project, usage.SHOW, [entry.id])
            return _entry(shelf, entry)
    raise NotFound(
        f"Nothing here has the id {id!r}. Find it with `recall search`; "
        "for another project add --global.",
        plain=f"Nothing here has the id {id!r}. It may have been undone, or edited by hand.",
    )


def session(found: FoundSession, *, with_messages: bool = True) -> ShownSession:
    from recall_md.api import find

    return ShownSession(find.described(found), list(find.said_in(found)) if with_messages else [])


def _entry(shelf: Shelf, entry: Entry) -> ShownEntry:
    labelled = shelf.labels.hit(Hit.of_entry(entry))
    entry = _with_evidence(shelf, entry)
    lineage = shelf.labels.corrections.lineage(entry)
    exchange = _where_quoted(shelf, entry)
    return ShownEntry(entry, labelled.status, labelled.corrected_by, exchange, lineage)


def _instruction(shelf: Shelf, wanted: str) -> ShownInstruction | None:
    index = shelf.instructions
    found = list(index.with_id_starting(wanted.lower()).values()) if index else []
    if len(found) > 1:
        some = ", ".join(each.id for each in found[:4])
        raise RecallError(f"The id {wanted!r} is ambiguous: {some}. Type more of it.")
    return ShownInstruction(shelf.labels.hit(Hit.of_instruction(found[0]))) if found else None


def _with_evidence(shelf: Shelf, entry: Entry) -> Entry:
    """What the person said is kept out of entry files, and stays in the log."""
    for line in shelf.catalog.log_lines(entry.id):
        is_a_statement = not isinstance(line, LogEvent) or line.mark is Mark.REPEATED
        if is_a_statement and line.quote:
            return entry._replace(quote=line.quote, session=line.session, message=line.message)
        if is_a_statement:
            entry = entry._replace(session=line.session or entry.session)
    return entry


def _where_quoted(shelf: Shelf, entry: Entry) -> list[Said]:
    if not entry.message and not entry.quote:
        return []
    from recall_md.history import receipts

    index = shelf.history()
    session_id, message = index.session_of(entry.message), entry.message
    if not session_id and entry.quote:  # the transcript did not yet have it when it was noted
        receipt = receipts.find(shelf.project, entry.session, entry.quote)
        if receipt:
            session_id, message = receipt.session, receipt.message
    files = index.named(session_id) if session_id else []
    return _exchange(shelf, files[0], message, 1) if files else []


def _in_history(shelf: Shelf, wanted: str, reach: int) -> Shown | None:
    from recall_md.history import browse
    from recall_md.index.history import FILE_SHIFT
    from recall_md.retrieval.retriever import FoundSession

    index = shelf.history()
    sessions = index.named(wanted)
    # The later pieces of a long message have its id with a number added.
    pieces = {piece.message: piece for piece in index.pieces_named(wanted.lower())}
    if sessions and sessions[0].id == wanted:
        return session(FoundSession(sessions[0], shelf))
    choices = [*pieces, *(file.id for file in sessions)]
    if len(choices) > 1:
        some = ", ".join(choices[:4])
        raise RecallError(f"The id {wanted!r} is ambiguous: {some}. Type more of it.")
    if sessions:
        return session(FoundSession(sessions[0], shelf))
    for id, piece in pieces.items():
        for file in index.numbered([piece.row >> FILE_SHIFT]).values():
            around = _exchange(shelf, file, id, reach)
            message = next(said for said in around if said.id == id)
            return ShownMessage(message, around, browse.prompt_of(file, id))
    return None


def _exchange(shelf: Shelf, file: SessionFile, id: str, reach: int) -> list[Said]:
    from recall_md.history import browse

    return [shelf.labels.said(said) for said in browse.exchange(file, id, reach)]
