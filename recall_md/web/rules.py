"""Routes that tell what the rules have done, and would have."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from recall_md.web.common import memory_of, reply
from recall_md.wire import memory, rules

router = APIRouter()

Several = Annotated[list[str] | None, Query(description="Can be repeated.")]


@router.get("/rules")
def listed(request: Request) -> Response:
    """Each current entry or note that says how to work, with what it has done."""
    found = memory_of(request).rules()
    return reply([memory.labelled_entry(rule.entry) | rules.counts(rule) for rule in found])


@router.get("/replay")
def replay(
    request: Request,
    id: Several = None,
    commands: Several = None,
    paths: Several = None,
    branches: Several = None,
    contains: Several = None,
    at: str | None = None,
    unless_ran: Several = None,
    unless_edited: Several = None,
    guard: bool = False,
) -> Response:
    """How a trigger, the rules with these ids, or else all rules would have behaved."""
    found = memory_of(request).replay(
        id or (),
        commands=commands,
        paths=paths,
        branches=branches,
        contains=contains,
        at=at,
        unless_ran=unless_ran,
        unless_edited=unless_edited,
        guard=guard,
    )
    return reply([rules.replayed(each) for each in found])
