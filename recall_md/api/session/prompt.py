"""The person has sent a prompt, or a slash command."""

from __future__ import annotations

import time

from recall_md.api.session import past, published
from recall_md.api.session.running import Running
from recall_md.context import ledger, prompt, reminder
from recall_md.history import authors
from recall_md.model.hook import HookCall
from recall_md.store import live, usage
from recall_md.text import prose, redact

_LONGEST_KEPT = 20_000
_PROMPTS_KEPT = 3


def submitted(running: Running) -> None:
    call = running.call
    is_the_persons = call.typed_by_person and not authors.is_from_teammates(call.prompt)
    if is_the_persons:
        with running.attempt("noting the prompt"), live.editing(running.id) as record:
            record.typed = _still_counting(record.typed, call)
            if running.project.settings.capture and (kept := _own_words(call.prompt)):
                record.prompts = [*record.prompts, kept][-_PROMPTS_KEPT:]
    running.capture()
    if is_the_persons:
        with running.attempt("the reminder"):
            _remind(running)
    with running.attempt("recall for a prompt"):
        _recall(running)
        if is_the_persons:
            with running.attempt("history for a prompt"):
                past.with_prompt(running, prompt.room_beside(running.answer.context))
        _retract(running)


def slash_command(running: Running) -> None:
    """Keep it with its exact text, for `--typed` and for what it allows."""
    call = running.call
    typed = None
    if call.slash_command:
        text = redact.without_private(call.prompt[:_LONGEST_KEPT], closed_only=True)
        typed = live.SlashCommand(call.slash_command, call.prompt_id, text)
        if secret := redact.find_secret(text):
            typed = typed._replace(text="", secret=secret.kind)
    with live.editing(running.id) as record:
        record.typed = typed


def _own_words(prompt: str) -> str:
    return authors.typed(redact.redact(prompt))[:_LONGEST_KEPT]


def _still_counting(typed: live.SlashCommand | None, call: HookCall) -> live.SlashCommand | None:
    """A slash command counts for its own turn, and for the person's reply."""
    if not typed or (call.prompt_id and call.prompt_id == typed.prompt_id):
        return typed
    if typed.replies or call.prompt.startswith("/"):
        return None
    return typed._replace(replies=1)


def _remind(running: Running) -> None:
    typed = authors.typed(running.call.prompt)
    if text := reminder.for_prompt(typed, running.project.settings):
        running.answer.context.append(text)
        usage.record(running.project, usage.REMINDER, characters=len(text))


def _recall(running: Running) -> None:
    call, shelf = running.call, running.shelf
    held = ledger.Ledger(running.record)
    if not held.news_since:  # we missed its start, or the cache was deleted
        now = time.time()
        known = shelf.catalog.claimed_since(now)
        with ledger.editing(running.id) as held:
            held.begin_news(now, known)

    wants_recall = running.project.settings.prompt_recall and call.typed_by_person
    request = authors.request(call.prompt)
    text = request if wants_recall and not request.startswith("/recall") else ""
    room = prompt.room_beside(running.answer.context)
    addition = prompt.compose(shelf, held, running.id, text, room)
    running.answer.context.append(addition.text)

    entries = [item.entry for item in addition.recalled]
    if entries or addition.own:
        with ledger.editing(running.id) as held:
            held.add_told(addition.own + entries)
            held.add_injections(addition.recalled)
    if entries:
        ids = [entry.id for entry in entries]
        usage.record(running.project, usage.PROMPT, ids, len(addition.text))


def _retract(running: Running) -> None:
    """Tell the session, once, of what it holds that has since been retired or reworded."""
    from recall_md.context import changes

    lacks_some = published.confirm(running)
    told = ledger.Ledger(live.load(running.id)).told
    if not lacks_some and not changes.has_changed(running.shelf, told):
        return
    from recall_md.context import lines, start

    room = lines.MAX_UNITS - prose.units("".join(running.answer.context))
    update = start.Opening(running.shelf, running.id).update(told, room)
    running.answer.context.append(update.text)
    with ledger.editing(running.id) as held:
        held.carry_on(update.told)
