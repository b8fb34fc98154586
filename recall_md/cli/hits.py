"""Search results as text, and a way to the commonest search that does not load typer."""

from __future__ import annotations

import gc
from itertools import pairwise

from recall_md.api.recall import Recall
from recall_md.cli.opening import memory_for
from recall_md.cli.output import (
    boundary,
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

LIMIT = 10
_QUESTION = 200  # characters


def quick_search(arguments: list[str]) -> bool:
    """Answer `search WORDS [--json] [--limit N]`. Returns False, having done nothing, for all else.

    Importing typer takes longer than searching 100,000 messages, and a model searches often.
    """
    words = [word for word in arguments if word != "--json"]
    limit = LIMIT
    for place, (option, value) in enumerate(pairwise(words)):
        if option == "--limit" and value.isdecimal() and len(value) < 6:
            limit = int(value)
            del words[place : place + 2]
            break
    if not words or any(word.startswith("-") for word in words):
        return False
    gc.disable()
    with boundary():
        memory = memory_for("search")
        hits = memory.search(" ".join(words), limit=limit)
        present(memory, hits, limit, everywhere=False, as_json="--json" in arguments)
    return True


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
