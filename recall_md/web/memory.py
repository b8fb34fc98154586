"""Routes that search, show and review memory."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from recall_md.api import lookup
from recall_md.context.start import Opening
from recall_md.errors import RecallError
from recall_md.history import browse
from recall_md.memory import backup, lifecycle, promote, review, working
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import REGISTERS, Entry
from recall_md.retrieval import find
from recall_md.retrieval.hit import TIERS
from recall_md.store.project import Project
from recall_md.web.common import MOST, Days, Global, Limit, project_of, reply, scope_of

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
    tier: Annotated[list[str] | None, Query(description=", ".join(TIERS))] = None,
    session: str = "",
    days: Days = None,
    since: str | None = None,
    until: str | None = None,
    limit: Limit = 20,
    everywhere: Global = None,
) -> Response:
    """The hits of `recall search`."""
    tiers = tuple(name.strip().lower() for given in tier or TIERS for name in given.split(","))
    if unknown := set(tiers) - set(TIERS):
        raise RecallError(f"There is no tier {min(unknown)!r}. Choose from: {', '.join(TIERS)}.")
    scope = scope_of(request, everywhere, since, until, days)._replace(tiers=tiers)
    if session:
        scope = scope._replace(session=browse.find_session(scope.projects, session)[0].id)
    if exact or regex:
        results = find.matching(q, scope, min(limit, MOST), regex=regex, ignore_case=ignore_case)
    else:
        results = find.ranked(q, scope, min(limit, MOST))
    found = results.as_json()
    return reply(found.pop("hits"), **found)


@router.get("/show/{id}")
def show(request: Request, id: str, everywhere: Global = None) -> Response:
    """An entry with its evidence and lineage, a message with its neighbours, or a session."""
    projects = scope_of(request, everywhere).projects
    found = lookup.show(projects, id)
    return reply(found | {"place": projects[0].show(found["path"])})


@router.get("/project")
def about(request: Request) -> Response:
    """The project's name, how many notes wait, and whether `--global` was given."""
    project = project_of(request)
    found = {"name": project.name, "pending": Catalog.open(project).count_pending()}
    return reply(found | {"global": request.app.state.everywhere})


@router.get("/registers")
def registers(request: Request) -> Response:
    """Every promoted entry, retired ones included, the newest first."""
    project = project_of(request)
    entries = [entry for entry in Catalog.open(project).curated() if entry.tier != "working"]
    entries.sort(key=lambda entry: -entry.time)
    limits = project.settings.stale_days
    return reply([e.as_json() | {"stale": e.stale(limits), "expired": e.expired} for e in entries])


@router.get("/review")
def queue(request: Request, limit: Limit = review.BATCH) -> Response:
    """The notes most worth promoting, and the registers that they could go to."""
    catalog = Catalog.open(project_of(request))
    candidates, pending = review.queue(catalog, min(limit, MOST))
    names = {entry.register for entry in catalog.curated()} - {"", *REGISTERS}
    found = [candidate.as_json() for candidate in candidates]
    return reply(found, pending=pending, registers=[*REGISTERS, *sorted(names)])


@router.get("/context")
def context(request: Request) -> Response:
    """What a session start injects, with the cost of each entry in working memory."""
    opening = Opening(Catalog.open(project_of(request)))
    entries = [
        entry.as_json()
        | {"words": working.words(entry), "fits": entry not in opening.pages.left_out}
        for entry in opening.entries
    ]
    return reply(opening.as_json() | {"entries": entries})


@router.post("/promote")
def promote_notes(request: Request, asked: Promotion) -> Response:
    """Move notes into registers."""
    project = project_of(request)
    options = promote.Options(asked.to, asked.pin, asked.private, asked.user)
    return _changed(project, promote.promote(project, asked.ids, options))


@router.post("/dismiss")
def dismiss(request: Request, asked: Dismissal) -> Response:
    """Take notes out of review, for good or for a while."""
    project = project_of(request)
    return _changed(project, lifecycle.dismiss(project, asked.ids, asked.duration))


@router.post("/pin")
def pin(request: Request, asked: Pinning) -> Response:
    """Put entries into working memory, or take them out."""
    project = project_of(request)
    return _changed(project, lifecycle.pin(project, asked.ids, on=not asked.off))


def _changed(project: Project, entries: list[Entry]) -> Response:
    with suppress(OSError, RecallError):  # the change is made, and the next hook backs it up
        backup.save(project)
    return reply([entry.as_json() | {"place": project.show(entry.path)} for entry in entries])
