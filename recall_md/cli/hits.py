"""Search results as text, and a way to the commonest search that does not load typer."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from itertools import pairwise

from recall_md.cli.output import boundary, entry_status, footer, print_json, say, titled
from recall_md.retrieval import find
from recall_md.retrieval.hit import Hit, Scope
from recall_md.store import usage
from recall_md.store.project import Project, locate
from recall_md.text import clock, encoding, ids

LIMIT = 10


def quick_search(arguments: list[str]) -> bool:
    """Answer `search WORDS [--json] [--limit N]`. Returns False, having done nothing, for all else.

    Importing typer takes longer than searching 100,000 messages, and a model searches often.
    """
    words, limit = [word for word in arguments if word != "--json"], LIMIT
    for place, (option, value) in enumerate(pairwise(words)):
        if option == "--limit" and value.isdecimal() and len(value) < 6:
            words, limit = words[:place] + words[place + 2 :], int(value)
            break
    if not words or any(word.startswith("-") for word in words):
        return False
    gc.disable()
    with boundary():
        project = locate()
        usage.record(project, "recall search")
        results = find.ranked(encoding.mend(" ".join(words)), Scope([project]), limit)
        present(results, project, limit, everywhere=False, as_json="--json" in arguments)
    return True


def present(
    results: find.Results, project: Project, limit: int, *, everywhere: bool, as_json: bool
) -> None:
    if as_json:
        return print_json(results.as_json())
    for word, near in results.respelt.items():
        say(f'Nothing has "{word}"; also looked for "{", ".join(near)}".')
    say(results.notice)
    for hit in results.hits:
        say(titled(hit.id, *_labels(hit, project)), f"  {hit.snippet}")
    if results.hits:
        say(footer(results.more, limit))
    else:
        say("No hits." if everywhere else "No hits. Try other words, or --global for all projects.")


def _labels(hit: Hit, project: Project) -> Iterator[str]:
    yield entry_status(hit.status, hit.corrected_by)
    if entry := hit.entry:
        unsettled = "dismissed" if entry.fields.get("dismissed") else "unreviewed"
        flags = {
            entry.kind: entry.is_record,
            "pinned": entry.pinned and entry.active,
            unsettled: entry.unreviewed and not entry.fields.get("promoted"),
            "stale": hit.stale,
            "expired": entry.expired,
            "all projects": entry.scope == "user",
        }
        yield from (entry.register or hit.tier, *filter(flags.get, flags), clock.day(hit.time))
    elif hit.session:
        yield from (hit.kind, clock.minute(hit.time), f"session {ids.short(hit.session)}")
    else:
        yield f"{project.show(hit.path)}:{hit.line}"
    if hit.copies > 1:
        yield f"{hit.copies} copies"
    if hit.project is not project:
        yield f"in {hit.project.name}"
