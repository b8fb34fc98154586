"""Routes that search and show memory."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from recall_md.api.lookup import ShownEntry
from recall_md.model.entry import Entry, Tier
from recall_md.model.hit import Hits
from recall_md.model.message import Role
from recall_md.text import words
from recall_md.web import markdown
from recall_md.web.common import (
    MOST,
    Days,
    Global,
    Limit,
    Rendered,
    is_global,
    memory_of,
    reply,
    with_trees,
)
from recall_md.wire import Json, history, hits, memory, state

_ROOM_FOR_A_HIT = 700  # characters

router = APIRouter()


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
    rendered: Rendered = False,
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
    listed = [hits.hit(hit) for hit in found]
    if rendered:
        for hit in listed:
            _add_tree(hit)
    return reply(listed, **hits.remarks(found), words=_stems(q, found))


@router.get("/show/{id}")
def show(
    request: Request, id: str, everywhere: Global = None, rendered: Rendered = False
) -> Response:
    """An entry with its evidence and lineage, a message with its neighbours, or a session."""
    recall = memory_of(request)
    shown = recall.show(id, everywhere=is_global(request, everywhere))
    found = history.shown(shown)
    if isinstance(shown, ShownEntry):
        [exposure] = recall.exposure([shown.entry])
        found["to_git"] = exposure._asdict()
    if rendered:
        with_trees([found, *found.get("exchange", []), *found.get("messages", [])])
    if rendered and isinstance(shown, ShownEntry):
        found["tree"] = _claim(shown.entry)
    return reply(found | {"place": recall.short_path(found["path"])})


@router.get("/project")
def about(request: Request) -> Response:
    """How the project is set up, how many notes wait, and whether `--global` was given."""
    found = memory_of(request).overview()._asdict()
    return reply(found | {"global": request.app.state.everywhere})


@router.get("/registers")
def registers(request: Request) -> Response:
    """Every promoted entry, retired ones included, the newest first."""
    entries = memory_of(request).entries(all=True)
    promoted = [entry for entry in entries if not entry.is_note and entry.tier is not Tier.WORKING]
    newest = sorted(promoted, key=lambda entry: -entry.time)
    return reply([memory.labelled_entry(entry) for entry in newest])


@router.get("/review")
def queue(request: Request, limit: Limit = 7, rendered: Rendered = False) -> Response:
    """The notes most worth promoting, and the registers that they could go to."""
    recall = memory_of(request)
    review = recall.review(min(limit, MOST))
    groups = {each.note.id: group[0].note.id for group in review.in_groups() for each in group}
    exposures = recall.exposure(candidate.note for candidate in review.candidates)
    listed = []
    for candidate, exposure in zip(review.candidates, exposures, strict=True):
        found = memory.candidate(candidate)
        found["group"] = groups[candidate.note.id]
        found["twins"] = [memory.entry(twin) for twin in candidate.duplicates]
        found["to_git"] = exposure._asdict()
        if rendered:
            found["tree"] = _claim(candidate.note)
        listed.append(found)
    return reply(listed, pending=review.pending, registers=recall.overview().registers)


@router.get("/context")
def context(request: Request) -> Response:
    """What a session start injects, with the cost of each entry in working memory."""
    found = memory_of(request).context()
    entries = []
    for cost in found.working:
        entries.append(memory.entry(cost.entry) | {"words": cost.words, "fits": cost.fits})
    return reply(state.context(found) | {"entries": entries})


def _claim(entry: Entry) -> list[markdown.Node]:
    """A bullet has its lead-in, and a step its runbook. The reason is shown apart."""
    return markdown.tree(entry._replace(why="").whole)


def _add_tree(hit: Json) -> None:
    """Without one, the page shows the snippet as plain text."""
    if len(hit["text"]) <= _ROOM_FOR_A_HIT:
        with_trees([hit])
    elif hit.get("role") != Role.TOOL and (
        blocks := markdown.passage(hit["text"], hit["snippet"], _ROOM_FOR_A_HIT)
    ):
        hit["tree"] = blocks


def _stems(query: str, found: Hits) -> list[str]:
    """The starts of the words to mark in a hit."""
    near_misses = [word for near in found.respelt.values() for word in near]
    return sorted(words.subjects(" ".join([query, *near_misses])))
