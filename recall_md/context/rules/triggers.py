"""Memory at the moment of action: the rules that a tool call sets off."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from recall_md.context.rules import judge
from recall_md.context.rules.act import Act, Match
from recall_md.memory.catalog import Catalog
from recall_md.model.entry import Entry
from recall_md.model.trigger import At

if TYPE_CHECKING:
    from recall_md.context.ledger import Recalled
    from recall_md.context.rules.past import Past


def in_force(catalog: Catalog, named: list[Entry]) -> list[Entry]:
    """Of rules as they are written, those that are promoted and current, as they now stand."""
    entries = catalog.by_ids(dict.fromkeys(entry.id for entry in named)) if named else []
    rules = [each for each in entries if each.current and each.has_triggers and not each.unreviewed]
    return sorted(rules, key=lambda rule: (rule.path, rule.line))


def matching(catalog: Catalog, act: Act, past: Callable[[], Past]) -> list[Recalled]:
    """Each promoted entry that `act` sets off.

    A guard on a path is against changing the file, so reading it only brings the reminder.
    """
    as_written = catalog.index.with_triggers().values()
    named = [each for each in as_written if each.at is At.CALL and judge.names(each.trigger, act)]
    if not named:
        return []  # as for most calls, which then need neither standing nor the ledger
    from recall_md.context.ledger import Reason, Recalled
    from recall_md.context.rules import wording

    found = []
    for rule in in_force(catalog, named):
        if rule.at is not At.CALL:
            continue
        firing = judge.at_a_call(rule.trigger, act, past)
        if firing.match is Match.YES:
            reason = Reason.GUARDS_CALL if rule.guard else Reason.ABOUT_CALL
            found.append(Recalled(rule, reason, act.call.tool, wording.why(rule.trigger, firing)))
        elif judge.at_a_read(rule.trigger, act).match is Match.YES:
            found.append(Recalled(rule, Reason.ABOUT_CALL, act.call.tool))
    return found
