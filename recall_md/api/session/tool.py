"""Before a tool call: the gate on our own commands and files, then reminders and guards."""

from __future__ import annotations

import time
from pathlib import Path

from recall_md.api.session.running import Running
from recall_md.context.rules.act import Act
from recall_md.model.hook import STOPPED_BY_MEMORY, Verdict
from recall_md.model.place import Form
from recall_md.model.trigger import At, Trigger
from recall_md.store import inventory, layout, live, watchlist
from recall_md.store.project import MARKER, Project
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.context.ledger import Recalled, Told

_MOST = 5  # guards, and as many reminders


def before(running: Running) -> None:
    call = running.call
    if not watchlist.load(watchlist.path_for(call.cwd, call.launched_in)):
        from recall_md.api.session import watching

        with running.attempt("reminders"):
            watching.renew(running)
    act = Act(call.tool, call.cwd or ".", running.checkouts)
    curated = [path for path in act.changed if _is_curated(running.project, path)]
    if curated or any("recall" in command.program for command in act.commands):
        from recall_md.api.session import approvals

        if "--quote" in call.tool.command or "--said" in call.tool.command:
            # It may cite a reply in a dialog, and itself run in a sandbox where it cannot capture.
            running.capture()
        with running.attempt("approvals"):
            approvals.decide(running, act, curated)
    with running.attempt("reminders"):
        if found := _set_off(running, act):
            _remind(running, found)


def _set_off(running: Running, act: Act) -> list[Recalled]:
    """Most calls leave early, before what is slow has been loaded."""
    as_written = running.triggers(At.CALL)
    if not as_written:
        return []
    from recall_md.context.rules import triggers

    if act.deeds and any(trigger.can_be_excused for _, trigger in as_written):
        _note_the_call(running)
    fired = []
    for id, trigger in as_written:
        fires = triggers.fires(trigger, act, lambda: running.past)
        if fires and (trigger.guard or not _was_reminded_of(running, id)):
            fired.append(id)
        elif trigger.guard and trigger.has_conditions and running.record.reminded:
            _note_if_heeded(running, id, trigger, act)
    if not fired:
        return []
    return triggers.matching(running.catalog, act, lambda: running.past, fired)


def _note_the_call(running: Running) -> None:
    """So that the next one knows what to wait for in the transcript."""
    call = running.call
    if call.unrecorded_call:
        with running.attempt("noting a call"), live.editing(running.id) as record:
            record.calls[call.subagent] = (call.unrecorded_call, time.time())


def _note_if_heeded(running: Running, id: str, trigger: Trigger, act: Act) -> None:
    """After a call that a guard has let pass, the next lapse is no second try."""
    from recall_md.context import ledger
    from recall_md.context.rules import judge

    subagent = running.call.subagent
    if ledger.Ledger(running.record).has_stopped(id, subagent) and judge.names(trigger, act):
        with ledger.editing(running.id) as held:
            held.forget_stops(id, subagent)


def _was_reminded_of(running: Running, id: str) -> bool:
    from recall_md.context import ledger
    from recall_md.model.entry import Entry

    reminder = ledger.Recalled(Entry(id, ""), ledger.Reason.ABOUT_CALL)
    return ledger.Ledger(running.record).was_reminded(reminder, running.call.subagent)


def _is_curated(project: Project, path: Path) -> bool:
    """Whether a file holds what only the person should change: entries, or settings."""
    if path in (inventory.USER_SETTINGS.path, project.root / ".recall" / MARKER):
        return True
    holder = layout.holder(project.memories, str(path))
    if not holder:
        return False
    _, root = holder
    is_aside = path.relative_to(root).parts[0] in layout.ASIDE
    return not is_aside and layout.place(root, str(path)).form is not Form.NOTE


def _remind(running: Running, found: list[Recalled]) -> None:
    from recall_md.api.session import published
    from recall_md.context import ledger
    from recall_md.store import usage

    held, subagent = ledger.Ledger(running.record), running.call.subagent
    guards, reminders = [], []
    for item in found:
        if item.reason is ledger.Reason.GUARDS_CALL:
            guards.append(item)
        elif not held.was_reminded(item, subagent):
            reminders.append(item)
    guards, reminders = guards[:_MOST], reminders[:_MOST]
    if not guards and not reminders:
        return

    # The host shows the person only the first line of a reason, so the entry is on it.
    rules = _bullets(guards).removeprefix("- ")
    to_say = [item for item in reminders if not published.comes_with_the_file(running, item)]
    advice = _bullets(to_say, held.from_the_host(subagent).loaded)
    tried_before = all(held.was_reminded(item, subagent) for item in guards)
    if guards and tried_before and running.call.attended:
        running.answer.decide(Verdict.ASK, f"Stopped once already by memory: {rules}")
    elif guards:
        reason = f"{STOPPED_BY_MEMORY}: {rules}\nFollow that instead."
        running.answer.decide(Verdict.DENY, reason)
    if advice:
        running.answer.context.append(f"From memory, about this call (recall-md):\n{advice}")

    told = guards + reminders
    with ledger.editing(running.id) as held:
        held.add_reminders(told, subagent)
        held.add_injections(told)
        if not subagent:  # so that the session hears of it, should one be retired
            held.add_told([item.entry for item in told])
    usage.record(running.project, usage.TOOL, [item.entry.id for item in told], len(rules + advice))
    if guards and running.answer.verdict is Verdict.DENY:
        usage.record(running.project, usage.STOP, [item.entry.id for item in guards])


def _bullets(items: list[Recalled], loaded: Told | None = None) -> str:
    """A reminder that the host has `loaded` is only pointed to."""
    from recall_md.context import ledger, lines

    found = []
    for item in items:
        is_loaded = loaded and loaded.get(item.entry.id) == ledger.version(item.entry)
        found.append(lines.pointer(item) if is_loaded else lines.rule(item))
    return "\n".join(found)
