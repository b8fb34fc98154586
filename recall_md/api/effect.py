"""Is this helping? What the rules have done, as counts of things that happened."""

from __future__ import annotations

from collections import Counter

from recall_md.api import repeats
from recall_md.model.entry import Entry
from recall_md.retrieval.shelf import Shelf
from recall_md.store import usage
from recall_md.store.usage import Use
from recall_md.typed import NamedTuple

_DELIVERIES = (usage.START, usage.SUBAGENT, usage.PROMPT, usage.TOOL, usage.FINISH)


class OfARule(NamedTuple):
    entry: Entry
    delivered: int  # times that it was put before a model, on any occasion
    fired: int  # of those, by its trigger
    stopped: int
    sent_back: int
    said_again: int  # sessions


class Effect(NamedTuple):
    rules: list[OfARule]  # those said again first
    delivered: int  # also of rules that have since been deleted
    calls_stopped: int  # one may have met several rules
    turns_sent_back: int
    counted_since: float | None  # the tally is cache, and starts again when that is cleared

    @property
    def said_again(self) -> int:
        return sum(rule.said_again for rule in self.rules)


def of(shelves: list[Shelf], since: float) -> Effect:
    rules: list[OfARule] = []
    uses: list[Use] = []
    for shelf in shelves:
        own = usage.since(shelf.project, since)
        rules += filter(_is_worth_a_line, _rules(shelf, own, since))
        uses += own
    rules.sort(key=_order)
    events = Counter(use.event for use in uses)
    first = min((use.time for use in uses), default=None)
    delivered = sum(rule.delivered - rule.fired for rule in rules)
    delivered += sum(len(use.ids) for use in uses if use.event in (usage.TOOL, usage.FINISH))
    return Effect(rules, delivered, events[usage.STOP], events[usage.FINISH], first)


def of_the_current(shelf: Shelf) -> list[OfARule]:
    found = _rules(shelf, usage.since(shelf.project, 0), 0)
    return sorted((rule for rule in found if rule.entry.current), key=_order)


def _order(rule: OfARule) -> tuple[int, int, int]:
    return -rule.said_again, -rule.fired, -rule.delivered


def _is_worth_a_line(rule: OfARule) -> bool:
    """One that has been retired is, if it did anything."""
    is_in_force = rule.entry.current and rule.entry.has_triggers
    return bool(rule.delivered or rule.said_again or is_in_force)


def _rules(shelf: Shelf, uses: list[Use], since: float) -> list[OfARule]:
    counts = Counter((use.event, id) for use in uses for id in use.ids)
    found = []
    for entry in shelf.catalog.all():
        if not entry.is_a_rule:
            continue
        rule = OfARule(
            entry,
            delivered=sum(counts[event, entry.id] for event in _DELIVERIES),
            fired=counts[usage.TOOL, entry.id] + counts[usage.FINISH, entry.id],
            stopped=counts[usage.STOP, entry.id],
            sent_back=counts[usage.FINISH, entry.id],
            said_again=repeats.sessions(shelf, entry, since),
        )
        found.append(rule)
    return found
