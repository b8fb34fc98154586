"""Search results as text."""

from __future__ import annotations

from recall_md.api.recall import Recall
from recall_md.cli.output import (
    bright,
    entry_flags,
    entry_status,
    footer,
    print_json,
    say,
    speaker,
    titled,
)
from recall_md.model.hit import Hit, Hits
from recall_md.model.message import MessageKind
from recall_md.text import clock, ids, prose

_QUESTION = 200  # characters


def present(memory: Recall, hits: Hits, limit: int, *, everywhere: bool, as_json: bool) -> None:
    if as_json:
        from recall_md.wire import hits as wire

        return print_json(wire.hits(hits))
    for word, near in hits.respelt.items():
        say(f'Nothing has "{word}"; also looked for "{", ".join(near)}".')
    say(hits.notice)
    for hit in hits.to_read():
        say(titled(hit.id, *_labels(memory, hit)), *(f"  {line}" for line in _lines(hit)))
    if hits:
        say(footer(hits.more, limit))
    else:
        say("No hits." if everywhere else "No hits. Try other words, or --global for all projects.")


def _lines(hit: Hit) -> list[str]:
    """In the order in which it was said. `>` marks the person's prompt, as in `sessions`."""
    lines = []
    opening = hit.opening
    is_the_opening = opening is not None and opening.id == hit.id
    if opening and opening.snippet and not is_the_opening:
        lines.append(f"> {opening.snippet}" if hit.prompt else f"{opening.kind}: {opening.snippet}")
    if hit.question:
        lines.append(f"asked: {prose.clip(hit.question, _QUESTION)}")
    is_the_prompt = is_the_opening and hit.kind == MessageKind.USER
    lines.append(f"> {hit.snippet}" if is_the_prompt else hit.snippet)
    if hit.answer:
        lines.append(f"{hit.answer.kind} {bright(hit.answer.id)}: {hit.answer.snippet}")
    return lines


def _labels(memory: Recall, hit: Hit) -> list[str]:
    labels = [entry_status(hit.status, hit.corrected_by)]
    if entry := hit.entry:
        labels += [entry.register or hit.tier, entry.tag if entry.is_record else ""]
        labels += [*entry_flags(entry), clock.day(hit.time)]
    elif hit.session:
        labels += [
            speaker(hit.kind, hit.detail),
            clock.minute(hit.time),
            f"session {ids.short(hit.session)}",
        ]
    else:
        labels += [hit.tier if hit.instruction else "", f"{memory.short_path(hit.path)}:{hit.line}"]
    if hit.copies > 1:
        labels.append(f"{hit.copies} copies")
    if hit.elsewhere:
        labels.append(f"in {hit.project}")
    return labels
