"""Messages and sessions. A session's keys are those of Kuato's API."""

from __future__ import annotations

import json
from collections.abc import Iterator

from recall_md.api.lookup import Shown, ShownEntry, ShownInstruction, ShownMessage, ShownSession
from recall_md.model.entry import Tier
from recall_md.model.session import Said, Session, Tokens
from recall_md.text import clock
from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json, hits, memory, rules

if TYPE_CHECKING:
    from recall_md.api.export import Export
    from recall_md.api.stats import Stats


def said(said: Said) -> Json:
    found = {
        "id": said.id,
        "session": said.session,
        "role": said.role,
        "author": said.author,
        "kind": said.kind,
        "time": clock.iso(said.time),
        "text": said.text,
        "detail": said.detail,
        "tier": Tier.HISTORY,
        "path": said.path,
        "line": said.line,
        "status": said.status,
    }
    if said.question:
        found["question"] = said.question
    if said.corrected_by:
        found["corrected_by"] = said.corrected_by
    return found


def session(session: Session) -> Json:
    return {
        "id": session.id,
        "title": session.title,
        "project": session.project,
        "host": session.host,
        "started_at": clock.iso(session.started),
        "ended_at": clock.iso(session.ended),
        "git_branch": session.branch,
        "cwd": session.cwd,
        "version": session.version,
        "attended": session.attended,
        "message_count": session.message_count,
        **_tokens(session.tokens),
        "tools_used": session.tools,
        "files_touched": session.files,
        "models_used": session.models,
        "model_tokens": {model: _kuatos(spent) for model, spent in session.tokens_by_model},
        "category": None,  # Kuato has the field, and never fills it
        "tags": session.tags,
        "user_messages": list(session.user_messages),
        "summary": session.summary,
        "path": session.path,
        "transcript_path": session.transcript,
        "relevance": round(session.relevance, 4),
        "corrected_by": list(session.corrected_by),
    }


def conversation(found: ShownSession) -> Json:
    return session(found.session) | {"messages": [said(each) for each in found.messages]}


def shown(found: Shown) -> Json:
    """`type` says which it is."""
    if isinstance(found, ShownInstruction):
        return {"type": "instruction"} | hits.hit(found.hit)
    if isinstance(found, ShownEntry):
        return {"type": "entry"} | _shown_entry(found)
    if isinstance(found, ShownMessage):
        around = [said(each) for each in found.messages]
        prompt = found.prompt.text if found.prompt else ""
        return {"type": "message"} | said(found.message) | {"prompt": prompt, "messages": around}
    return {"type": "session"} | conversation(found)


def stats(stats: Stats) -> Json:
    return {
        "session_count": stats.sessions,
        "total_messages": stats.messages,
        **_tokens(stats.tokens, prefix="total_"),
        "earliest_session": clock.iso(stats.earliest) if stats.earliest else None,
        "latest_session": clock.iso(stats.latest) if stats.latest else None,
        "by_model": [{"model": name} | _tokens(spent) for name, spent in stats.by_model.items()],
        "by_category": [],  # no session has one
        "by_day": [{"day": day} | counts._asdict() for day, counts in stats.by_day.items()],
        "commands": stats.commands,
        "injected": {event: counts._asdict() for event, counts in stats.injected.items()},
        **rules.effect(stats.effect),
    }


def export(export: Export) -> Iterator[str]:
    """One JSON document in pieces, as it may not fit in memory."""
    entries = json.dumps([memory.entry(entry) for entry in export.entries], ensure_ascii=False)
    yield f'{{"entries": {entries}, "sessions": ['
    separator = "\n"
    for found in export.sessions:
        yield separator + json.dumps(conversation(found), ensure_ascii=False)
        separator = ",\n"
    yield "]}\n"


def _shown_entry(found: ShownEntry) -> Json:
    shown = memory.labelled_entry(found.entry) | {
        "status": found.status,
        "exchange": [said(each) for each in found.exchange],
        "lineage": [memory.entry(entry) for entry in found.lineage],
    }
    if found.corrected_by:
        shown["corrected_by"] = found.corrected_by
    return shown


def _kuatos(tokens: Tokens) -> Json:
    return {
        "input": tokens.input,
        "output": tokens.output,
        "cacheCreation": tokens.cache_creation,
        "cacheRead": tokens.cache_read,
    }


def _tokens(tokens: Tokens, prefix: str = "") -> Json:
    return {f"{prefix}{kind}_tokens": count for kind, count in tokens._asdict().items()}
