"""`show`: an entry with its evidence and lineage, a message with its neighbours, or a session."""

from __future__ import annotations

from recall_md.errors import NotFound, RecallError
from recall_md.history import browse, receipts
from recall_md.history.browse import Said
from recall_md.index.history import FILE_SHIFT, HistoryIndex
from recall_md.memory.catalog import Catalog
from recall_md.memory.corrections import Corrections
from recall_md.model.entry import Entry
from recall_md.store import usage
from recall_md.store.files import Json
from recall_md.store.project import Project
from recall_md.text import encoding


def show(projects: list[Project], id: str, reach: int = 2) -> Json:
    """Whatever has this id, or an id that starts with it. `type` says which of the three it is."""
    wanted = encoding.mend(id).strip().lstrip("^")
    for project in projects if wanted else ():
        catalog, index = Catalog.open(project), HistoryIndex.open(project)
        try:
            entry = catalog.get(wanted)
        except NotFound:
            if found := _in_history(catalog, index, wanted, reach):
                return found
        else:
            usage.record(project, "show", [entry.id])
            return _entry(catalog, index, entry)
    raise NotFound(
        f"Nothing here has the id {id!r}. Find it with `recall search`; "
        "for another project add --global."
    )


def labelled(said: Said, corrections: Corrections) -> Json:
    """A message, with the correction that has overtaken it if there is one."""
    newer = corrections.overtaking(said.message.text, said.message.time)
    return said.as_json() | (
        {"status": "outdated", "corrected_by": newer.id} if newer else {"status": "active"}
    )


def described(session: Json, corrections: Corrections) -> Json:
    """A session, with the corrections that have overtaken anything in its description."""
    newer = (
        corrections.overtaking(text) for text in [session["summary"], *session["user_messages"]]
    )
    return session | {"corrected_by": sorted({entry.id for entry in newer if entry})}


def _entry(catalog: Catalog, index: HistoryIndex, entry: Entry) -> Json:
    project, corrections = catalog.project, Corrections(catalog)
    logged: Json = {}
    for line in catalog.log_lines(entry.id):
        if line.text or line.kind == "repeated":
            logged |= {
                key: line.fields[key]
                for key in ("quote", "session", "message")
                if key in line.fields
            }
    session, message = index.session_of(logged.get("message", "")), logged.get("message", "")
    if (
        not session
        and (quote := logged.get("quote"))
        and (typed := receipts.find(project, logged.get("session", ""), quote))
    ):
        session, message = typed.session, typed.message
    said = (
        [s for found in index.named(session) for s in browse.exchange(found, message, 1)]
        if session
        else []
    )
    found = {"type": "entry"} | entry.as_json() | logged
    found |= {"stale": entry.stale(project.settings.stale_days), "expired": entry.expired}
    found["exchange"] = [labelled(s, corrections) for s in said]
    found["lineage"] = [e.as_json() for e in _lineage(catalog, entry)]
    if entry.status == "superseded":
        found["corrected_by"] = corrections.latest(entry).id
    elif entry.is_record and (newer := corrections.overtaking(entry.text)):
        found |= {"status": "outdated", "corrected_by": newer.id}
    return found


def _lineage(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The chain of corrections that `entry` is part of, with what is current last."""
    chain, fresh = {entry.id: entry}, [entry]
    while fresh:
        linked = [
            id
            for e in fresh
            for key in ("supersedes", "superseded_by")
            for id in e.fields.get(key) or []
        ]
        fresh = catalog.by_ids([id for id in linked if id not in chain])
        chain |= {e.id: e for e in fresh}
    ordered = sorted(chain.values(), key=lambda e: (e.active, e.fields.get("logged", ""), e.time))
    return ordered if len(ordered) > 1 else []


def _in_history(catalog: Catalog, index: HistoryIndex, wanted: str, reach: int) -> Json | None:
    corrections = Corrections(catalog)
    pieces = {piece.id.partition("-")[0]: piece for piece in index.pieces_named(wanted.lower())}
    if index.named(wanted) and (not pieces or index.named(wanted)[0].id == wanted):
        session, _ = browse.find_session([index.project], wanted)
        about = described(browse.describe(session, index.project), corrections)
        return (
            {"type": "session"}
            | about
            | {"messages": [labelled(s, corrections) for s in browse.said_in(session)]}
        )
    if len(pieces) > 1 or (pieces and index.named(wanted)):
        raise RecallError(
            f"The id {wanted!r} is ambiguous: {', '.join(list(pieces)[:4])}. Type more of it."
        )
    for id, piece in pieces.items():
        for session in index.numbered([piece.row >> FILE_SHIFT]).values():
            around = [labelled(said, corrections) for said in browse.exchange(session, id, reach)]
            return (
                {"type": "message"}
                | next(m for m in around if m["id"] == id)
                | {"messages": around}
            )
    return None
