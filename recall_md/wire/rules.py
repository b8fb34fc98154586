"""What rules would have done, and what they have."""

from __future__ import annotations

from recall_md.text import clock
from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json

if TYPE_CHECKING:
    from recall_md.api.effect import Effect, OfARule
    from recall_md.api.replay import Example, Replayed
    from recall_md.model.tally import Tally


def replayed(found: Replayed) -> Json:
    return {
        "id": found.entry and found.entry.id,
        "text": found.entry and found.entry.text,
        "rule": found.trigger.sentence,
        **tally(found.tally),
        "said_again": found.said_again,
        "examples": [_example(example) for example in found.examples],
    }


def tally(tally: Tally) -> Json:
    return {
        "sessions": tally.sessions,
        "fired": tally.fired,
        "unknown": tally.unknown,
        "without_subagents": tally.without_subagents,
        "in_most_sessions": tally.is_in_most,
        "summary": " ".join(tally.sentences),
    }


def effect(effect: Effect) -> Json:
    return {
        "rules_delivered": effect.delivered,
        "calls_stopped": effect.calls_stopped,
        "turns_sent_back": effect.turns_sent_back,
        "said_again": effect.said_again,
        "counted_since": clock.iso(effect.counted_since) if effect.counted_since else None,
        "rules": [_of_a_rule(rule) for rule in effect.rules],
    }


def _of_a_rule(rule: OfARule) -> Json:
    entry = rule.entry
    named = {"id": entry.id, "text": entry.text, "rule": entry.trigger.sentence}
    return named | counts(rule)


def counts(rule: OfARule) -> Json:
    return {name: count for name, count in rule._asdict().items() if name != "entry"}


def _example(example: Example) -> Json:
    return {
        "session": example.session,
        "time": clock.iso(example.time),
        "text": example.text,
        "message": example.message or None,
    }
