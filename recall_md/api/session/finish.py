"""The rules that hold when an agent ends its turn, and send it back to work."""

from __future__ import annotations

from recall_md.api.session.running import Running
from recall_md.context import ledger
from recall_md.context.ledger import Reason, Recalled
from recall_md.context.rules import judge, turn
from recall_md.context.rules.act import Deed, Match
from recall_md.index.triggers import Written
from recall_md.model.trigger import At

_MOST = 5
_LEAD = "Before you finish, from memory (recall-md):"
_CLOSE = "Do what is missing. If a rule does not fit this work, tell the user why in a line."


def send_back(running: Running, as_written: Written) -> None:
    """Once for each rule in a turn, however that then goes on."""
    call = running.call
    ending = turn.last(running.past, call.subagent, lambda agent: agent in call.in_background)
    with ledger.editing(running.id) as held:
        if not call.was_sent_back:
            held.begin_finishing(ending.id, call.subagent)
        sent = held.sent_back(call.subagent)
    if sent is None:
        return  # our record is lost, and with it what would keep this from going round
    unsaid = [(id, trigger) for id, trigger in as_written if id not in sent]
    found = _fired(running, unsaid, ending.deeds)[:_MOST]
    if not found:
        return
    from recall_md.context import lines
    from recall_md.store import usage

    with ledger.editing(running.id) as held:  # if this fails, nothing is said
        held.add_sent_back(found, call.subagent)
        held.add_injections(found)
    bullets = "\n".join(map(lines.rule, found))
    running.answer.context.append(f"{_LEAD}\n{bullets}\n{_CLOSE}")
    usage.record(running.project, usage.FINISH, [item.entry.id for item in found], len(bullets))


def _fired(running: Running, as_written: Written, deeds: list[Deed]) -> list[Recalled]:
    named = []
    for id, trigger in as_written:
        if judge.at_finish(trigger, deeds, running.past).match is Match.YES:
            named.append(id)
    if not named:
        return []
    from recall_md.context.rules import triggers, wording

    found = []
    for rule in triggers.in_force(running.catalog, named):
        firing = judge.at_finish(rule.trigger, deeds, running.past)
        if rule.at is At.FINISH and firing.match is Match.YES:
            found.append(Recalled(rule, Reason.AT_FINISH, why=wording.why(rule.trigger, firing)))
    return found
