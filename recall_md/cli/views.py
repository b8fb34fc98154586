"""Entries, messages and sessions as text. Long output is cut, and says how to get the rest."""

from __future__ import annotations

from collections.abc import Iterator

from recall_md.api.lookup import Shown, ShownEntry, ShownInstruction, ShownMessage, ShownSession
from recall_md.api.recall import Recall
from recall_md.cli.output import (
    dim,
    entry_flags,
    entry_line,
    entry_status,
    quote_line,
    rule_line,
    speaker,
    titled,
)
from recall_md.model.entry import Entry
from recall_md.model.hit import Hit
from recall_md.model.message import Role
from recall_md.model.session import Said, Session
from recall_md.text import clock, ids, prose
from recall_md.typed import TYPE_CHECKING

if TYPE_CHECKING:
    from recall_md.api.effect import Effect
    from recall_md.api.stats import Stats

# The host cuts a command's output at about 30,000 characters.
PAGE = 24_000
_NEIGHBOUR = 1000
_LAST_TURNS = 20
_ONE_LINE = 160
_MOST_QUOTES = 30
_MOST_RULES = 10


def shown(memory: Recall, found: Shown) -> Iterator[str]:
    """What `recall show` has found."""
    if isinstance(found, ShownEntry):
        return _entry(memory, found)
    if isinstance(found, ShownMessage):
        return _exchange(memory, found)
    if isinstance(found, ShownInstruction):
        return _instruction(memory, found.hit)
    return _conversation(found)


def _instruction(memory: Recall, hit: Hit) -> Iterator[str]:
    place = f"{memory.short_path(hit.path)}:{hit.line}"
    yield titled(hit.id, entry_status(hit.status, hit.corrected_by), hit.tier, place)
    yield hit.text
    yield dim("The host loads this file by itself. To change it, edit the file.")


def message(said: Said, length: int) -> str:
    """One message word for word, up to `length` characters if that is not 0."""
    kind, text = speaker(said.kind, said.detail), said.text
    if 0 < length < len(text):
        text = f"{text[:length]} […{len(text) - length:,} more: recall show {said.id}]"
    if said.question:
        text = f"{dim('asked: ' + prose.clip(said.question, _ONE_LINE))}\n{text}"
    status = entry_status(said.status, said.corrected_by)
    return f"\n{titled(said.id, status, kind, clock.minute(said.time))}\n{text}"


def session(session: Session, asked: int = 3) -> str:
    """A session's summary, and the first few things that the person went on to say."""
    size = prose.count(session.message_count, "message")
    labels = [clock.minute(session.started), session.branch, size, session.project]
    lines = [titled(ids.short(session.id), *labels)]
    if session.title:
        lines.append(f"Title: {session.title}")
    lines += [line for line in session.summary.splitlines() if line not in lines]
    later = session.user_messages
    if later and prose.clip(later[0], 40).removesuffix("…") in session.summary:  # as its goal
        later = later[1:]
    lines += [f"> {prose.clip(text, _ONE_LINE)}" for text in later[:asked]]
    if 0 < asked < len(later):
        lines.append(dim(f"> and {len(later) - asked} more"))
    lines += [f"Partly OUTDATED, corrected by {id}" for id in session.corrected_by]
    return "\n  ".join(lines)


def stats(stats: Stats) -> Iterator[str]:
    yield from _effect(stats.effect)
    yield f"\n{prose.count(stats.sessions, 'session')}, {prose.count(stats.messages, 'message')}"
    if stats.sessions:
        yield f"From {clock.day(stats.earliest)} to {clock.day(stats.latest)}"
        titles = ("input", "output", "cache written", "cache read")
        yield dim("\n" + "tokens".ljust(28) + "".join(f"{title:>15}" for title in titles))
    for model, tokens in stats.by_model.items():
        yield f"{model:<28}" + "".join(f"{count:>15,}" for count in tokens)
    injected = []
    for occasion, (times, characters) in stats.injected.items():
        injected.append(f"{occasion} {prose.count(times, 'time')}, {characters:,} characters")
    used = []
    for name, times in stats.commands.items():
        if name != "show":  # which counts the entries opened, by whichever door
            used.append(f"{name.removeprefix('recall ')} {times}")
    yield f"\nInjected: {'; '.join(injected) or 'nothing yet'}"
    yield f"Commands: {', '.join(used) or 'none yet'}"


def _effect(effect: Effect) -> Iterator[str]:
    since = f", counted since {clock.day(effect.counted_since)}" if effect.counted_since else ""
    yield f"Rules delivered: {prose.count(effect.delivered, 'time')}{since}"
    yield f"Calls stopped: {effect.calls_stopped:,}"
    yield f"Turns sent back: {effect.turns_sent_back:,}"
    yield f"Said again after it was written: {prose.count(effect.said_again, 'time')}"
    if effect.rules:
        yield dim("\ndelivered  stopped  sent back  said again")
    for rule in effect.rules[:_MOST_RULES]:
        counts = (
            f"{rule.delivered:>9,}{rule.stopped:>9,}{rule.sent_back:>11,}{rule.said_again:>12,}"
        )
        yield f"{counts}  {entry_line(rule.entry, 60)}"
    if len(effect.rules) > _MOST_RULES:
        yield dim(f"and {len(effect.rules) - _MOST_RULES} more: --json lists all")


def _entry(memory: Recall, found: ShownEntry) -> Iterator[str]:
    entry = found.entry
    status = entry_status(found.status, found.corrected_by)
    flags = [] if status else entry_flags(entry)
    place = entry.register or entry.tier
    yield titled(entry.id, status, place, entry.tag, *flags, clock.day(entry.time))
    yield entry.in_context("\n".join(entry.steps) or entry.text)[:PAGE]
    if entry.why:
        yield f"Why: {entry.why}"
    yield rule_line(entry, "")
    yield dim(f"\n{memory.short_path(entry.path)}:{entry.line}")
    for key, value in _facts(entry).items():
        if value:
            yield dim(f"{key}: {value}")
    if len(entry.said) > 1:
        yield f"\nSaid in {prose.count(entry.sessions_said, 'session')}:"
        yield from (f"  {quote_line(evidence)}" for evidence in entry.said[:_MOST_QUOTES])
    if found.lineage:
        yield "\nLineage:"
    for link in found.lineage:
        yield f"  {titled(link.id, link.status)}  {prose.clip(link.text, 100)}"
    if found.exchange:
        yield "\nSaid in this exchange:"
    for said in found.exchange:
        yield message(said, _NEIGHBOUR)


def _facts(entry: Entry) -> dict[str, object]:
    return {
        "step": entry.step,
        "its file is in": entry.elsewhere,
        "the same text as": entry.copy_of,
        "source": entry.source,
        "confidence": entry.confidence,
        "evidence": entry.evidence,
        "quote": entry.quote,
        "last_verified": entry.last_verified,
        "due": entry.due,
        "expires": entry.expires,
        "cues": ", ".join(entry.cues),
        "was": ", ".join(entry.was),
        "retired": entry.retired,
        "reason": entry.reason,
    }


def _exchange(memory: Recall, found: ShownMessage) -> Iterator[str]:
    wanted = found.message
    yield dim(f"session {wanted.session}")
    if found.prompt and all(said.id != found.prompt.id for said in found.messages):
        yield message(found.prompt, _NEIGHBOUR)
        yield dim("\n[…]")
    for said in found.messages:
        yield message(said, PAGE // 2 if said.id == wanted.id else _NEIGHBOUR)
    if len(wanted.text) > PAGE // 2:
        yield dim(f"All of it: {memory.short_path(wanted.path)}:{wanted.line}")


def _conversation(found: ShownSession) -> Iterator[str]:
    yield session(found.session, asked=0)
    talk = [said for said in found.messages if said.role not in (Role.TOOL, Role.HOST)]
    for said in talk[-_LAST_TURNS:]:
        yield message(said, 600)
    yield dim(f"\nAll of it: recall history --session {ids.short(found.session.id)} --last 0")
