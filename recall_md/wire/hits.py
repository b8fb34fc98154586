"""What a search has found."""

from __future__ import annotations

from recall_md.model.hit import Hit, Hits, Passage
from recall_md.model.message import role_of
from recall_md.text import clock
from recall_md.wire import Json


def hit(hit: Hit) -> Json:
    found = {
        "id": hit.id,
        "tier": hit.tier,
        "text": hit.text,
        "path": hit.path,
        "line": hit.line,
        "time": clock.iso(hit.time),
        "status": hit.status,
        "score": round(hit.score, 4),
        "snippet": hit.snippet,
        "kind": hit.kind,
        "copies": hit.copies,
        "project": hit.project,
    }
    if hit.session:
        found |= {"session": hit.session, "role": role_of(hit.kind), "author": hit.author}
        found |= _exchange(hit)
    if entry := hit.entry:
        found |= {"scope": entry.scope, "register": entry.register, "pinned": entry.pinned}
        found |= {"unreviewed": hit.unreviewed, "stale": hit.stale, "expired": hit.expired}
    if hit.corrected_by:
        found["corrected_by"] = hit.corrected_by
    return found


def hits(hits: Hits) -> Json:
    return {"hits": [hit(each) for each in hits]} | remarks(hits)


def remarks(hits: Hits) -> Json:
    return {"more": hits.more, "respelt": hits.respelt, "notice": hits.notice}


def _exchange(hit: Hit) -> Json:
    found: Json = {"prompt": hit.prompt, "detail": hit.detail}
    if hit.opening:
        found["opening"] = _passage(hit.opening)
    if hit.question:
        found["question"] = hit.question
    if hit.answer:
        found["answer"] = _passage(hit.answer)
    if hit.twin:
        found["twin"] = hit.twin
    return found


def _passage(passage: Passage) -> Json:
    return {"id": passage.id, "kind": passage.kind, "snippet": passage.snippet}
