"""A batch of `learn`."""

from __future__ import annotations

from recall_md.text import clock
from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json, memory

if TYPE_CHECKING:
    from recall_md.history.learning.batch import Batch, Heard
    from recall_md.history.learning.leads import Lead


def batch(batch: Batch) -> Json:
    return {
        "messages": [_message(heard) for heard in batch.messages],
        "failures": [_failure(lead) for lead in batch.failures],
        "remaining": batch.remaining,
        "mark": batch.mark,
    }


def _message(heard: Heard) -> Json:
    found = {
        "id": heard.id,
        "session": heard.session,
        "time": clock.iso(heard.time),
        "text": heard.text,
        "before": heard.before,
        "times": heard.times,
        "sessions": heard.sessions,
    }
    if heard.detail:
        found["detail"] = heard.detail
    if heard.corrected_by:
        found["corrected_by"] = heard.corrected_by
    if heard.instruction:
        found["instructions"] = [memory.instruction(heard.instruction)]
    return found


def _failure(lead: Lead) -> Json:
    return {
        "command": lead.command,
        "sessions": lead.sessions,
        "next": lead.next,
        "error": lead.error,
    }
