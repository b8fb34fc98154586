"""Routes that change memory. Each reply names its `change`, which `/undo` takes back."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from recall_md.api.recall import Recall
from recall_md.api.receipt import Receipt
from recall_md.errors import OutOfDate
from recall_md.model.entry import Entry
from recall_md.text import prose
from recall_md.web.common import MOST, memory_of, reply
from recall_md.wire import memory

router = APIRouter()

Text = Annotated[str, Field(max_length=100_000)]  # the gate has the real limit, and says so


class Asked(BaseModel):
    # A misspelt `private` must not put a note into git.
    model_config = ConfigDict(extra="forbid", str_max_length=200)


class AsSeen(Asked):
    seen: dict[str, str] = Field({}, description="The `state` in which each id was shown.")


class Change(AsSeen):
    ids: list[str] = Field(min_length=1, max_length=MOST)


class Promotion(Change):
    to: str = ""
    pin: bool = False
    private: bool = False
    user: bool = False
    out_of_git: list[str] = Field([], description="Those of the ids that must stay out of git.")


class Dismissal(Change):
    duration: str = Field("", alias="for")


class Pinning(Change):
    off: bool = False


class Retirement(Change):
    reason: Text = ""


class Edit(AsSeen):
    """What is left out stays as it is. An empty list clears a part of the trigger."""

    id: str
    text: Text | None = None
    to: str | None = None
    private: bool | None = None
    expires: str | None = None
    cues: list[Text] | None = None
    commands: list[Text] | None = None
    paths: list[Text] | None = None
    branches: list[Text] | None = None
    contains: list[Text] | None = None
    at: str | None = None
    unless_ran: list[Text] | None = None
    unless_edited: list[Text] | None = None
    guard: bool | None = None


class Correction(AsSeen):
    text: Text
    replaces: list[str] = Field([], max_length=MOST)
    was: list[Text] = []
    why: Text = ""


class Undoing(Asked):
    change: str = Field(min_length=1, description="From the reply to that change.")


@router.post("/promote")
def promote_notes(request: Request, asked: Promotion) -> Response:
    """Move notes into registers."""
    options = asked.model_dump(exclude={"ids", "seen", "out_of_git"})
    if asked.out_of_git and not (asked.private or asked.user):
        _require_out_of_git(memory_of(request), asked)
    receipt = Receipt(asked.seen)
    recall = memory_of(request).using(receipt)
    promoted = recall.promote(asked.ids, **options)
    for log in dict.fromkeys(promoted.logs_in_git):
        receipt.remarks.append(f"Git already has this text, in {recall.short_path(log)}.")
    return _reply(recall, promoted, receipt)


@router.post("/dismiss")
def dismiss(request: Request, asked: Dismissal) -> Response:
    """Take notes out of review, for good or for a while."""
    return _changed(request, asked, lambda r: r.dismiss(asked.ids, duration=asked.duration))


@router.post("/pin")
def pin(request: Request, asked: Pinning) -> Response:
    """Put entries into working memory, or take them out."""
    method = Recall.unpin if asked.off else Recall.pin
    return _changed(request, asked, lambda recall: method(recall, asked.ids))


@router.post("/verify")
def verify(request: Request, asked: Change) -> Response:
    """Record that entries still hold today."""
    return _changed(request, asked, lambda recall: recall.verify(asked.ids))


@router.post("/done")
def done(request: Request, asked: Change) -> Response:
    """Close open loops."""
    return _changed(request, asked, lambda recall: recall.done(asked.ids))


@router.post("/forget")
def forget(request: Request, asked: Retirement) -> Response:
    """Retire what is wrong or unwanted, and refuse it from now on."""
    return _changed(request, asked, lambda recall: recall.forget(asked.ids, reason=asked.reason))


@router.post("/archive")
def archive(request: Request, asked: Retirement) -> Response:
    """Put away what no longer matters."""
    return _changed(request, asked, lambda recall: recall.archive(asked.ids, reason=asked.reason))


@router.post("/restore")
def restore(request: Request, asked: Change) -> Response:
    """Make retired entries current again, and bring dismissed notes back to review."""
    return _changed(request, asked, lambda recall: recall.restore(asked.ids))


@router.post("/edit")
def edit(request: Request, asked: Edit) -> Response:
    """Reword, move or retune an entry or a note, keeping its id."""
    options = asked.model_dump(exclude={"seen"})
    return _changed(request, asked, lambda recall: [recall.edit(**options)])


@router.post("/correct")
def correct(request: Request, asked: Correction) -> Response:
    """Make a text current, and retire what it replaces."""
    receipt = Receipt(asked.seen)
    recall = memory_of(request).using(receipt)
    made = recall.correct(asked.text, asked.replaces, was=asked.was, why=asked.why)
    return _reply(recall, [made.entry], receipt, correction=memory.corrected(made))


@router.post("/undo")
def undo(request: Request, asked: Undoing) -> Response:
    """Take back that change and no other. It is refused if a later one has built on it."""
    receipt = Receipt()
    recall = memory_of(request).using(receipt)
    undone = recall.undo(change=asked.change)
    return _reply(recall, list(undone.entries), receipt, undone=memory.undone(undone))


def _require_out_of_git(recall: Recall, asked: Promotion) -> None:
    """Where a note goes depends on settings and on other entries, which its state leaves out."""
    notes = [each for each in recall.entries(all=True) if each.id.startswith((*asked.out_of_git,))]
    is_private = asked.to in recall.overview().private_registers
    for note, exposure in zip(notes, recall.exposure(notes), strict=True):
        if asked.seen.get(note.id, note.state) != note.state:
            continue  # the promotion itself refuses that, and says so
        goes = exposure.promotion
        if asked.to:
            goes = exposure.promotion_elsewhere and not is_private
        if goes:
            raise OutOfDate(f"“{prose.clip(note.text, 70)}” would now go to git. Nothing was done.")


def _changed(request: Request, asked: AsSeen, make: Callable[[Recall], list[Entry]]) -> Response:
    receipt = Receipt(asked.seen)
    recall = memory_of(request).using(receipt)
    return _reply(recall, make(recall), receipt)


def _reply(recall: Recall, entries: list[Entry], receipt: Receipt, **extra: object) -> Response:
    found = [memory.entry(entry) | {"place": recall.short_path(entry.path)} for entry in entries]
    return reply(found, change=receipt.change or None, remarks=receipt.remarks, **extra)
