"""Memory at the moment of action: the rules that a tool call sets off."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from recall_md.context.rules import judge
from recall_md.context.rules.act import Act, Match
from recall_md.model.trigger import At, Trigger
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.ledger import Recalled
    from recall_md.context.rules.past import Past
    from recall_md.memory.catalog import Catalog
    from recall_md.model.entry import Entry


def in_force(catalog: Catalog, ids: Iterable[str]) -> list[Entry]:
    """Of these rules, those that are promoted and current, as they now stand."""
    entries = catalog.by_ids(dict.fromkeys(ids))
    rules = [each for each in entries if each.current and each.has_triggers and not each.unreviewed]
    return sorted(rules, key=lambda rule: (rule.path, rule.line))


def fires(trigger: Trigger, act: Act, past: Callable[[], Past]) -> bool:
    """Whether `act` sets it off, should its rule be in force."""
    if judge.at_a_call(trigger, act, past).match is Match.YES:
        return True
    return judge.at_a_read(trigger, act).match is Match.YES


def matching(
    catalog: Catalog, act: Act, past: Callable[[], Past], among: list[str] | None = None
) -> list[Recalled]:
    """Each promoted entry that `act` sets off, of all or `among` those with these ids.

    A guard on a path is against changing the file, so reading it only brings the reminder.
    """
    from recall_md.context.ledger import Reason, Recalled
    from recall_md.context.rules import wording

    if among is None:
        among = [entry.id for entry in catalog.index.with_triggers().values()]
    found = []
    for rule in in_force(catalog, among):
        if rule.at is not At.CALL:
            continue
        firing = judge.at_a_call(rule.trigger, act, past)
        if firing.match is Match.YES:
            reason = Reason.GUARDS_CALL if rule.guard else Reason.ABOUT_CALL
            found.append(Recalled(rule, reason, act.call.tool, wording.why(rule.trigger, firing)))
        elif judge.at_a_read(rule.trigger, act).match is Match.YES:
            found.append(Recalled(rule, Reason.ABOUT_CALL, act.call.tool))
    return found
