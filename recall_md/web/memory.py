"""Routes that search, show and review memory."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from recall_md.model.entry import REGISTERS, Entry, Tier
from recall_md.web.common import MOST, Days, Global, Limit, is_global, memory_of, reply
from recall_md.wire import history, hits, memory, state

router = APIRouter()


class Change(BaseModel):
    # A misspelt `private` must not put a note into git.
    model_config = ConfigDict(extra="forbid", str_max_length=200)
    ids: list[str] = Field(min_length=1, max_length=MOST)


class Promotion(Change):
    to: str = ""
    pin: bool = False
    private: bool = False
    user: bool = False
    seen: dict[str, str] = Field({}, description="The `state` in which each id was shown.")


class Dismissal(Change):
    duration: str = Field("", alias="for")


class Pinning(Change):
    off: bool = False


@router.get("/search")
def search(
    request: Request,
    q: str,
    exact: bool = False,
    regex: bool = False,
    ignore_case: bool = False,
    tier: Annotated[list[str] | None, Query(description=", ".join(Tier))] = None,
    session: str = "",
    days: Days = None,
    since: str | None = None,
    until: str | None = None,
    limit: Limit = 20,
    everywhere: Global = None,
) -> Response:
    """The hits of `recall search`."""
    found = memory_of(request).search(
        q,
        exact=exact,
        regex=regex,
        ignore_case=ignore_case,
        tiers=tier or (),
        session=session or None,
        since=since,
        until=until,
        days=days,
        everywhere=is_global(request, everywhere),
        limit=min(limit, MOST),
    )
    return reply([hits.hit(hit) for hit in found], **hits.remarks(found))


@router.get("/show/{id}")
def show(request: Request, id: str, everywhere: Global = None) -> Response:
    """An entry with its evidence and lineage, a message with its neighbours, or a session."""
    recall = memory_of(request)
    found = history.shown(recall.show(id, everywhere=is_global(request, everywhere)))
    return reply(found | {"place": recall.short_path(found["path"])})


@router.get("/project")
def about(request: Request) -> Response:
    """The project's name, how many notes wait, and whether `--global` was given."""
    recall = memory_of(request)
    found = {"name": recall.name, "pending": recall.count_pending()}
    return reply(found | {"global": request.app.state.everywhere})


@router.get("/registers")
def registers(request: Request) -> Response:
    """Every promoted entry, retired ones included, the newest first."""
    newest = sorted(_promoted(request), key=lambda entry: -entry.time)
    return reply([memory.labelled_entry(entry) for entry in newest])


@router.get("/review")
def queue(request: Request, limit: Limit = 7) -> Response:
    """The notes most worth promoting, and the registers that they could go to."""
    candidates, pending = memory_of(request).review(min(limit, MOST))
    others = {entry.register for entry in _promoted(request)} - set(REGISTERS)
    found = [memory.candidate(candidate) for candidate in candidates]
    return reply(found, pending=pending, registers=[*REGISTERS, *sorted(others)])


@router.get("/context")
def context(request: Request) -> Response:
    """What a session start injects, with the cost of each entry in working memory."""
    found = memory_of(request).context()
    entries = []
    for cost in found.working:
        entries.append(memory.entry(cost.entry) | {"words": cost.words, "fits": cost.fits})
    return reply(state.context(found) | {"entries": entries})


@router.post("/promote")
def promote_notes(request: Request, asked: Promotion) -> Response:
    """Move notes into registers."""
    entries = memory_of(request).promote(
        asked.ids,
        to=asked.to,
        pin=asked.pin,
        private=asked.private,
        user=asked.user,
        seen=asked.seen,
    )
    return _changed(request, entries)


@router.post("/dismiss")
def dismiss(request: Request, asked: Dismissal) -> Response:
    """Take notes out of review, for good or for a while."""
    return _changed(request, memory_of(request).dismiss(asked.ids, duration=asked.duration))


@router.post("/pin")
def pin(request: Request, asked: Pinning) -> Response:
    """Put entries into working memory, or take them out."""
    recall = memory_of(request)
    return _changed(request, recall.unpin(asked.ids) if asked.off else recall.pin(asked.ids))


def _promoted(request: Request) -> list[Entry]:
    entries = memory_of(request).entries(all=True)
    return [entry for entry in entries if not entry.is_note and entry.tier is not Tier.WORKING]


def _changed(request: Request, entries: list[Entry]) -> Response:
    short_path = memory_of(request).short_path
    return reply([memory.entry(entry) | {"place": short_path(entry.path)} for entry in entries])
