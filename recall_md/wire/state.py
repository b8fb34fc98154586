"""How things stand: what sessions are told, and whether all is well."""

from __future__ import annotations

from recall_md import __version__
from recall_md.text import clock, prose
from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json

if TYPE_CHECKING:
    from recall_md.api.faults import Diagnosis
    from recall_md.api.health import Health, Hook
    from recall_md.api.preview import Context, Injected

_SHORT = 80


def context(context: Context) -> Json:
    left_out = []
    for cost in context.working:
        if not cost.fits:
            left_out.append(_left_out(cost.entry.id, cost.entry.text, "working"))
    left_out += [_left_out(id, text, "briefing") for id, text in context.briefing_left_out]
    return {
        "text": context.text,
        "parts": context.parts,
        "characters": sum(map(len, context.parts)),
        "working_words": context.working_words,
        "working_budget": context.working_budget,
        "briefing_characters": len(context.briefing),
        "briefing_budget": context.briefing_budget,
        "left_out": left_out,
        "injected": [_injected(item) for item in context.injected],
    }


def health(health: Health) -> Json:
    return {
        "version": __version__,
        "project": health.project,
        "root": str(health.root),
        "initialised": health.initialised,
        "memory": str(health.memory),
        "home": str(health.home),
        "entries": health.entries,
        "pending": health.pending,
        "sessions": health.sessions,
        "capture": health.capture,
        "working_words": health.working_words,
        "working_budget": health.working_budget,
        "index": {
            "on_disk": health.index_on_disk,
            "entries": health.indexed_entries,
            "messages": health.indexed_messages,
        },
        "hooks": {event: _hook(hook) for event, hook in health.hooks.items()},
        "publish": health.published_to or None,
        "own_memory": health.built_in_memory,
    } | problems(health.problems)


def problems(problems: list[Diagnosis]) -> Json:
    return {"problems": [problem._asdict() for problem in problems]}


def _left_out(id: str, text: str, part: str) -> Json:
    return {"id": id, "text": prose.clip(text, _SHORT), "part": part}


def _injected(item: Injected) -> Json:
    return {
        "id": item.id,
        "event": "tool" if item.reason.at_a_call else "prompt",
        "from": "history" if item.reason.is_of_history else "memory",
        "why": item.reason.worded(item.detail),
        "time": clock.iso(item.time),
        "text": prose.clip(item.text, _SHORT),
    }


def _hook(hook: Hook) -> Json:
    last = clock.iso(hook.last_success) if hook.last_success else None
    return {"wired": hook.wired, "last_success": last}
